"""A thread that notices when a game's code does not come back: it warns, and later gives up."""

import atexit
import logging
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import cache, partial
from types import FrameType
from typing import Any, TypeVar

from sim.engine.contract.breaches import GameError
from sim.engine.play.game import Game
from sim.loading.blame import Line
from sim.loading.guards.exit_and_input import exits_and_input_barred
from sim.loading.guards.halts import Halt, Halted, explain_exit, in_full, place_in
from sim.loading.guards.move_limit import move_seconds, overdue, warning_seconds
from sim.loading.guards.stacks import frames_from, unhurried
from sim.loading.guards.stopwatch import Stopwatch
from sim.loading.guards.supervisor import TICK
from sim.loading.timeouts import is_timed, raise_in

Value = TypeVar("Value")
LAST_RESORT = 2.0  # seconds that a stuck thread gets to come out
LINE_SECONDS, LINE_STUCK = 15.0, 2.0  # of playing as Python for a kernel's line; in one call there
WARNINGS_APART = 600.0  # seconds, for one line
_NUDGE = getattr(signal, "SIGUSR2", None)  # ends a sleep or a read on the main thread
_log = logging.getLogger("rulesweep")


@dataclass
class _Watch:
    limit: float
    future: Future[Any] | None = None  # for which another thread waits
    warns: bool = True
    has_warned: bool = False  # of the call that it is in
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    halt: Halt | None = None
    overdue: float = 0.0  # seconds since the halt


_warned: dict[object, float] = {}  # when, by line


def warn(halt: Halt, game: Game | None) -> None:
    """Name a long call, without holding up the caller. A slow bot is not named at every move."""

    def say() -> None:
        _log.warning("%s", "\n".join(in_full(halt, _line_stuck_at, game)))

    key = halt.line, bool(halt.place and halt.place.sketch)  # a real game says more than a trial
    with _lock:
        if time.monotonic() - _warned.get(key, -math.inf) >= WARNINGS_APART:
            _warned[key] = time.monotonic()
            threading.Thread(target=say, name="rulesweep warning", daemon=True).start()


@dataclass
class Hooks:
    """What a process of our own adds. A user's, such as a notebook, is not ours to end."""

    alive: Callable[[], None] = lambda: None  # called at each look
    warn: Callable[[Halt, Game | None], None] = warn
    give_up: Callable[[str], None] = lambda words: _log.error("%s", words)


hooks = Hooks()
_watches: dict[int, _Watch] = {}  # by thread
_lock = threading.RLock()


def _found(watch: _Watch, frames: list[FrameType], is_final: bool) -> tuple[Halt, Game | None]:
    place = game = None
    with suppress(Exception):  # the line alone is worth more than no word at all
        place, game = place_in(frames)
    (message, advice), stopwatch = overdue(watch.limit, is_final), watch.stopwatch
    return Halt(message, stopwatch.line(), place, advice, stopwatch.in_kernel, is_final), game


def _give_up(thread: int, watch: _Watch, halt: Halt) -> None:
    watch.halt = halt
    if watch.future:
        with suppress(InvalidStateError):
            watch.future.set_exception(Halted(watch.halt))
    raise_in(thread, Halted)
    if _NUDGE and thread == threading.main_thread().ident and signal.getsignal(_NUDGE) is _wake:
        signal.pthread_kill(thread, _NUDGE)


def _wake(*_: Any) -> None:
    """To run any Python code is enough for the `Halted` that is waiting to be raised."""


def _look(thread: int, watch: _Watch, seconds: float) -> None:
    if watch.halt:
        before, watch.overdue = watch.overdue, watch.overdue + seconds
        if not watch.future and before < LAST_RESORT <= watch.overdue:
            halted = Halted(watch.halt)
            threading.Thread(target=lambda: hooks.give_up(explained(halted)), daemon=True).start()
        return
    frames = frames_from(sys._current_frames().get(thread))
    age = watch.stopwatch.look(frames, seconds, is_timed(thread))
    is_long = age >= warning_seconds(watch.limit)
    if age >= watch.limit:
        _give_up(thread, watch, _found(watch, frames, is_final=True)[0])
    elif is_long and watch.warns and not watch.has_warned:
        hooks.warn(*_found(watch, frames, is_final=False))
    watch.has_warned = is_long


