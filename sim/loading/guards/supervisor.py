"""A small process that outlasts ours. It ends our workers, and speaks for us when we cannot.

It learns of our end from its standard input, which the system closes however we end, and on every
platform. It imports nothing of ours, so it starts in milliseconds.

Each of our processes has a folder. At every tick a byte is added to its PULSE, which its watchdog
empties. If that stops, something holds the GIL, and the process is made to dump its stacks.
"""

# ruff: noqa: PTH118, PTH123
import os
import signal
import sys
import threading
from contextlib import suppress

# The files in a process's folder. PACE has the ticks between two dumps, and REPORTER the number
# of dumps at which the command is given up and then a program that says so.
CRASH, STALLS, SIGNALS = "crash", "stalls", "signals"
PULSE, PACE, REPORTER = "pulse", "pace", "reporter"
TICK = 0.25  # seconds
DUMP = "Timeout ("  # begins each dump in STALLS, as faulthandler's own timer writes it
DUMP_SIGNAL = getattr(signal, "SIGURG", None)  # by default it does nothing
DUMPS_TO_WARN = 4
REPORT_SECONDS = 40
_KILL = 9  # SIGKILL. On Windows it is the status to end with; 1 would only send Ctrl-Break.


def _kill(process: int) -> None:
    with suppress(OSError):
        os.kill(process, _KILL)


def read(folder: "str | os.PathLike[str]", name: str) -> str:
    try:
        with open(os.path.join(folder, name), encoding="ascii", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _is_suspended(process: int) -> bool:
    state = read(f"/proc/{process}", "stat").rpartition(")")[2]
    if not state:
        import subprocess

        ps = ["ps", "-o", "stat=", "-p", str(process)]
        state = subprocess.run(ps, capture_output=True, text=True).stdout
    return state.strip().upper().startswith("T")


def _take_pulse(process: int, folder: str) -> None:
    """A dump can crash a process whose threads are running Python, as one that wakes up is."""
    if not (DUMP_SIGNAL and (pace := read(folder, PACE))):
        return
    with suppress(OSError), open(os.path.join(folder, PULSE), "ab", buffering=0) as pulse:
        pulse.write(b".")
        if pulse.tell() >= int(pace):
            pulse.truncate(0)
            if not _is_suspended(process):
                with open(os.path.join(folder, STALLS), "a") as stalls:
                    stalls.write(f"{DUMP})\n")
                os.kill(process, DUMP_SIGNAL)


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
    workers: dict[int, str] = {}  # their folders
    ended = threading.Event()

    def listen() -> None:
        for line in sys.stdin:
            worker, _, name = line.strip().partition(" ")
            if name:
                workers[int(worker)] = os.path.join(folder, name)
            else:
                workers.pop(int(worker), None)
        for process in workers:
            _kill(process)
        ended.set()

    threading.Thread(target=listen, daemon=True).start()
    dumps = 0
    while not ended.wait(TICK):
        for each in [(parent, folder), *workers.copy().items()]:
            _take_pulse(*each)
        before, dumps = dumps, read(folder, STALLS).count(DUMP)
        if dumps and chr(signal.SIGINT) in read(folder, SIGNALS):  # it cannot hear Ctrl-C itself
            _kill(parent)
            with suppress(OSError):
                os.write(2, b"Interrupted. Any finished games are kept.\n")
            ended.wait(REPORT_SECONDS)
        elif dumps >= DUMPS_TO_WARN:
            to_give_up = int(read(folder, REPORTER).partition("\n")[0] or 0)
            is_due = any(before < number <= dumps for number in (DUMPS_TO_WARN, to_give_up))
            if is_due and _report(folder, STALLS) and not ended.is_set():
                _kill(parent)
    if read(folder, CRASH) and read(folder, REPORTER):
        _report(folder, CRASH)
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _supervise(int(sys.argv[1]), sys.argv[2])
    os._exit(0)
