"""`@learner_input`, by which a game tells `learned` what it could not easily read off the state."""

from collections.abc import Callable
from inspect import isfunction, signature
from types import ModuleType
from typing import Any

from sim.engine.contract.kernels import Function
from sim.inputs.errors import InputError

ARGUMENTS = ("state", "rules", "seat", "move")
_MARK = "__rulesweep_learner_input__"


def learner_input(function: Function | None = None, /) -> Function:
    """Mark a function whose result `learned` sees. One that takes `move` describes each move."""
    if not isfunction(function):
        raise InputError("write @learner_input, without brackets, above a plain function")
    if unknown := [name for name in signature(function).parameters if name not in ARGUMENTS]:
        raise InputError(
            f"{function.__name__} takes {unknown[0]}, but the arguments of a learner_input are "
            f"chosen by name from {', '.join(ARGUMENTS)}"
        )
    setattr(function, _MARK, True)
    return function


def learner_inputs(module: ModuleType) -> dict[str, Callable[..., Any]]:
    """The functions of a game that are so marked."""
    return {n: f for n, f in vars(module).items() if isfunction(f) and hasattr(f, _MARK)}
