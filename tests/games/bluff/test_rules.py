"""The rules from set positions, and the facts that follow from them."""

import numpy as np
import pytest
from scipy.stats import binom, chisquare

from sim.engine import InputError
from sim.games.bluff.display.text import faces_of
from sim.games.bluff.state import POOL
from tests.games.bluff.table import GAME, held, options, play, position, say


def test_the_opener_must_bid_and_not_on_wild_ones():
    assert options(position("2 | 3", faces=3)) == [
        "bids 1 two",
        "bids 1 three",
        "bids 2 twos",
        "bids 2 threes",
    ]


def test_two_hands_of_five_without_wild_ones_have_sixty_bids():
    table = GAME.table(GAME.rules({"players": 2, "wild_ones": False}))
    assert (len(options(table)), options(table)[0]) == (60, "bids 1 one")


def test_after_the_highest_bid_only_a_challenge_is_left():
    assert options(position("6 | 1", bid=[2, 6])) == [
        "challenges 2 sixes: there are 2, so seat 1 loses a die and is out"
    ]


@pytest.mark.parametrize(("wild_ones", "dice"), [(True, [2, 3]), (False, [3, 2])])
def test_ones_count_toward_a_bid_only_when_wild(wild_ones, dice):
    table = position("1 4 2 | 4 5 6", bid=[3, 4], wild_ones=wild_ones)
    assert held(say(table, "challenges")) == dice


@pytest.mark.parametrize(("next_opener", "mover"), [("winner", 0), ("loser", 3)])
def test_a_loser_who_is_out_leaves_the_opening_to_the_next_live_seat(next_opener, mover):
    table = position("5 5 | 2 | | 3 3", bid=[2, 5], to_move=2, next_opener=next_opener)
    assert say(table, "challenges").state.mover == mover


def test_the_pool_counts_and_follows_the_table():
    table = position("2 | 3 | 4", "5 5 1", bid=[3, 5], pool_visible=False)
    assert options(table)[-2] == "bids 6 sixes"
    assert held(say(table, "challenges")) == [0, 1, 1]
    table = GAME.table(GAME.rules({"players": 3, "dice": 1, "pool": "players"}))
    assert len(faces_of(say(table, "bids", "challenges").state, POOL)) == 2


def test_a_raise_is_decided_before_the_pool_is_rolled_again():
    table = position("2 | 3", "5 5 5 5 5 5", bid=[8, 3], pool_reroll="bid")
    assert options(table)[:-1] == ["decides to raise, and rolls the pool"] * 3
    say(table, "decides")
    assert faces_of(table.state, POOL) != [5] * 6
    assert options(table) == ["bids 8 fours", "bids 8 fives", "bids 8 sixes"]
    assert (table.state.mover, table.state.turns) == (0, 0)
    pool = faces_of(table.state, POOL)
    assert (faces_of(say(table, "bids").state, POOL), table.state.turns) == (pool, 1)


def test_the_opening_bid_does_not_roll_the_pool():
    table = position("2 | 3", "5 5 5 5 5 5", pool_reroll="bid")
    assert faces_of(say(table, "bids 4 fives").state, POOL) == [5] * 6


def test_the_first_doubt_is_a_challenge_by_that_player():
    table = position("2 2 | 3 3 | 4 4 | 6 6", believe_round=True)
    assert held(say(table, "bids 2 twos", "believes", "doubts")) == [2, 2, 1, 2]
    assert table.state.turns == 3


def test_the_highest_bid_is_answered_and_the_last_pass_challenges_it():
    table = position("2 2 | 3 3 | 4 4", believe_round=True, eating=True, stake=5)
    assert options(say(table, "bids 6 sixes", "believes", "believes")) == ["passes"]
    assert held(say(table, "passes", "passes last")) == [1, 2, 3]
    assert (table.state.turns, table.state.chips[:3].tolist()) == (5, [-5, -5, 10])


def test_a_gift_takes_effect_at_once_and_is_no_turn():
    table = position("2 2 2 | 3 3 | 4", bid=[3, 2], to_move=2, help=True)
    say(table, "challenges", "gives a die to seat 3")
    assert (table.state.mover, table.state.checkpoints) == (2, 0)  # seat 2 has none to spare
    assert held(say(table, "gives a die to seat 2")) == [2, 2, 1]
    assert (table.state.turns, table.state.checkpoints, table.state.gifts) == (1, 1, 2)


@pytest.mark.parametrize("bot", ["random", "scripted"])
@pytest.mark.parametrize(("players", "dice"), [(2, 1), (2, 3), (4, 2), (3, 3)])
def test_rounds_lie_between_the_bounds_and_reach_the_upper_one(bot, players, dice):
    rounds = play(2000, bot, players=players, dice=dice).rows["rounds"]
    assert (players - 1) * dice <= rounds.min() <= rounds.max() == players * dice - 1


def test_with_eating_dice_are_conserved_and_four_players_end_at_19_against_1():
    played = play(300, "scripted", {"standings_until": 300}, eating=True, help=True)
    assert set(np.nansum(played.standings, axis=1)) == {20}
    assert set(played.rows[["last_winner_dice", "last_loser_dice"]].tolist()) == {(19, 1)}


@pytest.mark.parametrize("faces", [2, 6, 20])
def test_dice_are_fair_and_independent(faces):
    rules = GAME.rules({"players": 2, "dice": 7, "faces": faces})
    hands = np.array([GAME.table(rules, index=i).state.showing[:2] for i in range(2000)])
    assert chisquare(hands.sum(axis=(0, 1))[1 : faces + 1]).pvalue > 0.001
    assert hands[:, :, faces].var() == pytest.approx(binom.var(7, 1 / faces), rel=0.1)


def test_start_dice_decides_the_number_of_players():
    rules = GAME.rules({"start_dice": [1, 19, 2], "players": 6})
    assert rules.seats == rules.as_json()["players"] == 3
    assert held(GAME.table(rules)) == [1, 19, 2]
    assert GAME.rules(rules.as_json()).as_json() == rules.as_json()


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"start_dice": [3]}, "2 to 10 seats"),
        ({"start_dice": [1] * 11}, "2 to 10 seats"),
        ({"start_dice": [0, 4]}, "at least one die"),
        ({"start_dice": [1, 100]}, "at most 100"),
        ({"pool": 21}, "the most is 20"),
        ({"pool": True}, "not a number"),
        ({"stake": -1}, "the least is 0"),
    ],
)
def test_bad_rules_are_refused(given, complaint):
    with pytest.raises(InputError, match=complaint):
        GAME.rules(given)


def test_notes_warn_of_eating_alone_and_of_help():
    assert GAME.rules({"eating": True, "believe_round": True}).notes() == []
    assert "advises" in GAME.rules({"eating": True}).notes()[0]
    assert "generosity" in GAME.rules({"help": True}).notes()[0]
