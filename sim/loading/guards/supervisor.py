"""A small process that outlasts ours. It ends our workers, and speaks for us when we cannot.

It learns of our end from its standard input, which the system closes however we end, and on every
platform. It imports nothing of ours, so it starts in milliseconds.
"""

# ruff: noqa: PTH118, PTH123, SIM102, SIM105
import os
import signal
import sys
import threading

CRASH, STALLS, REPORTER = "crash", "stalls", "reporter"  # files in its folder
DUMP = "Timeout ("  # begins each dump in STALLS
DUMPS_TO_WARN = 4
REPORT_SECONDS = 40
_KILL = getattr(signal, "SIGKILL", 1)  # on Windows, the number is the status to end with


def _kill(process: int) -> None:
    try:
        os.kill(process, _KILL)
    except OSError:
        pass


def read(folder: "str | os.PathLike[str]", name: str) -> str:
    try:
        with open(os.path.join(folder, name), encoding="ascii", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _report(folder: str, name: str) -> bool:
    """Whether our process is to be given up. This loads the game, so it runs apart."""
    import subprocess

    command = [sys.executable, "-P", "-c", read(folder, REPORTER).partition("\n")[2], name, folder]
    try:
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, timeout=REPORT_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return ended.returncode == 0


def _supervise(parent: int, folder: str) -> None:
    workers: set[int] = set()
    ended = threading.Event()

    def listen() -> None:
        for line in sys.stdin.buffer:
            (workers.add if int(line) > 0 else workers.discard)(abs(int(line)))
        for worker in workers:
            _kill(worker)
        ended.set()

    threading.Thread(target=listen, daemon=True).start()
    seen = 0
    while not ended.wait(0.25):
        before, seen = seen, read(folder, STALLS).count(DUMP)
        if seen >= DUMPS_TO_WARN:
            to_give_up = int(read(folder, REPORTER).partition("\n")[0] or 0)
            if any(before < n <= seen for n in (DUMPS_TO_WARN, to_give_up)):
                if _report(folder, STALLS) and not ended.is_set():
                    _kill(parent)
    if read(folder, CRASH):
        _report(folder, CRASH)
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _supervise(int(sys.argv[1]), sys.argv[2])
    os._exit(0)
