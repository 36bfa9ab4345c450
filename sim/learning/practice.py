"""One step of a training: some games against itself, and what they teach."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from math import fsum, sqrt
from typing import Any

import numpy as np

from sim.engine.play.dice import Dice
from sim.learning.descent import DECISION, Optimiser, improve, new_optimiser
from sim.learning.inputs import new_inputs
from sim.learning.knobs import KNOBS, K
from sim.learning.network import WIDTH, Network, network_of, new_layers
from sim.learning.policy import Eyes, pick
from sim.learning.rewards import Rewards
from sim.learning.rulebook import Rulebook
from sim.learning.survey import LONGEST_GAME


def _space(decisions: Any) -> tuple[Any, ...]:
    most = int(decisions["moves"].max(initial=1))
    seconds, order = np.zeros((most, WIDTH), np.float32), np.zeros(len(decisions), np.int64)
    return new_layers(), new_layers(), seconds, np.zeros((2, most)), order


@cache
def compiled_improve() -> Callable[..., None]:
    none = np.zeros(0, DECISION)
    examples = network_of([], 0), new_optimiser(), new_inputs(0, 0), none, *_space(none)
    return improve.fixed(*examples, 0, 0.0, 0.0, np.zeros(1))  # type: ignore[attr-defined]


class Practice:
    """Plays every seat, and remembers each decision."""

    def __init__(self, book: Rulebook, eyes: Eyes, net: Network) -> None:
        self.book, self.eyes, self.net = book, eyes, net
        self.decisions: list[tuple[int, int, int, float, float, float]] = []
        self.worths: list[float] = []
        self.ends: list[Any] = []
        self.made_by: dict[tuple[int, int], list[int]] = defaultdict(list)  # by game and seat
        eyes.inputs.count[0] = 0

    def _choose(self, view: Any, moves: list[Any], dice: Dice) -> Any:
        self.made_by[len(self.ends), int(view.mover)].append(len(self.decisions))
        first = int(self.eyes.inputs.count[0])
        moves, chances, worth = self.eyes.look(self.net, view, moves, dice, 1.0, True)
        picked = pick(chances, dice)
        self.decisions.append((first, len(moves), picked, chances[picked], 0.0, 0.0))
        self.worths.append(worth)
        return moves[picked]

    def play(self, stream: int, index: int) -> None:
        players = [self._choose] * self.book.seats
        self.ends.append(self.book.play(stream, index, players, LONGEST_GAME))

    def _targets(self, rewards: list[list[float]]) -> list[float]:
        """What came of each decision: partly the result, and partly the seat's later estimates."""
        targets, trust = [0.0] * len(self.decisions), K["lam"]
        for (game, seat), made in self.made_by.items():
            ahead = rewards[game][seat]
            for place in reversed(made):
                targets[place] = ahead
                ahead = trust * ahead + (1 - trust) * self.worths[place]
        return targets

    def learn(self, optimiser: Optimiser, rewards: Rewards, seed: int, left: float) -> None:
        """`left` is the share of the training that is still to come."""
        rate, curiosity = K["rate"] * min(2 * left, 1), K["cur_end"] + (K["cur"] - K["cur_end"]) * left
        if not (count := len(self.decisions)):
            return
        decisions = np.array(self.decisions, DECISION)
        decisions["target"] = self._targets(rewards.of(self.ends, self.book.seats))
        gains = decisions["target"] - np.array(self.worths)
        gains -= fsum(gains) / count
        decisions["gain"] = gains / (sqrt(fsum(gains * gains) / count) + K["gfloor"])
        inputs, space = self.eyes.inputs, _space(decisions)
        compiled_improve()(
            self.net, optimiser, inputs, decisions, *space, seed, rate, curiosity, KNOBS()
        )
