"""Shares of a handful of games, with intervals that need no large numbers."""

from math import ceil, hypot
from typing import NamedTuple

from scipy import special

from sim.stats.estimate import LEVEL, Estimate, between
from sim.stats.samples import z_of

POWER = 0.8  # the chance of seeing a gap that is there, which `games_to_see` aims at


class Wins(NamedTuple):
    """Part of a win counts in part. That varies less than all or nothing, so the intervals hold."""

    wins: float
    games: float

    def estimate(self, level: float = LEVEL) -> Estimate:
        """Clopper and Pearson's interval."""
        wins, losses, tail = self.wins, self.games - self.wins, (1 - level) / 2
        low = special.betaincinv(wins, losses + 1, tail) if wins > 1e-9 else 0.0
        high = special.betaincinv(wins + 1, losses, 1 - tail) if losses > 1e-9 else 1.0
        return between(min(wins / self.games, 1.0), low, high)


def lead(first: Wins, second: Wins, level: float = LEVEL) -> Estimate:
    """The first share less the second, with their intervals joined as Newcombe does."""
    one, other = first.estimate(level), second.estimate(level)
    assert one.bounds and other.bounds
    gap = one.value - other.value
    below = hypot(one.value - one.bounds[0], other.bounds[1] - other.value)
    above = hypot(one.bounds[1] - one.value, other.value - other.bounds[0])
    return between(gap, gap - below, gap + above)


def games_to_see(gap: float, par: float) -> int:
    """About how many games show that a share lies this far from par, towards a half."""
    share = par + gap if par <= 0.5 else par - gap
    spreads = (par * (1 - par)) ** 0.5, (share * (1 - share)) ** 0.5
    plain = ((z_of(LEVEL) * spreads[0] + special.ndtri(POWER) * spreads[1]) / gap) ** 2
    return 10 * ceil((plain + 1 / gap) / 10)  # an exact interval needs a few more
