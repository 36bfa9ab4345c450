"""Compiled code on disk, filed under a digest of everything that went into it.

Numba's own cache looks only at the date of one function's file, so it runs stale code after a
helper or a constant elsewhere changes, and it wants to write beside the sources.
"""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumMeta
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from sim.engine.contract.disk_cache import DiskCache

_CODE = DiskCache("code", entries_kept=400)
_LIBRARIES = sys.stdlib_module_names | {"numba", "numpy", "llvmlite"}
_log = logging.getLogger("rulesweep")


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def reach(function: FunctionType) -> Iterator[Any]:
    """Every function and constant that compiling `function` bakes in, in a fixed order."""
    seen: set[int] = set()

    def visit(value: Any, names: list[str]) -> Iterator[Any]:
        value = getattr(value, "py_func", value)
        if isinstance(value, ModuleType):
            if value.__name__.partition(".")[0] in _LIBRARIES:
                yield value.__name__
                return
            for name in names:
                inner = vars(value).get(name)
                if inner is not None and inner is not value:
                    yield from visit(inner, [other for other in names if other != name])
        elif isinstance(value, FunctionType):
            if id(value) in seen or str(value.__module__).partition(".")[0] in _LIBRARIES:
                yield value.__qualname__
                return
            seen.add(id(value))
            yield value
            used = [name for code in _codes(value.__code__) for name in code.co_names]
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            found = [value.__globals__[name] for name in used if name in value.__globals__]
            for inner in [*found, *cells, *(value.__defaults__ or ())]:
                yield from visit(inner, used)
        elif isinstance(value, tuple):
            yield f"tuple{getattr(value, '_fields', len(value))}"
            for inner in value:
                yield from visit(inner, names)
        else:
            yield value

    return visit(function, [])


def constant_bytes(value: Any) -> bytes:
    """A constant's content, the same in every process."""
    if isinstance(value, np.ndarray | np.generic):
        return repr((value.dtype, value.shape)).encode() + value.tobytes()
    if isinstance(value, EnumMeta):
        return repr([(name, member.value) for name, member in value.__members__.items()]).encode()  # type: ignore[var-annotated]
    if isinstance(value, type):
        return repr((value.__qualname__, getattr(value, "_fields", None))).encode()
    if isinstance(value, frozenset):
        return repr(sorted(map(repr, value))).encode()
    return repr(value).encode()


def _content(part: Any) -> Iterator[bytes]:
    if not isinstance(part, FunctionType):
        yield constant_bytes(part)
        return
    for code in _codes(part.__code__):
        yield code.co_code + code.co_exceptiontable
        yield repr((code.co_name, code.co_argcount, code.co_names, code.co_varnames)).encode()
        yield from (constant_bytes(c) for c in code.co_consts if not isinstance(c, CodeType))
    if not hasattr(part, "is_kernel"):  # its compiled form is defined elsewhere in its file
        with suppress(OSError):
            yield Path(part.__code__.co_filename).read_bytes()


def fingerprint(function: FunctionType) -> str:
    """A digest that changes whenever the machine code of `function` could."""
    here = Path(__file__)
    digest = hashlib.sha256(here.read_bytes() + here.with_name("compiler.py").read_bytes())
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    digest.update(repr((sys.version, numba.__version__, np.__version__, settings)).encode())
    for part in reach(function):
        for piece in _content(part):
            digest.update(len(piece).to_bytes(8) + piece)
    return digest.hexdigest()[:24]


def _outside_symbols(result: CompileResult) -> list[str]:
    """The names that compiled code uses and does not define."""
    module = result.library._final_module
    declared = (
        each for each in (*module.functions, *module.global_variables) if each.is_declaration
    )
    return [each.name for each in declared if not each.name.startswith("llvm.")]


class CodeCache:
    """The cache of one compiled function, with the methods that Numba's dispatcher calls."""

    def __init__(self, key: str, notice: str | None) -> None:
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
            _log.info(self.notice)
        return None

    def save_overload(self, signature: Any, result: CompileResult) -> None:
        for environment in result._find_referenced_environments():
            result.codegen.set_env(environment.env_name, environment)
        if result.library.has_dynamic_globals:  # it holds addresses of this process
            return
        key = self._key(signature, result.target_context)
        _CODE.store(key, dumps((_outside_symbols(result), result._reduce())))
        _CODE.prune()
