"""Hands kernels and entries to Numba, through its private classes or else its public interface."""

import logging
import os
from collections.abc import Callable
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.extending import typeof_impl

from sim.engine.compiled import intrinsics, public_numba  # noqa: F401  (it registers the primitives)
from sim.engine.contract.kernels import Kernel

NEWEST_TESTED = (0, 68)  # with a later Numba, the private classes first have to pass a trial
_log = logging.getLogger("rulesweep")


@cache
def chosen() -> ModuleType:
    """`private_numba` if it works with this Numba, and else `public_numba`."""
    if os.environ.get("RULESWEEP_PUBLIC_NUMBA"):
        return public_numba
    try:
        from sim.engine.compiled import private_numba

        if numba.version_info.short > NEWEST_TESTED:
            private_numba.try_out()
    except Exception as error:
        _log.warning(
            "Numba %s is new to rulesweep (%s), so games are compiled on every run and play "
            'more slowly. To avoid that, run pip install "numba==%d.%d.*".',
            *(numba.__version__, type(error).__name__, *NEWEST_TESTED),
        )
        return public_numba
    return private_numba


def register() -> None:
    """Numba calls this before it first compiles, so a user's own njit function can call kernels.

    Importing this module has done all that is needed. pyproject.toml names this function.
    """


@typeof_impl.register(Kernel)
def _type_of_kernel(kernel: Kernel, _: Any) -> Any:
    """Numba asks this of each kernel that it meets in the code which it compiles."""
    return numba.typeof(chosen().kernel_dispatcher(kernel))


def entry_dispatcher(
    function: FunctionType, allocates: bool, notice: Callable[[], None] | None
) -> Any:
    if numba.config.DISABLE_JIT:
        return function
    return chosen().entry_dispatcher(function, allocates, notice)


def compile_for(dispatcher: Any, examples: tuple[Any, ...]) -> Callable[..., Any]:
    if numba.config.DISABLE_JIT:
        return dispatcher
    return dispatcher.compile(tuple(map(numba.typeof, examples)))
