"""What the commands share: options, the two output streams, and exit statuses."""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from sim.cli.interruption import keyboard, leave, leave_unless_heard
from sim.inputs.errors import InputError, RulesweepError
from sim.inputs.shell import command_line

if TYPE_CHECKING:
    from rich.console import Console

    from sim.sweep.session import Options

FAILED, BAD_INPUT = 1, 2
own_process = ContextVar("own_process", default=False)  # whether it is a command and nothing else
_results: ContextVar[TextIO] = ContextVar("results")


def option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


# Numbers arrive as text, so that `10k` and `10_000` work and a fault is worded like any other.
GameName = Annotated[
    str, argument("GAME", "A built-in game, a Python file, a game's folder or openspiel:NAME.")
]
Assignments = Annotated[
    list[str] | None, argument("[RULE=VALUES]...", "Values to try: a,b,c or 2..6 or 20..60:10.")
]
RunPath = Annotated[Path, argument("RUN", "A run's folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Seed = Annotated[str | None, option("--seed", "N", "Seeds every game. [default: 1]")]
OneAtATime = Annotated[
    bool, typer.Option("--one-at-a-time", help="Only the baseline and each single change.")
]
FixedSeats = Annotated[bool, typer.Option("--fixed-seats", help="Do not rotate a mixed line-up.")]
Trainings = Annotated[
    str | None,
    option("--trainings", "N", "How often a bot learns each variant. [default: 8]"),
]
Workers = Annotated[str | None, option("--workers", "N", "Games at once. [default: all cores]")]
Out = Annotated[Path | None, option("--out", "DIR", "The run's folder. [default: under runs/]")]
Scheduler = Annotated[str | None, option("--scheduler", "ADDRESS", "Play on this Dask cluster.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Discard the games that the folder holds.")]
NoReport = Annotated[bool, typer.Option("--no-report", help="Write no figures or pages.")]
Pace = Annotated[
    list[str] | None,
    option(
        "--pace",
        "PRESET|RUN|KEY=VALUE",
        "brisk, normal, slow, a run of play, or such as median_minutes=25.",
    ),
]
Measures = Annotated[
    list[str] | None, option("--measure", "NAME=SQL", "A metric of your own: 'long=turns > 40'.")
]


def read_pace(typed: list[str] | None) -> dict[str, Any]:
    """The [pace] table that --pace options make."""
    if not typed:
        return {}
    from sim.workflows.played import typed_pace  # which is slow to import

    return typed_pace(typed)


def read_measures(typed: list[str] | None) -> dict[str, str]:
    """The [measures] table that --measure options make."""
    from sim.inputs.arguments import read_pairs
    from sim.sweep.command import CONSTANT

    measures = read_pairs(typed or [], "NAME=SQL")
    for name, text in measures.items():
        if CONSTANT.fullmatch(text):
            raise InputError(
                f"--measure {name}={text} is {text} in every game; to count a condition, name it, "
                f'as in "mine={name} = {text}"'
            )
    return measures


def read_play_options(
    seed: str | None,
    out: Path | None,
    workers: str | None,
    scheduler: str | None,
    fresh: bool,
    pages: bool,
) -> tuple[int, "Options"]:
    """The seed, and how to play."""
    from sim.sweep.session import Options
    from sim.sweep.spec import Sweep

    read = Sweep.read({"game": "", "seed": "1" if seed is None else seed, "workers": workers})
    return read.seed, Options(out, read.workers, scheduler, fresh, pages)


def read_study_options(
    assignments: list[str] | None,
    games: str | None,
    trainings: str | None,
    seed: int,
    one_at_a_time: bool,
) -> dict[str, Any]:
    """The keys of a sweep from which a study plans its variants."""
    from sim.inputs.arguments import read_assignments

    given: dict[str, Any] = {"sweep": read_assignments(assignments or []), "games": games}
    given |= {"seed": seed, "one_at_a_time": one_at_a_time}
    return given if trainings is None else given | {"trainings": trainings}


def console() -> "Console":
    """Standard output, for results. Text given to it is never read as markup."""
    from rich.console import Console

    return Console(file=_results.get(sys.stdout), markup=False, emoji=False, highlight=False)


def place(folder: Path, pages: bool, stored: str) -> str:
    """Where a command's work lies: its report, or else its games and what else is `stored`."""
    return f"Report: {folder / 'report.html'}" if pages else f"Games and {stored}: {folder}"


def say(text: str = "") -> None:
    """Print results as they are, without wrapping."""
    print(_safe(text), file=_results.get(sys.stdout))


def suggest(*commands: Iterable[object]) -> None:
    """Print commands to paste, from their words after `rulesweep`."""
    for words in commands:
        say(f"  {command_line('rulesweep', *words)}")


def write(ours: str) -> None:
    """Print a prompt or a control code of our own at once, with no new line."""
    print(ours, end="", file=_results.get(sys.stdout), flush=True)


def print_json(document: Any) -> None:
    print(json.dumps(document, indent=1, allow_nan=False), file=_results.get(sys.stdout))


def _safe(text: str) -> str:
    """Without the control characters by which a name could take over the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " if c.isspace() else "�" for c in text)


def note(text: str) -> None:
    print(_safe(text), file=sys.stderr, flush=True)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def _streams() -> Iterator[None]:
    """Notes go to standard error, and so does whatever a user's game prints."""
    log, handler = logging.getLogger("rulesweep"), _Notes()
    level, token = log.level, _results.set(sys.stdout)
    log.addHandler(handler)
    log.setLevel(logging.DEBUG if os.environ.get("RULESWEEP_DEBUG") else logging.INFO)
    try:
        with redirect_stdout(sys.stderr):
            yield
        sys.stdout.flush()
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        _results.reset(token)


@contextmanager
def _interruptible() -> Iterator[None]:
    """A library may turn Ctrl-C into an error of its own, as NumPy does while it is imported."""
    keyboard.unwinds = True
    try:
        yield
    except BaseException:
        if keyboard.pressed:
            raise KeyboardInterrupt from None
        raise
    finally:
        keyboard.unwinds = False


def _run(command: Callable[..., None], arguments: dict[str, Any]) -> int:
    from sim.loading import explain_error
    from sim.loading.guards import last_resort
    from sim.loading.guards.memory import out_of_memory
    from sim.loading.guards.watchdog import watched

    try:
        if own_process.get():
            last_resort.arrange(leave_unless_heard)
        with _interruptible(), _streams(), watched():
            command(**arguments)
    except RulesweepError as error:
        note(f"rulesweep: {error}")
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except OSError as error:
        note(f"rulesweep: {error.filename or 'the system says'}: {error.strerror or error}")
        return FAILED
    except BaseException as error:  # a panic in Polars is no Exception
        explained = out_of_memory(error)
        if explained is None and isinstance(error, Exception):
            explained = explain_error(error)
        if explained is None:
            raise
        note(f"rulesweep: {explained}")
        return FAILED
    return 0


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command, ending with a message and an exit status in place of a traceback."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            status = _run(command, arguments)
        except KeyboardInterrupt:
            leave()
        raise typer.Exit(status)

    return run
