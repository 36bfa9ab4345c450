"""Starting Python processes that find the same code as this one, and do not outlive it."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from sim.loading.guards import supervisor
from sim.loading.libraries import PACKAGE

_lock = threading.Lock()


def _search_path() -> list[str]:
    """Ours, with the user's folders last, where a random.py hides nothing."""
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    users = {Path.cwd(), *([Path(script).absolute().parent] if script else [])}
    places = [Path(place).absolute() for place in sys.path]
    return [str(place) for place in sorted(places, key=users.__contains__)]


def program(module: str) -> str:
    """For `python -P -c`: calls the module's `main`. It runs no script of the user's again."""
    return (
        f"import sys; sys.path[:] = {_search_path()!a}; "
        f"sys.path.insert(0, {str(PACKAGE.parent)!a}); "
        f"import {PACKAGE.name}; del sys.path[0]; import {module}; {module}.main(*sys.argv[1:])"
    )


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[dict[str, Any]]:
    """A process that is started inside, with these settings, is deaf to it from birth."""
    if not hasattr(signal, "pthread_sigmask"):
        yield {"creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)}
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield {}
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Supervisor:
    """This process's end of `supervisor.py`, which removes `folder` when we have gone."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="rulesweep-"))
        script = [supervisor.__file__, str(os.getpid()), str(self.folder)]
        with _deaf_to_ctrl_c() as deaf:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", *script],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # so that it also tidies up after a kill of our group
                **deaf,
            )

    def room(self) -> Path:
        """`folder`, made again if the system has tidied it away from a worker of many days."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        return self.folder

    def _tell(self, line: str) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.write(f"{line}\n".encode())

    def start(
        self, module: str, folder: Path, *arguments: str, **settings: Any
    ) -> "subprocess.Popen[bytes]":
        """A process that is killed if we end first. Its `folder` is in ours, and goes to `main`."""
        words = [sys.executable, "-P", "-c", program(module), str(folder), *arguments]
        with _deaf_to_ctrl_c() as deaf:
            process = subprocess.Popen(words, **deaf, **settings)
        self._tell(f"{process.pid} {folder.name}")
        return process

    def end(self, process: "subprocess.Popen[bytes]") -> int:
        """Kill it. Its number is forgotten before the system can give that to another."""
        process.kill()
        self._tell(str(process.pid))
        return process.wait()


_supervisor_of = cache(lambda process: Supervisor())


def our_supervisor() -> Supervisor:
    with _lock:
        return _supervisor_of(os.getpid())
