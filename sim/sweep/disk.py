"""The only code that replaces, moves or removes a file of a run.

It is for files that are known to be ours: by a name with a digest in it, or by `ledger.py`.
"""

import errno
import os
import re
import secrets
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Protocol

from sim.inputs.errors import RulesweepError

EARLIER = "earlier"  # a run's folder for what it could neither use nor prove to be its own
WAITS = (0.01, 0.05, 0.2, 0.5, 1.0)  # seconds, for another program to close a file on Windows
LONGEST_PATH = 259  # on Windows, unless long paths are turned on
_DRAFT = re.compile(r"\.rulesweep-draft-[0-9a-f]{16}")


class Checksummed(Protocol):
    """A file whose name has a digest of its content."""

    @property
    def name(self) -> str: ...

    def is_whole(self, run: Path) -> bool: ...


def _patiently(action: Callable[[], object]) -> None:
    """Windows lets nobody replace or remove an open file, and a virus scanner opens them all."""
    for wait in WAITS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            action()
            return
        time.sleep(wait)
    action()


def cause(error: OSError, path: Path) -> str:
    """Why a file could not be changed. Windows does not name its two usual reasons."""
    hint = ""
    if sys.platform == "win32" and isinstance(error, PermissionError):
        hint = " (is it open in another program?)"
    elif sys.platform == "win32" and len(str(path.absolute())) > LONGEST_PATH:
        hint = f" (its path has more than {LONGEST_PATH} characters; choose a shorter --out)"
    return f"{error.strerror}{hint}"


def _failure(verb: str, path: Path, error: OSError) -> RulesweepError:
    return RulesweepError(
        f"cannot {verb} {path}: {cause(error, path)}. The games so far are kept; "
        "mend that, and the same command goes on."
    )


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and some network disks cannot sync one
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_whole(folder: Path, name: str, content: bytes, durable: bool = False) -> None:
    """Write a file so that it is there whole or not at all."""
    path = folder / name
    draft = path.with_name(f".rulesweep-draft-{secrets.token_hex(8)}")  # so on the same disk
    try:
        if os.path.lexists(path.parent) and not path.parent.is_dir():
            raise NotADirectoryError(errno.ENOTDIR, f"{path.parent} is not a folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _patiently(lambda: draft.replace(path))
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise _failure("write", path, error) from None
    if durable:
        _sync_folder(path.parent)


def remove(folder: Path, name: str) -> None:
    try:
        _patiently(lambda: (folder / name).unlink(missing_ok=True))
    except OSError as error:
        raise _failure("remove", folder / name, error) from None


def fill(path: Path, content: bytes) -> None:
    """Write into an empty file or a pipe, which another program may be holding open."""
    try:
        with path.open("ab") as file:
            file.write(content)
    except OSError as error:
        raise _failure("write", path, error) from None


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def remove_drafts(folder: Path) -> None:
    """Those that a kill has left in a run. Only the holder of its lock may."""
    for path in (*folder.glob(".rulesweep-draft-*"), *folder.glob("*/.rulesweep-draft-*")):
        in_another_run = path.parent != folder and (path.parent / "run.json").exists()
        if _DRAFT.fullmatch(path.name) and not in_another_run:
            with suppress(OSError):
                path.unlink()


def numbered(path: Path, number: int) -> Path:
    """The path itself for 1, and then as in report-2.md."""
    return path if number == 1 else path.with_stem(f"{path.stem}-{number}")


def set_aside(folder: Path, name: str) -> Path:
    """Move a file to a free name under `earlier`, which is returned."""
    homes = (numbered(folder / EARLIER, number) for number in count(1))
    home = next(each for each in homes if each.is_dir() or not os.path.lexists(each))
    places = (numbered(home / name, number) for number in count(1))
    place = next(each for each in places if not os.path.lexists(each))
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        _patiently(lambda: (folder / name).rename(place))
    except OSError as error:
        raise _failure("move", folder / name, error) from None
    return place


def discard(folder: Path, file: Checksummed) -> None:
    """Remove it if it is as we wrote it. Damage cannot be told from an edit, so that is kept."""
    with suppress(OSError):
        if file.is_whole(folder):
            return remove(folder, file.name)
    if os.path.lexists(folder / file.name):
        set_aside(folder, file.name)
