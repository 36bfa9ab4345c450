"""What the games say about one metric, kept so that an interval can be had at any level.

Every kind has a `value`, the number of `games` behind it, a standard `error` (infinite when
there are too few games to know it), the `spread` between games, and `estimate(level)`.
If a bot has learned, it has the `luck` of training too, which its error and intervals include.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import fsum, inf, sqrt
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, ndtri, stdtr

from sim.stats.estimate import LEVEL, Estimate, between
from sim.stats.luck import Luck, t_of

Floats = NDArray[np.float64]
FEW = 10  # fewer games than this that all agree say nothing about how games vary


def z_of(level: float) -> float:
    return float(-ndtri((1 - level) / 2))


def at_least(hits: Floats | float, games: float, chance: float) -> Floats:
    """The binomial chance of so many hits or more."""
    return np.where(np.less_equal(hits, 0), 1.0, betainc(hits, games - hits + 1, chance))


class Binomial(NamedTuple):
    """Hits among games that each were a hit or a miss. Neither number need be whole."""

    hits: float
    games: float


@dataclass(frozen=True)
class Share:
    """Hits among games, plus a constant `shift`, with Wilson's interval.

    A game may be a part x of a hit, as a shared win is. `split` is then the sum of x(1 − x).
    """

    hits: float
    games: int
    shift: float = 0.0
    split: float = 0.0
    luck: Luck | None = None
    never_varied = False  # at 0 or 1, the other outcome has only not come up yet

    @property
    def share(self) -> float:
        return self.hits / self.games

    @property
    def value(self) -> float:
        return self.share + self.shift

    @property
    def spread(self) -> float:
        return sqrt(max(self.share * (1 - self.share) - self.split / self.games, 0))

    @property
    def _padded(self) -> "Share":
        """With two hits and two misses added, so that its spread is never 0."""
        return replace(self, hits=self.hits + 2, games=self.games + 4)

    @property
    def error(self) -> float:
        return _with_luck(self._padded.spread / sqrt(self.games), self.luck)

    @property
    def as_binomial(self) -> Binomial:
        """Parts vary less than whole hits do, so they are as precise as more games would be."""
        if not self.split:
            return Binomial(self.hits, self.games)
        padded = self._padded
        more = padded.share * (1 - padded.share) / padded.spread**2
        return Binomial(self.hits * more, self.games * more)

    def estimate(self, level: float = LEVEL) -> Estimate:
        whole = sqrt(self.share * (1 - self.share))
        low, high = wilson(self.share, whole, self.as_binomial.games, level)
        low, high = widened(self.share, (low, high), self.luck, level)
        return between(self.value, low + self.shift, high + self.shift)


def wilson(share: float, spread: float, games: float, level: float) -> tuple[float, float]:
    """Wilson's interval, also for weighted games and shared wins, which SciPy's does not take."""
    z = z_of(level)
    centre = (games * share + z * z / 2) / (games + z * z)
    reach = z * sqrt(games * spread**2 + z * z / 4) / (games + z * z)
    low = max(centre - reach, 0.0) if share > 0 else 0.0
    return low, min(centre + reach, 1.0) if share < 1 else 1.0


def _with_luck(error: float, luck: Luck | None) -> float:
    return max(error, luck.error) if luck else error


def widened(
    share: float, bounds: tuple[float, float], luck: Luck | None, level: float
) -> tuple[float, float]:
    """A share's bounds, or Wilson's for as many games as the trainings are worth, if farther."""
    if not luck or not luck.error:
        return bounds
    if luck.error == inf:
        return 0.0, 1.0
    spread = sqrt(max(share * (1 - share), 0))
    low, high = wilson(share, spread, (z_of(level) * spread / luck.reach(level)) ** 2, level)
    return min(low, bounds[0]), max(high, bounds[1])


def scaled_to(mark: float, share: Floats | float) -> Floats:
    """How far a share lies above a mark, shrunk as its error would grow if it lay on the mark."""
    return (share - mark) * np.sqrt(np.maximum(share * (1 - share), 0) / (mark * (1 - mark)))


@dataclass(frozen=True)
class Mean:
    """A mean, or anything else that is nearly normal, with Student's interval."""

    value: float
    seen_error: float  # the standard error as computed: 0 when all games agree
    games: int
    freedom: float
    floor: float = -inf
    ceiling: float = inf
    zero_is_plain: bool = False  # as a score of 0 is, which is no count of something rare
    luck: Luck | None = None

    @property
    def spread(self) -> float:
        return self.seen_error * sqrt(self.games)

    @property
    def never_varied(self) -> bool:
        """Not so of a 0: that is a thing which has not happened yet, and keeps its interval."""
        agreed = self.games >= FEW and not _with_luck(self.seen_error, self.luck)
        return agreed and (self.value != 0 or self.zero_is_plain)

    @property
    def error(self) -> float:
        reach = self._reach(LEVEL)
        error = reach / z_of(LEVEL) if reach == inf or not self.seen_error else self.seen_error
        return _with_luck(error, self.luck)

    def estimate(self, level: float = LEVEL) -> Estimate:
        reach = max(self._reach(level), self.luck.reach(level) if self.luck else 0)
        if reach == inf:
            return Estimate(self.value)
        if self.never_varied:
            return between(self.value, self.value, self.value)
        low, high = max(self.value - reach, self.floor), min(self.value + reach, self.ceiling)
        return between(self.value, low, high)

    def _reach(self, level: float) -> float:
        if self.games < 2 or self.freedom < 1:
            return inf
        if self.seen_error:
            return t_of(level, self.freedom) * self.seen_error
        if self.games < FEW:
            return inf
        # A kind of game not yet seen may be this common, and may differ by the whole value.
        return wilson(0, 0, self.games, level)[1] * max(abs(self.value), 1)


