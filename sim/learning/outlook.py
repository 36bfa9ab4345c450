"""The positions that moves lead to."""

from typing import Any

import numpy as np

from sim.engine.compiled.game import CompiledGame
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import OVER, is_engines
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game
from sim.learning.facts import key_of
from sim.learning.rulebook import Rulebook

NO_RECORDS, NO_FIELDS = np.zeros((0, 0), np.uint8), np.zeros((0, 2), np.int64)


class Outlook:
    """Only ever tries moves on copies of a view, and with dice of its own."""

    fields = NO_FIELDS

    def __init__(self, game: Game, rules: GameRules) -> None:
        self.book = Rulebook(game, rules)

    def after(self, view: Any, move: Any) -> Any:
        """The position after a move, or None if chance has a hand in it."""
        book = self.book
        book.backend.reseed(book.chance, 0)
        book.chance.trail, state = 0, book.backend.copy_of(view)
        book.backend.apply(state, book.rules, move, book.chance)
        return None if book.chance.trail else state

    def ends(self, view: Any, moves: list[Any]) -> dict[int, Any]:
        """The finished games that some of the moves lead to for certain, by their places."""
        afters = enumerate(self.after(view, move) for move in moves)
        return {place: end for place, end in afters if end is not None and end.mover == OVER}

    def records(self, view: Any, moves: list[Any], dice: Dice) -> Any:
        """None: a plain game's moves have parts, and to try each would cost a copy."""
        return NO_RECORDS


class CompiledOutlook(Outlook):
    """A compiled game's moves are bare numbers, but it can try them all in a moment."""

    def __init__(self, game: CompiledGame, rules: GameRules) -> None:
        super().__init__(game, rules)
        self.game, kind = game, game.state_type
        self.states = np.zeros(game.max_moves + 1, kind)
        self.movers = self.states["mover"]
        self.bytes = self.states.view(np.uint8).reshape(len(self.states), kind.itemsize)
        # By byte: a key for its field, or 0, and its place in the record as that was declared.
        self.fields = np.zeros((kind.itemsize, 2), np.int64)
        for name, (part, start, *_) in (game.declared_type.fields or {}).items():
            held, held_start, *_ = (kind.fields or {})[name]
            for at in range(part.itemsize * (not is_engines(name))):
                item, byte = divmod(at, part.base.itemsize)
                place = held_start + item * held.base.itemsize + byte
                self.fields[place] = key_of(f"{name} byte {byte}"), start + at

    def _try(self, view: Any, moves: list[int], word: int) -> None:
        listed, try_moves = np.array(moves, np.int64), self.game.backend.try_moves
        self.game.call(
            try_moves, view, self.book.rules, listed, word, self.book.chance, self.states
        )

    def ends(self, view: Any, moves: list[Any]) -> dict[int, Any]:
        self._try(view, moves, 0)
        places = (self.movers[1 : len(moves) + 1] == OVER).nonzero()[0].tolist()
        found = super().ends(view, [moves[place] for place in places])
        return {places[place]: end for place, end in found.items()}

    def records(self, view: Any, moves: list[int], dice: Dice) -> Any:
        """The bytes of a view, and then of what each move makes of it, all with the same dice."""
        self._try(view, moves, dice.getrandbits(63))
        return self.bytes[: len(moves) + 1]


def outlook_for(game: Game, rules: GameRules) -> Outlook:
    return CompiledOutlook(game, rules) if isinstance(game, CompiledGame) else Outlook(game, rules)
