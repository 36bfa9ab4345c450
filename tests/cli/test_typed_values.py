"""Fractions, percentages and paths, from what is typed to what is played."""

import json

import pytest

from tests.commands import as_json, refusal, rulesweep

GAME = """
from sim.engine import GameRules, GameState, end_turn, finish, variant

class Rules(GameRules):
    chance: float = variant(0.5, gt=0, lt=1)
    word: str = variant("a")
    num_players: int = variant(2, ge=2, le=4)

class State(GameState):
    pass

def start(state, rules, rng):
    pass

def legal_moves(state, rules):
    return ["roll"]

def apply(state, rules, move, rng):
    seat = state.mover
    end_turn(state)
    state.mover = (seat + 1) % rules.num_players
    if rng.random() < rules.chance:
        finish(state, seat)
"""
QUICKLY = ("--games", 40, "--bots", "random", "--workers", 1, "--twins", 0, "--no-report")


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(GAME)


def test_a_number_is_a_number_and_a_word_stays_a_word(tmp_path):
    (tmp_path / "s.toml").write_text(
        "game = mine.py\ntitle = 2024-05-01\nseed = 0xFF\n"
        "[rules]\nword = 10%\n[sweep]\nchance = [1/6, 25%]"
    )
    summary = as_json("sweep", "s.toml", *QUICKLY, "--out", "run")
    manifest = json.loads((tmp_path / "run" / "run.json").read_bytes())
    assert (manifest["title"], manifest["seed"]) == ("2024-05-01", 255)
    assert {v["name"]: (v["rules"]["chance"], v["rules"]["word"]) for v in summary["variants"]} == {
        "chance=1/6": (1 / 6, "10%"),
        "chance=0.25": (0.25, "10%"),
    }


def test_a_rule_that_only_looks_like_the_number_of_players_is_named():
    message = rulesweep("sweep", "mine.py", "num_players=3", *QUICKLY, status=1).stderr
    assert "call that rule `players`" in " ".join(message.split()) and "call finish" not in message


@pytest.mark.parametrize(
    "line",
    [
        r'game = "C:\Users\me\mine.py"',
        r'game = "games\new.py"',
        r'game = "games\mine.py"',
        'game = mine.py\nout = "runs\\today"',
    ],
)
def test_a_backslash_in_a_path_gets_its_hint(tmp_path, line):
    (tmp_path / "s.toml").write_text(line)
    assert "write / in a path, not a backslash" in " ".join(refusal("sweep", "s.toml").split())
