"""Gives a game its own copy of the play loop and the search."""

from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from sim.engine.play import loop, search


def bind(parts: Any, wrap: Callable[[Any], Any] = lambda function: function) -> ModuleType:
    """The functions of `loop` and `search`, with `parts` as their `game`, each passed to `wrap`."""
    bound = ModuleType(loop.__name__)
    names = vars(bound)
    names.update(vars(search) | vars(loop), game=parts)
    for name, value in list(names.items()):
        if isinstance(value, FunctionType) and value.__module__ in (loop.__name__, search.__name__):
            names[name] = wrap(FunctionType(value.__code__, names, name))
    return bound
