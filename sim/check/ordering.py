"""A set of words has another order in each Python process, which is chance that no seed rules."""

import ast
import hashlib
import os
import pickle
import subprocess
import sys
from contextlib import redirect_stdout
from itertools import islice

from sim.check.findings import code_of
from sim.check.leaves import snapshot
from sim.engine.contract.breaches import Kind
from sim.engine.play.game import Game
from sim.loading.blame import Line
from sim.loading.faults import Problem, Trial
from sim.loading.guards.processes import program
from sim.loading.loader import load_game

HASH_SEEDS = ("1", "4", "2", "3")
GAMES, MOVES = 5, 200


def _makes_a_set(node: ast.AST) -> bool:
    named = isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
        "set",
        "frozenset",
        "hash",
    )
    return named or isinstance(node, ast.Set | ast.SetComp)


def _digest(game: Game, trial: Trial) -> str:
    digest = hashlib.sha256()
    for index in range(trial.index, trial.index + GAMES):
        for table in islice(trial._replace(index=index).positions(game), MOVES):
            digest.update(ascii(snapshot(table)).encode())
    return digest.hexdigest()


def check_ordering(game: Game, trial: Trial) -> Problem | None:
    """If a plain game uses sets, play it in other processes and compare."""
    lines = sorted(
        Line(file, getattr(node, "lineno", 1))
        for file, text in code_of(game).items()
        for node in ast.walk(ast.parse(text))
        if _makes_a_set(node)
    )
    order = pickle.dumps([game.source, trial.rules.as_json(), trial.seed, trial.index])
    command = [sys.executable, "-P", "-c", program(__name__)]
    digests = {_digest(game, trial)} if lines else set()
    for hash_seed in HASH_SEEDS if lines else ():
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        child = subprocess.run(command, input=order, env=environment, capture_output=True)
        digests.update(child.stdout.decode(errors="replace").split()[-1:])
        if len(digests) > 1:
            others = ", ".join(
                map(str, dict.fromkeys(line for line in lines[:8] if line != lines[0]))
            )
            message = (
                "the same seed gives another game in another process, because the order of a set "
                "bypasses the seed; write sorted(...) around a set before going through it"
            )
            message += f" (sets are also made in {others})" if others else ""
            return Problem(Kind.RANDOMNESS, message, lines[0], trial, alone=False)
    return None


def main() -> None:
    """What runs in the other process."""
    source, given, seed, index = pickle.load(sys.stdin.buffer)
    with redirect_stdout(sys.stderr):
        game = load_game(source)
        digest = _digest(game, Trial(game.rules(given), (), seed, index))
    print(digest)
