"""Calling a bot that is written in plain Python."""

from collections.abc import Callable
from typing import Any

from sim.engine.compiled.assemble import BOT_ARGUMENTS, arguments_of
from sim.engine.plain.dice import Dice

ARGUMENTS = (*BOT_ARGUMENTS, "seat", "table")


class PythonBot:
    """Gives a bot the arguments that it names."""

    def __init__(self, function: Callable[..., Any], game: Any, rules: Any, book: Any) -> None:
        self.function, self.game, self.rules, self.book = function, game, rules, book
        self.names = arguments_of(function, ARGUMENTS)

    def __call__(self, view: Any, moves: list[Any], rng: Dice, memory: Any) -> Any:
        """Its move, from `view`, in which all that its seat cannot see has been redrawn."""
        given = {"state": view, "rules": self.rules, "moves": moves, "rng": rng}
        given |= {"memory": memory, "book": self.book, "seat": int(view.mover)}
        if "table" in self.names:
            given["table"] = self.game.table_at(view, self.rules, rng.getrandbits(63))
        return self.function(**{name: given[name] for name in self.names})
