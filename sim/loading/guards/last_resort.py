"""Telling of a command's end where the command itself no longer can."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sim.loading.guards import stack_dumps
from sim.loading.guards.halts import Halted
from sim.loading.guards.move_limit import move_seconds
from sim.loading.guards.processes import our_supervisor, program
from sim.loading.guards.supervisor import CRASH, REPORTER
from sim.loading.guards.watchdog import explained, hooks

KEPT = "Any finished games are kept."


def _say(words: str) -> None:
    stream = sys.__stderr__ or sys.stderr
    safe = "".join(c if c.isprintable() or c == "\n" else " " for c in words)
    clear = "\r\x1b[2K\x1b[?25h" * stream.isatty()  # a progress bar, which hides the cursor
    print(clear + safe, file=stream, flush=True)


def _give_up(words: str) -> None:
    _say(f"rulesweep: {words}\n{KEPT}")
    os._exit(1)


def arrange(on_ctrl_c: Callable[[], None]) -> None:
    """For a process that is a command and nothing else."""
    hooks.give_up = _give_up
    with suppress(OSError):  # such as a full disk, which is for the command to report
        folder, limit = our_supervisor().folder, move_seconds()
        reporter = f"{stack_dumps.dumps_to_give_up(limit)}\n{program(__name__)}"
        (folder / REPORTER).write_text(reporter, "ascii")
        stack_dumps.record_in(folder, limit, on_ctrl_c)


def main(file: str, folder: str) -> None:
    """What the supervisor runs. The status is 0 if the command is to be given up."""
    if file == CRASH:
        halt = stack_dumps.crash_in(Path(folder))
    else:
        halt = stack_dumps.stall_in(Path(folder), move_seconds())
    if halt:
        words = explained(Halted(halt))
        _say(f"rulesweep: {words}\n{KEPT}" if halt.is_final else words)
    os._exit(0 if halt and halt.is_final else 1)
