"""Passes over all of a variant's games, in memory that does not grow with their number."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from sim.engine.contract.result import Result
from sim.stats.means import Moments
from sim.stats.samples import Floats, Sample
from sim.sweep.manifest import Variant
from sim.sweep.results import RESULT_COLUMNS, of_winner, read_result

# Sums are taken over batches of this size, so that their last digits do not depend on the files.
BATCH = 100_000


@dataclass
class Outcomes:
    """How many games had each length, result and winning bot."""

    lengths: Counter[int] = field(default_factory=Counter)
    results: Counter[Result] = field(default_factory=Counter)
    bots: Counter[str] = field(default_factory=Counter)

    def _count(self, wanted: Callable[[Result], object]) -> int:
        return sum(games for result, games in self.results.items() if wanted(result))

    def wins(self, seat: int) -> int:
        return self._count(lambda result: seat in result.winners)

    def ended(self, ending: str) -> int:
        return self._count(lambda result: result.ending == ending)

    @property
    def won(self) -> int:
        return self._count(lambda result: result.winners)

    @property
    def draws(self) -> int:
        return self._count(lambda result: result.finished and not result.winners)

    @property
    def unfinished(self) -> int:
        return self._count(lambda result: not result.finished)

    def histogram(self) -> tuple[Floats, Floats]:
        """The lengths in rising order, and the games of each."""
        values, counts = np.array(sorted(self.lengths.items()), dtype=float).reshape(-1, 2).T
        return values, counts


def count_outcomes(games: pl.LazyFrame, variant: Variant) -> Outcomes:
    mixed = len(set(variant.bots)) > 1
    bot = of_winner(pl.col("bots")) if mixed else pl.lit(variant.bots[0])
    rows = games.select("turns", *RESULT_COLUMNS, bot=bot)
    counts = rows.group_by("turns", *RESULT_COLUMNS, "bot").len().collect(engine="streaming")
    outcomes = Outcomes()
    for row in counts.iter_rows(named=True):
        result = read_result(row)
        outcomes.lengths[row["turns"]] += row["len"]
        outcomes.results[result] += row["len"]
        if result.winners:
            outcomes.bots[row["bot"]] += row["len"]
    return outcomes


@dataclass
class ColumnSums:
    """The values of one expression, without its nulls."""

    moments: Moments = field(default_factory=Moments)
    boolean: bool = False

    def sample(self) -> Sample | None:
        return self.moments.sample(self.boolean)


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
