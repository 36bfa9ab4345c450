"""Telling from a thread's stack whose code it runs, and whether that may take long."""

import sys
import traceback
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import NamedTuple, TypeVar

from sim.loading.blame import Line, is_game_code
from sim.loading.libraries import PACKAGE
from sim.loading.reads import unwatched

Value = TypeVar("Value")


class Call(NamedTuple):
    """A frame, as it can be read from a live stack or from a dead process's dump."""

    file: str
    number: int
    function: str

    @property
    def line(self) -> Line:
        return Line(Path(self.file), self.number)

    @property
    def module(self) -> str:
        """As in engine/play/loop.py for a file of ours, and otherwise empty."""
        return _module(self.file)


@lru_cache(maxsize=4096)
def _module(file: str) -> str:
    path = Path(file)
    return path.relative_to(PACKAGE).as_posix() if path.is_relative_to(PACKAGE) else ""


@lru_cache(maxsize=4096)
def _is_games(file: str) -> bool:
    with unwatched():
        return is_game_code(file)


def frames_from(innermost: FrameType | None) -> list[FrameType]:
    """The outermost first."""
    return [frame for frame, _ in traceback.walk_stack(innermost)][::-1] if innermost else []


def calls_in(frames: Sequence[FrameType]) -> list[Call]:
    return [Call(f.f_code.co_filename, f.f_lineno or 0, f.f_code.co_name) for f in frames]


def games_own(stack: Sequence[Call]) -> list[int]:
    """The places of a game's or a bot's frames. A script that calls rulesweep is neither."""
    ours = next((place for place, call in enumerate(stack) if call.module), len(stack))
    return [place for place in range(ours, len(stack)) if _is_games(stack[place].file)]


def called_by_a_game() -> bool:
    """Of the function that asks. Our own signal handlers run on top of a game's frames."""
    stack = calls_in(frames_from(sys._getframe(2)))
    return bool(games_own(stack)) and not stack[-1].module


def unhurried(work: Callable[[], Value]) -> Value:
    """Run a game's code that may rightly take hours, such as its solver."""
    return work()


def may_take_long(stack: Sequence[Call]) -> bool:
    """Whether it is in a solver, a bot's book or the compiler."""
    slow = (("loading/guards/stacks.py", "unhurried"), ("engine/play/game.py", "book"))
    return any(
        (call.module, call.function) in slow
        or call.module == "engine/compiled/compiler.py"
        or call.file.replace("\\", "/").endswith("numba/core/dispatcher.py")
        for call in stack
    )
