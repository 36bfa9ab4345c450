"""Which game each thread is playing, kept in files so that it outlasts a crash of the process."""

import mmap
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from sim.engine.contract.primitives import Ints

# The cells at the start of a file. SIZE is that of the pickle after them, and 0 between batches.
GAME, THREAD, SIZE, DEALT, DEALT_STREAM, DEALT_GAME = range(6)
_HEAD = 64  # bytes


class _Slot:
    """One thread's file."""

    def __init__(self, path: Path) -> None:
        self.file = path.open("w+b", buffering=0)
        self.file.write(bytes(_HEAD))
        self.cells = np.frombuffer(mmap.mmap(self.file.fileno(), _HEAD), np.int64)


class _Lease:
    """Gives a slot back when its thread ends."""

    def __init__(self, slot: _Slot) -> None:
        self.slot, self.free = slot, _free
        slot.cells[:] = 0
        slot.cells[THREAD] = threading.get_ident()

    def __del__(self) -> None:
        self.slot.cells[:] = 0
        self.free.append(self.slot)


_folder: Path | None = None
_free: list[_Slot] = []
_numbers, _own = count(), threading.local()


def keep_in(folder: Path) -> None:
    """Until this is called, nothing is kept."""
    global _folder
    _folder = folder


def _slot() -> _Slot | None:
    if _folder and not hasattr(_own, "lease"):
        try:
            _own.lease = _Lease(_free.pop())
        except IndexError:
            with suppress(OSError, ValueError):
                _own.lease = _Lease(_Slot(_folder / f"{next(_numbers)}.thread"))
    return _own.lease.slot if hasattr(_own, "lease") else None


def game_cell(first: int) -> Ints:
    """Where this thread's loop writes the index of each game that it begins."""
    cell = slot.cells[GAME : GAME + 1] if (slot := _slot()) else np.zeros(1, np.int64)
    cell[0] = first
    return cell


@contextmanager
def in_batch(first: int, description: Callable[[], Any]) -> Iterator[None]:
    """`description` is called for what tells this batch from all others."""
    if slot := _slot():
        with suppress(OSError, pickle.PicklingError):
            slot.file.seek(_HEAD)
            slot.cells[GAME], slot.cells[SIZE] = first, slot.file.write(pickle.dumps(description()))
    try:
        yield
    finally:
        if slot:
            slot.cells[SIZE] = 0


def note_deal(stream: int, index: int) -> None:
    """This thread has dealt a game at a table."""
    if slot := _slot():
        slot.cells.view(np.uint64)[DEALT : DEALT_GAME + 1] = 1, int(stream) % 2**64, index % 2**64


def read(folder: Path, thread: int | None) -> tuple[Any, int, tuple[int, int] | None]:
    """A thread's batch or None, the game in play there, and the stream and index last dealt.

    Without a `thread`, it is any that is in a batch.
    """
    for path in folder.glob("*.thread"):
        content = path.read_bytes()
        cells = np.frombuffer(content[:_HEAD].ljust(_HEAD, b"\0"), np.uint64).tolist()
        if cells[THREAD] == thread or (thread is None and cells[SIZE]):
            batch = pickle.loads(content[_HEAD:]) if cells[SIZE] else None
            dealt = (cells[DEALT_STREAM], cells[DEALT_GAME]) if cells[DEALT] else None
            return batch, cells[GAME], dealt
    return None, 0, None
