"""The one module that extends Numba's private classes, for quick compiles and a sound cache.

Left alone, Numba optimises and emits machine code for every function together with all that it
calls, so a rule ten calls deep is compiled ten times. Here kernels are only translated, and the
entry that calls them is optimised once, as a whole. `public_numba` is the fallback.
"""

import logging
import operator
import pickle
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core import compiler, environment, imputils, types
from numba.core.ccallback import CFunc
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher
from numba.core.serialize import dumps
from numba.core.types.containers import BaseTuple
from numba.core.types.misc import ClassType, unliteral
from numba.core.typing import templates

from sim.engine.compiled.fingerprint import Fingerprint, Opaque, Place, fingerprint, of_library
from sim.engine.compiled.public_numba import is_narrow
from sim.engine.contract.disk_cache import DiskCache
from sim.engine.contract.kernels import Kernel
from sim.inputs.errors import RulesweepError

_APART = "kept_apart"  # in the name of a kernel that is never inlined
_CODE = DiskCache("code", entries_kept=400)
_log = logging.getLogger("rulesweep")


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


def _field_names(kinds: Any) -> list[Any]:
    """The name of a named tuple's type leaves them out."""
    tuples = (kind for kind in kinds if isinstance(kind, BaseTuple))
    return [(getattr(kind, "fields", None), _field_names(kind)) for kind in tuples]


def _class_homes(kinds: Any) -> list[Any]:
    """Nor does the name of a type say which module its class is from."""
    return [
        (
            getattr(getattr(kind, "instance_class", None), "__module__", None),
            _class_homes(kind) if isinstance(kind, BaseTuple) else None,
        )
        for kind in kinds
    ]


class _Homeless:
    """Is pickled as a function's environment, less its module, which only object mode reads.

    The module of a user's file is named after its path, so no other folder could import it.
    """

    def __init__(self, held: Any) -> None:
        self.consts, self.name = held.consts, held.env_name

    def __reduce__(self) -> tuple[Any, ...]:
        return environment._rebuild_env, (__name__, self.consts, self.name)


def _homeless(part: Any) -> Any:
    if isinstance(part, environment.Environment):
        return _Homeless(part)
    return tuple(map(_homeless, part)) if type(part) is tuple else part


class _CodeCache:
    """The cache of one compiled function, with the methods that Numba's dispatcher calls.

    Copies of a game share their code, unless it names a file or a module. Then each has its own,
    filed under those places too, and the shared entry only says which of the places they are.
    """

    def __init__(self, key: str, places: list[Place], notice: Callable[[], None] | None) -> None:
        self.key, self.places, self.notice = key, places, notice

    def _key(self, signature: Any, context: Any, named: Sequence[int] = ()) -> bytes:
        kinds = str(signature), _field_names(signature), _class_homes(signature)
        places = [self.places[number] for number in named]
        return repr((self.key, kinds, context.codegen().magic_tuple(), places)).encode()

    def _fetch(self, signature: Any, context: Any) -> bytes | None:
        shared = _CODE.fetch(self._key(signature, context)) or b""
        named, _, content = shared.partition(b"\n")
        if not named:
            return content
        return _CODE.fetch(self._key(signature, context, [*map(int, named.split())]))

    def load_overload(self, signature: Any, context: Any) -> CompileResult | None:
        if content := self._fetch(signature, context):
            with suppress(ImportError):  # it has a class from a module that is gone
                symbols, parts = pickle.loads(content)
                if not all(map(llvm.address_of_symbol, symbols)):
                    context.refresh()  # imports all of Numba's library, which few kernels need
                return CompileResult._rebuild(context, *parts)
        if self.notice:
            self.notice()
        return None

    def save_overload(self, signature: Any, result: CompileResult) -> None:
        referenced = result._find_referenced_environments()
        for each in referenced:
            result.codegen.set_env(each.env_name, each)
        if result.library.has_dynamic_globals:  # it holds addresses of this process
            return
        parts, context = _homeless(result._reduce()), result.target_context
        constants = [each.consts for each in (result.environment, *referenced)]
        held = dumps((parts[0], result.signature, constants))  # the first is the machine code
        named = [number for number, place in enumerate(self.places) if place.name in held]
        content = dumps((_outside_symbols(result), parts))
        if named:
            _CODE.store(self._key(signature, context, named), content)
        shared = " ".join(map(str, named)).encode() if named else b"\n" + content
        _CODE.store(self._key(signature, context), shared)
        _CODE.prune()


