"""All that a game may define, declared once.

The loader checks a file against these declarations, both engines take their defaults from them,
`check` learns from them what must leave the state alone, and a test holds the manual to them.

Each of these is found by its bare name in the game's module. A released game may already use any
other name for its own ends, so a new part has to be something that a game imports and calls.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from sim.engine.contract.bots import Search
from sim.engine.contract.chance import Rng
from sim.engine.contract.kernels import Function
from sim.engine.contract.primitives import Floats, Ints
from sim.engine.contract.rules import GameRules
from sim.inputs.values import Choice


@dataclass(frozen=True)
class Part:
    """A function that a game may define."""

    default: Callable[..., Any]  # its method of `Parts`
    caller: Literal["loop", "search", "people"]  # those for people are never compiled
    required: bool = False
    only_looks: bool = False  # it must leave the state as it is
    fills: bool = False  # compiled, it fills its last argument; plain, it returns that list instead

    def arguments(self, compiled: bool = True) -> list[str]:
        _, *names = inspect.signature(self.default).parameters
        return names if compiled or not self.fills else names[:-1]


FUNCTIONS: dict[str, Part] = {}


def _part(caller: Any, **traits: bool) -> Callable[[Function], Function]:
    def declare(method: Function) -> Function:
        FUNCTIONS[method.__name__] = Part(method, caller, **traits)
        return method

    return declare


class Parts:
    """A game's functions, in their compiled form. Each body is the default of an optional one."""

    @_part("loop", required=True)
    def start(self, state: Any, rules: Any, rng: Rng) -> None:
        raise NotImplementedError

    @_part("loop", required=True, only_looks=True, fills=True)
    def legal_moves(self, state: Any, rules: Any, moves: Ints) -> int:
        raise NotImplementedError

    @_part("loop", required=True)
    def apply(self, state: Any, rules: Any, move: int, rng: Rng) -> None:
        raise NotImplementedError

    @_part("loop")
    def redraw(self, state: Any, rules: Any, seat: int, rng: Rng) -> None:
        """Nothing is hidden."""

    @_part("search")
    def guess(self, state: Any, rules: Any, seat: int, rng: Rng) -> None:
        self.redraw(state, rules, seat, rng)

    @_part("search", only_looks=True)
    def secret(self, state: Any, rules: Any, seat: int) -> int:
        return 0

    @_part("loop", only_looks=True)
    def standing(self, state: Any, rules: Any, seat: int) -> float:
        return 0.0

    @_part("loop", only_looks=True)
    def is_out(self, state: Any, rules: Any, seat: int) -> bool:
        return False

    @_part("loop")
    def tally(self, state: Any, rules: Any, move: int) -> None:
        """Nothing is counted beyond what `apply` counts."""

    @_part("loop")
    def handling(self, before: Any, after: Any, rules: Any, move: int, hands: Any) -> None:
        hands.moved = 1

    @_part("search", fills=True)
    def evaluate(self, state: Any, rules: Any, chances: Floats) -> None:
        """The chances stay even."""

    @_part("search", fills=True)
    def rate_moves(self, state: Any, rules: Any, moves: Ints, weights: Floats) -> None:
        """The weights stay equal."""

    @_part("people", only_looks=True)
    def describe(self, state: Any, rules: Any, move: Any) -> Any:
        """The move is shown as it is."""

    @_part("people", only_looks=True)
    def draw(self, state: Any, rules: Any) -> Any:
        """The state's fields are listed."""

    @_part("people", only_looks=True)
    def picture(self, state: Any, rules: Any) -> Any:
        """A replay shows the text of `draw`."""


def called_by(*callers: str) -> dict[str, Part]:
    return {name: part for name, part in FUNCTIONS.items() if part.caller in callers}


CLASSES = {"Rules": GameRules, "Ending": Choice}  # and the base of each
VALUES: dict[str, tuple[Any, str]] = {  # the type of each constant, and that type in words
    "TITLE": (str, "text"),
    "STANDING": (str, "text"),
    "SEARCH": (Search, "a Search(...)"),
    "BOTS": (Mapping, 'a dict such as {"scripted": scripted}'),
    "DEFAULT_GAMES": (int, "a whole number"),
    "NOT_IN_POSITIONS": (tuple | list, "the names of rules that play no part in a position"),
    "LADDER": (tuple | list, 'bots\' names, weakest first, as in ("random", "mcts:100")'),
}
# These are checked by the engine or the command that uses them, and not as the file is loaded. So a
# game that is never solved may have a `solve` of its own, with any arguments.
CHECKED_IN_USE = (
    *("State", "Memory", "MAX_MOVES", "quick_move"),
    *("Position", "set_up", "list_moves", "fair_chances", "FIGURES", "solve"),
)
NAMES = (*FUNCTIONS, *CLASSES, *VALUES, *CHECKED_IN_USE)
