"""Playing batches on a Dask cluster. Nothing is shared but the messages."""

import logging
import tempfile
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from importlib.util import find_spec
from os.path import commonpath
from pathlib import Path
from typing import Any

from sim.engine.play.game import Game
from sim.inputs.errors import InputError, RulesweepError
from sim.loading import game_files, load_game, our_version
from sim.sweep.jobs import Job, JobResult, do_job
from sim.sweep.workers import Workers

CONNECT_SECONDS = 5
UNSTAFFED_SECONDS = 120  # with no worker at all
_log = logging.getLogger("rulesweep")


@dataclass(frozen=True)
class Parcel:
    """A game and its bots, with the user's own files by their paths from one folder."""

    source: str
    bots: dict[str, str]
    files: dict[str, bytes]
    package: str
    codes: tuple[str, dict[str, str]]


def pack(game: Game) -> Parcel:
    paths = game_files(game)
    root = Path(commonpath([path.parent for path in paths])) if paths else Path()

    def carried(source: str) -> str:
        return Path(source).relative_to(root).as_posix() if Path(source).is_absolute() else source

    return Parcel(
        carried(game.source),
        {name: carried(source) for name, source in game.bot_sources.items()},
        {carried(str(path)): path.read_bytes() for path in paths},
        our_version(),
        (game.code, game.bot_code),
    )


_unpacked: dict[str, tuple[Game, tempfile.TemporaryDirectory[str]]] = {}
_unpacking = threading.Lock()


def _unpack(parcel: Parcel) -> Game:
    if our_version() != parcel.package:
        raise RulesweepError("a worker has other rulesweep code; install the same on all of them")
    scratch = tempfile.TemporaryDirectory(prefix="rulesweep-")
    folder = Path(scratch.name)
    for name, content in parcel.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    bots = {name: str(folder / source) for name, source in parcel.bots.items()}
    game = load_game(parcel.source, folder, bots=bots)
    if (game.code, game.bot_code) != parcel.codes:
        raise RulesweepError(f"a worker has other code for {game.name}, or for a bot")
    _unpacked[_identity(parcel)] = game, scratch
    return game


def _identity(parcel: Parcel) -> str:
    return repr((parcel.source, parcel.package, parcel.codes))


def work(parcel: Parcel, job: Job) -> JobResult:
    """Runs on a worker."""
    with _unpacking:
        known = _unpacked.get(_identity(parcel))
        game = known[0] if known else _unpack(parcel)
        game.prepare(game.rules(job.variant.rules), tuple(job.variant.bots))
    return do_job(game, job)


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
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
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
        self._waiting = False
        try:
            self._refuse_strangers()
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

    def submit(self, job: Job) -> Future[JobResult]:
        result: Future[JobResult] = Future()

        def deliver(remote: Any) -> None:
            try:
                result.set_result(remote.result())
            except RulesweepError as error:
                result.set_exception(error)
            except BaseException as error:  # whatever became of the cluster
                result.set_exception(self._lost(f"{type(error).__name__}: {error}"))

        self._check_scheduler()
        self.client.submit(work, self.parcel, job, pure=False).add_done_callback(deliver)
        return result

    def _lost(self, cause: str) -> RulesweepError:
        return RulesweepError(
            f"the cluster at {self.address} failed ({cause.splitlines()[0]}). "
            "The finished games are kept, and the same command goes on."
        )

    def _check_scheduler(self) -> None:
        if self.client.status != "running":
            raise self._lost("the scheduler is gone")

    def check(self) -> None:
        now = time.monotonic()
        if now - self._checked < 1:
            return
        self._check_scheduler()
        try:
            threads = sum(self.client.nthreads().values())
        except OSError:
            raise self._lost("the scheduler is gone") from None
        if not threads and not self._waiting:
            _log.info("Waiting for a worker: start one with `dask worker %s`.", self.address)
        self._checked, self.size, self._waiting = now, max(threads, 1), not threads
        self._staffed = now if threads else self._staffed
        if now - self._staffed > UNSTAFFED_SECONDS:
            raise self._lost(f"it has had no worker for {UNSTAFFED_SECONDS} seconds")

    def close(self) -> None:
        self.client.close(timeout=1)
