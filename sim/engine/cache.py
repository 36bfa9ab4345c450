"""Compiled code on disk, filed under a digest of everything that went into it.

Numba's own cache looks only at the date of one function's file, so it runs stale code after a
helper or a constant elsewhere changes, and it wants to write beside the sources.
"""

import hashlib
import logging
import os
import pickle
import sys
import tempfile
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
from platformdirs import user_cache_path

ENTRIES_KEPT = 400
_LIBRARIES = sys.stdlib_module_names | {"numba", "numpy", "llvmlite"}
_log = logging.getLogger("rulesweep")


def cache_dir() -> Path:
    """Where results that can be computed again are kept. It may not exist or be writable."""
    return Path(os.environ.get("RULESWEEP_CACHE") or user_cache_path("rulesweep", appauthor=False))


def store(path: Path, content: bytes) -> None:
    """Cache `content` whole or not at all. A cache that cannot be written only costs time."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(hashlib.sha256(content).digest() + content)
            draft.replace(path)
    except OSError as error:
        _log.warning(
            "Cannot write to the cache %s (%s), so this work will be repeated next time. "
            "Set RULESWEEP_CACHE to a writable folder.",
            cache_dir(),
            error.strerror,
        )


def fetch(path: Path) -> bytes | None:
    """What `store` put there, or None if it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)  # marks it as in use, for the pruning
    digest, content = stored[:32], stored[32:]
    return content if hashlib.sha256(content).digest() == digest else None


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

    def _path(self, signature: Any, context: Any) -> Path:
        machine = repr((self.key, str(signature), context.codegen().magic_tuple()))
        return cache_dir() / "code" / hashlib.sha256(machine.encode()).hexdigest()[:32]

    def load_overload(self, signature: Any, context: Any) -> CompileResult | None:
        if content := fetch(self._path(signature, context)):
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
        path = self._path(signature, result.target_context)
        store(path, dumps((_outside_symbols(result), result._reduce())))
        with suppress(OSError):
            entries = sorted(path.parent.iterdir(), key=lambda entry: entry.stat().st_mtime)
            for stale in entries[:-ENTRIES_KEPT]:
                stale.unlink()
