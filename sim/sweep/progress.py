"""Telling how far a run has got: a bar on a terminal, and otherwise a line now and then."""

import logging
import sys
import time
from types import TracebackType
from typing import Self

FIRST_LINE = 3.0  # seconds
LINES_APART = 60.0
_log = logging.getLogger("rulesweep")


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return "timing the first games"
    for unit, size in (("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * size:
            return f"about {seconds / size:.0f} {unit} left"
    return f"about {max(seconds, 1):.0f} s left"


class Meter:
    """Follows `total` games. It says nothing unless rulesweep's notes are being shown."""

    def __init__(self, total: int) -> None:
        self.total, self.bar = total, None
        self.next_line = time.monotonic() + FIRST_LINE
        if total and _log.isEnabledFor(logging.INFO) and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            self.bar = Progress(
                BarColumn(bar_width=24),
                TaskProgressColumn(),
                TextColumn("{task.description}"),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                refresh_per_second=4,
            )
            self.task = self.bar.add_task("", total=total)

    def __enter__(self) -> Self:
        if self.bar:
            self.bar.start()
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if self.bar:
            self.bar.stop()

    def show(self, done: int, seconds_left: float | None) -> None:
        text = f"{done:,} of {self.total:,} games, {time_left(seconds_left)}"
        if self.bar:
            self.bar.update(self.task, completed=done, description=text)
        elif seconds_left is not None and done < self.total and time.monotonic() > self.next_line:
            _log.info("%s", text)
            self.next_line = time.monotonic() + LINES_APART
