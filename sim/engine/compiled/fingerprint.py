"""A digest of everything that goes into a function's machine code, to file that code under.

Numba's own cache looks only at the date of one function's file, so it runs stale code after a
helper or a constant elsewhere changes, and it wants to write beside the sources.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumMeta
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = sys.stdlib_module_names | {"numba", "numpy", "llvmlite"}
_COMPILER = ("fingerprint.py", "intrinsics.py", "private_numba.py", "public_numba.py")


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def reach(*functions: Any, ignored: tuple[str, ...] = ()) -> Iterator[Any]:
    """Every function and constant that compiling these bakes in, in a fixed order.

    It does not look into the functions of libraries, or of the `ignored` packages.
    """
    seen: set[int] = set()
    foreign = tuple(f"{package}." for package in (*_LIBRARIES, *ignored))

    def visit(value: Any, names: list[str]) -> Iterator[Any]:
        value = getattr(value, "py_func", value)
        if isinstance(value, ModuleType):
            if value.__name__.partition(".")[0] in _LIBRARIES:
                yield value.__name__
                return
            if vars(value).get("is_backend"):  # it is passed on, so any part of it may be used
                names = [] if id(value) in seen else list(vars(value))
                seen.add(id(value))
            for name in names:
                inner = vars(value).get(name)
                if inner is not None and inner is not value:
                    yield from visit(inner, [other for other in names if other != name])
        elif isinstance(value, FunctionType):
            if id(value) in seen or f"{value.__module__}.".startswith(foreign):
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

    return visit(functions, [])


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


def fingerprint(function: FunctionType, numba_version: str) -> str:
    """A digest that changes whenever the machine code of `function` could."""
    digest = hashlib.sha256(b"".join(Path(__file__).with_name(n).read_bytes() for n in _COMPILER))
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    digest.update(repr((sys.version, numba_version, np.__version__, settings)).encode())
    for part in reach(function):
        for piece in _content(part):
            digest.update(len(piece).to_bytes(8) + piece)
    return digest.hexdigest()[:24]
