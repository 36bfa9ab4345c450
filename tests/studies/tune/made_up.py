"""Made-up games that are only a formula, so that a search can be run on them many times."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from sim.stats.samples import Mean, Share
from sim.studies.tune.finalists import SEARCH_SHARE, confirm
from sim.studies.tune.search import Search, opening
from sim.studies.tune.space import Axis, Space
from sim.studies.tune.targets import Target

TURNS_SPREAD = 8
FAIR = Target("first_player_edge", -0.02, 0.02)
LENGTH = Target("turns", 24, 26)


@dataclass
class Formula:
    """A source of games. `truth` gives a point's mean turns and first player's edge, or None."""

    truth: Callable
    rng: np.random.Generator
    totals: dict = field(default_factory=dict)

    @property
    def played(self):
        return sum(games for games, _, _ in self.totals.values())

    def __call__(self, wanted):
        return {point: self._play(point, games) for point, games in wanted.items()}

    def _play(self, point, games):
        turns, edge = self.truth(*point)
        had, length, wins = self.totals.get(point, (0, 0.0, 0))
        more = games - had
        assert more > 0
        length += self.rng.normal(more * turns, TURNS_SPREAD * more**0.5)
        wins += int(self.rng.binomial(more, np.clip(0.5 + (edge or 0), 0, 1)))
        self.totals[point] = games, length, wins
        mean = Mean(length / games, TURNS_SPREAD / games**0.5, games, games - 1)
        return [mean, None if edge is None else Share(wins, games, shift=-0.5)]


def cube(sizes=(10, 10, 10), default=2, allows=lambda setting: True):
    return Space([Axis(f"rule{i}", range(n), default) for i, n in enumerate(sizes)], allows)


def tuned(truth, space, budget, seed, targets=(LENGTH, FAIR)):
    """The finalists, and the sources of the search's games and of the fresh ones."""
    rng, *streams = np.random.default_rng(seed).spawn(3)
    searched, fresh = (Formula(truth, stream) for stream in streams)
    search = Search(space, targets, searched, int(budget * SEARCH_SHARE), rng)
    search.run(opening(space, rng))
    return confirm(search, fresh, budget - search.spent), searched, fresh


def bowl(a, b, c):
    """Only (7, 3, 8) is fair and of the right length."""
    away = ((a - 7) ** 2 + (b - 3) ** 2 + (c - 8) ** 2) ** 0.5
    return 25 + 0.8 * (a - 7) - 0.5 * (b - 3), 0.04 * away


def needle(a, b, c):
    """The same, but a variant's neighbours say nothing about it."""
    luck = np.random.default_rng([a, b, c])
    return (25, 0) if (a, b, c) == (7, 3, 8) else (luck.uniform(10, 60), luck.uniform(0.05, 0.3))


def slopes(a, b, c):
    """Many settings will do, but only one with a single change from (2, 2, 2): (2, 7, 2)."""
    return 25 + 2 * (b - 7) + 1.1 * (a - 2), 0.012 * (a - 2) + 0.015 * (c - 2)
