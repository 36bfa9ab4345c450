"""A digest of everything that goes into a function's machine code, to file that code under.

Numba's own cache looks only at the date of one function's file, so it runs stale code after a
helper or a constant elsewhere changes, and it wants to write beside the sources.

Only values of known kinds are digested. Any other is `Opaque`, and the code is then not cached.
"""

import dis
import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from enum import Enum, EnumMeta
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, NoneType
from typing import Any, NamedTuple

import numpy as np

from sim.engine.contract.kernels import Kernel

_LIBRARIES = sys.stdlib_module_names | {"numba", "numpy", "llvmlite"}
_COMPILER = ("fingerprint.py", "intrinsics.py", "private_numba.py", "public_numba.py")
_LITERALS = (NoneType, type(...), int, float, complex, str, bytes, range, slice, np.dtype)

# What Numba makes of a value, or of an attribute's name, beyond what Python shows: a tuple of more
# things to digest, or None if it is nothing of Numba's. It may raise Opaque.
Insight = Callable[[Any], tuple[Any, ...] | None]


class Opaque(Exception):
    """Compiled code depends on something that no digest can vouch for. The message names it."""


class Place(NamedTuple):
    """A file or a module. Machine code names one where it raises an error, or returns a class."""

    name: bytes  # as it stands in a pickle
    lines: tuple[Any, ...] = ()  # where a file's functions lie in it


class Fingerprint(NamedTuple):
    digest: str  # the same wherever the code lies
    places: list[Place]  # in an order that the digest fixes


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def of_library(module: str | None) -> bool:
    """Whether a module comes with Python, NumPy or Numba, so that its version stands for it."""
    return (module or "").partition(".")[0] in _LIBRARIES


def _globals_of(function: FunctionType, code: CodeType) -> list[str]:
    """A field may have the name of a global. Telling them apart is slow, and seldom matters."""
    space = function.__globals__
    names = [name for name in code.co_names if name in space]
    if all(isinstance(space[name], Kernel | int | np.ndarray | EnumMeta) for name in names):
        return names
    loaded = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return [name for name in names if name in loaded]


def _pickled(text: str) -> bytes:
    """With its length before it, which tells a module's name from a symbol that contains it."""
    encoded = text.encode("utf-8", "surrogatepass")
    return bytes([len(encoded)]) + encoded if len(encoded) < 256 else encoded


class _Digest:
    def __init__(self, insight: Insight) -> None:
        self.insight, self.hash = insight, hashlib.sha256()
        self.seen: dict[int, tuple[int, Any]] = {}  # holds each value, so that its id stays its own
        self.modules: list[tuple[ModuleType, set[str]]] = []  # with the attributes that are done
        self.names: set[str] = set()  # all that any of the code could ask a module for
        self.lines: dict[str, list[Any]] = {}  # by file
        self.homes: list[str] = []  # the module of each class

    def note(self, *facts: Any) -> None:
        self.hash.update(repr(facts).encode())

    def add(self, value: Any) -> None:
        if isinstance(value, Enum):
            self.note("member", value.name)
            self.add(type(value))
        elif isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            self.note(type(value).__name__, value.dtype, value.shape, value.flags.f_contiguous)
            self.hash.update(value.tobytes())
        elif isinstance(value, _LITERALS):
            self.note(value)
        elif isinstance(value, set | frozenset) and all(isinstance(v, _LITERALS) for v in value):
            self.note(sorted(map(repr, value)))
        elif isinstance(value, tuple):
            self.note("tuple", len(value), getattr(value, "_fields", None))
            for inner in value:
                self.add(inner)
        elif id(value) in self.seen:
            self.note("again", self.seen[id(value)][0])
        else:
            self.seen[id(value)] = len(self.seen), value
            self.add(self._parts(value))

    def _parts(self, value: Any) -> tuple[Any, ...]:
        known = self.insight(value)
        if isinstance(value, type):
            self.homes.append(value.__module__)
        if isinstance(value, Kernel):
            return value.py_func, value.allocates, value.inline
        if isinstance(value, list | dict):
            return type(value), *(value.items() if isinstance(value, dict) else value)
        if isinstance(value, ModuleType):
            self.modules.append((value, set()))
            return (value.__name__ if of_library(value.__name__) else "module",)
        if isinstance(value, FunctionType) and not of_library(value.__globals__.get("__name__")):
            return known, *self._function(value)
        if known is not None:
            return known
        if isinstance(value, EnumMeta):
            members: Any = value.__members__
            return value.__qualname__, *((name, each.value) for name, each in members.items())
        if isinstance(value, type) and issubclass(value, tuple | BaseException):
            fields = (getattr(value, name, None) for name in ("_fields", "_field_defaults"))
            return value.__qualname__, *fields
        return self._name_in_library(value)

    def _name_in_library(self, value: Any) -> tuple[str, str]:
        name = getattr(value, "__name__", type(value).__name__)
        home = getattr(value, "__module__", None) or "numpy"  # older ufuncs name none
        for place in (home, "numpy.random", "random"):  # whose functions are an object's methods
            if of_library(place) and getattr(sys.modules.get(place), name, None) is value:
                return place, name
        raise Opaque(name)

    def _function(self, function: FunctionType) -> Iterator[Any]:
        lines = self.lines.setdefault(function.__code__.co_filename, [])
        self.note(list(self.lines).index(function.__code__.co_filename))
        for code in codes_in(function.__code__):
            lines.append((code.co_firstlineno, [*code.co_lines()]))
            self.hash.update(code.co_code + code.co_exceptiontable)
            self.note(code.co_name, code.co_argcount, code.co_flags & 15)
            self.note(code.co_names, code.co_varnames, code.co_freevars)
            constants = tuple(each for each in code.co_consts if not isinstance(each, CodeType))
            self.names.update(code.co_names, (each for each in constants if isinstance(each, str)))
            yield constants
            yield from ((name, function.__globals__[name]) for name in _globals_of(function, code))
        yield tuple(cell.cell_contents for cell in function.__closure__ or ())
        yield function.__defaults__, function.__kwdefaults__

    def places(self) -> list[Place]:
        files = (Place(_pickled(file), tuple(lines)) for file, lines in self.lines.items())
        return [*files, *(Place(_pickled(home)) for home in self.homes)]

    def add_attributes(self) -> None:
        """A module may be passed from function to function, so every name is sought in each."""
        known = None
        while known != (known := (len(self.modules), len(self.names))):
            for place, (module, done) in enumerate(self.modules):
                space = vars(module)
                names = sorted(set(space if space.get("is_backend") else self.names) - done)
                done.update(names)
                for name in names:
                    self._add_attribute(place, module, name)
        for name in sorted(self.names):
            self.insight(name)

    def _add_attribute(self, place: int, module: ModuleType, name: str) -> None:
        space = vars(module)
        if of_library(module.__name__):
            if name == "objmode" and name in space:
                raise Opaque(name)
        elif name in space and not name.startswith("__"):
            self.add((place, name, space[name]))
        elif "__getattr__" in space:
            raise Opaque(f"the module {module.__name__}")


def fingerprint(function: FunctionType, numba_version: str, insight: Insight) -> Fingerprint:
    """A digest that changes whenever the machine code of `function` could. It may raise Opaque."""
    digest = _Digest(insight)
    for name in _COMPILER:
        digest.hash.update(Path(__file__).with_name(name).read_bytes())
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    digest.note(sys.version, numba_version, np.__version__, settings)
    digest.add(function)
    digest.add_attributes()
    return Fingerprint(digest.hash.hexdigest()[:24], digest.places())
