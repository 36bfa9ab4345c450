"""Calling a bot that is written in plain Python."""

from collections.abc import Callable
from typing import Any

from sim.engine.contract.bots import PYTHON_ARGUMENTS, arguments_of
from sim.engine.play.dice import Dice


class PythonBot:
    """Gives a bot the arguments that it names."""

    def __init__(self, name: str, game: Any, rules: Any) -> None:
        self.name, self.game, self.rules = name, game, rules
        self.function: Callable[..., Any] = game.bots[name].function
        self.book, self.names = (
            game.book(name, rules),
            arguments_of(self.function, PYTHON_ARGUMENTS),
        )

    def __call__(self, view: Any, moves: list[Any], rng: Dice, memory: Any) -> Any:
        """Its move, from `view`, in which all that its seat cannot see has been redrawn."""
        given = {"state": view, "rules": self.rules, "moves": moves, "rng": rng}
        given |= {"memory": memory, "book": self.book, "seat": int(view.mover)}
        if "table" in self.names:
            given["table"] = self.game.table_at(view, self.rules, rng.getrandbits(63))
        return self.function(**{name: given[name] for name in self.names})
