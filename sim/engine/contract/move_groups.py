"""`@move_group`, by which a game says which of its moves are of one kind."""

from collections.abc import Callable, Sequence
from inspect import isfunction, signature
from types import ModuleType
from typing import Any, NamedTuple, overload

from sim.engine.contract.kernels import Function, Kernel
from sim.inputs.errors import InputError

ARGUMENTS = ("state", "rules", "move")
_MARK = "__rulesweep_move_group__"
_USAGE = 'write @move_group above a function, or @move_group(names=("walk", "push")) above a kernel'


class Grouping(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[str, ...]
    names: tuple[str, ...]  # if there are any, the function returns a place among them


@overload
def move_group(function: Function, /) -> Function: ...
@overload
def move_group(*, names: Sequence[str]) -> Callable[[Function], Function]: ...
def move_group(function: Any = None, /, *, names: Sequence[str] = ()) -> Any:
    """Mark a function that returns the name of a move's kind, or None if it has none.

    With `names`, it returns a place among them, or -1.
    """
    if isinstance(names, str) or not all(isinstance(name, str) and name for name in names):
        raise InputError(_USAGE)
    if function is None:
        return lambda later: move_group(later, names=names)  # type: ignore[call-overload]
    written = function.py_func if isinstance(function, Kernel) else function
    if not isfunction(written):
        raise InputError(_USAGE)
    arguments = tuple(signature(written).parameters)
    if "move" not in arguments or not set(arguments) <= set(ARGUMENTS):
        raise InputError(
            f"{written.__name__} takes {', '.join(arguments) or 'nothing'}, but a move_group "
            "takes move, and may also take state and rules"
        )
    setattr(function, _MARK, (arguments, tuple(names)))
    return function


def groupings(module: ModuleType) -> list[Grouping]:
    """The functions of a game that are so marked."""
    functions = (f for f in vars(module).values() if isfunction(f) or isinstance(f, Kernel))
    return [Grouping(f, *vars(f)[_MARK]) for f in dict.fromkeys(functions) if _MARK in vars(f)]
