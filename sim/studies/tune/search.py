"""Spending games, a round at a time, on the variants that may turn out best.

Each pick is the best variant in one plausible truth (Thompson sampling), so a variant gets games
as often as it may deserve them. The search knows nothing of games but through its `Source`.
"""

from collections.abc import Callable, Mapping, Sequence
from math import inf

import numpy as np

from sim.studies.tune.beliefs import Beliefs
from sim.studies.tune.space import Point, Space, as_points
from sim.studies.tune.targets import Samples, Target

# Given how many games each point is to have in all, what those games say of each target's metric.
Source = Callable[[Mapping[Point, int]], Mapping[Point, Samples]]
FEWEST = 10  # games in a first look
OPENING = 48  # variants
ROUNDS = 24  # about, in the whole budget
PICKS = 64  # in a round, at most
GROWTH = 3  # of a variant's games at each further look
LEADERS = 6


def opening(space: Space, rng: np.random.Generator) -> list[Point]:
    """The rules nearest the default, then in turn one with a single change and one from anywhere.

    Empty if the game allows none of those that were tried.
    """
    single = as_points(rng.permutation(space.lines(space.home, 1, rng)))
    scattered = as_points(space.scattered(OPENING, rng))
    mixed = [point for pair in zip(single, scattered, strict=False) for point in pair]
    more = as_points(rng.permutation(space.around([], rng)))
    points: list[Point] = []
    for point in dict.fromkeys([space.home, *mixed, *scattered, *more]):
        if len(points) < OPENING and space.allows(point):
            points.append(point)
    return points


class Search:
    """Plays no more than `budget` games. What it does follows from `rng` and the games alone."""

    def __init__(
        self,
        space: Space,
        targets: Sequence[Target],
        source: Source,
        budget: int,
        rng: np.random.Generator,
    ) -> None:
        self.space, self.source, self.budget, self.rng = space, source, budget, rng
        self.beliefs = Beliefs(space, targets, rng)
        self.seen = self.beliefs.seen
        # Half of the budget would give a first look at every variant of a space of 1,000.
        self.first_games = max(budget // (2 * min(max(space.size, 100), 1_000)), FEWEST)
        self.most = max(budget // 8, self.first_games)  # games for one variant
        self.spent = 0
        self._leaders: list[Point] = []
        self._refused: set[Point] = set()

    def run(self, first: Sequence[Point]) -> None:
        """Go on until the games are spent, or no variant that could be preferred is in doubt."""
        affordable = max(self.budget // self.first_games // 3, 1)
        wanted = dict.fromkeys(first[:affordable], self.first_games)
        while wanted:
            for point, samples in self.source(wanted).items():
                self.spent += wanted[point] - self._games(point)
                self.beliefs.record(point, wanted[point], samples)
            wanted = self._next_round() if self.budget - self.spent >= self.first_games else {}

    def _games(self, point: Point) -> int:
        return self.seen[point].games if point in self.seen else 0

    def _in_doubt(self, point: Point) -> bool:
        seen = self.seen[point]
        if seen.verdict == "unmeasured":  # a metric of rare games may yet turn up
            return seen.games < min(GROWTH**2 * self.first_games, self.most)
        return seen.verdict not in ("met", "missed") and seen.games < self.most

    def _next_round(self) -> dict[Point, int]:
        nearby = dict.fromkeys(as_points(self.space.around(self._leaders, self.rng)))
        unseen = [p for p in nearby if p not in self.seen and p not in self._refused]
        points = [*self.seen, *unseen]
        depths, cost = self.beliefs.depths(unseen, PICKS), self.space.cost(np.array(points))
        met = [cost[i] for i, seen in enumerate(self.seen.values()) if seen.verdict == "met"]
        to_beat = min(met, default=inf)
        # Fewer changes are always worth a look; smaller ones only where they may well do.
        better = (np.floor(cost) < np.floor(to_beat)) | ((depths >= 0).mean(axis=1) > 0.1)
        wanted = better & (cost < to_beat)
        wanted[: len(self.seen)] &= [self._in_doubt(point) for point in self.seen]

        # Inside the targets, the cheapest is best. Until one is sure, half the picks go by depth.
        merit = np.where(depths >= 0, 1_000 - cost[:, None], depths)
        if not met:
            merit[:, ::2] = depths[:, ::2]
        hopes = np.where(cost <= to_beat, np.median(merit, axis=1), -inf)[: len(self.seen)]
        self._leaders = [points[i] for i in np.argsort(-hopes, kind="stable")[:LEADERS]]
        merit[~wanted] = -inf
        return self._pick(points, merit)

    def _pick(self, points: list[Point], merit: np.ndarray) -> dict[Point, int]:
        """The best point of each column that is not yet taken, until the round is full."""
        left, picked = self.budget - self.spent, dict[Point, int]()
        enough = max(left - max(self.budget // ROUNDS, 4 * self.first_games), 0)
        for column in merit.T:
            while left > enough and column[best := int(column.argmax())] > -inf:
                merit[best], point = -inf, points[best]
                if not self.space.allows(point):
                    self._refused.add(point)
                    continue
                games = self._games(point)
                more = min(max(GROWTH * games, self.first_games), self.most, games + left) - games
                if games + more >= self.first_games:
                    picked[point], left = games + more, left - more
                break
        return picked
