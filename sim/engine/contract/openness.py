"""`@hides_nothing`, by which a game says that its players see all of its state."""

from typing import Any, TypeVar

from sim.engine.contract.state import GameState
from sim.inputs.errors import InputError

StateClass = TypeVar("StateClass", bound=type[GameState])
_MARK = "__rulesweep_hides_nothing__"  # no field of a state can have such a name


def hides_nothing(state: StateClass | None = None, /) -> StateClass:
    """Mark a game's State as open to every player. It changes no move of any game."""
    if not (isinstance(state, type) and issubclass(state, GameState)) or state is GameState:
        raise InputError("write @hides_nothing, without brackets, above class State(GameState)")
    setattr(state, _MARK, True)
    return state


def is_open(state: Any) -> bool:
    """Whether this class is marked with `hides_nothing`."""
    return hasattr(state, _MARK)
