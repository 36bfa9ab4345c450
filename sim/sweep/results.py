"""How a game's result is stored. All that reads results from stored games goes through here."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sim.engine.contract.result import Result

UNFINISHED = "unfinished"  # the ending of a game that was stopped at its limit
RESULT_COLUMNS = ("winner", "ending")  # select these, and all that follows works on the rows

IS_FINISHED = pl.col("ending") != UNFINISHED
HAS_WINNER = pl.col("winner").is_not_null()
SAME_RESULT = pl.col("winner").fill_null(IS_FINISHED.cast(pl.Int64) - 1)  # equal where results are


def of_winner(by_seat: pl.Expr) -> pl.Expr:
    """The winner's entry in a list that has one for each seat; null if nobody won."""
    return by_seat.list.get(pl.col("winner") - 1, null_on_oob=True)


def seats_that_won(games: pl.DataFrame, seats: int) -> NDArray[np.bool_]:
    """Seats by games: whether that seat won that game."""
    return games["winner"].fill_null(0).to_numpy() == np.arange(1, seats + 1)[:, None]


def read_result(row: Mapping[str, Any]) -> Result:
    """The result in one game's row."""
    return Result((row["winner"],) if row["winner"] else (), row["ending"])
