"""The files that a user's code has read, and what was in them."""

import glob
import hashlib
import json
import os
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

MIXED = "mixed"  # in place of a digest: the file was read in more than one version
_SETTLED_SECONDS = 2  # within which a file can be edited again and keep its time
_digests: dict[Path, tuple[tuple[int, ...], str]] = {}
_thread = threading.local()


@contextmanager
def unwatched() -> Iterator[None]:
    """What this thread opens inside is not counted as read by a game."""
    before, _thread.unwatched = is_unwatched(), True
    try:
        yield
    finally:
        _thread.unwatched = before


def is_unwatched() -> bool:
    return getattr(_thread, "unwatched", False)


def _digest_of(path: Path) -> str | None:
    """A game may open a file at every move, so one that has not been touched is not read again."""
    try:
        found = path.stat()
        if not S_ISREG(found.st_mode):
            return None
        stamp = (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
        if path in _digests and _digests[path][0] == stamp:
            return _digests[path][1]
        settled = time.time() - max(found.st_mtime, found.st_ctime) > _SETTLED_SECONDS
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except (OSError, ValueError):
        return None
    if settled:
        _digests[path] = stamp, digest
    return digest


def _is_output(folder: Path, name: Path) -> bool:
    """Whether a listed name is there only because the game has been run."""
    marks = (".lock", ".rulesweep-files.json")  # of a run; on Windows, a lock does not stay
    if {"__pycache__", "runs"} & set(name.parts):
        return True
    if any(any((folder / name).glob(f"*/{mark}")) for mark in marks):
        return True
    steps = (name, *name.parents[:-1])
    return any((folder / step / mark).exists() for step in steps for mark in marks)


class Read(NamedTuple):
    """A file, or with a `pattern` the names in a folder that match it.

    The path is relative only if the game left it to the working folder.
    """

    path: Path
    pattern: str = ""

    def __str__(self) -> str:
        path, here = (self.path / self.pattern).absolute(), Path.cwd()
        return str(path.relative_to(here) if path.is_relative_to(here) else path)

    def names(self) -> list[Path]:
        """What the pattern matches now."""
        found = map(Path, glob.glob(self.pattern, root_dir=self.path, recursive=True))  # noqa: PTH207
        listed = glob.has_magic(self.pattern)
        return sorted(name for name in found if not (listed and _is_output(self.path, name)))

    def digest(self) -> str | None:
        """Of what is there now. None if there is nothing."""
        with unwatched():
            if not self.pattern:
                return _digest_of(self.path.absolute())
            names = [name.as_posix() for name in self.names()]
        return hashlib.sha256(ascii(names).encode()).hexdigest()[:16] if names else None

    def moved(self, old: Path, new: Path) -> "Read":
        """Where it is if it went along when the folder `old` became `new`."""
        if not self.path.is_absolute() or self.path.anchor != old.anchor:
            return self
        return Read(Path(os.path.normpath(new / os.path.relpath(self.path, old))), self.pattern)

    def is_among(self, written: Collection[Path]) -> bool:
        path = Path(os.path.abspath(self.path / self.pattern))  # noqa: PTH100
        if not glob.has_magic(self.pattern):
            return path in written
        deep = "**" in self.pattern
        near = (each for each in written if deep or len(each.parts) == len(path.parts))
        return any(fnmatch(str(each), str(path).replace(f"**{os.sep}", "")) for each in near)


@dataclass
class FilesRead:
    """What a game, under the name "", and each of the user's bots have read so far."""

    digests: dict[tuple[str, Read], str | None] = field(default_factory=dict)
    written: set[Path] = field(default_factory=set)

    def add(self, other: "FilesRead") -> None:
        self.written |= other.written
        for key, digest in other.digests.items():
            if self.digests.setdefault(key, digest) != digest:
                self.digests[key] = MIXED

    def inputs(self) -> dict[tuple[str, Read], str | None]:
        """A file that the game writes is no input, even if it is read as well."""
        return {key: d for key, d in self.digests.items() if not key[1].is_among(self.written)}


class Reads:
    """Of one loaded version of a game or a bot file, from any thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.working_folder: Path | None = None  # None while the code is being loaded
        self.digests: dict[Read, str | None] = {}  # as each was when it was first read
        self.written: set[Path] = set()
        self.in_code: set[Read] = set()  # read only while loading, so the code's version has them

    def note(self, read: Read) -> None:
        if self.written and not read.pattern and read.is_among(self.written):
            return
        digest = read.digest()
        self.in_code.discard(read)
        if self.digests.setdefault(read, digest) != digest:
            self.digests[read] = MIXED

    def beyond_code(self, owner: str) -> FilesRead:
        digests = {(owner, r): d for r, d in self.digests.copy().items() if r not in self.in_code}
        return FilesRead(digests, self.written.copy())

    def _inputs(self) -> dict[Read, str | None]:
        written = self.written.copy()
        return {read: d for read, d in self.digests.copy().items() if not read.is_among(written)}

    def changed(self) -> bool:
        return any(read.digest() != digest for read, digest in self._inputs().items())

    def list_data(self) -> bytes:
        """The data read so far, for a `DiskCache` to keep with an entry. Empty if there is none."""
        rows = [
            (str(read.path), read.pattern, digest)
            for read, digest in self._inputs().items()
            if not (read.path.suffix == ".py" and read in self.in_code)
        ]
        return json.dumps([str(self.folder), rows]).encode() if rows else b""

    def accepts(self, listed: bytes) -> bool:
        """Whether the data of such a list is unchanged. If so, it counts as read."""
        folder, rows = json.loads(listed)
        then = {Read(Path(path), pattern): digest for path, pattern, digest in rows}
        now = {
            read.moved(Path(folder), self.folder) if read.path.is_relative_to(folder) else read: d
            for read, d in then.items()
        }
        if any(read.digest() != digest for read, digest in now.items()):
            return False
        for read in now.keys() - self.digests.keys():
            self.note(read)
        return True
