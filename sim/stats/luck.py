"""The luck of training: how far an estimate might move if the bot were trained afresh.

It is a second opinion on an estimate, in which a whole training is the sampling unit. An interval
reaches as far as either the games or the trainings say, and a test takes the larger p-value.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import hypot, inf, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

ROUNDING = 1e-12  # a relative error this small is the arithmetic's, not the games'


def t_of(level: float, freedom: float) -> float:
    return float(-stdtrit(freedom, (1 - level) / 2))


def welch(errors: Sequence[float], freedoms: Sequence[float]) -> tuple[float, float]:
    """The standard error of a sum, and its degrees of freedom."""
    error = hypot(*errors)
    parts = zip(errors, freedoms, strict=True)
    return error, 1 / sum((part / error) ** 4 / freedom for part, freedom in parts)


class Source(NamedTuple):
    """A part of an error that is independent of all other parts."""

    key: str | None  # names a set of trainings; None for games in which no bot has learned
    pulls: tuple[float, ...]  # one for each training; their squares add up to the variance
    freedom: float


@dataclass(frozen=True)
class Luck:
    """An estimate's standard error between trainings. That includes the luck of their games."""

    sources: tuple[Source, ...]

    @cached_property
    def _joined(self) -> tuple[float, float]:
        errors = [hypot(*source.pulls) for source in self.sources]
        freedoms = [source.freedom for source in self.sources]
        if not 0 < sum(errors) < inf:
            return sum(errors), min(freedoms)
        return welch(errors, freedoms)

    @property
    def error(self) -> float:
        """0 if all trainings agree, and infinite if there are too few to tell."""
        return self._joined[0]

    @property
    def freedom(self) -> float:
        return self._joined[1]

    def reach(self, level: float) -> float:
        return t_of(level, self.freedom) * self.error

    def p_value(self, apart: float) -> float:
        """Two-sided, for an estimate that lies so far from a mark."""
        return 2 * float(stdtr(self.freedom, -abs(apart) / self.error)) if self.error else 0.0

    def times(self, factor: float) -> "Luck":
        return added([(factor, self)])

    def shares_trainings(self, other: "Luck") -> bool:
        keys = {source.key for source in self.sources} - {None}
        return any(source.key in keys for source in other.sources)


UNKNOWN = Luck((Source(None, (inf,), 1.0),))


def added(terms: Iterable[tuple[float, Luck]]) -> Luck:
    """Of a weighted sum. Terms that share their trainings are added training by training."""
    sources: dict[object, Source] = {}
    for weight, luck in terms:
        for key, pulls, freedom in luck.sources:
            place = len(sources) if key is None else (key, len(pulls))
            pulls = tuple(weight * pull if weight else 0.0 for pull in pulls)
            if same := sources.get(place):
                pulls = tuple(a + b for a, b in zip(pulls, same.pulls, strict=True))
                freedom = min(freedom, same.freedom)
            sources[place] = Source(key, pulls, freedom)
    return Luck(tuple(sources.values()))


def luck_of(key: str, value: float, values: Iterable[float], held: Iterable[float]) -> Luck:
    """The jackknife, from a `value` and its `values` with each training left out in turn.

    `held` is how much of the evidence each training has, such as its number of games. When a few
    have most of it, the degrees of freedom are those of that few.
    """
    moves, weights = value - np.fromiter(values, float), np.abs(np.fromiter(held, float))
    if not np.isfinite(moves).all():
        return UNKNOWN
    moves[np.abs(moves) <= ROUNDING * abs(value)] = 0
    used = (weights > 0) | (moves != 0)
    if (count := int(used.sum())) < 2:
        return UNKNOWN
    pulls = used * (moves - moves[used].mean()) * sqrt((count - 1) / count)
    even = weights.sum() ** 2 / (weights**2).sum() if weights.any() else count
    return Luck((Source(key, tuple(pulls.tolist()), max(float(even) - 1, 1.0)),))
