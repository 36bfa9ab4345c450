"""A network at the table: it reads a seat's view, and gives each move a chance."""

import threading
from collections.abc import Callable
from functools import cache, lru_cache
from math import fsum
from typing import Any

import numpy as np

from sim.engine.compiled.entries import Entry
from sim.engine.contract.rules import GameRules
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game
from sim.learning.facts import FACT
from sim.learning.inputs import Inputs, new_inputs, new_scratch, weigh, with_room
from sim.learning.layout import Layout
from sim.learning.network import Network, network_of, new_layers
from sim.learning.outlook import NO_FIELDS, NO_RECORDS, outlook_for
from sim.learning.reader import Reader


@cache
def _weigh() -> Callable[..., float]:
    work = network_of([], 0), new_inputs(0, 0), new_scratch(), new_layers()
    facts = np.frombuffer(b"", FACT)
    return Entry(weigh).fixed(*work, facts, NO_RECORDS, NO_FIELDS, np.zeros(1), True)


class Policy(threading.local):
    """Weighs the moves of one game, with any network. Each thread has its own scratch space."""

    def __init__(self, game: Game, rules: GameRules, layout: Layout) -> None:
        self.layout, self.reader = layout, Reader(game, rules, layout)
        self.outlook, self.kernel = outlook_for(game, rules), _weigh()
        self.scratch, self.layers, self.chances = new_scratch(), new_layers(), np.zeros(64)
        self.inputs: Inputs = new_inputs(0, 0)  # of the latest decision, or of a whole step

    def weigh(
        self, net: Network, view: Any, moves: list[Any], dice: Dice, learning: bool = False
    ) -> tuple[list[Any], list[float], float]:
        """The distinct moves, their chances, and what the position is worth to the mover.

        While `learning`, the decision's inputs are kept, and the network takes in new ones.
        """
        position = self.reader.position(view)
        moves, of_moves = self.reader.moves(view, moves)
        records, fields = self.outlook.records(view, moves, dice), self.outlook.fields
        if not learning:
            self.inputs.count[0] = 0
        self.inputs = with_room(self.inputs, len(moves))
        if len(moves) > len(self.chances):
            self.chances = np.zeros(2 * len(moves))
        facts = np.frombuffer(position + of_moves, FACT)
        work = net, self.inputs, self.scratch, self.layers
        worth = self.kernel(*work, facts, records, fields, self.chances, learning)
        return moves, self.chances[: len(moves)].tolist(), worth


@lru_cache(4)
def _kept(game: Game, rules: str, layout: Layout) -> list[Policy]:
    return []


def policy_for(game: Game, rules: GameRules, layout: Layout) -> Policy:
    """The latest few are kept, as they have worked out the facts of many values."""
    if not (kept := _kept(game, rules.model_dump_json(), layout)):
        kept.append(Policy(game, rules, layout))
    return kept[0]


def pick(chances: list[float], dice: Dice) -> int:
    """A place, drawn in proportion to these numbers."""
    left = dice.random() * fsum(chances)
    for place, chance in enumerate(chances):
        left -= chance
        if left < 0:
            return place
    return chances.index(max(chances))
