"""What a Dask worker does with a batch: it has a process of its own play it.

So a game that hangs or crashes costs only that process, and the worker is free again.
"""

import os
import pickle
import re
import tempfile
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.inputs.errors import RulesweepError
from sim.loading.guards.halts import Halt, Halted
from sim.loading.guards.processes import our_supervisor
from sim.loading.reads import FilesRead
from sim.sweep.jobs import Done, JobResult, Task
from sim.sweep.parcels import Answer, Parcel, prepare, work
from sim.sweep.worker_process import WorkerProcess

_own = threading.local()  # each of Dask's threads has a `player`
_prepared: set[str] = set()  # identities of parcels
_preparing = threading.Lock()


class _Player:
    """The process of one of Dask's threads, and the folder into which it unpacks parcels."""

    def __init__(self, limit: float) -> None:
        self.process = WorkerProcess(limit, self._warn, _check_still_wanted)
        self.folder = Path(tempfile.mkdtemp("", "parcels-", our_supervisor().room())).resolve()
        self.topic = self.root = ""  # of the batch in hand: where to warn, and its paths' drive

    def _warn(self, halt: Halt) -> None:
        from distributed import get_worker

        get_worker().log_event(self.topic, pickle.dumps(halt.moved(self._home)))

    def _home(self, text: str) -> str:
        """With the user's own paths. One may start from the working folder."""
        folder = rf"""(?:{re.escape(str(self.folder))}|[^\s'"(]*{self.folder.name})"""
        return re.sub(rf"{folder}[\\/]+rulesweep-\w+[\\/]+", lambda _: self.root, text)

    def at_home(self, outcome: Any) -> Any:
        """With the user's own paths in its messages."""
        if isinstance(outcome, Halted) and outcome.halt:
            return Halted(outcome.halt.moved(self._home))
        if isinstance(outcome, RulesweepError):
            outcome.args = (self._home(str(outcome)),)
        if isinstance(outcome, JobResult) and outcome.fault:
            return replace(outcome, fault=self._home(outcome.fault))
        if isinstance(outcome, Done):
            return replace(outcome, value=self.at_home(outcome.value))
        return outcome


def _check_still_wanted() -> None:
    """Dask cannot stop a task whose client has gone. It only marks it."""
    from distributed import get_worker

    with suppress(AttributeError, KeyError, ValueError):
        worker = get_worker()
        if worker.state.tasks[worker.get_current_task()].state == "cancelled":
            raise RulesweepError("the batch was cancelled")


def work_apart(
    parcel: Parcel, task: Task[Any], contents: dict[str, bytes], limit: float, topic: str
) -> Answer:
    """`limit` is the seconds that a move may take, and a long one is an event of the `topic`."""
    player: _Player | None = getattr(_own, "player", None)
    if player is None or player.process.limit != limit:
        if player:
            player.process.close()
        player = _own.player = _Player(limit)
    player.topic, player.root = topic, Path(next(iter(parcel.files), os.sep)).anchor
    try:
        with _preparing, suppress(Exception):  # one compiles for all; `work` meets any fault again
            if parcel.identity not in _prepared:
                _prepared.add(parcel.identity)
                player.process.call(prepare, parcel, task.variant, player.folder)
        answer = player.process.call(work, parcel, task, contents, player.folder)
    except (RulesweepError, Halted) as error:
        answer = Answer(error, FilesRead(), FilesRead())
    return replace(answer, outcome=player.at_home(answer.outcome))
