"""How long one thread has been in one call of a game's code, by looking at its stack now and then.

Play pays nothing for this. A call is known by its frame, so a search, which makes ever new calls,
is never slow in this sense. Compiled code has no frames, and counts its moves and simulations.
"""

from collections.abc import Sequence
from types import FrameType

from sim.engine.contract.kernels import Kernel
from sim.engine.play.tree import BEATS
from sim.engine.play.workspace import Workspace
from sim.loading.blame import Line
from sim.loading.guards.stacks import Call, calls_in, games_own, may_take_long

_NATIVE, _SEARCH = ("engine/compiled/game.py", "call"), ("engine/play/search.py", "search")


def _beats(call: FrameType) -> int:
    works = (each for each in call.f_locals.get("arguments", ()) if isinstance(each, Workspace))
    return sum(int(work.tree.counts[BEATS]) for work in works)


class Stopwatch:
    def __init__(self) -> None:
        self._ages: dict[FrameType, float] = {}  # to hold a frame keeps another from its address
        self._lines: dict[FrameType, Line] = {}
        self._searches: set[FrameType] = set()
        self._beats = 0
        self.in_kernel = False

    def look(self, frames: Sequence[FrameType], seconds: float, spare_kernels: bool) -> float:
        """The age of the oldest call, `seconds` after the last look.

        With `spare_kernels`, a kernel that runs as Python may be as slow as it likes.
        """
        stack = calls_in(frames)
        own = games_own(stack)
        if may_take_long(stack) or (spare_kernels and own and _is_kernel(frames[own[0]])):
            return 0.0
        native = bool(stack) and _name(stack[-1]) == _NATIVE
        searches = [place for place, call in enumerate(stack) if _name(call) == _SEARCH]
        # A bot that waits for one of our searches is not charged for it.
        busy = max((place for place in searches if frames[place] in self._searches), default=-1)
        beats = _beats(frames[-1]) if native else 0
        if native and frames[-1] in self._ages and beats != self._beats:
            busy, self._ages[frames[-1]] = len(frames), 0.0
        self._ages = {
            frame: self._ages[frame] + seconds * (place > busy) if frame in self._ages else 0.0
            for place in [*own, *[len(frames) - 1] * native]
            for frame in [frames[place]]
        }
        self._lines = {frames[place]: stack[place].line for place in own}
        self._searches, self._beats = {frames[place] for place in searches}, beats
        self.in_kernel = native and not own
        return max(self._ages.values(), default=0.0)

    def line(self) -> Line | None:
        """Of the innermost call that is old too. That has the loop, if others come and go in it."""
        old = max(self._ages.values(), default=0.0) / 2
        lines = [line for frame, line in self._lines.items() if self._ages[frame] >= old]
        return lines[-1] if lines else None


def _name(call: Call) -> tuple[str, str]:
    return call.module, call.function


def _is_kernel(frame: FrameType) -> bool:
    return isinstance(frame.f_globals.get(frame.f_code.co_name), Kernel)
