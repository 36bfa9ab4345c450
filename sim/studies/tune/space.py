"""All combinations of some rules' values, which may be far too many to list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.inputs.values import show
from sim.stats.samples import Floats

Point = tuple[int, ...]  # for each axis, the place of its value
Points = NDArray[np.int64]  # one a row
LISTED = 3_000  # a space up to this size is considered whole
ON_A_LINE = 16


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


@dataclass(frozen=True)
class Axis:
    """One rule's values; in rising order, if they are all numbers."""

    rule: str
    values: Sequence[Any]
    default: Any

    @cached_property
    def ordered(self) -> bool:
        return all(map(is_number, self.values))

    @cached_property
    def changed(self) -> Floats:
        """1 for each value that is not the default."""
        if self.ordered and is_number(self.default):
            return (np.array(self.values) != self.default).astype(float)
        return np.array([float(show(value) != show(self.default)) for value in self.values])

    @cached_property
    def distance(self) -> Floats:
        """Of each value from the default, from 0 to 1."""
        if not (self.ordered and is_number(self.default)):
            return self.changed
        apart = np.abs(np.array(self.values, dtype=float) - self.default)
        return apart / (apart.max() or 1)


class Space:
    """`allows` says whether the game takes a combination; it is asked only when one is picked."""

    def __init__(self, axes: Sequence[Axis], allows: Callable[[dict[str, Any]], bool]) -> None:
        self.axes = axes
        self.sizes = np.array([len(axis.values) for axis in axes])
        self.size = prod(len(axis.values) for axis in axes)
        self.home: Point = tuple(int(axis.distance.argmin()) for axis in axes)
        self.allows = cache(lambda point: allows(self.setting(point)))

    def setting(self, point: Point) -> dict[str, Any]:
        return {axis.rule: axis.values[at] for axis, at in zip(self.axes, point, strict=True)}

    def cost(self, points: Points) -> Floats:
        """The number of changed rules, plus less than a half for how far they are moved."""
        each = zip(self.axes, points.T, strict=True)
        weight = 0.49 / len(self.axes)
        return np.sum([axis.changed[at] + weight * axis.distance[at] for axis, at in each], axis=0)

    def gaps(self, some: Points, others: Points, axis: int) -> Floats:
        """Squared distances along one axis, from 0 to 1. Named values are all equally far apart."""
        steps = np.subtract.outer(some[:, axis], others[:, axis])
        if self.axes[axis].ordered:
            return (steps / max(self.sizes[axis] - 1, 1)) ** 2
        return (steps != 0).astype(float)

    def scattered(self, count: int, rng: np.random.Generator) -> Points:
        """Random points: half from anywhere, and half with only some rules changed."""
        points = rng.integers(self.sizes, size=(count, len(self.axes)))
        kept = rng.random(points.shape) < rng.random((count, 1))
        kept[::2] = False
        return np.where(kept, self.home, points)

    def lines(self, through: Point, count: int, rng: np.random.Generator) -> Points:
        """Points that differ from this one in one rule: its ends, neighbours and `count` more."""
        points = []
        for axis, (size, at) in enumerate(zip(self.sizes, through, strict=True)):
            near = np.clip([0, size - 1, at - 1, at + 1, self.home[axis]], 0, size - 1)
            places = np.union1d(near, rng.choice(size, min(count, size), replace=False))
            points += [(*through[:axis], place, *through[axis + 1 :]) for place in places]
        return np.array(points)

    def around(self, leaders: Sequence[Point], rng: np.random.Generator) -> Points:
        """Points worth considering next, perhaps with repeats."""
        if self.size <= LISTED:
            return np.array(list(product(*map(range, self.sizes))))
        found = [self.scattered(1_000, rng), self.lines(self.home, 4 * ON_A_LINE, rng)]
        for leader in leaders:
            shape = (200, len(self.axes))
            reach = self.sizes.astype(float) ** rng.uniform(0, 0.8, (shape[0], 1))
            moved = np.clip(np.rint(leader + reach * rng.normal(size=shape)), 0, self.sizes - 1)
            fate = rng.random(shape)  # a rule goes home, stays or moves
            nearby = np.where(fate < 0.15, self.home, np.where(fate < 0.55, leader, moved))
            found += [nearby.astype(np.int64), self.lines(leader, ON_A_LINE, rng)]
        return np.concatenate(found)


def as_points(rows: Points) -> list[Point]:
    return list(map(tuple, rows.tolist()))
