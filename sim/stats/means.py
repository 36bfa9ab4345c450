"""Means and ratios of sums, from values that may come a batch at a time."""

from dataclasses import dataclass
from math import inf, isfinite, sqrt

import numpy as np

from sim.stats.luck import ROUNDING
from sim.stats.samples import FEW, Floats, Mean, Share
from sim.sweep.schema import LARGEST


@dataclass
class Moments:
    """A running mean and variance, one value a game."""

    games: int = 0
    total: float = 0.0
    squares: float = 0.0  # about the mean
    least: float = inf
    zero_or_one: bool = True
    undefined: int = 0  # values left out for being NaN or infinite

    def add(self, values: Floats, counts: Floats | None = None) -> "Moments":
        finite = np.isfinite(values)
        self.undefined += int((~finite).sum())
        values = values[finite]
        if not len(values):
            return self
        weights = np.ones(len(values)) if counts is None else counts[finite]
        games = round(weights.sum())
        with np.errstate(over="ignore", invalid="ignore"):
            total = (values * weights).sum()
            squares = ((values - total / games) ** 2 * weights).sum()
            if self.games:
                apart = total / games - self.total / self.games
                squares += apart**2 * games * self.games / (games + self.games)
        self.games += games
        self.total += float(total)
        self.squares += float(squares)
        self.least = min(self.least, float(values.min()))
        self.zero_or_one &= bool(((values == 0) | (values == 1)).all())
        return self

    def mean(self, floor: float = -inf, ceiling: float = inf) -> Mean | None:
        if not self.games:
            return None
        error = sqrt(self.squares / self.games / max(self.games - 1, 1))
        return normal(self.total / self.games, error, self.games, self.games - 1, floor, ceiling)

    def sample(self, boolean: bool) -> Share | Mean | None:
        """For a column of unknown range: a share if it is all 0 and 1, and otherwise a mean."""
        telling = self.games >= FEW
        if self.games and self.zero_or_one and (boolean or telling or self.squares):
            return Share(round(self.total), self.games)
        return self.mean(floor=0 if telling and self.least >= 0 else -inf)


def normal(
    value: float,
    error: float,
    games: int,
    freedom: float,
    floor: float = -inf,
    ceiling: float = inf,
) -> Mean | None:
    """A `Mean`, unless the numbers overflowed or soon would."""
    if not (abs(value) < LARGEST and error < LARGEST):
        return None
    error = error if error > ROUNDING * abs(value) else 0.0
    return Mean(float(value), float(error), games, float(freedom), floor, ceiling)


def ratio_of_sums(
    tops: Floats, bottoms: Floats, floor: float = -inf, ceiling: float = inf
) -> Mean | None:
    """Σ tops / Σ bottoms, with one pair a game and no bottom below 0.

    The error is the jackknife's, leaving out one game at a time. When a few games hold most of
    the bottoms, the degrees of freedom are those of that few.
    """
    counted = bottoms > 0
    tops, bottoms = tops[counted], bottoms[counted]
    games, total = len(bottoms), bottoms.sum()
    if not games or not isfinite(total):
        return None
    value = tops.sum() / total
    rest = total - bottoms
    if rest.min() <= 0:
        return normal(value, 0, games, 0)
    shifts = (value * bottoms - tops) / rest
    freedom = max(1 / ((bottoms / total) ** 2).sum() - 1, 1)
    return normal(value, sqrt((games - 1) * shifts.var()), games, freedom, floor, ceiling)
