"""The position after each move of a compiled game, whose moves are bare numbers."""

from typing import Any

import numpy as np

from sim.engine.compiled.game import CompiledGame
from sim.engine.contract.chance import Rng
from sim.engine.contract.records import new_record
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import is_engines
from sim.engine.play.dice import Dice
from sim.learning.facts import key_of

NO_RECORDS, NO_FIELDS = np.zeros((0, 0), np.uint8), np.zeros(0, np.int64)


class Outlook:
    def __init__(self, game: CompiledGame, rules: GameRules) -> None:
        self.game, self.rules, self.rng = game, rules.record, new_record(Rng)
        kind = game.state_type
        self.states = np.zeros(game.max_moves + 1, kind)
        self.bytes = self.states.view(np.uint8).reshape(len(self.states), kind.itemsize)
        self.fields = np.zeros(kind.itemsize, np.int64)  # by byte: a key for its field, or 0
        for name, (part, start, *_) in (kind.fields or {}).items():
            for at in range(part.itemsize * (not is_engines(name))):
                self.fields[start + at] = key_of(f"{name} byte {at % part.base.itemsize}")

    def records(self, view: Any, moves: list[int], dice: Dice) -> Any:
        """The bytes of a view, and then of what each move makes of it, all with the same dice."""
        self.rng["word"] = dice.getrandbits(63)
        listed, try_moves = np.array(moves, np.int64), self.game.backend.try_moves
        self.game.call(try_moves, view, self.rules, listed, self.rng, self.states)
        return self.bytes[: len(moves) + 1]
