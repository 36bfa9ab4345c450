"""Whole commands, each in a process of its own and timed by the clock."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import Spread, spread

SWEEPS = (["barrage", "ship_range=2,3"], ["bluff", "pool=0,5"])
LONG_RACE = Path(__file__).parent / "games" / "long_race.py"


class Cost(NamedTuple):
    seconds: float
    playing: float  # summed over the workers
    batches: float  # from the first batch's start until the last is stored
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
    times = re.search(r"Play took ([\d.]+) s .* and ([\d.]+) s", said)
    playing, batches = map(float, times.groups() if times else (0, 0))
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(seconds, playing, batches, megabytes)


def _games_for(seconds: float, sweep: list[str]) -> int:
    """The games a variant that keep two workers busy for about this long.

    The first trial compiles all that a report needs, and is too short to go by. So is the second,
    in which the twins still weigh more than they will.
    """
    games = 4_000
    for wanted, options in ((4, []), (seconds / 2, ["--no-report"]), (seconds, ["--no-report"])):
        trial = command("sweep", *sweep, "--games", games, "--workers", 2, *options)
        games = round(games * 2 * wanted / trial.playing)
    return games


def two_workers(rounds: int) -> Spread:
    """The time to play and store a sweep on one worker, divided by the time on two."""
    sweep = SWEEPS[0]
    line = ["sweep", *sweep, "--games", _games_for(4, sweep), "--no-report", "--workers"]
    return spread([command(*line, 1).batches / command(*line, 2).batches for _ in range(rounds)])


def twins(games: list[str], rounds: int) -> Spread:
    """A default sweep's time divided by that without twins, for the game where that is most."""

    def ratio(game: str) -> float:
        return command("sweep", game).seconds / command("sweep", game, "--twins", 0).seconds

    for game in games:
        command("sweep", game, "--games", 10)  # compiles
    spreads = (spread([ratio(game) for _ in range(rounds)]) for game in games)
    return max(spreads, key=lambda each: each.median)


def whole_sweeps(seconds: float) -> dict[str, Cost]:
    """For each game, a sweep on two workers that plays for about this long, with its report."""
    return {
        sweep[0]: command("sweep", *sweep, "--games", _games_for(seconds, sweep), "--workers", 2)
        for sweep in SWEEPS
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


def long_games() -> dict[str, float]:
    """The peak memory of a sweep with its report, as its games grow to nearly the limit."""
    line = ["sweep", LONG_RACE, "--bots", "random", "--workers", 2]
    command(*line, "--games", 10)  # compiles
    return {
        f"megabytes_{turns}_turns": command(*line, f"length={turns}", "--games", games).megabytes
        for turns, games in ((2_000, 200), (200_000, 40), (900_000, 4))
    }
