"""How a game's result is stored. All that reads results from stored games goes through here."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sim.engine.contract.result import Result
from sim.sweep.schema import DETAILS, LOWEST_WINS, SCORES, TEAMS, WINNERS

UNFINISHED = "unfinished"  # the ending of a game that was stopped at its limit
RESULT_COLUMNS = ("winner", "ending", WINNERS, TEAMS)  # select these, and all that follows works
SCORE_COLUMNS = (SCORES, LOWEST_WINS)

_TWO = pl.lit(2, pl.Int64)
WINNER_BITS = pl.coalesce(  # bit i is set if seat i + 1 won
    _TWO.pow(pl.col("winner") - 1),
    pl.col(WINNERS).list.eval(_TWO.pow(pl.element() - 1)).list.sum(),
    0,
)
WINNING_SEATS = pl.coalesce(  # a list of seats from 1, whichever way the game is stored
    WINNERS, pl.concat_list("winner").list.drop_nulls().cast(DETAILS[WINNERS])
)
IS_FINISHED = pl.col("ending") != UNFINISHED
HAS_WINNER = WINNER_BITS > 0
BY_SCORE = IS_FINISHED & pl.col(SCORES).is_not_null()
# Equal where results are.
SAME_RESULT = pl.when(HAS_WINNER).then(WINNER_BITS).otherwise(IS_FINISHED.cast(pl.Int64) - 1)


def of_winner(by_seat: pl.Expr) -> pl.Expr:
    """The winner's entry in a list that has one for each seat; null unless one seat won alone."""
    return by_seat.list.get(pl.col("winner") - 1, null_on_oob=True)


def seats_that_won(games: pl.DataFrame, seats: int) -> NDArray[np.bool_]:
    """Seats by games: whether that seat won that game, alone or with others."""
    return games.select(WINNER_BITS).to_series().to_numpy() >> np.arange(seats)[:, None] & 1 > 0


def scores_of(games: pl.DataFrame, seats: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Of games that all have scores: those as seats by games, and whether the lowest wins."""
    scores = games[SCORES].list.to_array(seats).to_numpy().T
    return scores, games[LOWEST_WINS].fill_null(False).to_numpy()


def count_sides(games: pl.DataFrame, seats: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each game, how many sides won it, and how many it had."""
    won = seats_that_won(games, seats)
    leads = np.ones_like(won)  # whether a seat is the first of its side
    if games[TEAMS].count():
        teams = [games[TEAMS].list.get(seat, null_on_oob=True) for seat in range(seats)]
        for earlier, seat in combinations(range(seats), 2):
            leads[seat] &= (teams[seat] != teams[earlier]).fill_null(True).to_numpy()
    return (won & leads).sum(axis=0), leads.sum(axis=0)


def count_results(
    games: pl.LazyFrame, *by: str, of_winners: str | None = None
) -> Iterator[tuple[Result, dict[str, Any]]]:
    """Each result, without its scores, for each value of the columns `by`; and a row with those.

    The row has the number of such games as `len`. `of_winners` names a list with an item for each
    seat, of which the row then has the winners' items.
    """
    simple = pl.col(WINNERS).is_null() & pl.col(TEAMS).is_null()
    item = [of_winner(pl.col(of_winners))] if of_winners else []
    # Grouping by lists is slow even if they are null, so only the games that need it are.
    counts = games.group_by("winner", "ending", *by, *item, _simple=simple).len()
    found = counts.collect(engine="streaming")
    for row in found.filter("_simple").iter_rows(named=True):
        items = {of_winners: [row[of_winners]] if row["winner"] else []} if of_winners else {}
        yield read_result(row), row | items
    if not found["_simple"].all():
        item = [pl.col(of_winners).list.gather(WINNING_SEATS - 1)] if of_winners else []
        counts = games.filter(~simple).group_by(*RESULT_COLUMNS, *by, *item).len()
        for row in counts.collect(engine="streaming").iter_rows(named=True):
            yield read_result(row), row


def read_result(row: Mapping[str, Any]) -> Result:
    """The result in one game's row. It has the scores if the row has the SCORE_COLUMNS."""
    winners = (row["winner"],) if row["winner"] else tuple(row.get(WINNERS) or ())
    teams, scores = (tuple(row.get(name) or ()) for name in (TEAMS, SCORES))
    return Result(winners, row["ending"], teams, scores, bool(row.get(LOWEST_WINS)))
