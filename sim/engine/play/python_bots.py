"""Calling a bot that is written in plain Python."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sim.engine.contract.bots import PYTHON_ARGUMENTS, arguments_of
from sim.engine.play.dice import Dice
from sim.engine.play.restraints import watched_seat
from sim.engine.play.seating import training_of

Chooser = Callable[[Any, list[Any], Dice], Any]  # from a seat's view and its legal moves to a move
Trainings = Mapping[str, Sequence[Chooser]]  # of each bot that learns, under one set of rules
ADAPTED = " adapted"  # after a bot's name, for the trainings that play only the watched seat


def by_name(function: Any, names: Sequence[str], offered: str, **fixed: Any) -> Any:
    """A function that takes the `offered` arguments, and passes on the `names` of those or `fixed`.

    It is written out, since a call with a dict takes several times as long.
    """
    text = f"lambda {offered}: function({', '.join(f'{name}={name}' for name in names)})"
    return eval(compile(text, __file__, "eval"), {"function": function, **fixed})


class PythonBot:
    """Gives a bot the arguments that it names."""

    def __init__(self, name: str, game: Any, rules: Any) -> None:
        self.name, self.game, self.rules = name, game, rules
        function = game.bots[name].function
        self.names, book = arguments_of(function, PYTHON_ARGUMENTS), game.book(name, rules)
        offered = "state, moves, rng, memory, seat, table"
        self.ask = by_name(function, self.names, offered, rules=rules, book=book)
        self._takes_table = "table" in self.names

    def is_blind(self, redraws: bool) -> bool:
        """Whether it plays the same without a view. To redraw one moves its seat's stream on."""
        return {"state", "table"}.isdisjoint(self.names) and not (redraws and "rng" in self.names)

    def __call__(self, view: Any, moves: list[Any], rng: Dice, memory: Any) -> Any:
        """Its move, from `view`, in which all that its seat cannot see has been redrawn."""
        table = self._takes_table and self.game.table_at(view, self.rules, rng.getrandbits(63))
        return self.ask(view, moves, rng, memory, int(view.mover), table)


class LearnedBot:
    """Hands each move to the training whose game it is."""

    def __init__(self, name: str, trainings: Trainings, seats: int) -> None:
        self.name, self.seats, self.usual = name, seats, trainings.get(name, ())
        self.watched = trainings.get(name + ADAPTED, self.usual)
        self.progress: Any = None  # of the batch in play

    def __call__(self, view: Any, moves: list[Any], rng: Dice, memory: Any) -> Any:
        game = int(self.progress.game) if self.progress is not None else 0
        usual = self.watched is self.usual or view.mover != watched_seat(game, self.seats)
        trainings = self.usual if usual else self.watched
        return trainings[training_of(game, self.seats, len(trainings))](view, moves, rng)


def follow(bots: Mapping[int, Any], progress: Any) -> None:
    """Let those of these bots that have learned see which game is in play."""
    for bot in bots.values():
        if isinstance(bot, LearnedBot):
            bot.progress = progress
