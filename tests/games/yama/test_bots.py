"""What the bots find, what they avoid, and that their ties favour nothing."""

import random
from collections import Counter

import numpy as np
import pytest

from sim.engine.play.batch import Batch
from sim.games.yama import BOTS, list_moves
from sim.games.yama.bots.win_search import shortest_win
from sim.games.yama.display.positions import drawn_pieces
from sim.games.yama.display.winning import winning_lines
from sim.games.yama.grid import cells_of
from tests.games.yama import reference
from tests.games.yama.drawn import GAME, finish_turn, position
from tests.games.yama.test_reference import READINGS, scatter, spot

COMBINATIONS = {
    "two steps": """
        I . s . I
        S . . . .""",
    "a push brings the second imp in range": """
        I . s . . I I
        S # # # # # #""",
    "carried up, then pushed off": """
        . .  . ^I .
        W s  . ^  .
        S .  . .  .""",
    "a defender is pushed away": """
        . . I . .
        I s i . S
        . . . I .""",
    "a guard is carried off its captive": """
        # # # # # W
        I . s . I g
        # # # # # .
        S # # # # .""",
}


def match(bots, games, **rules):
    played = GAME.play(Batch(GAME.rules(rules), bots, end=games, rotate=True))
    assert played.fault is None
    return played.rows


def wins(rows):
    """The games won by the first and by the second bot of a rotating line-up."""
    first = np.arange(len(rows)) % 2
    return int((rows["winner"] == first).sum()), int((rows["winner"] == 1 - first).sum())


@pytest.mark.parametrize("bot", [*BOTS, "mcts:20"])
@pytest.mark.parametrize("name", COMBINATIONS)
def test_a_bot_finds_a_combination(bot, name):
    table = position(COMBINATIONS[name])
    assert "; then" in list_moves(table, True)[0].move
    assert finish_turn(table, bot, 1).winner == 1


def test_the_hunt_finds_only_real_wins_and_nearly_all_of_them():
    dice, found, real = random.Random(2), 0, 0
    for readings in READINGS * 6:
        table, _ = scatter(dice, GAME.rules(readings), 7, 7, 13)
        can_win = bool(winning_lines(table.state, table.rules))
        first = GAME.call(shortest_win, table.state, table.rules.record, 1)
        assert can_win or not first
        found, real = found + bool(first), real + can_win
    assert real > 60 and found >= 0.95 * real


@pytest.mark.parametrize("bot", [*BOTS, "mcts:200"])
def test_a_bot_gets_its_succubus_out_of_a_combination(bot):
    threat = """
        . . . . . . s
        . . . . . . .
        . . i . i . .
        . . . S . . .
        . . . . . . .
        I . . . . . ."""
    assert list_moves(position(threat, to_move=2), True)
    for seed in range(5):
        table = finish_turn(position(threat), bot, seed)
        assert not table.over and list_moves(table, True) == []


@pytest.mark.parametrize("bot", BOTS)
def test_every_style_crushes_random(bot):
    assert wins(match((bot, "random"), 200))[0] >= 190


@pytest.mark.parametrize(
    "rules",
    [
        {"actions_per_turn": 1},
        {"actions_per_turn": 6, "must_use_all": True},
        {"carry": "beside", "lines": "all", "lava_breaks_fall": True},
        {"layout": "ring", "guard_blocks_own": True, "carry": "off"},
        {"layout": "shifted", "deployment": "random"},
        {"imps": 12, "guards": 6, "gargoyles": 6, "succubi": 4, "home_depth": 4},
    ],
    ids=str,
)
def test_scripted_beats_random_under_other_rules(rules):
    assert wins(match(("scripted", "random"), 40, **rules))[0] >= 33


def test_scripted_finishes_its_games_and_turtles_often_stall():
    assert (match(("scripted", "scripted"), 400)["winner"] < 0).mean() < 0.05
    assert (match(("turtle", "turtle"), 30)["winner"] < 0).mean() > 0.3


def test_the_search_beats_scripted():
    ahead, behind = wins(match(("mcts:100", "scripted"), 16))
    assert ahead > behind


@pytest.mark.parametrize("bot", ["scripted", "mcts:10"])
def test_no_edge_is_favoured(bot):
    rules = GAME.rules({"board": "/".join(["." * 7] * 7), "max_turns": 1})
    edges = GAME.play(Batch(rules, (bot, "random"), end=400)).rows["edge"]
    assert np.bincount(edges) == pytest.approx([100] * 4, abs=32)


@pytest.mark.parametrize("to_move", [1, 2])
@pytest.mark.parametrize(
    "picture",
    [
        "I . . . I\n. . . . .\n. . s . .\n. . . . .\nI . . . I\n# # # # #\n# # S # #",
        "s . . . s\n. . . . .\n. . I . .\n. . . . .\ns . . . s\n# # # # #\n# # S # #",
    ],
    ids=["winning", "planning"],
)
def test_no_direction_is_favoured_by_either_seat(picture, to_move):
    table = position(picture.swapcase() if to_move == 2 else picture, to_move=to_move)
    ends = Counter(spot(cells_of(table.choose("scripted", seed))[1]) for seed in range(400))
    for (row, column), times in ends.items():
        assert abs(ends[column, 4 - row] - times) <= 4 * np.sqrt(2 * times)


def test_scripted_picks_the_edge_with_cover_and_deploys_with_a_purpose():
    board = "/".join(["." * 9] * 8 + ["..~...~.."])
    for seed in range(5):
        table = GAME.table(GAME.rules({"board": board}))
        assert table.describe(table.choose("scripted", seed)) == "takes the bottom edge"
        while table.state.setting_up:
            table.apply(table.choose("scripted", seed * 100 + int(table.state.pieces.sum())))
        pieces = reference.cells(drawn_pieces(table.state), ".")
        rows = {sign: {r for (r, _), p in pieces.items() if p == sign} for sign in "IS"}
        assert rows == {"I": {7}, "S": {8}}
        one, other = (cell for cell, piece in pieces.items() if piece == "G")
        assert np.abs(np.subtract(one, other)).max() > 1
