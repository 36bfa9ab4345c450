"""A change in a seat's result, measured on games that are played twice from the same deal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import hypot, inf

import numpy as np
from numpy.typing import NDArray

from sim.stats.estimate import Estimate, between
from sim.stats.luck import Luck, added, t_of
from sim.stats.samples import FEW, Floats, z_of
from sim.stats.trainings import Split


@dataclass(frozen=True)
class Change:
    """Changes can be subtracted. Their errors then allow for the deals that they share."""

    value: float
    games: int
    # By the stream of deals, and then by game. Their squares add up to the variance.
    pulls: Mapping[str, Floats] = field(default_factory=dict)
    # How far one more game, of a kind that has not come up, could move the value.
    unseen: float = 0.0
    luck: Luck | None = None
    bounds: tuple[float, float] = (-inf, inf)

    def estimate(self, level: float) -> Estimate:
        if not self.pulls:
            return between(self.value, self.value, self.value)
        reach = t_of(level, max(self.games - 2, 1)) * hypot(
            *map(np.linalg.norm, self.pulls.values())
        )
        # If no game changed, as many as z² might have: that is where Wilson's interval ends too.
        reach = hypot(reach, z_of(level) ** 2 * self.unseen)
        reach = max(reach, self.luck.reach(level) if self.luck else 0.0)
        low, high = max(self.value - reach, self.bounds[0]), min(self.value + reach, self.bounds[1])
        return between(self.value, low, high) if high - low < inf else Estimate(self.value)

    def times(self, factor: float) -> "Change":
        """`factor` is above 0."""
        low, high = self.bounds
        return Change(
            factor * self.value,
            self.games,
            {stream: factor * pulls for stream, pulls in self.pulls.items()},
            factor * self.unseen,
            self.luck and self.luck.times(factor),
            (factor * low, factor * high),
        )

    def __sub__(self, other: "Change") -> "Change":
        pulls = dict(self.pulls)
        for stream, theirs in other.pulls.items():
            ours = pulls.get(stream, np.zeros(0))
            size = max(len(ours), len(theirs))
            ours, theirs = (np.pad(each, (0, size - len(each))) for each in (ours, theirs))
            pulls[stream] = ours - theirs
        lucks = [(sign, each.luck) for sign, each in ((1.0, self), (-1.0, other)) if each.luck]
        return Change(
            self.value - other.value,
            min((each.games for each in (self, other) if each.pulls), default=0),
            pulls,
            hypot(self.unseen, other.unseen),
            added(lucks) if lucks else None,
            (self.bounds[0] - other.bounds[1], self.bounds[1] - other.bounds[0]),
        )


NO_CHANGE = Change(0.0, 0, bounds=(0.0, 0.0))  # where the two games are sure to be the same


def _without_luck(changes: Floats, fortunes: Floats) -> Floats:
    """Regression on a control variate."""
    centred = fortunes - fortunes.mean()
    if len(changes) < FEW or not (squares := centred @ centred):
        return changes
    return changes - fortunes * (centred @ changes) / squares


def paired_change(
    games: NDArray[np.int64],
    changes: Floats,
    fortunes: Floats,
    step: float,
    bounds: tuple[float, float],
    split: Split,
    stream: str,
) -> Change:
    """The mean of `changes`, which go with these `games`.

    `fortunes` must have a true mean of 0, as has a seat's result less that of the average seat.
    The part of the changes that they explain is luck, and is taken out. `step` is the most that
    one game can change, and the true mean lies within the `bounds`.
    """
    count, steadied = len(games), _without_luck(changes, fortunes)
    value, pulls = float(steadied.mean()), np.zeros(games.max() + 1)
    pulls[games] = (steadied - value) / np.sqrt(count * max(count - 2, 1))
    return Change(
        min(max(value, bounds[0]), bounds[1]),
        count,
        {stream: pulls},
        step / count,
        split.luck_of_ratio(games, steadied, np.ones(count)),
        bounds,
    )
