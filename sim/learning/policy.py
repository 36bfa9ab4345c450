"""A network at the table: it reads a seat's view, and gives each move a chance."""

import threading
from collections.abc import Callable
from functools import cache
from math import fsum
from typing import Any

import numpy as np

from sim.engine.contract.rules import GameRules
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game
from sim.learning.facts import FACT
from sim.learning.inputs import Inputs, new_inputs, new_scratch, weigh, with_room
from sim.learning.network import Network, network_of, new_layers
from sim.learning.outlook import NO_FIELDS, NO_RECORDS, outlook_for
from sim.learning.places import Layout
from sim.learning.reader import Reader


@cache
def compiled_weigh() -> Callable[..., float]:
    net, facts = network_of([], 0), np.frombuffer(b"", FACT)
    work = new_inputs(0, 0), new_scratch(), new_layers()
    return weigh.fixed(net, *work, facts, NO_RECORDS, NO_FIELDS, np.zeros(1), 1.0, True)  # type: ignore[attr-defined]


class Eyes(threading.local):
    """All that it takes to weigh the moves of one game, with any network. Each thread has its own."""

    def __init__(self, game: Game, rules: GameRules, layout: Layout) -> None:
        self.reader, self.weigh = Reader(game, rules, layout), compiled_weigh()
        self.outlook = outlook_for(game, rules)
        self.scratch, self.layers, self.chances = new_scratch(), new_layers(), np.zeros(64)
        self.inputs: Inputs = new_inputs(0, 0)  # of the latest decision, or of all that are kept

    def look(
        self, net: Network, view: Any, moves: list[Any], dice: Dice, sharpness: float, keep: bool
    ) -> tuple[list[Any], list[float], float]:
        """The distinct moves, their chances, and what the position is worth to the mover."""
        position = self.reader.position(view)
        moves, of_moves = self.reader.moves(view, moves)
        records = self.outlook.records(view, moves, dice)
        if not keep:
            self.inputs.count[0] = 0
        self.inputs = with_room(self.inputs, len(moves))
        if len(moves) > len(self.chances):
            self.chances = np.zeros(2 * len(moves))
        facts, work = np.frombuffer(position + of_moves, FACT), (self.scratch, self.layers)
        worth = self.weigh(
            net,
            self.inputs,
            *work,
            facts,
            records,
            self.outlook.fields,
            self.chances,
            sharpness,
            keep,
        )
        return moves, self.chances[: len(moves)].tolist(), worth


def pick(chances: list[float], dice: Dice) -> int:
    """A place, drawn in proportion to these numbers."""
    left = dice.random() * fsum(chances)
    for place, chance in enumerate(chances):
        left -= chance
        if left < 0:
            return place
    return chances.index(max(chances))
