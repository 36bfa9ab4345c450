"""`solve` on the game's own rules, and `solved` at the game's own table."""

from math import sqrt

import numpy as np
import pytest

from sim.engine import InputError
from sim.engine.play.batch import Batch
from sim.games.bluff.bots.solver.book import chosen_rounds
from sim.games.bluff.bots.solver.matches import solve
from sim.games.bluff.bots.solver.regret import MAX_BIDS
from sim.games.bluff.state import RECALLED
from sim.loading import load_game

GAMES = 60_000
NOISE = 4 * sqrt(0.25 / GAMES)


@pytest.fixture(scope="module")
def game():
    return load_game("bluff")


def play(game, rules, *bots, games=GAMES):
    played = game.play(Batch(rules, bots, end=games))
    assert played.fault is None
    return played.rows


def seat_1_wins(game, rules, *bots):
    return (play(game, rules, *bots)["winner"] == 0).mean()


@pytest.mark.parametrize(
    "given",
    [
        {"start_dice": [1, 2]},
        {"start_dice": [2, 1], "wild_ones": False, "next_opener": "loser"},
        {"players": 2, "dice": 2, "faces": 4, "believe_round": True, "stake": 3},
        {"start_dice": [1, 2], "faces": 4, "eating": True, "help": True},
        {"start_dice": [1, 2], "faces": 4, "eating": True, "max_rounds": 2},
        {"start_dice": [1, 2], "faces": 4, "pool": "players"},
        {"start_dice": [1, 1], "faces": 4, "pool": 5, "wild_ones": False},
        {"start_dice": [1, 1], "pool": 3, "pool_visible": False, "pool_reroll": "bid"},
    ],
    ids=str,
)
def test_real_games_keep_to_the_bounds_whoever_plays_against_solved(game, given):
    rules = game.rules(given)
    low, high = solve(rules)
    assert high - low < 0.002
    assert low - NOISE < seat_1_wins(game, rules, "solved", "solved") < high + NOISE
    for rival in ("scripted", "random"):
        assert seat_1_wins(game, rules, "solved", rival) > low - NOISE
        assert seat_1_wins(game, rules, rival, "solved") < high + NOISE


def test_with_three_players_it_is_scripted_until_two_are_left(game):
    given = {"players": 3, "dice": 1}
    first, whole = game.rules(given | {"max_rounds": 1}), game.rules(given)
    for rules, same in ((first, True), (whole, False)):
        ours, theirs = (play(game, rules, *[bot] * 3, games=500) for bot in ("solved", "scripted"))
        assert np.array_equal(ours, theirs) == same


def test_it_is_scripted_where_nothing_can_be_solved(game):
    rules = game.rules({"start_dice": [1, 2], "pool": 2, "pool_reroll": "bid"})
    ours, theirs = (play(game, rules, bot, bot, games=500) for bot in ("solved", "scripted"))
    assert np.array_equal(ours, theirs)


@pytest.mark.parametrize(("given", "most"), [({}, 7), ({"players": 2}, 8)])
def test_the_book_of_a_large_game_has_its_small_rounds(game, given, most):
    pairs, _ = chosen_rounds(game.rules(given))
    assert max(map(sum, pairs)) == most
    assert {(1, 1), (5, 1), (3, 4)} <= set(pairs)


def test_no_plan_needs_more_bids_than_the_state_recalls():
    assert MAX_BIDS <= RECALLED


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "has 4 players; try start_dice"),
        ({"start_dice": [1, 1, 1]}, "has 3 players"),
        ({"players": 2}, r"too large.*start_dice=\[4,4\] would fit"),
        ({"start_dice": [50, 50], "faces": 20, "help": True}, "too large"),
        ({"start_dice": [1, 1], "pool": 1, "pool_reroll": "bid"}, "pool_reroll=round"),
    ],
)
def test_what_cannot_be_solved_is_refused_with_a_mend(game, given, message):
    with pytest.raises(InputError, match=message):
        solve(game.rules(given))
