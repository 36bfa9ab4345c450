"""Where a path that somebody has typed starts from."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

BACKSLASH_HINT = "write / in a path, not a backslash; that works on Windows too"

_start: ContextVar[Path | None] = ContextVar("start", default=None)


@contextmanager
def starting_from(folder: Path) -> Iterator[None]:
    """A path that is located inside starts from this folder, not from the working one."""
    token = _start.set(folder)
    try:
        yield
    finally:
        _start.reset(token)


def at_home(path: str | Path) -> Path:
    """With `~` spelt out, which Windows' shells leave to the program. `~$cards.xlsx` stays."""
    if os.path.lexists(path):
        return Path(path)
    return Path(os.path.expanduser(path))  # noqa: PTH111


def locate(typed: str, folder: Path | None = None) -> Path:
    """The full path. A file that is a link stays one, as it may be redirected."""
    start = folder or _start.get() or Path()
    path = start / os.path.expanduser(typed)  # noqa: PTH111
    return Path(os.path.realpath(path.parent)) / path.name


def nearby(path: Path) -> str:
    """A full path as one would type it in the working folder."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
