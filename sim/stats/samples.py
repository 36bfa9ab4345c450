"""What the games say about one metric, kept so that an interval can be had at any level.

Every kind has a `value`, the number of `games` behind it, a standard `error` (infinite when
there are too few games to know it), the `spread` between games, and `estimate(level)`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import fsum, inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, ndtri, stdtrit

from sim.stats.estimate import LEVEL, Estimate, between

Floats = NDArray[np.float64]
FEW = 10  # fewer games than this that all agree say nothing about how games vary


def z_of(level: float) -> float:
    return float(-ndtri((1 - level) / 2))


def t_of(level: float, freedom: float) -> float:
    return float(-stdtrit(freedom, (1 - level) / 2))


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
        return self._padded.spread / sqrt(self.games)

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
        return between(self.value, low + self.shift, high + self.shift)


def wilson(share: float, spread: float, games: float, level: float) -> tuple[float, float]:
    """Wilson's interval, also for weighted games and shared wins, which SciPy's does not take."""
    z = z_of(level)
    centre = (games * share + z * z / 2) / (games + z * z)
    reach = z * sqrt(games * spread**2 + z * z / 4) / (games + z * z)
    low = max(centre - reach, 0.0) if share > 0 else 0.0
    return low, min(centre + reach, 1.0) if share < 1 else 1.0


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

    @property
    def spread(self) -> float:
        return self.seen_error * sqrt(self.games)

    @property
    def never_varied(self) -> bool:
        """Not so of a 0: that is a thing which has not happened yet, and keeps its interval."""
        return self.games >= FEW and not self.seen_error and (self.value != 0 or self.zero_is_plain)

    @property
    def error(self) -> float:
        reach = self._reach(LEVEL)
        return reach / z_of(LEVEL) if reach == inf or not self.seen_error else self.seen_error

    def estimate(self, level: float = LEVEL) -> Estimate:
        reach = self._reach(level)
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
        return self.games >= FEW and self.values[0] == self.values[-1]

    def tails(self, cuts: Floats) -> tuple[Floats, Floats]:
        """For each cut, p-values against "the quantile is above it" and "is at or below it"."""
        total = self._up_to[-1]
        up_to = np.append(0, self._up_to)[np.searchsorted(self.values, cuts, side="right")]
        return at_least(up_to, total, self.q), at_least(total - up_to, total, 1 - self.q)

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


def share(hits: int, games: int, shift: float = 0.0) -> Share | None:
    return Share(int(hits), int(games), shift) if games else None


def share_of_parts(parts: Mapping[float, int], games: int, shift: float = 0.0) -> Share | None:
    """`parts` has the games by what each counts, from 0 to 1. Those that count 0 may be missing."""
    hits = fsum(part * count for part, count in parts.items())
    split = fsum(part * (1 - part) * count for part, count in parts.items())
    return Share(hits if split else round(hits), int(games), shift, split) if games else None


def quantile(values: Floats, counts: Floats, q: float) -> Quantile | None:
    return Quantile(values, counts, q, round(counts.sum())) if len(values) else None
