"""The one module that extends Numba's private classes, for quick compiles and a sound cache.

Left alone, Numba optimises and emits machine code for every function together with all that it
calls, so a rule ten calls deep is compiled ten times. Here kernels are only translated, and the
entry that calls them is optimised once, as a whole. `public_numba` is the fallback.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompileResult
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher
from numba.core.serialize import dumps
from numba.core.types.misc import unliteral

from sim.engine.compiled.fingerprint import fingerprint
from sim.engine.compiled.public_numba import is_narrow
from sim.engine.contract.disk_cache import DiskCache
from sim.engine.contract.kernels import Kernel

_APART = "kept_apart"  # in the name of a kernel that is never inlined
_CODE = DiskCache("code", entries_kept=400)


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
    return types.int64 if is_narrow(kind) else kind


class _KernelDispatcher(CPUDispatcher):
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


def _outside_symbols(result: CompileResult) -> list[str]:
    """The names that compiled code uses and does not define."""
    module = result.library._final_module
    declared = (
        each for each in (*module.functions, *module.global_variables) if each.is_declaration
    )
    return [each.name for each in declared if not each.name.startswith("llvm.")]


class _CodeCache:
    """The cache of one compiled function, with the methods that Numba's dispatcher calls."""

    def __init__(self, key: str, notice: Callable[[], None] | None) -> None:
        self.key, self.notice = key, notice

    def _key(self, signature: Any, context: Any) -> bytes:
        return repr((self.key, str(signature), context.codegen().magic_tuple())).encode()

    def load_overload(self, signature: Any, context: Any) -> CompileResult | None:
        if content := _CODE.fetch(self._key(signature, context)):
            with suppress(ImportError):  # the same code, once compiled under another module name
                symbols, parts = pickle.loads(content)
                if not all(map(llvm.address_of_symbol, symbols)):
                    context.refresh()  # imports all of Numba's library, which few kernels need
                return CompileResult._rebuild(context, *parts)
        if self.notice:
            self.notice()
        return None

    def save_overload(self, signature: Any, result: CompileResult) -> None:
        for environment in result._find_referenced_environments():
            result.codegen.set_env(environment.env_name, environment)
        if result.library.has_dynamic_globals:  # it holds addresses of this process
            return
        key = self._key(signature, result.target_context)
        _CODE.store(key, dumps((_outside_symbols(result), result._reduce())))
        _CODE.prune()


def _renamed(function: FunctionType, name: str) -> FunctionType:
    twin = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    twin.__qualname__ = name
    return twin


@cache
def kernel_dispatcher(kernel: Kernel) -> Any:
    function, options = kernel.py_func, _options(kernel.allocates)
    if kernel.inline is False:
        function = _renamed(function, function.__qualname__ + _APART)
    options |= {"no_cpython_wrapper": True, "forceinline": bool(kernel.inline)}
    return _KernelDispatcher(function, targetoptions=options, pipeline_class=_KernelPipeline)


def entry_dispatcher(
    function: FunctionType, allocates: bool, notice: Callable[[], None] | None
) -> Any:
    key = f"{fingerprint(function, numba.__version__)}{allocates:d}"
    unique = _renamed(function, f"{function.__name__}_{key}")  # symbols are shared by the process
    options = _options(allocates) | {"nogil": True}
    dispatcher = CPUDispatcher(unique, targetoptions=options, pipeline_class=_EntryPipeline)
    dispatcher._cache = _CodeCache(key, notice)
    return dispatcher


def try_out() -> None:
    """Raise unless a small entry can be compiled, and then be had from the cache."""
    less = kernel_dispatcher(Kernel(lambda a, b: a - b, inline=False))

    def trial(byte: Any) -> Any:
        return less(byte, byte) + less(np.uint8(0), byte)

    for _ in range(2):
        if entry_dispatcher(trial, False, None)(np.uint8(1)) != -1:  # type: ignore[arg-type]
            raise ArithmeticError
