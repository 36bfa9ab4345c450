"""Giving up on a game's Python code that takes too long."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from sim.engine.contract.primitives import Ints
from sim.engine.play.batch import new_stop

GRACE = 5.0  # CPU seconds that one move may take, once the time is up


class Stuck(Exception):
    """Raised inside code that has not come back."""


_timed: list[int] = []  # threads


def is_timed(thread: int) -> bool:
    """Whether it is inside `time_limit`."""
    return thread in _timed


def raise_in(thread: int, kind: type[BaseException]) -> None:
    """It is raised when that thread next runs Python code."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(kind))


def _compiling(thread: int) -> bool:
    frames = traceback.walk_stack(sys._current_frames().get(thread))
    return any(frame.f_globals.get("__name__") == "numba.core.dispatcher" for frame, _ in frames)


@contextmanager
def time_limit(seconds: float) -> Iterator[Ints]:
    """A stop flag that is set after this much CPU time. Code that ignores it gets a `Stuck`."""
    stop, done, thread = new_stop(), threading.Event(), threading.get_ident()

    def watch() -> None:
        used, last = 0.0, time.process_time()
        while not done.wait(0.02):
            now = time.process_time()
            used, last = used + (0 if _compiling(thread) else now - last), now
            stop[0] = used >= seconds
            if used >= seconds + GRACE and not done.is_set():
                raise_in(thread, Stuck)
                used = seconds  # the code may catch it and go on

    threading.Thread(target=watch, daemon=True).start()
    _timed.append(thread)
    try:
        yield stop
    finally:
        _timed.remove(thread)
        done.set()
