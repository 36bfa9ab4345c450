"""`@entry`: where Python calls compiled code. Numba is imported at the first such call."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, overload

from sim.engine.contract.kernels import Function
from sim.inputs.errors import RulesweepError


class Entry:
    """A compiled function that Python calls. It releases the GIL, and is cached on disk."""

    def __init__(
        self, function: Any, allocates: bool = False, notice: Callable[[], None] | None = None
    ) -> None:
        """`notice` is called if the function has to be compiled."""
        function.is_kernel = True
        self.py_func, self.allocates, self.notice = function, allocates, notice

    @cached_property
    def _dispatcher(self) -> Any:
        try:
            from sim.engine.compiled.compiler import entry_dispatcher
        except ImportError as error:
            raise RulesweepError(
                f"a compiled game needs Numba, which cannot be imported ({error}); "
                "run pip install numba"
            ) from None
        return entry_dispatcher(self.py_func, self.allocates, self.notice)

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)

    def fixed(self, *examples: Any) -> Callable[..., Any]:
        """The function for arguments of exactly these types, which it then no longer checks."""
        dispatcher = self._dispatcher
        from sim.engine.compiled.compiler import compile_for

        return compile_for(dispatcher, examples)


@overload
def entry(function: Function, /) -> Function: ...
@overload
def entry(*, allocates: bool = False) -> Callable[[Function], Function]: ...
def entry(function: Any = None, /, *, allocates: bool = False) -> Any:
    """Mark a function that Python calls and that must run compiled. It may call kernels."""
    if function is None:
        return lambda later: Entry(later, allocates)
    return Entry(function)