@dataclass(frozen=True, eq=False)
class Quantile:
    """A quantile of `values` in rising order, with an interval between two order statistics.

    `counts` say how often each value came up. Weighted games give fractions, which add up to
    the number of unweighted games that would be as precise.
    """

    values: Floats
    counts: Floats
    q: float
    games: int
    luck: Luck | None = None
    cut_errors: Floats | None = None  # between trainings, of the share of games up to each value

    @cached_property
    def _up_to(self) -> Floats:
        return np.cumsum(self.counts)

    @cached_property
    def value(self) -> float:
        """Between the two nearest games, as a spreadsheet has it."""
        rank, part = divmod(round((self._up_to[-1] - 1) * self.q, 9), 1)
        places = np.searchsorted(self._up_to[:-1], [rank, rank + 1], side="right")
        below, above = self.values[places]
        return float(below + part * (above - below))

    @property
    def spread(self) -> float:
        mean = np.average(self.values, weights=self.counts)
        return sqrt(np.average((self.values - mean) ** 2, weights=self.counts))

    @property
    def error(self) -> float:
        bounds = self.estimate().bounds
        return inf if bounds is None else (bounds[1] - bounds[0]) / (2 * z_of(LEVEL))

    @property
    def never_varied(self) -> bool:
        agreed = self.games >= FEW and self.values[0] == self.values[-1]
        return agreed and not (self.luck and self.luck.error)

    def _counts_up_to(self, cuts: Floats) -> Floats:
        return np.append(0, self._up_to)[np.searchsorted(self.values, cuts, side="right")]

    def shares_up_to(self, cuts: Floats) -> Floats:
        return self._counts_up_to(cuts) / self._up_to[-1]

    def tails(self, cuts: Floats) -> tuple[Floats, Floats]:
        """For each cut, p-values against "the quantile is above it" and "is at or below it"."""
        total, up_to = self._up_to[-1], self._counts_up_to(cuts)
        above, below = at_least(up_to, total, self.q), at_least(total - up_to, total, 1 - self.q)
        if self.luck is None:
            return above, below
        doubts = self._doubts[:, np.searchsorted(self.values, cuts, side="right")]
        return np.maximum(above, doubts[0]), np.maximum(below, doubts[1])

    @cached_property
    def _doubts(self) -> Floats:
        """The trainings' `tails`, for a cut below all values and then for each value."""
        if self.luck is None or self.cut_errors is None:
            return np.ones((2, len(self.values) + 1))
        errors = np.append(0, self.cut_errors)
        apart = scaled_to(self.q, np.append(0, self._up_to) / self._up_to[-1])
        varied = errors > 1e-9
        t = apart / np.where(varied, errors, 1)
        above, below = (varied * stdtr(self.luck.freedom, each) for each in (-t, t))
        return np.array([np.maximum.accumulate(above[::-1])[::-1], np.maximum.accumulate(below)])

    def estimate(self, level: float = LEVEL) -> Estimate:
        if self.never_varied:
            return between(self.value, self.value, self.value)
        cuts = np.append(-inf, self.values)
        above, below = self.tails(cuts)
        lows, highs = cuts[below > (1 - level) / 2], cuts[above <= (1 - level) / 2]
        if lows[0] == -inf or not len(highs):
            return Estimate(self.value)
        return between(self.value, lows[0], highs[0])


Sample = Share | Mean | Quantile
_Sample = TypeVar("_Sample", bound=Sample)


def by_games(sample: _Sample) -> _Sample:
    """As if the trainings made no difference."""
    return replace(sample, luck=None) if sample.luck else sample


def share(hits: int, games: int, shift: float = 0.0) -> Share | None:
    return Share(int(hits), int(games), shift) if games else None


def share_of_parts(parts: Mapping[float, int], games: int, shift: float = 0.0) -> Share | None:
    """`parts` has the games by what each counts, from 0 to 1. Those that count 0 may be missing."""
    hits = fsum(part * count for part, count in parts.items())
    split = fsum(part * (1 - part) * count for part, count in parts.items())
    return Share(hits if split else round(hits), int(games), shift, split) if games else None


def quantile(values: Floats, counts: Floats, q: float) -> Quantile | None:
    return Quantile(values, counts, q, round(counts.sum())) if len(values) else None
