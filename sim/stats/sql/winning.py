"""`won`, and the columns that say who won where `winner` cannot."""

from collections.abc import Callable, Sequence

import polars as pl

from sim.inputs.errors import InputError
from sim.stats.sql import lists
from sim.stats.sql.values import BOOL, FLOAT, INT, TEXT, Value, apply, expect
from sim.sweep.results import WINNING_SEATS
from sim.sweep.schema import SCORES, TEAMS, WINNERS

WON = "won"
WINNING_TEAMS = "result.winning_teams"
# Each is also known by what follows its dot, unless a counter has that name.
RESULTS: dict[str, tuple[pl.DataType, pl.Expr]] = {
    WINNERS: (pl.List(INT), WINNING_SEATS.cast(pl.List(INT))),
    WINNING_TEAMS: (
        pl.List(TEXT),
        pl.col(TEAMS).list.gather(WINNING_SEATS - 1).list.unique(maintain_order=True),
    ),
    TEAMS: (pl.List(TEXT), pl.col(TEAMS)),
    SCORES: (pl.List(FLOAT), pl.col(SCORES)),
}
SEVERAL_WON = (
    "several seats won some of these games together, and winner is null there, as if nobody had. "
    "Write won(1) for a seat, won('north') for a team, won() for anybody, or "
    "array_mean(name[winners]) for the winners’ entries of a list. To keep only the games that one "
    "seat won alone, give the measure the where array_length(winners) = 1"
)


def won(column: Callable[[str], Value], args: Sequence[Value]) -> Value:
    """Whether this seat or this team won, alone or with others. With neither, whether any did."""
    if len(args) > 1:
        raise InputError("won() takes one seat or one team; for several, write won(1) OR won(2)")
    if not args:
        return apply(lambda x: x.list.len() > 0, BOOL, column(WINNERS))
    who = expect(args[0], [INT, FLOAT, TEXT], "won() needs a seat's number or a team's name")
    if who.dtype == TEXT:
        return lists.contains(column(WINNING_TEAMS), who)
    # As with an index, a seat that the game lacks has no value.
    return apply(
        lambda hit, seat, bots: pl.when(seat.is_between(1, bots.list.len())).then(hit),
        BOOL,
        *(lists.contains(column(WINNERS), who), who, column("bots")),
        no_answer=lambda _, seat, __: seat < 1,
    )
