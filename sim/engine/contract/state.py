"""What every game's state holds, and how a game declares its counters."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any

from sim.engine.contract.breaches import Breach
from sim.engine.contract.kernels import kernel
from sim.engine.contract.primitives import Floats, Ints
from sim.inputs.errors import InputError, shorten

MAX_SEATS = 10
MOST_KEYS = 500  # of a counter that is a dict, in all of a variant's games together
LONGEST_LIST = 1_000_000  # items of a counter that is a list
LONGEST_KEY = 200  # characters
OVER = -1  # the mover, once the game has ended


class GameState:
    """The fields that the engine reads. A game's `State` adds its own; all start at zero."""

    mover: int  # the seat to move, from 0
    winner: int
    ending: int
    turns: int  # turns played
    checkpoints: int  # the standings are taken each time that this goes up
    setting_up: bool  # while this is on, the first standings wait

    # The engine's own, under names that no game's field has. A plain state holds none until used.
    __rulesweep_teams__: int = 0  # see `teams`
    __rulesweep_winners__: Annotated[int, "i2"] = 0  # a bit for each seat that `finish` was given
    __rulesweep_choosers__: Annotated[int, "i2"] = 0  # and for each that `at_once` was
    __rulesweep_scored__: Annotated[int, "i1"] = 0  # how many of the scores there are
    __rulesweep_lowest_wins__: bool = False
    __rulesweep_scores__: Annotated[Floats, "f8", (MAX_SEATS,)] = ()  # type: ignore[assignment]
    # Only a plain state has these. With a default here, its own `__getattr__` is never asked.
    __rulesweep_team_names__ = __rulesweep_picks__ = ()


def is_engines(field: str) -> bool:
    """Whether a field of a state is one that the engine keeps for itself."""
    return field.startswith("__rulesweep_")


def check_state(given: Any, call: str) -> None:
    """Of what a plain game has passed first to this function of ours."""
    if not isinstance(given, GameState):
        raise Breach(f"{call} takes the state first, but was given {shorten(repr(given))}")


@kernel(inline=True)
def end_turn(state: GameState) -> None:
    """Count a turn, and have the standings taken."""
    state.turns += 1
    state.checkpoints += 1


class Handling:
    """What the players' hands do for one move, for the estimate of time at the table."""

    options: Annotated[int, "i4"]  # what the mover chose from: preset to the distinct legal moves
    moved: Annotated[int, "i2"]  # pieces that the mover handles, one after another
    rolled: Annotated[int, "i2"]  # dice then rolled in one throw, while the others wait
    counted: Annotated[Ints, "i2", (MAX_SEATS,)]  # dice that all seats then count at once
    shaken: Annotated[Ints, "i2", (MAX_SEATS,)]  # dice that all seats then shake at once


@dataclass(frozen=True)
class Counter:
    """A field of the state that is stored with each game."""

    doc: str
    missing: int | None = None  # the value that stands for "never happened"
    tag: bool = False
    names: tuple[str, ...] = ()
    by_seat: bool | None = None  # whether a list has an item a seat; None if the game does not say
    is_list: bool = False  # these four are read off the field's type
    keyed: bool = False  # a dict, or with `is_list` a list of dicts
    real: bool = False
    length: int | None = None  # of a compiled game's array


def counter(doc: str, *, missing: int | None = None, by_seat: bool | None = None) -> Any:
    """Declare a number, or a list or a dict of them, whose mean is a metric.

    `by_seat` says whether a list has one for each seat. If it is left out, trial games tell.
    """
    return Counter(doc, missing, by_seat=by_seat)


def tag(doc: str, *, names: tuple[str, ...] = (), by_seat: bool | None = None) -> Any:
    """Declare a number that identifies something. With `names`, it is stored as that name."""
    return Counter(doc, tag=True, names=names, by_seat=by_seat)


def too_many_keys(name: str, keys: Collection[str]) -> str:
    examples = ", ".join(repr(shorten(key, 30)) for key in sorted(keys)[:3])
    return (
        f"the counter {name} has at least {len(keys):,} different keys ({examples}, …), and the "
        f"limit is {MOST_KEYS}; count by kind, such as a card's name, and not by each copy or turn"
    )


def nested_counter(name: str) -> InputError:
    return InputError(
        f"the counter {name} has more than one dimension, but must be a number or a flat list; "
        "lay its rows end to end, or give each a counter of its own"
    )
