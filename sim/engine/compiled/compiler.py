"""`kernel` and `entry`: Numba, set up for games.

Left alone, Numba optimises and emits machine code for every function together with all that it
calls, so a rule ten calls deep is compiled ten times. Here kernels are only translated, and the
entry that calls them is optimised once, as a whole.
"""

from collections.abc import Callable
from functools import cached_property
from types import FunctionType
from typing import Any, TypeVar, cast, overload

import llvmlite.binding as llvm
import numba
from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher
from numba.core.types.misc import unliteral

from sim.engine.compiled.cache import CodeCache, fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])
_APART = "kept_apart"


class _Translated(JITCodeLibrary):
    """A kernel's code, kept for linking and never run by itself."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(JITCodeLibrary):
    """An entry's code. Its kernels are private to it, so the optimiser may reshape them."""

    allocates = False

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = "internal"
                if _APART in function.name:
                    function.add_function_attribute("noinline")
        if self.allocates:  # Numba's own passes prune its reference counting
            super()._optimize_final_module()
            return
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)  # one pass, where Numba has two
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = True
        builder = llvm.create_pass_builder(self.codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _KernelPipeline(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx = self.state.targetctx.subtarget()
        library = self.state.library = _Translated(context.codegen(), function.__qualname__)

        def stand_in(*_: Any) -> object:
            library.finalize()
            return object()  # Numba files the code under whatever it would have called

        context.get_executable = stand_in
        return super().compile_extra(function)


class _EntryPipeline(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.allocates = self.state.flags.nrt
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def _options(allocates: bool) -> dict[str, Any]:
    return {"nopython": True, "_nrt": allocates, "error_model": "numpy", "no_cfunc_wrapper": True}


def _widen(kind: Any) -> Any:
    kind = unliteral(kind)
    whole = isinstance(kind, types.Integer | types.IntEnumMember) and kind != types.uint64
    return types.int64 if whole else kind


class Kernel(CPUDispatcher):
    """Compiled when compiled code calls it; ordinary Python when Python does."""

    def __init__(self, function: Any, inline: bool = False, allocates: bool = False) -> None:
        function.is_kernel = True
        options = _options(allocates) | {"no_cpython_wrapper": True, "forceinline": inline}
        super().__init__(function, targetoptions=options, pipeline_class=_KernelPipeline)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.py_func(*arguments, **named)

    def get_call_template(self, arguments: Any, named: Any) -> Any:
        """One translation serves a constant, a byte and a whole word alike."""
        if self.is_compiling:  # a call to itself with the same types never gets here
            raise TypingError(
                f"{self.py_func.__name__} calls itself with arguments of other types; "
                "pass 64-bit numbers, as `item + 0` is"
            )
        wide = {name: _widen(kind) for name, kind in named.items()}
        return super().get_call_template(tuple(map(_widen, arguments)), wide)

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result


def apart(function: Any) -> Kernel:
    """A kernel that is never inlined, so that it does not crowd a tight loop's registers."""
    function.__qualname__ += _APART
    return Kernel(function)


class Entry:
    """A compiled function that Python calls. It releases the GIL, and is cached on disk."""

    def __init__(self, function: Any, allocates: bool = False, notice: str | None = None) -> None:
        function.is_kernel = True
        self.py_func, self.allocates, self.notice = function, allocates, notice

    @cached_property
    def _dispatcher(self) -> Any:
        source, key = self.py_func, f"{fingerprint(self.py_func)}{self.allocates:d}"
        function = FunctionType(
            source.__code__, source.__globals__, None, source.__defaults__, source.__closure__
        )
        function.__qualname__ = f"{source.__name__}_{key}"  # symbols are shared by the process
        options = _options(self.allocates) | {"nogil": True}
        dispatcher = CPUDispatcher(function, targetoptions=options, pipeline_class=_EntryPipeline)
        dispatcher._cache = CodeCache(key, self.notice)
        return dispatcher

    def __call__(self, *arguments: Any) -> Any:
        if numba.config.DISABLE_JIT:
            return self.py_func(*arguments)
        return self._dispatcher(*arguments)

    def fixed(self, *examples: Any) -> Callable[..., Any]:
        """The function for arguments of exactly these types, which it then no longer checks."""
        if numba.config.DISABLE_JIT:
            return self.py_func
        return self._dispatcher.compile(tuple(map(numba.typeof, examples)))


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, inline: bool = False, allocates: bool = False) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, inline: bool = False, allocates: bool = False) -> Any:
    """Mark a function of a compiled game. It may create arrays only if it `allocates`."""
    if function is None:
        return lambda later: Kernel(later, inline, allocates)
    return Kernel(function)


@overload
def entry(function: Function, /) -> Function: ...
@overload
def entry(*, allocates: bool = False) -> Callable[[Function], Function]: ...
def entry(function: Any = None, /, *, allocates: bool = False) -> Any:
    """Mark a function that Python calls and that must run compiled. It may call kernels."""
    if function is None:
        return lambda later: Entry(later, allocates)
    return cast(Any, Entry(function))
