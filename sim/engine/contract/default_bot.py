"""`@default_bot`, by which a game names the bot that plays when the user names none."""

from collections.abc import Callable
from typing import Any

from sim.engine.contract.openness import StateClass
from sim.engine.contract.state import GameState
from sim.inputs.errors import InputError

_MARK = "__rulesweep_default_bot__"  # no field of a state can have such a name
_USE = 'write @default_bot("auto"), with the name of a bot, above class State(GameState)'


def default_bot(name: str = "", /) -> Callable[[StateClass], StateClass]:
    """Mark a game's State with the bot that plays unless another is named."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(_USE)

    def mark(state: StateClass) -> StateClass:
        if not (isinstance(state, type) and issubclass(state, GameState)) or state is GameState:
            raise InputError(_USE)
        setattr(state, _MARK, name)
        return state

    return mark


def declared_bot(state: Any) -> str | None:
    """The name with which this class is marked, as it was typed."""
    return getattr(state, _MARK, None)
