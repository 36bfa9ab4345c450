"""Calling a bot that is written in plain Python."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sim.engine.contract.bots import PYTHON_ARGUMENTS, arguments_of
from sim.engine.play.dice import Dice
from sim.engine.play.seating import training_of

Chooser = Callable[[Any, list[Any], Dice], Any]  # from a seat's view and its legal moves to a move
Trainings = Mapping[str, Sequence[Chooser]]  # of each bot that learns, under one set of rules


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


class LearnedBot:
    """Hands each move to the training whose game it is."""

    def __init__(self, name: str, trainings: Sequence[Chooser], seats: int) -> None:
        self.name, self.trainings, self.seats = name, trainings, seats
        self.progress: Any = None  # of the batch in play

    def __call__(self, view: Any, moves: list[Any], rng: Dice, memory: Any) -> Any:
        game = int(self.progress.game) if self.progress is not None else 0
        return self.trainings[training_of(game, self.seats, len(self.trainings))](view, moves, rng)


def follow(bots: Mapping[int, Any], progress: Any) -> None:
    """Let those of these bots that have learned see which game is in play."""
    for bot in bots.values():
        if isinstance(bot, LearnedBot):
            bot.progress = progress
