"""Versions of code, by which a run knows whether it may go on.

A user's code and ours have a version each. Games of another version of the user's code are never
mixed in. Those of another version of ours are played again to see: that is `sweep.resuming`.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from sim.engine.compiled.backend import CompiledBackend
from sim.engine.compiled.fingerprint import codes_in, of_library
from sim.loading.sources import Sources

_PACKAGE = Path(__file__).parent.parent
_PLAYING = ("inputs", "engine", "games", "loading", "learning", "sweep")

# Runs of format 1 hold digests into which the first release's own code and constants went. These
# stand for that code, so that an unchanged game has the same version for ever. Never change them.
_FIRST_ENGINE, _FIRST_OPENSPIEL = b"ed2d340b75f35855", "9e75e9fdcc93876d"
_FIRST_CONSTANTS = (
    *(*range(-2, 8), 256, 10_000, 2**64 - 1),
    *(-7723592293110705685, -7046029254386353131, -4658895280553007687),
)


def _short(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _digest(contents: Iterable[bytes]) -> str:
    """The same in any order, and with either kind of line ending."""
    digests = sorted(hashlib.sha256(item.replace(b"\r\n", b"\n")).digest() for item in contents)
    return _short(b"".join(digests))


def _files(sources: Sources) -> list[bytes]:
    """The main file may be renamed, but the others are found by their names."""
    return [
        (b"" if path == sources.main else os.fsencode(path.name)) + b"\0" + content
        for path, content in sources.contents.items()
    ]


@cache
def our_version() -> str:
    """Of all our code that a batch of games passes through, the built-in games included."""
    return _digest(f.read_bytes() for part in _PLAYING for f in (_PACKAGE / part).rglob("*.py"))


def _numbers(value: Any, names: list[str], seen: set[int]) -> Iterator[bytes]:
    """The whole numbers and arrays that a kernel names, found as the first release found them.

    Stored runs hold their digest, so this must never find more or fewer.
    """
    value = getattr(value, "py_func", value)
    if isinstance(value, np.ndarray):
        yield repr((value.dtype, value.shape)).encode() + value.tobytes()
    elif isinstance(value, int):
        yield repr(value).encode()
    elif isinstance(value, tuple):
        for inner in value:
            yield from _numbers(inner, names, seen)
    elif isinstance(value, ModuleType) and not of_library(value.__name__):
        for name in names:
            if (inner := vars(value).get(name)) is not value:
                yield from _numbers(inner, [other for other in names if other != name], seen)
    elif isinstance(value, FunctionType) and id(value) not in seen:
        if of_library(value.__module__) or f"{value.__module__}.".startswith("sim.engine."):
            return
        seen.add(id(value))
        used = [name for code in codes_in(value.__code__) for name in code.co_names]
        found = [value.__globals__[name] for name in used if name in value.__globals__]
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        yield from _numbers((*found, *cells, *(value.__defaults__ or ())), used, seen)


def game_version(sources: Sources, compiled: CompiledBackend | None) -> str:
    """Of a user's game. Its compiled constants count too, as they may come from anywhere."""
    files = _digest([_FIRST_ENGINE, *_files(sources)])
    if compiled is None:
        return files
    baked = (*compiled.own_kernels, *_FIRST_CONSTANTS, compiled.HIDDEN, compiled.RATED)
    return _short(files.encode() + b"".join(sorted(set(_numbers(baked, [], set())))))


def bot_version(sources: Sources, function: str) -> str:
    return _digest([function.encode(), *_files(sources)])


def openspiel_version(release: str, game: str) -> str:
    return _short(f"{_FIRST_OPENSPIEL} {release} {game}".encode())
