"""`@kernel`, the mark of a function that can be compiled. Marking one does not import Numba."""

from collections.abc import Callable
from functools import update_wrapper
from operator import attrgetter
from types import MethodType
from typing import Any, TypeVar, cast, overload

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])


class Kernel:
    """Compiled when compiled code calls it; ordinary Python when Python does."""

    __name__: str
    __call__ = property(attrgetter("in_python"))  # a method would add a frame to every call

    def __init__(self, function: Any, inline: bool | None = None, allocates: bool = False) -> None:
        """`inline` is True for always, False for never, and None to leave it to the optimiser."""
        function.is_kernel = True
        update_wrapper(self, function)
        self.py_func = self.in_python = function
        self.inline, self.allocates = inline, allocates

    def __get__(self, owner: Any, kind: type | None = None) -> Any:
        """In a class, it is a method, as a function would be."""
        return self if owner is None else MethodType(self, owner)

    def __reduce__(self) -> str:
        """Like a function, it is pickled by its name, and is its own copy."""
        return self.py_func.__qualname__


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, inline: bool = False, allocates: bool = False) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, inline: bool = False, allocates: bool = False) -> Any:
    """Mark a function of a compiled game. It may create arrays only if it `allocates`."""
    if function is None:
        return lambda later: Kernel(later, inline or None, allocates)
    return Kernel(function)


def in_python_as(quick: Callable[..., Any]) -> Callable[[Function], Function]:
    """Give a kernel a second body with the same results, which Python runs faster."""

    def attach(marked: Any) -> Any:
        quick.__qualname__, marked.in_python = marked.__qualname__, quick
        return marked

    return attach


def in_plain_games(plain: Callable[..., Any]) -> Callable[[Function], Function]:
    """Give a kernel that takes a state first another body, for a state that is no record."""

    def attach(marked: Any) -> Any:
        compiled = marked.py_func

        def in_python(state: Any, *arguments: Any, **named: Any) -> Any:
            return (compiled if isinstance(state, np.void) else plain)(state, *arguments, **named)

        # So that Python's complaint about wrong arguments has the name that the game wrote.
        plain.__qualname__ = in_python.__qualname__ = compiled.__qualname__
        marked.in_python = in_python
        return marked

    return attach


def never_inlined(function: Function) -> Function:
    """Mark a kernel that is called from a tight loop, and would crowd that loop's registers."""
    return cast(Function, Kernel(function, inline=False))
