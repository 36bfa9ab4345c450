"""Naming bots, declaring a game's own, and advising the search."""

import inspect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.engine.contract.primitives import Floats
from sim.inputs.errors import InputError, fold, pick
from sim.inputs.forms import about
from sim.inputs.values import coerce

MAX_BUDGET = 1_000_000  # simulations of one search
MAX_TRAINING = 1_000_000  # games of one training
AUTO, LEARNED = "auto", "learned"
QUICK_MOVE_ARGUMENTS = ("state", "rules", "moves", "rng")
COMPILED_ARGUMENTS = (*QUICK_MOVE_ARGUMENTS, "memory", "book")
PYTHON_ARGUMENTS = (*COMPILED_ARGUMENTS, "seat", "table")
SHARED_BOTS = {
    "random": "Picks any legal move, each equally often.",
    "mcts:N": "Searches the game's tree, with N simulations a decision.",
    LEARNED: "Learns the rules by playing against itself. `learned:N` learns from N games.",
    AUTO: "The strongest that there is time for, out of the game's own, mcts and learned.",
}


@dataclass(frozen=True)
class Bot:
    """A bot, with the function that makes its `book`: numbers worked out once for the rules."""

    function: Callable[..., Any]
    book: Callable[[Any], Floats] | None = None

    @property
    def doc(self) -> str:
        """The first paragraph of the function's docstring."""
        return " ".join((inspect.getdoc(self.function) or "").split("\n\n")[0].split())


class Search(NamedTuple):
    """A game's advice to the tree search. A step runs from one checkpoint to the next."""

    explore: float = 0.7  # how much an untried move is worth a look
    playout_steps: int = 1_000_000  # steps played beyond the tree before `evaluate` judges
    horizon_steps: int = 1_000_000  # steps beyond the real position, at the most
    model_rivals: bool = False  # expect `quick_move` from the other seats, not their best
    guess_reuse: int = 1  # simulations in a row that share one guess at what is hidden


def arguments_of(function: Any, allowed: Sequence[str]) -> list[str]:
    """A bot takes the arguments that it needs, by name."""
    names = list(inspect.signature(function).parameters)
    if unknown := [name for name in names if name not in allowed]:
        raise InputError(
            f"{function.__name__} takes {unknown[0]}, but a bot's arguments are chosen by name "
            f"from {', '.join(allowed)}"
        )
    return names


def search_budget(name: str) -> int | None:
    """The N of `mcts:N`, or None for any other bot."""
    kind, colon, budget = name.partition(":")
    if fold(kind) != "mcts":
        return None
    with about(name):
        if not colon:
            raise InputError("give its simulations a decision, as in mcts:1000")
        simulations = coerce(budget, int)
        if not 1 <= simulations <= MAX_BUDGET:
            raise InputError(f"a search takes from 1 to {MAX_BUDGET:,} simulations")
    return simulations


def training_games(name: str) -> int | None:
    """The N of `learned:N`, or None for any other name."""
    kind, colon, count = name.partition(":")
    if fold(kind) != LEARNED or not colon:
        return None
    with about(name):
        games = coerce(count, int)
        if not 1 <= games <= MAX_TRAINING:
            raise InputError(f"a training takes from 1 to {MAX_TRAINING:,} games")
    return games


def is_learned(name: str, own: Collection[str]) -> bool:
    """Whether a proper name is that of our learner, and not of one of a game's `own` bots."""
    return name not in own and name.partition(":")[0] == LEARNED


def proper_name(typed: str, own: list[str], game: str) -> str:
    """A shared bot's name, or one of a game's `own`, in its one spelling."""
    typed, taken = typed.strip(), set(map(fold, own))
    if budget := search_budget(typed):
        return f"mcts:{budget}"
    if fold(typed) not in taken and (games := training_games(typed)):
        return f"{LEARNED}:{games}"
    ours = [name for name in SHARED_BOTS if name not in (AUTO, LEARNED) or name not in taken]
    return pick(typed, [*own, *ours], f"a bot of {game}")
