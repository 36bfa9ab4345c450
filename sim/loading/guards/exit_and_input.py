"""What a game's code may not do, as it would take over the process: exit, or read the keyboard."""

import builtins
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, NoReturn

from sim.loading.blame import NoInput
from sim.loading.guards.move_limit import VARIABLE
from sim.loading.guards.stacks import called_by_a_game

_READING = ("read", "readline", "readlines")
_lock = threading.Lock()
_users = 0  # of the bars, which are the whole process's
_undo = ExitStack()


def _no_input() -> str:
    raise NoInput(
        "a game or a bot cannot read input, as nobody is there to answer; "
        "to play it yourself, use rulesweep play"
    )


def _no_debugger() -> None:
    raise NoInput(f"to stop in a debugger, set {VARIABLE} to 0 and use --workers 1")


class _Stdin:
    """The real one for us, and an error for a game."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        if name in (*_READING, "close") and called_by_a_game():
            return (lambda: None) if name == "close" else _no_input()  # `exit()` closes it
        return getattr(self._real, name)

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if line := self.readline():
            return str(line)
        raise StopIteration


def _instead(real: Any, refusal: Any) -> Any:
    def call(*arguments: Any, **named: Any) -> Any:
        return refusal() if _users and called_by_a_game() else real(*arguments, **named)

    return call


@cache
def _bar_exit() -> None:
    """For good, as a thread may still be in a batch when the command has met its first error."""
    process, real_exit = os.getpid(), os._exit

    def checked_exit(status: int) -> NoReturn:
        if os.getpid() == process and called_by_a_game():  # a bot's own child may
            raise SystemExit(status)
        real_exit(status)

    os._exit = checked_exit


def _bar_input() -> ExitStack:
    undo = ExitStack()
    inputs = [
        (sys, "stdin", sys.stdin and _Stdin(sys.stdin)),
        (sys, "breakpointhook", _instead(sys.breakpointhook, _no_debugger)),
        (builtins, "input", _instead(builtins.input, _no_input)),  # a notebook's skips `stdin`
    ]
    for owner, name, stand_in in inputs:
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, stand_in)
    return undo


@contextmanager
def exits_and_input_barred(allow_input: bool = False) -> Iterator[None]:
    global _users, _undo
    with _lock:
        _bar_exit()
        if not (_users or allow_input):
            _undo = _bar_input()
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _undo.close()
