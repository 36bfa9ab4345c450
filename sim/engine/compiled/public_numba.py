"""The fallback: kernels and entries through `numba.njit` alone.

It gives the same games as `private_numba`, but takes longer to compile them, and keeps nothing on
disk: Numba's own cache would run stale code after an edit to a helper in another file.
"""

import inspect
import logging
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from numba import njit, types
from numba.extending import overload

from sim.engine.contract.kernels import Kernel

_log = logging.getLogger("rulesweep")


def is_narrow(kind: Any) -> bool:
    """Whether a kernel gets such a value as an int64, so that two bytes can differ by -1."""
    return isinstance(kind, types.Integer | types.IntEnumMember) and kind != types.uint64


def _wide(value: Any) -> Any:
    raise NotImplementedError


@overload(_wide, strict=False)
def _compiled_wide(value: Any) -> Any:
    return (lambda value: value + 0) if is_narrow(value) else (lambda value: value)


@cache
def _body_and_front(kernel: Kernel) -> tuple[Any, Any]:
    """The kernel, and in front of it a function of the same arguments that makes them wide."""
    body = njit(kernel.py_func, error_model="numpy", forceinline=bool(kernel.inline))
    parameters = inspect.signature(kernel.py_func).parameters.values()
    names = [f"*{p.name}" if p.kind is p.VAR_POSITIONAL else p.name for p in parameters]
    wide = ", ".join(name if "*" in name else f"_wide({name})" for name in names)
    space = {"__name__": __name__, "_body": body, "_wide": _wide}
    front = eval(f"lambda {', '.join(names)}: _body({wide})", space)
    front.__defaults__ = kernel.py_func.__defaults__
    return body, njit(front, forceinline=True)


def kernel_dispatcher(kernel: Kernel) -> Any:
    body, front = _body_and_front(kernel)
    return body if body.is_compiling else front  # Numba cannot follow recursion through the front


@cache
def _say_slow(notice: Callable[[], None]) -> None:
    """Once for a game, whose entries all have the same notice."""
    _log.info("Compiling through Numba's public interface. It can take several minutes.")


def entry_dispatcher(
    function: FunctionType, allocates: bool, notice: Callable[[], None] | None
) -> Any:
    if notice:
        _say_slow(notice)
    return njit(function, nogil=True, error_model="numpy")
