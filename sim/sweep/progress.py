"""Telling how far a run has got: a bar on a terminal, and otherwise a line now and then."""

import logging
import sys
import time
from types import TracebackType
from typing import Self

FIRST_LINE = 3.0  # seconds
LINES_APART = 60.0
_log = logging.getLogger("rulesweep")


def span(seconds: float) -> str:
    """A time to two figures at most, as no forecast is better."""
    for unit, size in (("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{float(f'{seconds / size:.2g}'):,.12g} {unit}"
    return f"{max(seconds, 1):.0f} s"


def is_shown() -> bool:
    """Whether rulesweep's notes are being shown."""
    return _log.isEnabledFor(logging.INFO)


class Meter:
    """Follows `total` games or trainings. It says nothing unless notes are being shown."""

    def __init__(self, total: int, things: str, prefix: str = "", suffix: str = "") -> None:
        self.total, self.things, self.prefix, self.bar = total, things, prefix, None
        self.suffix = suffix
        self.next_line = time.monotonic() + FIRST_LINE
        if total and is_shown() and sys.stderr.isatty():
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

    def say(self, lines: list[str]) -> None:
        """Lines that stay, above any bar. They stand for the next line of progress."""
        _log.info("%s", "\n".join(lines))
        self.next_line = time.monotonic() + LINES_APART

    def show(self, done: int, left: str | None, begun: float = 0.0) -> None:
        """`left` is the time, once it is known. `begun` sums the shares of unfinished things."""
        rest = f"{left} left{self.suffix}" if left else f"timing the first {self.things}"
        text = f"{self.prefix}{done:,} of {self.total:,} {self.things}, {rest}"
        if self.bar:
            self.bar.update(self.task, completed=done + begun, description=text)
        elif left and done < self.total and time.monotonic() > self.next_line:
            _log.info("%s", text)
            self.next_line = time.monotonic() + LINES_APART
