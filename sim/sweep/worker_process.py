"""A process that makes calls for this one, so that no game can hang or crash the caller."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar, cast

from sim.engine.contract.breaches import GameError
from sim.inputs.errors import RulesweepError
from sim.loading import explain_error
from sim.loading.guards import stack_dumps
from sim.loading.guards.exit_and_input import exits_and_input_barred
from sim.loading.guards.halts import Halt, Halted, explain_exit
from sim.loading.guards.move_limit import VARIABLE
from sim.loading.guards.processes import our_supervisor
from sim.loading.guards.supervisor import TICK
from sim.loading.guards.watchdog import hooks, settle

Value = TypeVar("Value")
MOST_GROWTH = 300e6  # bytes since its first call, after which a process is replaced


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes | None:
    """None if the other end has gone."""
    size = int.from_bytes(pipe.read(8))
    return message if size and len(message := pipe.read(size)) == size else None


class WorkerProcess:
    """One thread makes the calls, and any may `close`. The process starts at the first call.

    `warn` is told of a move that takes long. `check` is called while waiting, and may raise.
    """

    def __init__(
        self, limit: float, warn: Callable[[Halt], None], check: Callable[[], None] = lambda: None
    ) -> None:
        self.limit, self._warn, self._check, self._closed = limit, warn, check, False
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def _start(self) -> "subprocess.Popen[bytes]":
        supervisor = our_supervisor()
        self._folder = Path(tempfile.mkdtemp(dir=supervisor.room()))
        settings = {"POLARS_MAX_THREADS": "1", VARIABLE: str(self.limit)}
        process = supervisor.start(
            __name__,
            self._folder,
            str(self.limit),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | settings,
        )
        answers: SimpleQueue[bytes | None] = SimpleQueue()

        def listen(pipe: IO[bytes]) -> None:
            with pipe:
                while answer := _receive(pipe):
                    answers.put(answer)
            answers.put(None)

        threading.Thread(target=listen, args=(process.stdout,), daemon=True).start()
        self._answers, self._first_size = answers, 0
        return process

    def call(self, function: Callable[..., Value], *arguments: Any) -> Value:
        """Raises what the function raises, or `Halted`."""
        order = pickle.dumps((function, arguments))
        with self._lock:
            if self._closed:
                raise RulesweepError("the workers have been stopped")
            process = self._process = self._process or self._start()
        assert process.stdin is not None
        try:
            with suppress(OSError, ValueError):  # if it has died, that shows next
                _send(process.stdin, order)
            value, error, size = self._answer(process)
        except BaseException:
            self._end()
            raise
        self._first_size = self._first_size or size
        if isinstance(error, Halted) or size - self._first_size > MOST_GROWTH:
            self._end()
        if error:
            raise error
        return cast(Value, value)

    def _answer(self, process: "subprocess.Popen[bytes]") -> Any:
        was_stalled = False
        while True:
            self._check()
            try:
                if message := self._answers.get(timeout=TICK):
                    if not isinstance(answer := pickle.loads(message), Halt):
                        return answer
                    self._warn(answer)
                    continue
            except Empty:
                stall = stack_dumps.stall_in(self._folder, self.limit)
                if stall and stall.is_final:
                    raise Halted(stall) from None
                if stall and not was_stalled:
                    self._warn(stall)
                was_stalled = bool(stall)
                if process.poll() is None:  # a child of a bot's may hold the pipe open
                    continue
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            raise Halted(stack_dumps.death_in(self._folder, process.returncode))

    def _end(self) -> None:
        with self._lock:
            if process := self._process:
                self._process = None
                our_supervisor().end(process)
                with suppress(OSError, ValueError):
                    assert process.stdin is not None
                    process.stdin.close()
                shutil.rmtree(self._folder, ignore_errors=True)

    def close(self) -> None:
        self._closed = True
        self._end()


def _size() -> int:
    """Of this process's memory, or 0 if that is unknown."""
    try:
        import psutil
    except ImportError:
        return 0
    return int(psutil.Process().memory_info().rss)


def _portable(error: BaseException) -> BaseException:
    """A traceback does not travel, so the line at fault is put into words here."""
    if isinstance(error, Halted):
        return error
    if isinstance(error, SystemExit):
        return GameError(explain_exit(error) or "a worker's code called exit")
    is_worded = isinstance(error, RulesweepError)
    if not is_worded and (words := explain_error(error)):
        return RulesweepError(words)
    trace = "".join(traceback.format_exception(error))
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(trace)
    if not is_worded:
        error.add_note(f"In a worker:\n{trace}")
    return error


def main(folder: str, seconds: str) -> None:
    """The process itself. A game's code runs on its main thread, as it may set signals."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    orders, answers, limit = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), float(seconds)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a game prints must not get into the results
    with suppress(OSError):
        stack_dumps.record_in(Path(folder), limit)

    sending = threading.Lock()

    def send(message: bytes) -> None:
        with sending, suppress(OSError):
            _send(answers, message)

    def answer(future: Future[Any]) -> None:  # the watchdog calls this, if the work is stuck
        try:
            message = pickle.dumps((future.result(), None, _size()))
        except BaseException as error:
            message = pickle.dumps((None, _portable(error), 0))
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        send(message)

    def obey(order: bytes) -> Any:
        function, arguments = pickle.loads(order)
        return function(*arguments)

    hooks.warn = lambda halt, _: send(pickle.dumps(halt))
    with exits_and_input_barred():
        while order := _receive(orders):
            future: Future[Any] = Future()
            future.add_done_callback(answer)
            settle(future, lambda: obey(order), limit)
    os._exit(0)
