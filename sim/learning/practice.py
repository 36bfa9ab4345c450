"""One step of a training: some games against itself, and what they teach."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from math import ceil, fsum, sqrt
from typing import Any

import numpy as np

from sim.engine.compiled.entries import Entry
from sim.engine.contract.chance import mix
from sim.engine.play.dice import Dice
from sim.learning.descent import DECISION, Optimiser, improve, new_optimiser
from sim.learning.inputs import new_inputs
from sim.learning.network import WIDTH, Network, network_of, new_layers
from sim.learning.policy import Policy, pick
from sim.learning.rewards import Rewards
from sim.learning.rulebook import Rulebook
from sim.learning.survey import Survey

RATE = 0.0025  # of the first half of a training; then it falls to 0
FIRST_CURIOSITY, LAST_CURIOSITY = 0.1, 0.02  # the weight of the chances' entropy
# Where moves must be mixed, play against itself goes in ever wider circles. A pull towards its
# recent self damps them, but slows it down. So that sets in late, unless seats choose at once.
LAST_HOLD, HOLD_FROM = 0.6, 0.6
HOLD_AT_ONCE, CURIOSITY_AT_ONCE = 0.6, 0.08
TRUST = 0.5  # in what comes later, against the seat's next estimate: the λ of TD(λ)
RANDOM_OPENINGS, LONGEST_OPENING = 0.4, 0.6  # as shares of the games, and of a random game
LEAST_SPREAD = 0.02  # of the gains, so that mere rounding is not blown up into a lesson


def _space(decisions: Any) -> tuple[Any, ...]:
    most = int(decisions["moves"].max(initial=1))
    lists = int((decisions["moves"] + 2).sum())
    seconds, order = np.zeros((most, WIDTH), np.float32), np.zeros(len(decisions), np.int64)
    return new_layers(), new_layers(), seconds, np.zeros((2, most)), order, np.zeros(lists)


@cache
def _improve() -> Callable[..., None]:
    none = np.zeros(0, DECISION)
    examples = network_of([], 0), new_optimiser(), new_inputs(0, 0), none, *_space(none)
    return Entry(improve).fixed(*examples, 0, 0.0, 0.0, 0.0)


class Practice:
    """Plays every seat, and remembers each decision."""

    def __init__(self, book: Rulebook, survey: Survey, policy: Policy, net: Network) -> None:
        self.book, self.survey, self.policy, self.net = book, survey, policy, net
        self.decisions: list[tuple[int, int, int, float, float, float]] = []
        self.worths: list[float] = []
        self.options = 0  # the moves that it chose from, in all
        self.ends: list[Any] = []
        self.made_by: dict[tuple[int, int], list[int]] = defaultdict(list)  # by game and seat
        policy.inputs.count[0] = 0

    def _choose(self, view: Any, moves: list[Any], dice: Dice) -> Any:
        self.made_by[len(self.ends), int(view.mover)].append(len(self.decisions))
        first = int(self.policy.inputs.count[0])
        moves, chances, worth = self.policy.weigh(self.net, view, moves, dice, learning=True)
        picked = pick(chances, dice)
        self.decisions.append((first, len(moves), picked, chances[picked], 0.0, 0.0))
        self.worths.append(worth)
        self.options += len(moves)
        return moves[picked]

    def play(self, stream: int, index: int) -> None:
        """Some games open with random moves, or it would know only the lines that it likes."""
        dice, opening = Dice(mix(~stream, index)), 0
        if dice.random() < RANDOM_OPENINGS:
            opening = dice.randint(0, ceil(self.survey.moves * LONGEST_OPENING))
        players = [self._choose] * self.book.seats
        self.ends.append(self.book.play(stream, index, players, self.survey.limit, opening))

    def _targets(self, rewards: list[list[float]]) -> list[float]:
        """What came of each decision: partly the result, and partly the seat's later estimates."""
        targets = [0.0] * len(self.decisions)
        for (game, seat), made in self.made_by.items():
            ahead = rewards[game][seat]
            for place in reversed(made):
                targets[place] = ahead
                ahead = TRUST * ahead + (1 - TRUST) * self.worths[place]
        return targets

    def learn(self, optimiser: Optimiser, rewards: Rewards, seed: int, left: float) -> None:
        """`left` is the share of the training that is still to come."""
        improve = _improve()  # compiled even if there is nothing to learn yet
        if not (count := len(self.decisions)):
            return
        decisions = np.array(self.decisions, DECISION)
        decisions["target"] = self._targets(rewards.of(self.ends, self.book.seats))
        gains = decisions["target"] - np.array(self.worths)
        gains -= fsum(gains) / count
        decisions["gain"] = gains / (sqrt(fsum(gains * gains) / count) + LEAST_SPREAD)
        rate = RATE * min(2 * left, 1)
        curiosity = LAST_CURIOSITY + (FIRST_CURIOSITY - LAST_CURIOSITY) * left
        hold = max(LAST_HOLD * (1 - left / HOLD_FROM), 0.0)
        if self.survey.at_once:
            hold, curiosity = max(hold, HOLD_AT_ONCE), max(curiosity, CURIOSITY_AT_ONCE)
        inputs, space = self.policy.inputs, _space(decisions)
        improve(self.net, optimiser, inputs, decisions, *space, seed, rate, curiosity, hold)
