"""The commands whose games and run folders are recorded, and the recording of a release.

`python -m tests.released.cases NAME` writes tests/released/NAME with the rulesweep that it
imports. A recording is never made again: it is what that release's users have on their disks.
"""

import hashlib
import json
import shlex
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from tests.commands import as_json, stored_games

HERE = Path(__file__).parent
FOLDER = "$FOLDER"  # stands for the working folder in what is recorded
MOVES_SPELT = 12  # of a game; a digest stands for all of them


def _sweep(game, *lineups, games=3):
    bots = (word for lineup in lineups for word in ("--bots", lineup))
    return ["sweep", *shlex.split(game), *bots, "--no-report", "--games", str(games)]


SWEEPS = {
    "barrage": _sweep("barrage", "random", "scripted", "cautious", "bold", "novice", "mcts:4,bold"),
    "bluff": _sweep("bluff", "random", "scripted", "cautious", "bold", "honest", "mcts:10,bold"),
    "bluff-solved": _sweep("bluff players=2 dice=1", "solved", "guest.py:wary,scripted"),
    "yama": _sweep("yama", "random", "scripted", "cautious", "bold", "turtle,bold", "mcts:4,bold"),
    "pig": _sweep("pig.py target=20,30", "random", "scripted", "mcts:10,scripted"),
    "duel": _sweep("duel.py", "random", "scripted", "mcts:20", "guest.py:wary,scripted"),
    "names": [*_sweep("names.py", "learned,auto", "mcts:10"), "--measure", "losses=winner = 2"],
    "towers": _sweep("towers.py", "random", "scripted", "mcts:30", "guest.py:wary,scripted"),
    "kuhn": _sweep("openspiel:kuhn_poker", "random", "mcts:10", games=6),
}
STUDIES = {
    "claims": ["claims", "pig.py", "--quick", "--no-report"],
    "ladder": ["ladder", "names.py", "--rungs", "random,learned", "--games", "20", "--no-report"],
    "tune": ["tune", "pig.py", "target=10..14", "--target", "turns=2..4", "--budget", "300"],
}


def play(name, *more):
    """Run one case in the working folder, into a run of its name."""
    return as_json(*(SWEEPS | STUDIES)[name], "--workers", 1, "--out", name, *more)


def moves_in(run):
    """Each stored game as `replay` tells it, on a line."""
    lines = []
    for variant, game in stored_games(run).select("variant", "game").iter_rows():
        told = as_json("replay", run, "--variant", variant, "--game", game)
        moves = [f"{each['seat']} {each['move']}" for each in told["moves"]]
        digest = hashlib.sha256(json.dumps(told["moves"]).encode()).hexdigest()[:16]
        spelt = "; ".join(moves[:MOVES_SPELT])
        lines.append(f"{variant}, game {game}: {len(moves)} moves, {digest}: {spelt}")
    return lines


def copy_run(source, target, old, new):
    """A run's folder, with another place for the user's files."""
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(".lock"))
    for file in target.glob("*.json"):
        file.write_text(file.read_text("utf-8").replace(str(old), str(new)), "utf-8")


def record(release):
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copytree(HERE / "games", scratch, dirs_exist_ok=True)
        for name in SWEEPS | STUDIES:
            printed, run = play(name), Path(name)
            if name in SWEEPS:
                (run / "moves.txt").write_text("\n".join([*moves_in(run), ""]), "utf-8")
            else:
                (run / "printed.json").write_text(json.dumps(printed) + "\n", "utf-8")
            copy_run(run, HERE / release / name, Path.cwd(), FOLDER)


if __name__ == "__main__":
    record(sys.argv[1])
