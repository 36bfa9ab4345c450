"""What a process of ours leaves on disk, for when it crashes or cannot run its watchdog.

Python's `faulthandler` writes the stacks without needing the GIL: once at a crash, and again and
again while the watchdog does not get its turn. Those dumps are counted, not timed, so neither a
process that was suspended nor a machine that slept adds any.
"""

import faulthandler
import math
import os
import re
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sim.engine.play import whereabouts
from sim.loading.blame import Line
from sim.loading.guards.halts import Halt, Place, purpose_of
from sim.loading.guards.move_limit import overdue, warning_seconds
from sim.loading.guards.stacks import Call, games_own, may_take_long
from sim.loading.guards.supervisor import (
    CRASH,
    DUMP,
    DUMP_SIGNAL,
    DUMPS_TO_WARN,
    PACE,
    PULSE,
    SIGNALS,
    STALLS,
    TICK,
    read,
)
from sim.loading.guards.watchdog import hooks, start_patrol

_THREAD = re.compile(r"^(Current thread|Thread) 0x([0-9a-f]+).*\n((?:  .*\n)*)", re.M)
_AT_A_TABLE = {"engine/play/game.py", "learning/rulebook.py"}
_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
_ESCAPE = re.compile(r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4})|U([0-9a-f]{8}))")


def _dump_seconds(limit: float) -> float:
    return max(warning_seconds(limit) / DUMPS_TO_WARN, 3 * TICK)


def dumps_to_give_up(limit: float) -> int:
    return max(math.ceil(min(limit, 1e9) / _dump_seconds(limit)), DUMPS_TO_WARN + 1)


def record_in(folder: Path, limit: float, on_ctrl_c: Callable[[], None] = lambda: None) -> None:
    """From now until this process ends. `on_ctrl_c` is called by the watchdog's thread."""
    crash, stalls, signals, pulse = (
        (folder / name).open("ab", buffering=0) for name in (CRASH, STALLS, SIGNALS, PULSE)
    )
    faulthandler.enable(crash)
    whereabouts.keep_in(folder)

    def alive() -> None:
        if not DUMP_SIGNAL:  # on Windows, where nothing suspends us and a wait leaves out sleep
            faulthandler.dump_traceback_later(_dump_seconds(limit), repeat=True, file=stalls)
        if signals.seek(0, 2) and chr(signal.SIGINT) in read(folder, SIGNALS):
            on_ctrl_c()
        for file in (stalls, signals, pulse):
            with suppress(OSError):
                if file.seek(0, 2):
                    file.truncate(0)
                    file.seek(0)

    if math.isfinite(limit):
        if DUMP_SIGNAL:
            faulthandler.register(DUMP_SIGNAL, stalls)
            os.set_blocking(signals.fileno(), False)
        with suppress(OSError, ValueError):
            signal.set_wakeup_fd(signals.fileno())  # Python notes a signal there without the GIL
        hooks.alive = alive
        (folder / PACE).write_text(str(round(_dump_seconds(limit) / TICK)), "ascii")
    start_patrol()


def _file(dumped: str) -> str:
    """A dump has only ASCII. It does not escape a backslash, which a path on Windows has."""

    def letter(found: re.Match[str]) -> str:
        code = int(found[found.lastindex or 0], 16)
        return chr(code) if 126 < code <= 0x10FFFF else found[0]

    return dumped if Path(dumped).exists() else _ESCAPE.sub(letter, dumped)


def _stacks(dump: str) -> list[tuple[bool, int, list[Call]]]:
    """For each thread: whether it wrote the dump, its number, and its calls, outermost first."""
    return [
        (
            title != "Thread",
            int(number, 16),
            [Call(_file(file), int(line), name) for file, line, name in _FRAME.findall(text)][::-1],
        )
        for title, number, text in _THREAD.findall(dump)
    ]


def _where(folder: Path, thread: int | None, stack: list[Call]) -> tuple[Line | None, Place | None]:
    sketch, index, dealt = whereabouts.read(folder, thread)
    place = Place(sketch.stream, index, sketch) if sketch else None
    modules = [call.module for call in stack]
    if dealt and not place and not _AT_A_TABLE.isdisjoint(modules):
        place = Place(*dealt, purpose=purpose_of(modules))
    own = games_own(stack)
    return stack[own[-1]].line if own else None, place


def stall_in(folder: Path, limit: float) -> Halt | None:
    """If a game's code has kept the GIL, in one call of C, for long enough to warn of it."""
    dumps = read(folder, STALLS).split(DUMP)[1:]
    if len(dumps) >= DUMPS_TO_WARN:
        is_final = len(dumps) >= dumps_to_give_up(limit)
        stacks = _stacks(dumps[-2])  # the last may be half written
        if not any(may_take_long(stack) for *_, stack in stacks):
            for _, thread, stack in stacks:
                if games_own(stack):
                    message, advice = overdue(limit, is_final)
                    return Halt(message, *_where(folder, thread, stack), advice, is_final=is_final)
    return None


def crash_in(folder: Path) -> Halt | None:
    """If the process has died of a fault in native code."""
    dump = read(folder, CRASH)
    if not (cause := re.search(r"(?:Fatal Python error|Windows fatal exception): (.*)", dump)):
        return None
    message = f"the process crashed ({cause[1].strip().lower()})"
    _, thread, stack = next((each for each in _stacks(dump) if each[0]), (False, 0, []))
    if "abort" in message:  # as Polars and LLVM do when they are refused memory
        message += "; if an allocation has just failed, memory ran out: try fewer --workers"
    compiled = (
        "abort" not in message and bool(stack) and stack[-1].module == "engine/compiled/game.py"
    )
    return Halt(message + "; is an index out of range?" * compiled, *_where(folder, thread, stack))


def death_in(folder: Path, status: int | None) -> Halt:
    """Why a worker has ended with this status."""
    if crash := crash_in(folder):
        return crash
    names: dict[int | None, str] = {-each.value: each.name for each in signal.Signals}
    how = names.get(status, f"status {status}")
    causes = "memory ran out, it was killed, or the game's or a bot's code ended it"
    return Halt(f"a worker died ({how}): {causes}", *_where(folder, None, []))
