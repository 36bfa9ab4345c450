"""Users' files to test with, and the command line in this process."""

import json
import re
import textwrap
from pathlib import Path

from typer.testing import CliRunner

from sim.cli.app import app
from sim.engine.contract.result import SCORED, SCORES
from sim.engine.contract.teams import NAMES
from sim.engine.play.batch import Batch

ROOT = Path(__file__).parents[2]
PLAIN, COMPILED = (  # with `scripted` as their default bot
    re.sub("@default_bot.*\n", "", (ROOT / "sim/cli/templates" / f"{kind}.txt").read_text())
    for kind in ("race", "compiled")
)

# Kuhn's poker, without its stakes: the higher card wins unless its holder folds.
POKER = """
from sim.engine import GameState, end_turn, finish

class State(GameState):
    cards: list[int]  # seat 0's, seat 1's, and the one put aside
    said: list[str]

def start(state, rules, rng):
    state.cards = rng.sample(range(3), 3)

def legal_moves(state, rules):
    return ["pass", "bet"]

def apply(state, rules, move, rng):
    state.said.append(move)
    end_turn(state)
    if state.said[-2:] == ["bet", "pass"]:
        finish(state, 1 - state.mover)
    elif state.said[-2:] == [move, move]:
        finish(state, int(state.cards[1] > state.cards[0]))
    else:
        state.mover = 1 - state.mover

def redraw(state, rules, seat, rng):
    unseen = [card for card in range(3) if card != state.cards[seat]]
    state.cards[1 - seat], state.cards[2] = rng.sample(unseen, 2)

def secret(state, rules, seat):
    return state.cards[seat]
"""


def edited(text, *changes):
    """The text with each old piece replaced by the new one after it."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), "utf-8")
    return str(path)


def line_of(text, piece):
    return text.count("\n", 0, text.index(piece)) + 1


def play(game, bots, games, rules=None, first=0, **more):
    batch = Batch(game.rules(rules), bots, first, first + games, **more)
    played = game.play(batch)
    assert played.fault is None, played.fault
    return played


def run(*arguments, status=0):
    result = CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments, status=0):
    return json.loads(run(*arguments, "--json", status=status).stdout)


def listed(played):
    """The rows as lists of plain values, which are the same for a plain and a compiled game."""
    unused = (NAMES,) if played.rows[SCORED].any() else (NAMES, SCORES)
    names = (name for name in played.rows.dtype.names if name not in unused)
    return list(zip(*(played.rows[name].tolist() for name in names), strict=True))
