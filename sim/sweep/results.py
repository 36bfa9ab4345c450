"""How a game's result is stored. All that reads results from stored games goes through here."""

from collections.abc import Mapping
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
# Equal where results are.
SAME_RESULT = pl.when(HAS_WINNER).then(WINNER_BITS).otherwise(IS_FINISHED.cast(pl.Int64) - 1)


def of_winner(by_seat: pl.Expr) -> pl.Expr:
    """The winner's entry in a list that has one for each seat; null unless one seat won alone."""
    return by_seat.list.get(pl.col("winner") - 1, null_on_oob=True)


def seats_that_won(games: pl.DataFrame, seats: int) -> NDArray[np.bool_]:
    """Seats by games: whether that seat won that game, alone or with others."""
    return games.select(WINNER_BITS).to_series().to_numpy() >> np.arange(seats)[:, None] & 1 > 0


def read_result(row: Mapping[str, Any]) -> Result:
    """The result in one game's row. It has the scores if the row has the SCORE_COLUMNS."""
    winners = (row["winner"],) if row["winner"] else tuple(row.get(WINNERS) or ())
    teams, scores = (tuple(row.get(name) or ()) for name in (TEAMS, SCORES))
    return Result(winners, row["ending"], teams, scores, bool(row.get(LOWEST_WINS)))
