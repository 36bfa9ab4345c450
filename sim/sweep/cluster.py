"""Playing batches on a Dask cluster. Nothing is shared but the messages."""

import logging
import pickle
import threading
import time
from asyncio import CancelledError
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from sim.engine.play.game import Game
from sim.inputs.errors import InputError, RulesweepError
from sim.loading.guards.halts import Halted
from sim.loading.guards.move_limit import move_seconds
from sim.loading.guards.watchdog import warn
from sim.sweep.dask_worker import work_apart
from sim.sweep.jobs import Done, Task, Value
from sim.sweep.parcels import Answer, Parcel, check_unsent, pack, paths_of, with_files
from sim.sweep.trainings import Learned
from sim.sweep.workers import Workers

CONNECT_SECONDS = 5
SILENT_SECONDS = 45  # for which a scheduler may leave a question open
UNSTAFFED_SECONDS = 120  # with no worker at all
GONE = "the scheduler is gone"
_log = logging.getLogger("rulesweep")


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs Dask: pip install ".[cluster]", or run scripts/rulesweep '
            "with RULESWEEP_EXTRAS=cluster"
        ) from None
    if not address.strip():
        raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    for name in ("distributed", "distributed.client"):  # they log a traceback for a lost scheduler
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"--scheduler {address} is not an address ({error})") from None
    except (OSError, TimeoutError):
        raise RulesweepError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`, "
            "and give the address that it prints"
        ) from None


class Cluster(Workers):
    """Dask plays a batch again elsewhere if its worker dies."""

    def __init__(self, game: Game, address: str) -> None:
        self.address, self.parcel, self.size = address, pack(game), 1
        self.client = _connect(address)
        self._checked = self._staffed = time.monotonic()
        self._waiting, self._limit = False, move_seconds()
        self._topic = f"rulesweep-{self.client.id}"  # under which workers warn of a long move
        self._packing = threading.Lock()
        self._trainings: dict[str, Any] = {}  # Dask's futures, by the digest of what they hold
        try:
            with self._talking():
                self._refuse_strangers()
                self.client.subscribe_topic(
                    self._topic, lambda event: warn(pickle.loads(event[1]), game)
                )
        except BaseException:
            self.close()
            raise

    def _refuse_strangers(self) -> None:
        """Any that joins later is refused when it gets a batch."""

        def their_digest() -> str:  # travels by value, to a worker that may lack rulesweep
            try:
                from sim import loading
            except ImportError:
                return "other" if find_spec("sim") else "none"
            return loading.our_version()

        for worker, digest in self.client.run(their_digest, on_error="ignore").items():
            if digest != self.parcel.package:
                what = "no rulesweep" if digest == "none" else "other rulesweep code"
                raise RulesweepError(f"the worker {worker} has {what}; install the same as here")

    def _held(self, learned: Learned) -> Any:
        """A training goes to the scheduler once, which hands it to each worker that needs it."""
        if learned.digest not in self._trainings:
            self._trainings[learned.digest] = self.client.submit(bytes, learned.content())
        return self._trainings[learned.digest]

    def submit(self, task: Task[Value]) -> Future[Done[Value]]:
        result: Future[Done[Value]] = Future()

        def send() -> None:
            parcel = self.parcel
            order = parcel, task, contents, self._limit, self._topic
            remote = self.client.submit(work_apart, *order, pure=False)
            remote.add_done_callback(lambda done: deliver(parcel, done))

        def deliver(parcel: Parcel, remote: Any) -> None:
            try:
                if done := self._result_of(parcel, remote.result()):
                    result.set_result(done)
                else:
                    send()
            except (RulesweepError, Halted) as error:
                result.set_exception(error)
            except BaseException as error:  # whatever became of the cluster
                cause = f"{type(error).__name__}: {error}"
                result.set_exception(
                    self._lost(GONE if "scheduler-connection-lost" in cause else cause)
                )

        self._check_scheduler()
        with self._talking():
            contents = {each.digest: self._held(each) for each in task.trainings.values()}
            send()
        return result

    def _result_of(self, sent: Parcel, answer: Answer) -> Done[Any] | None:
        """None if the worker sought files that it had not been sent. They are packed now."""
        if unsent := [path for path in paths_of(answer.carried) if path not in sent.files]:
            with self._packing:
                self.parcel = with_files(self.parcel, unsent)
            return None
        files = check_unsent(answer.elsewhere, sent)
        if isinstance(answer.outcome, BaseException):
            raise answer.outcome
        files.add(answer.carried)
        return replace(answer.outcome, files=files)

    def _lost(self, cause: str) -> RulesweepError:
        return RulesweepError(
            f"the cluster at {self.address} failed ({cause.splitlines()[0]}). "
            "The finished games are kept, and the same command goes on."
        )

    @contextmanager
    def _talking(self) -> Iterator[None]:
        """Dask has many kinds of error for a lost scheduler, by the moment at which it went."""
        try:
            yield
        except RulesweepError:
            raise
        except (Exception, CancelledError) as error:
            _log.debug("Dask failed.", exc_info=True)
            gone = isinstance(error, OSError) or self.client.status != "running"
            raise self._lost(GONE if gone else f"{type(error).__name__}: {error}") from None

    def _check_scheduler(self) -> None:
        if self.client.status != "running":
            raise self._lost(GONE)

    def check(self) -> None:
        now = time.monotonic()
        if now - self._checked < 1:
            return
        self._check_scheduler()
        with self._talking():
            threads = sum(self.client.nthreads(callback_timeout=SILENT_SECONDS).values())
        if not threads and not self._waiting:
            _log.info("Waiting for a worker: start one with `dask worker %s`.", self.address)
        self._checked, self.size, self._waiting = now, max(threads, 1), not threads
        self._staffed = now if threads else self._staffed
        if now - self._staffed > UNSTAFFED_SECONDS:
            raise self._lost(f"it has had no worker for {UNSTAFFED_SECONDS} seconds")

    def close(self) -> None:
        with suppress(Exception, CancelledError):  # the scheduler may be gone
            self.client.close(timeout=1)
