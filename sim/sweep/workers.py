"""Who plays the batches on this machine: threads for compiled code, processes for Python."""

import os
import threading
from abc import ABC, abstractmethod
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from math import ceil, inf
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from sim.engine.play.batch import new_stop
from sim.engine.play.game import Game
from sim.inputs.errors import RulesweepError
from sim.loading import load_game
from sim.loading.guards.move_limit import move_seconds
from sim.loading.guards.watchdog import settle, warn
from sim.sweep.jobs import Done, Task, perform, prepare_for
from sim.sweep.worker_process import WorkerProcess

Value = TypeVar("Value")


def usable_cores() -> int:
    """The cores that this process may use, within any container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text("ascii").split()
        return max(min(cores or 1, ceil(int(quota) / int(period))), 1)
    return cores or 1


class Workers(ABC):
    size: int  # how many batches it plays at once

    @abstractmethod
    def submit(self, task: Task[Value]) -> Future[Done[Value]]: ...

    @abstractmethod
    def close(self) -> None:
        """Stop at once, without waiting for the batches in play."""

    def check(self) -> None:  # noqa: B027
        """Called while waiting. Raises if the batches in play will never come back."""


class _Local(Workers):
    """A thread for each worker. They are daemons, so that one that is stuck holds nothing up."""

    def __init__(self, game: Game, size: int, limit: float) -> None:
        self.game, self.size, self._limit = game, size, limit
        self._orders: SimpleQueue[tuple[Future[Any], Task[Any]] | None] = SimpleQueue()
        self._unfinished: set[Future[Any]] = set()
        self._started, self._closed = 0, False

    @abstractmethod
    def _perform(self, worker: int, task: Task[Value]) -> Done[Value]: ...

    def _serve(self, worker: int) -> None:
        while (order := self._orders.get()) and not self._closed:
            settle(order[0], partial(self._perform, worker, order[1]), self._limit)

    def submit(self, task: Task[Value]) -> Future[Done[Value]]:
        future: Future[Done[Value]] = Future()
        self._unfinished = {future, *(each for each in self._unfinished if not each.done())}
        self._orders.put((future, task))
        if self._started < min(self.size, len(self._unfinished)):
            threading.Thread(target=self._serve, args=(self._started,), daemon=True).start()
            self._started += 1
        return future

    def close(self) -> None:
        self._closed = True
        for _ in range(self._started):
            self._orders.put(None)


class Threads(_Local):
    def __init__(self, game: Game, size: int) -> None:
        super().__init__(game, size, move_seconds())
        self.stop = new_stop()

    def _perform(self, worker: int, task: Task[Value]) -> Done[Value]:
        return perform(self.game, task, self.stop)

    def close(self) -> None:
        self.stop[0] = 1
        super().close()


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


class Processes(_Local):
    def __init__(self, game: Game, size: int) -> None:
        super().__init__(game, size, inf)  # each process watches itself
        self._processes = [
            WorkerProcess(move_seconds(), partial(warn, game=game)) for _ in range(size)
        ]

    def _perform(self, worker: int, task: Task[Value]) -> Done[Value]:
        game, codes = self.game, (self.game.code, self.game.bot_code)
        return self._processes[worker].call(_work, game.source, game.bot_sources, codes, task)

    def close(self) -> None:
        super().close()
        for process in self._processes:
            process.close()
