"""Measuring the luck of training, by leaving out the games of one training at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf, nan, sqrt
from typing import Any, Generic, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sim.stats.luck import Luck, luck_of
from sim.stats.means import ratio_of_sums
from sim.stats.samples import Floats, Mean, Quantile, Sample
from sim.sweep.manifest import Variant
from sim.sweep.played_by import played_by

T = TypeVar("T")
U = TypeVar("U")
S = TypeVar("S", bound=Sample | None)


@dataclass(frozen=True)
class Jackknife(Generic[T]):
    """What was found in all of a variant's games, and again without each training."""

    whole: T
    rests: Sequence[T] = ()  # none if no bot learns
    key: str = ""

    def map(self, function: Callable[[T], U]) -> "Jackknife[U]":
        return Jackknife(function(self.whole), [*map(function, self.rests)], self.key)

    def beside(self, other: "Jackknife[U]") -> "Jackknife[tuple[T, U]]":
        rests = list(zip(self.rests, other.rests, strict=True))
        return Jackknife((self.whole, other.whole), rests, self.key)

    def luck(self, measure: Callable[[T], tuple[float, float]]) -> Luck | None:
        """`measure` gives a value, or NaN, and the number of games behind it."""
        if not self.rests:
            return None
        (value, games), found = measure(self.whole), np.array([*map(measure, self.rests)])
        return luck_of(self.key, value, found[:, 0], games - found[:, 1])

    def sample(self, estimator: Callable[[T], S]) -> S:
        """The whole's, with its luck, unless the estimator has seen to that."""
        sample: Any = estimator(self.whole)
        if not self.rests or sample is None or sample.luck:
            return sample
        samples: Jackknife[Any] = Jackknife(sample, [*map(estimator, self.rests)], self.key)
        luck = samples.luck(lambda each: (each.value, each.games) if each else (nan, 0))
        if isinstance(sample, Quantile) and all(samples.rests):
            sample = replace(sample, cut_errors=_cut_errors(sample, samples.rests))
        return replace(sample, luck=luck)


def _cut_errors(whole: Quantile, rests: Sequence[Quantile]) -> Floats:
    """A quantile moves in jumps, which a jackknife misjudges. The shares of games do not."""
    shares = np.array([each.shares_up_to(whole.values) for each in rests])
    return shares.std(axis=0) * sqrt(len(rests) - 1)


@dataclass(frozen=True)
class Split:
    """How a variant's games are shared among trainings."""

    count: int = 1
    training: Callable[[Any], Any] = np.zeros_like  # of a game's index, or of many
    key: str = ""

    @classmethod
    def of(cls, variant: Variant) -> "Split":
        return cls(variant.trainings, played_by(variant), variant.training_key or variant.key)

    def without(self, training: int, rows: pl.LazyFrame) -> pl.LazyFrame:
        return rows.filter(self.training(pl.col("game")) != training)

    def jackknife(self, whole: T, without: Callable[[int], T]) -> Jackknife[T]:
        rests = [without(training) for training in range(self.count)] if self.count > 1 else []
        return Jackknife(whole, rests, self.key)

    def tables(self, rows: pl.LazyFrame) -> Jackknife[pl.LazyFrame]:
        return self.jackknife(rows, lambda training: self.without(training, rows))

    def places(self, games: NDArray[np.int64]) -> Jackknife[Any]:
        """What to index arrays with that have an entry for each of these games."""
        trainings = self.training(games) if self.count > 1 else games
        whole: Any = slice(None)
        return self.jackknife(whole, lambda training: trainings != training)

    def sample(self, estimator: Callable[..., S], games: NDArray[np.int64], *arrays: Floats) -> S:
        """`estimator(*arrays)` with its luck. The arrays have an entry for each of the `games`."""
        return self.places(games).sample(lambda kept: estimator(*(each[kept] for each in arrays)))

    def luck_of_ratio(self, games: NDArray[np.int64], tops: Floats, bottoms: Floats) -> Luck | None:
        """Of Σ tops / Σ bottoms. Each pair belongs to the game beside it."""
        if self.count == 1:
            return None
        trainings = self.training(games)
        top, bottom = (np.bincount(trainings, each, self.count) for each in (tops, bottoms))
        with np.errstate(all="ignore"):
            rests = (top.sum() - top) / (bottom.sum() - bottom)
            return luck_of(self.key, top.sum() / bottom.sum(), rests, bottom)

    def ratio(
        self,
        games: NDArray[np.int64],
        tops: Floats,
        bottoms: Floats,
        floor: float = -inf,
        ceiling: float = inf,
    ) -> Mean | None:
        """`ratio_of_sums` with its luck."""
        mean, counted = ratio_of_sums(tops, bottoms, floor, ceiling), bottoms > 0
        if mean is None or self.count == 1:
            return mean
        luck = self.luck_of_ratio(games[counted], tops[counted], bottoms[counted])
        return replace(mean, luck=luck)
