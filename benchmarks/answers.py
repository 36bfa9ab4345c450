"""How soon the server of `rulesweep play` answers a move, apart from the bots' thinking."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from urllib.request import Request, urlopen

from sim.loading import built_in_names

TARGET = 0.2  # seconds
ANSWERS = 300  # for each game
GAMES = Path(__file__).parent / "games"


def _answers(address: str) -> Iterator[float]:
    """The seconds that each move took, a person's or a random bot's, with storing it."""
    rng, view = Random(1), json.load(urlopen(f"{address}view"))
    while True:
        if view["phase"] == "error":
            raise RuntimeError(view["error"])
        action = {"choose": "move", "bots": "next", "over": "rematch"}[view["phase"]]
        asked: dict[str, Any] = {"action": action, "version": view["version"]}
        if view["moves"]:
            asked["move"] = rng.randint(1, len(view["moves"]))
        headers = {"Content-Type": "application/json"}
        started = perf_counter()
        view = json.load(urlopen(Request(f"{address}act", json.dumps(asked).encode(), headers)))
        yield perf_counter() - started


def _measure(game: str) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        options = ["--bots", "random", "--seed", "1", "--no-browser", "--out", f"{folder}/run"]
        command = [sys.executable, "-m", "sim", "play", game, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                answers = _answers(server.stdout.readline().split()[-1])
                seconds = [next(answers) for _ in range(ANSWERS)]
            finally:
                server.kill()
    late = sum(each > TARGET for each in seconds) / len(seconds)
    return {"median": median(seconds), "slowest": max(seconds), "late": late}


def main(as_json: bool) -> None:
    plain = [str(GAMES / name) for name in ("deckbuilder.py", "teams.py", "draft.py")]
    found = {Path(game).stem: _measure(game) for game in (*built_in_names(), *plain)}
    if as_json:
        return print(json.dumps(found, indent=1))
    print(f"{'':14}{'median':>9}{'slowest':>9}  later than {TARGET} s")
    for name, each in found.items():
        print(f"{name:14}{each['median']:8.3f}s{each['slowest']:8.3f}s  {each['late']:.1%}")
    return None
