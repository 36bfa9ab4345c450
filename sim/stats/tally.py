"""Passes over all of a variant's games, in memory that does not grow with their number."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from sim.stats.means import Moments
from sim.stats.samples import Floats
from sim.sweep.manifest import Variant

# Sums are taken over batches of this size, so that their last digits do not depend on the files.
BATCH = 100_000
UNFINISHED = "unfinished"


@dataclass
class Outcomes:
    """How many games had each length, winner, ending and winning bot."""

    lengths: Counter[int] = field(default_factory=Counter)
    seats: Counter[int] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    bots: Counter[str] = field(default_factory=Counter)

    @property
    def games(self) -> int:
        return self.endings.total()

    @property
    def won(self) -> int:
        return self.seats.total()

    @property
    def unfinished(self) -> int:
        return self.endings[UNFINISHED]

    def histogram(self) -> tuple[Floats, Floats]:
        """The lengths in rising order, and the games of each."""
        values, counts = np.array(sorted(self.lengths.items()), dtype=float).reshape(-1, 2).T
        return values, counts


def count_outcomes(games: pl.LazyFrame, variant: Variant) -> Outcomes:
    mixed = len(set(variant.bots)) > 1
    bot = pl.col("bots").list.get(pl.col("winner") - 1) if mixed else pl.lit(variant.bots[0])
    rows = games.select("turns", "winner", "ending", bot=bot)
    counts = rows.group_by("turns", "winner", "ending", "bot").len().collect(engine="streaming")
    outcomes = Outcomes()
    for turns, winner, ending, winning_bot, count in counts.iter_rows():
        outcomes.lengths[turns] += count
        outcomes.endings[ending] += count
        if winner is not None:
            outcomes.seats[winner] += count
            outcomes.bots[winning_bot] += count
    return outcomes


@dataclass
class ColumnSums:
    """The values of one expression, without its nulls."""

    moments: Moments = field(default_factory=Moments)
    boolean: bool = False


def sum_columns(
    games: pl.LazyFrame, count: int, expressions: Mapping[str, pl.Expr]
) -> dict[str, ColumnSums]:
    """One pass for all the expressions. `count` is the number of games."""
    columns = {name: ColumnSums() for name in expressions}
    if not columns:
        return columns
    # The game's index stretches an expression that is a constant to one value a game.
    named = [expression.alias(str(i)) for i, expression in enumerate(expressions.values())]
    for batch in _batches(games.select(*named, "game"), count):
        for column, values in zip(columns.values(), batch, strict=False):
            column.boolean = values.dtype == pl.Boolean
            column.moments.add(values.drop_nulls().to_numpy().astype(float))
    return columns


def _batches(rows: pl.LazyFrame, count: int) -> Iterator[pl.DataFrame]:
    if count <= BATCH:
        yield rows.collect()
    else:
        yield from rows.collect_batches(chunk_size=BATCH)
