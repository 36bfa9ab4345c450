"""`@kernel`, the mark of a function that can be compiled. Marking one does not import Numba."""

from collections.abc import Callable
from functools import update_wrapper
from operator import attrgetter
from types import MethodType
from typing import Any, TypeVar, cast, overload

Function = TypeVar("Function", bound=Callable[..., Any])


class Kernel:
    """Compiled when compiled code calls it; ordinary Python when Python does."""

    __name__: str
    __call__ = property(attrgetter("py_func"))  # a method would add a frame to every call

    def __init__(self, function: Any, inline: bool | None = None, allocates: bool = False) -> None:
        """`inline` is True for always, False for never, and None to leave it to the optimiser."""
        function.is_kernel = True
        update_wrapper(self, function)
        self.py_func, self.inline, self.allocates = function, inline, allocates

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


def never_inlined(function: Function) -> Function:
    """Mark a kernel that is called from a tight loop, and would crowd that loop's registers."""
    return cast(Function, Kernel(function, inline=False))
