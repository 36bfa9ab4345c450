"""Whole commands, each in a process of its own and timed by the clock."""

import os
import re
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    playing: float  # summed over the workers
    megabytes: float  # at the peak


def command(*words: object, cache: str | None = None) -> Cost:
    """Run rulesweep in an empty folder."""
    settings = os.environ | {"RULESWEEP_DEBUG": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    settings |= {"RULESWEEP_CACHE": cache} if cache else {}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as notes:
        began = time.perf_counter()
        line = [sys.executable, "-m", "sim", *map(str, words)]
        child = subprocess.Popen(
            line, cwd=folder, env=settings, stdout=subprocess.DEVNULL, stderr=notes
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - began, status
        notes.seek(0)
        said = notes.read()
    if status:
        raise RuntimeError(f"{' '.join(line)} failed:\n{said}")
    playing = re.search(r"Play took ([\d.]+) s", said)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(seconds, float(playing[1]) if playing else 0.0, megabytes)


def _games_for(seconds: float, sweep: list[str]) -> int:
    """The games a variant that keep two workers busy for about this long."""
    trial = command(*sweep, "--games", 2_000, "--workers", 2, "--no-report")
    return round(2_000 * 2 * seconds / trial.playing)


def long_sweep(seconds: float) -> dict[str, float]:
    """One sweep with scripted bots on two workers, then on one. Start-up and report count."""
    sweep = ["sweep", "barrage", "ship_range=2,3"]
    games = _games_for(seconds, sweep)
    two, one = (command(*sweep, "--games", games, "--workers", n) for n in (2, 1))
    return {
        "games": 2 * games,
        "seconds_on_two": two.seconds,
        "seconds_on_one": one.seconds,
        "two_workers": one.seconds / two.seconds,
        "overhead_share": 1 - two.playing / 2 / two.seconds,
    }


def start_up(games: list[str]) -> dict[str, float]:
    """Seconds for the help, for a small warm sweep, and for that sweep with nothing compiled."""
    seconds = {"help": min(command("--help").seconds for _ in range(3))}
    for game in games:
        with tempfile.TemporaryDirectory() as cache:
            small = ["sweep", game, "--games", 100, "--no-report"]
            seconds[f"{game} cold"] = command(*small, cache=cache).seconds
            seconds[f"{game} warm"] = command(*small, cache=cache).seconds
    return seconds


def scaling() -> dict[str, float]:
    """One million games of Bluff, then ten million, each with its report."""
    one, ten = (command("sweep", "bluff", "--games", size) for size in ("1m", "10m"))
    return {
        "seconds_1m": one.seconds,
        "seconds_10m": ten.seconds,
        "time_ratio": ten.seconds / one.seconds,
        "megabytes_1m": one.megabytes,
        "megabytes_10m": ten.megabytes,
    }
