"""Versions of code, by which a run knows whether it may go on.

A user's code and ours have a version each. Games of another version of the user's code are never
mixed in. Those of another version of ours are played again to see: that is `sweep.resuming`.
"""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from sim.engine.compiled.backend import CompiledBackend
from sim.engine.compiled.fingerprint import constant_bytes, reach
from sim.loading.sources import Sources

_PACKAGE = Path(__file__).parent.parent
_PLAYING = ("inputs", "engine", "games", "loading", "sweep")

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


def game_version(sources: Sources, compiled: CompiledBackend | None) -> str:
    """Of a user's game. Its compiled constants count too, as they may come from anywhere."""
    files = _digest([_FIRST_ENGINE, *_files(sources)])
    if compiled is None:
        return files
    baked = reach(*compiled.own_kernels, ignored=("sim.engine",))
    numbers = [each for each in baked if isinstance(each, np.ndarray | int)]
    numbers += [*_FIRST_CONSTANTS, compiled.HIDDEN, compiled.RATED]
    return _short(files.encode() + b"".join(sorted(set(map(constant_bytes, numbers)))))


def bot_version(sources: Sources, function: str) -> str:
    return _digest([function.encode(), *_files(sources)])


def openspiel_version(release: str, game: str) -> str:
    return _short(f"{_FIRST_OPENSPIEL} {release} {game}".encode())
