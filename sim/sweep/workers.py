"""Who plays the batches on this machine: threads for compiled code, processes for Python."""

import os
import signal
import threading
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from math import ceil
from multiprocessing import resource_tracker
from pathlib import Path
from typing import TypeVar

from sim.engine.play.batch import new_stop
from sim.engine.play.game import Game
from sim.inputs.errors import RulesweepError
from sim.loading import load_game
from sim.sweep.jobs import Done, Task, perform, prepare_for

Value = TypeVar("Value")


def usable_cores() -> int:
    """The cores that this process may use, within any container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return max(min(cores or 1, ceil(int(quota) / int(period))), 1)
    return cores or 1


def interruptibly(work: Callable[[], Value]) -> Value:
    """Do long native work, such as compiling, on another thread, so that Ctrl-C is still heard."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()


class Workers(ABC):
    size: int  # how many batches it plays at once

    @abstractmethod
    def submit(self, task: Task[Value]) -> Future[Done[Value]]: ...

    @abstractmethod
    def close(self) -> None:
        """Stop at once, without waiting for the batches in play."""

    def check(self) -> None:  # noqa: B027
        """Called while waiting. Raises if the batches in play will never come back."""


class Threads(Workers):
    def __init__(self, game: Game, size: int) -> None:
        self.game, self.size, self.stop = game, size, new_stop()
        self.pool = ThreadPoolExecutor(size)

    def submit(self, task: Task[Value]) -> Future[Done[Value]]:
        return self.pool.submit(perform, self.game, task, self.stop)

    def close(self) -> None:
        self.stop[0] = 1
        self.pool.shutdown(wait=False, cancel_futures=True)


def _start_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # what a game prints must not get into the results
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process started inside is deaf from birth, and so prints no traceback while it imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it inside would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _quiet_tracker() -> Iterator[None]:
    """For making a pool, which starts the process that removes its locks if this one is cut short.

    After Ctrl-C or a kill that is just what should happen, but it would warn of them as leaked.
    """
    before = os.environ.get("PYTHONWARNINGS")
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, [before, "ignore:resource_tracker"]))
    try:
        yield
    finally:
        del os.environ["PYTHONWARNINGS"]
        os.environ.update({} if before is None else {"PYTHONWARNINGS": before})


_loaded: dict[str, Game] = {}  # a worker process serves one game, as it first found it


def _work(
    source: str, bots: dict[str, str], codes: tuple[str, dict[str, str]], task: Task[Value]
) -> Done[Value]:
    if source not in _loaded:
        _loaded[source] = load_game(source, bots=bots)
    game = _loaded[source]
    if (game.code, game.bot_code) != codes:
        raise RulesweepError(f"the code of {game.name} or of a bot changed during the run")
    prepare_for(game, task.variant)
    return perform(game, task, new_stop())


class Processes(Workers):
    def __init__(self, game: Game, size: int) -> None:
        from loky import ProcessPoolExecutor  # unlike the standard one, it reruns no user's script

        self.game, self.size = game, size
        # Between two batches, loky replaces a worker that has grown. That loses nothing.
        warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while", module="loky")
        with _quiet_tracker():
            self.pool = ProcessPoolExecutor(
                size,
                initializer=_start_worker,
                initargs=(os.getpid(),),
                env={"POLARS_MAX_THREADS": "1"},
            )

    def submit(self, task: Task[Value]) -> Future[Done[Value]]:
        game = self.game
        codes = game.code, game.bot_code
        with _deaf_to_ctrl_c():  # this may start the workers
            return self.pool.submit(_work, game.source, game.bot_sources, codes, task)

    def close(self) -> None:
        self.pool.shutdown(kill_workers=True)