def _patrol() -> None:
    tick = TICK
    while True:
        began = time.monotonic()
        time.sleep(tick)
        # A far longer sleep means that the machine slept, or that the process was stopped.
        seconds = min(time.monotonic() - began, 2 * tick)
        hooks.alive()
        with _lock:
            for thread, watch in list(_watches.items()):
                _look(thread, watch, seconds)
            tick = min([TICK, *(watch.limit / 8 for watch in _watches.values())])


@cache
def start_patrol() -> None:
    threading.Thread(target=_patrol, name="rulesweep watchdog", daemon=True).start()
    atexit.register(_wait_for_work)


def _wait_for_work() -> None:
    """Work that was told to stop should be out of compiled code before Python takes that down."""
    wait([watch.future for watch in list(_watches.values()) if watch.future], LAST_RESORT)


def is_work_abandoned() -> bool:
    """Whether another thread is still at work, for which nobody may be waiting."""
    return any(watch.future for watch in list(_watches.values()))


@contextmanager
def _watching(watch: _Watch) -> Iterator[None]:
    thread = threading.get_ident()
    with _lock:
        start_patrol()
        _watches[thread] = watch
    try:
        yield
    finally:
        with _lock:
            del _watches[thread]
            # Its frames lead back to this watch, in a cycle that would keep a whole batch alive.
            watch.stopwatch = Stopwatch()


def settle(
    future: Future[Value], work: Callable[[], Value], limit: float, warns: bool = True
) -> None:
    """Do the work for a future, which gets a `Halted` at once if that is stuck."""
    watch = _Watch(limit, future, warns)
    with suppress(Halted, InvalidStateError):
        try:
            with _watching(watch):
                value = work()
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(value)


def _begin(work: Callable[[], Value], limit: float, warns: bool = True) -> Future[Value]:
    future: Future[Value] = Future()
    arguments = (settle, future, work, limit, warns)
    threading.Thread(target=copy_context().run, args=arguments, daemon=True).start()
    return future


def interruptibly(work: Callable[[], Value]) -> Value:
    """Do work on another thread, where native code cannot keep Ctrl-C out or hang the caller."""
    future = _begin(work, move_seconds())
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()


def at_leisure(work: Callable[[], Value]) -> Value:
    """As `interruptibly`, for a game's code that may rightly take hours."""
    return interruptibly(partial(unhurried, work))


def _line_stuck_at(work: Callable[[], Any]) -> Line | None:
    future = _begin(work, min(LINE_STUCK, move_seconds()), warns=False)
    error = future.exception() if wait([future], LINE_SECONDS).done else None
    return error.halt.line if isinstance(error, Halted) and error.halt else None


def explained(halted: Halted) -> str:
    """For a kernel, this takes some seconds."""
    assert halted.halt is not None
    return "\n".join([*in_full(halted.halt, _line_stuck_at), *getattr(halted, "__notes__", ())])


@contextmanager
def _nudgeable() -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    if not (_NUDGE and is_main and signal.getsignal(_NUDGE) == signal.SIG_DFL):
        yield
        return
    signal.signal(_NUDGE, _wake)
    try:
        yield
    finally:
        signal.signal(_NUDGE, signal.SIG_DFL)


@contextmanager
def watched() -> Iterator[None]:
    """Around a command or a call of the API: a game that hangs or exits is a GameError."""
    if threading.get_ident() in _watches:
        yield
        return
    _warned.clear()
    watch = _Watch(move_seconds())
    try:
        with ExitStack() as stack:
            # Without a limit, a debugger is welcome.
            stack.enter_context(exits_and_input_barred(allow_input=math.isinf(watch.limit)))
            stack.enter_context(_nudgeable())
            stack.enter_context(_watching(watch))
            yield
    except Halted as halted:
        halted.args = halted.args or (watch.halt,)
        raise GameError(explained(halted)) from None
    except SystemExit as error:
        if not (words := explain_exit(error)):
            raise
        raise GameError(words) from None
