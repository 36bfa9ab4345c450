"""docs/house-rules.md, with its own edits and commands. The copies run as Python."""

import random
import shlex
from collections import Counter
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest

from sim.check import inspector
from sim.engine.contract.scenes import MOVE_CLICKS, SCENE, marked
from sim.loading import load_game, loader
from sim.loading.exposure import probe
from tests.commands import refusal, rulesweep, stored_games
from tests.house_rules import make_edits
from tests.pages import blocks

PAGE = blocks("house-rules.md")
SMALL = ["players=2", "dice=2"]
FEW = ["--games", 8, "--twins", 0, "--workers", 1, "--no-report"]
TINY = ["players=2", "dice=1", "faces=3", "spot_on=true"]
QUICK = {"sweep": [*SMALL, *FEW], "check": [*TINY, "--seconds", 0.1]}


class Uncompiled(loader.ExplainedGame):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.runs_compiled = self.source == self.name  # a built-in game may be kept for other tests


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    """Follows the page, and gives the calls of spot on in each sweep of the rule."""
    found = []
    with pytest.MonkeyPatch.context() as patch, chdir(tmp_path_factory.mktemp("rules")):
        patch.setattr(loader, "ExplainedGame", Uncompiled)
        patch.setattr(probe, "_probe", lambda *_: [])  # it takes seconds, and has its own tests
        patch.setattr(inspector, "SEARCH", "mcts:2")
        rulesweep("new", "my-yama", "--from", "yama")
        for language, text in PAGE:
            if language == "diff":
                make_edits(text)
            for line in text.splitlines() if language == "sh" else ():
                _, command, *words = shlex.split(line.replace("mcts:40", "mcts:5"))
                if command == "check" and not found:  # it is slow as Python, and comes again
                    continue
                before = set(Path().glob("runs/*"))
                rulesweep(
                    command, *words, *QUICK.get(command, []), *["--games", 3] * ("mcts" in line)
                )
                for run in set(Path().glob("runs/*")) - before if "spot_on" in line else ():
                    games = stored_games(run).group_by("variant", maintain_order=True)
                    found.append([int(each["spot_calls"].sum()) for _, each in games])
        yield found


def test_the_bots_make_the_call_only_once_they_are_taught(calls):
    untaught, scripted, search = calls
    assert untaught == [0, 0]
    assert scripted[0] == search[0] == 0 and scripted[1] > 0 and search[1] > 0


def test_without_the_rule_the_copy_plays_the_original_games(calls):
    unedited = stored_games(min(Path("runs").glob("my-bluff*"))).drop("variant")
    edited = stored_games(Path("runs/spot-on")).head(8).select(unedited.columns)
    assert len(unedited) == 8 and edited.equals(unedited)


@pytest.mark.parametrize("extra", [{}, {"believe_round": True, "next_opener": "loser"}])
def test_a_call_does_what_its_words_and_picture_say(calls, extra):
    game, chance, seen = load_game("my-bluff"), random.Random(1), Counter()
    rules = game.rules({"players": 3, "dice": 2, "faces": 3, "spot_on": True} | extra)
    scene, clicks = marked(game.module, SCENE), marked(game.module, MOVE_CLICKS)
    for index in range(10):
        table = game.table(rules, 1, index)
        while not table.over:
            moves, before = table.legal_moves(), table.copy().state
            words = table.describe(moves[-1])
            seat, face = int(before.mover), rules.bid_face[before.bid]
            exact = before.showing[:, [1, face]].sum() == rules.bid_count[before.bid]
            if "spot on" not in words or chance.random() > (0.4 if exact else 0.3):
                table.apply(moves[0])
                continue
            table.apply(moves[-1])
            held = before.held.copy()
            held[seat] = min(held[seat] + 1, 2) if exact else held[seat] - 1
            fate = ("loses a die", "has no die", "regains a die")[
                held[seat] - before.held[seat] + 1
            ]
            assert np.array_equal(table.state.held, held) and f"seat {seat + 1} {fate}" in words
            assert not exact or table.state.mover == seat
            shapes = scene(table.state, rules, 0, before, moves[-1]).shapes
            assert any(fate in shape.text for shape in shapes)
            (other,), (own,) = (clicks(before, rules, move) for move in moves[-2:])
            assert own.text == "Spot on" and max(other.points)[0] < min(own.points)[0]
            seen[fate] += 1
    assert len(seen) == 3


def test_the_search_rates_a_sure_call_highest(calls):
    game = load_game("my-bluff")
    rules = game.rules({"players": 2, "faces": 2, "spot_on": True})  # every die is a two
    table = game.position(rules, {"hands": [[2], [2, 2]], "bid": [3, 2]})
    moves, weights, chances = np.array(table.legal_moves()), np.zeros(2), np.zeros(2)
    game.module.rate_moves(table.state, rules, moves, weights)
    assert weights[1] > weights[0] and "regains" in table.describe(int(moves[1]))
    table.apply(int(moves[1]))
    game.module.evaluate(table.state, rules, chances)
    assert chances.tolist() == [1, 0]


def test_what_cannot_be_right_is_refused(calls):
    assert "does not know spot_on" in refusal("solve", "my-bluff", *SMALL, "spot_on=true")
    assert "out of nothing" in refusal("sweep", "my-bluff", "spot_on=true", "eating=true")


def test_a_chain_wins_only_from_its_turn(calls):
    game = load_game("my-barrage")
    winners = []
    for first in (0, 30):
        table = game.table(game.rules({"chain_from": first}), 1, 0)
        play = game.module.apply.py_func.__globals__
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(play, "has_chain", lambda *_: True)
            play["end_game_or_pass_turn"](table.state, table.rules)
        winners.append(table.ending)
    assert winners == ["chain", None]


def test_a_fireproof_guard_survives_lava(calls):
    game, burnt = load_game("my-yama"), []
    position = {"terrain": "..~.\n....\n....", "pieces": "Ig..\n....\nS..s"}
    for fireproof in (False, True):
        table = game.position(game.rules({"fireproof_guards": fireproof}), position)
        table.apply(next(move for move in table.legal_moves() if "push" in table.describe(move)))
        burnt.append(table.state.lava_deaths)
    assert burnt == [1, 0]
