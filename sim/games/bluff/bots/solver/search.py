"""Solve one round within a fixed effort: search for plans, and keep the best proven."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from sim.games.bluff.bots.solver.plans import Plan, plan_of
from sim.games.bluff.bots.solver.proof import guarantee
from sim.games.bluff.bots.solver.regret import Learner
from sim.games.bluff.bots.solver.rounds import Counts, Round, counts_of

CLOSE_ENOUGH = 1e-4  # between a round's bounds
FIRST_LOOK = 40  # iterations
# Bids that leave the opponent a very safe raise are seldom worth making, and they are what makes
# the tree huge. Each attempt is (the likeliest raise that the player may leave, is it hopeful?).
ATTEMPTS = ((0.6, False), (0.8, False), (0.6, True), (1.0, False), (1.0, True))


class Proven(NamedTuple):
    """A plan, and the chance of winning the round that it has against any opponent."""

    plan: Plan
    wins: Fraction


Solution = tuple[Proven, Proven]  # the opener's, then the other player's


def solve_round(round_: Round, effort: int) -> Solution:
    """`effort` counts steps of work, never time, so that the result is the same on every run."""
    counts = counts_of(round_)
    sides = [_Side(counts, player, effort) for player in (0, 1)]
    while (gap := float(1 - sides[0].best.wins - sides[1].best.wins)) > CLOSE_ENOUGH:
        left = effort - sum(side.work for side in sides)
        unfinished = [side for side in sides if side.attempts]
        if left <= 0 or not unfinished:
            break
        max(unfinished, key=lambda side: side.promise(gap)).advance(left)
    return sides[0].best, sides[1].best


class _Side:
    """One player's attempts, each of which lasts until its plan stops improving."""

    def __init__(self, counts: Counts, player: int, effort: int) -> None:
        self.counts, self.player, self.effort = counts, player, effort
        self.attempts = list(dict.fromkeys((_floor(counts, safe), hope) for safe, hope in ATTEMPTS))
        self.learner: Learner | None = None
        self.work, self.given_up, self.change = 0, 0, 1.0
        self.best = self.latest = self._look(effort // 2)

    def promise(self, gap: float) -> float:
        """How much of the gap more work is likely to close here, for each unit of it."""
        return min(max(self.change, gap / 30), gap) / 8**self.given_up / self.work

    def advance(self, effort: int) -> None:
        previous, self.latest = self.latest, self._look(effort)
        if self.latest.wins > self.best.wins:
            self.best = self.latest
        self.change = abs(float(self.latest.wins - previous.wins))
        if self.change < CLOSE_ENOUGH / 10:
            del self.attempts[0]
            self.learner, self.change = None, 1.0
            self.given_up += 1

    def _look(self, effort: int) -> Proven:
        if self.learner is None:
            self.learner = Learner(self.counts, self.player, *self.attempts[0], self.effort)
        self.work += self.learner.learn(max(FIRST_LOOK, self.learner.iterations // 2), effort)
        plan = plan_of(self.learner)
        self.work += 300_000 + 3_000 * len(plan.said)
        return Proven(plan, guarantee(self.counts, self.player, plan))


def _floor(counts: Counts, safe: float) -> int:
    """The lowest rung above which no bid holds more often than `safe`, before any hand is seen."""
    chance = counts.ways / counts.ways.sum(axis=1, keepdims=True)
    face = counts.face[-1]  # all faces that may be bid are alike
    opener, other = (np.bincount(counts.matches[p, face], chance[p]) for p in (0, 1))
    holds = counts.holds @ np.convolve(opener, other) / counts.pools
    return int(np.flatnonzero(holds > safe + 1e-9).max(initial=0))
