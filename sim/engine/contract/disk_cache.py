"""Results that are slow to work out, kept on disk between runs."""

import hashlib
import logging
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from platformdirs import user_cache_path

_OUR_NAME = "[0-9a-f]" * 32  # as a pattern. Any other file in the cache is left alone.
_WITH_DATA = b"with data"  # goes into the checksum of an entry whose first line lists data files
_log = logging.getLogger("rulesweep")


class Reader(Protocol):
    """A user's game or bot, as far as it has read data files."""

    def list_data(self) -> bytes: ...
    def accepts(self, listed: bytes) -> bool: ...


def _no_reader() -> Reader | None:
    return None


find_reader: Callable[[], Reader | None] = _no_reader  # whose code is calling; the loader knows


def cache_folder() -> Path:
    return Path(os.environ.get("RULESWEEP_CACHE") or user_cache_path("rulesweep", appauthor=False))


@dataclass
class DiskCache:
    """Bytes by key, in a folder of rulesweep's cache. A key names all that its bytes depend on.

    Data files are the exception: an entry lasts only while those that its game had read stay as
    they were. A run could not otherwise know what a game's numbers rest on.
    """

    folder: str
    entries_kept: int = 1_000

    def _path(self, key: bytes) -> Path:
        return cache_folder() / self.folder / hashlib.sha256(key).hexdigest()[:32]

    def holds(self, key: bytes) -> bool:
        return self.fetch(key) is not None if find_reader() else self._path(key).exists()

    def store(self, key: bytes, content: bytes) -> None:
        """Keep `content` whole or not at all. A cache that cannot be written only costs time."""
        path, reader = self._path(key), find_reader()
        if listed := reader.list_data() if reader else b"":
            content = b"%b\n%b" % (listed, content)
        checksum = hashlib.sha256(_WITH_DATA * bool(listed) + content).digest()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                draft = Path(scratch, path.name)
                draft.write_bytes(checksum + content)
                draft.replace(path)
        except OSError as error:
            _log.warning(
                "Cannot write to the cache %s (%s), so this work will be repeated next time. "
                "Set RULESWEEP_CACHE to a writable folder.",
                cache_folder(),
                error.strerror,
            )

    def fetch(self, key: bytes) -> bytes | None:
        """What was stored under the key, or None if it is missing, damaged or out of date."""
        path = self._path(key)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)  # marks it as in use, for `prune`
        digest, content = stored[:32], stored[32:]
        if hashlib.sha256(content).digest() == digest:
            return content
        if hashlib.sha256(_WITH_DATA + content).digest() != digest:
            return None
        (listed, _, content), reader = content.partition(b"\n"), find_reader()
        return content if reader is None or reader.accepts(listed) else None

    def prune(self) -> None:
        """Remove all but the `entries_kept` entries that were used last."""
        with suppress(OSError):
            folder = cache_folder() / self.folder
            drafts = folder.glob(f"{tempfile.gettempprefix()}*/{_OUR_NAME}")
            entries = [*folder.glob(_OUR_NAME), *(draft.parent for draft in drafts)]
            if len(entries) > self.entries_kept:
                for stale in sorted(entries, key=_last_used)[: -self.entries_kept]:
                    _remove(stale)


def _last_used(entry: Path) -> float:
    with suppress(OSError):  # another process may have removed it
        return entry.stat().st_mtime
    return 0.0


def _remove(entry: Path) -> None:
    """An entry, or the folder of a draft that a killed process left."""
    with suppress(OSError):
        if entry.is_symlink() or not entry.is_dir():
            entry.unlink()
        elif entry.name.startswith(tempfile.gettempprefix()):
            for draft in entry.glob(_OUR_NAME):
                draft.unlink()
            entry.rmdir()