def _registered() -> Iterator[tuple[Any, Any, Any]]:
    """Each extension of Numba: the function or attribute that it is for, its code and options."""
    for template in templates.builtin_registry.functions:
        yield template.key, vars(template).get("_overload_func"), vars(template).get("_jit_options")
    for template in templates.builtin_registry.attributes:
        yield vars(template).get("_attr"), vars(template).get("_overload_func"), None
    for code, target, _ in imputils.builtin_registry.functions:
        yield target, code, None


def _home(function: FunctionType) -> str:
    return function.__globals__.get("__name__") or "numba"  # it writes some from text


def _extensions() -> dict[Any, list[tuple[FunctionType, Any]]]:
    """Those that are not Numba's own or ours, by their attribute's name or function's id."""
    found = defaultdict(list)
    for target, held, options in _registered():
        code = getattr(held, "__func__", held)
        if not isinstance(code, FunctionType):
            continue
        home = _home(code)
        if code.__name__ == "ov_wrap" or not (of_library(home) or home.startswith("sim.engine.")):
            found[target if isinstance(target, str) else id(target)].append((code, options))
            if not of_library(home) and of_library(getattr(target, "__module__", None)):
                found[target.__name__].append((code, options))  # as in np.name or a builtin
    return found


def _jit_options(extensions: list[tuple[FunctionType, Any]], name: str) -> tuple[Any, ...]:
    """`register_jitable` compiles the function itself. Any other extension is Python that runs
    while Numba compiles, and may look at anything."""
    own = [code for code, _ in extensions if not of_library(_home(code))]
    if len({id(code.__globals__) for code in own}) > len(set(map(_home, own))):
        raise RulesweepError(
            f"the file that overloads {name} was loaded again, but Numba would keep to the first "
            "version; start Python anew"
        )
    if own:
        raise Opaque(f"the overload of {name}")
    return tuple(options for _, options in extensions)


def _insight(extensions: dict[Any, Any], value: Any) -> tuple[Any, ...] | None:
    """What is inside one of Numba's own objects, for `fingerprint`."""
    if extended := extensions.get(value if isinstance(value, str) else id(value)):
        options = _jit_options(extended, getattr(value, "__name__", value))
        return None if of_library(getattr(value, "__module__", None)) else options
    private: Any = value
    if isinstance(value, Dispatcher):
        fixed = [] if private._can_compile else value.nopython_signatures
        return value.py_func, value.targetoptions, value.locals, str(fixed)
    if isinstance(value, CFunc):
        maker = private._compiler
        return private._pyfunc, maker.targetoptions, maker.locals, str(private._sig)
    if isinstance(value, types.Type):
        return (str(value),)
    if not type(value).__module__.startswith("numba."):
        return None
    if type(value).__name__ in ("DUFunc", "GUFunc"):  # importing either takes long
        inner, layout = value._dispatcher, getattr(value, "signature", None)
        return inner.py_func, inner.targetoptions, inner.locals, str([*inner.overloads]), layout
    if isinstance(kind := getattr(value, "class_type", None), ClassType):
        return kind.struct, kind.jit_methods, kind.jit_props, kind.jit_static_methods
    return None


def _fingerprint(function: FunctionType) -> Fingerprint:
    extensions = _extensions()
    for name in operator.__all__:  # code uses these without naming them
        if id(getattr(operator, name)) in extensions:
            _insight(extensions, getattr(operator, name))
    try:
        return fingerprint(function, numba.__version__, partial(_insight, extensions))
    except AttributeError as error:  # a later Numba has rearranged one of its objects
        raise Opaque(f"Numba's {type(error.obj).__name__}") from None


@cache
def _say_uncached(cause: str) -> None:
    message = "This is compiled anew on every run, since an edit could go unnoticed behind %s."
    _log.info(message, cause)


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
    try:
        digest, places = _fingerprint(function)
        key, known = f"{digest}{allocates:d}", True
    except Opaque as cause:
        key, known = secrets.token_hex(12), False
        if notice:
            _say_uncached(str(cause))
    unique = _renamed(function, f"{function.__name__}_{key}")  # symbols are shared by the process
    options = _options(allocates) | {"nogil": True}
    dispatcher = CPUDispatcher(unique, targetoptions=options, pipeline_class=_EntryPipeline)
    if known:
        dispatcher._cache = _CodeCache(key, places, notice)
    return dispatcher


def try_out() -> None:
    """Raise unless a small entry can be compiled, and then be had from the cache."""
    less = kernel_dispatcher(Kernel(lambda a, b: a - b, inline=False))

    def trial(byte: Any) -> Any:
        return less(byte, byte) + less(np.uint8(0), byte)

    for _ in range(2):
        if entry_dispatcher(trial, False, None)(np.uint8(1)) != -1:  # type: ignore[arg-type]
            raise ArithmeticError
