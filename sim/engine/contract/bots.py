"""Naming bots, and declaring a game's own."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sim.engine.contract.primitives import Floats
from sim.engine.play.tree import MAX_BUDGET
from sim.inputs.errors import InputError, fold, pick
from sim.inputs.forms import about
from sim.inputs.values import coerce

SHARED_BOTS = {
    "random": "Picks any legal move, each equally often.",
    "mcts:N": "Searches the game's tree, with N simulations a decision.",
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


def proper_name(typed: str, own: list[str], game: str) -> str:
    """A shared bot's name, or one of a game's `own`, in its one spelling."""
    if budget := search_budget(typed.strip()):
        return f"mcts:{budget}"
    return pick(typed.strip(), [*own, *SHARED_BOTS], f"a bot of {game}")
