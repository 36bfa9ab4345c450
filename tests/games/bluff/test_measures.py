import itertools
import math

import pytest

from sim.games.bluff import fair_chances
from tests.games.bluff.reference import coin_toss_chance
from tests.games.bluff.table import GAME, play

BASE, EATING = GAME.rules(), GAME.rules({"eating": True})


def test_one_die_against_four_wins_a_sixteenth_of_coin_tosses_or_a_fifth_with_eating():
    assert fair_chances([1, 4], BASE) == pytest.approx([1 / 16, 15 / 16], abs=1e-12)
    assert fair_chances([1, 4], EATING) == pytest.approx([1 / 5, 4 / 5])


def test_the_coin_toss_line_is_exact():
    for dice in [*itertools.product([0, 1, 2, 5], [1, 3], [0, 4], [2, 10]), (48, 52), (99, 1)]:
        assert fair_chances(dice, BASE)[0] == pytest.approx(coin_toss_chance(dice), abs=1e-10)


def test_the_largest_table_adds_up():
    assert fair_chances([10] * 10, BASE) == pytest.approx([0.1] * 10)
    assert sum(fair_chances(range(1, 11), BASE)) == pytest.approx(1)


@pytest.mark.parametrize("rules", [BASE, EATING])
def test_a_seat_that_is_out_has_no_chance(rules):
    assert fair_chances([0, None, 3.0, math.nan], rules) == [0, 0, 1, 0]


def test_all_count_at_a_challenge_and_the_rest_shake_for_the_next_round():
    log = play(1, "scripted", {"logs_until": 1}, start_dice=[2, 2], pool=3).log
    first, *_, last = log[log["moved"] > 0]
    assert (first["counted"].sum(), first["shaken"].sum(), first["rolled"]) == (7, 3, 3)
    assert (last["shaken"].sum(), last["rolled"]) == (0, 0)
    assert log[log["moved"] == 0]["counted"].sum() == 0


def test_the_decision_to_raise_has_two_options_and_rolls_the_pool():
    played = play(5, "scripted", {"logs_until": 5}, pool=3, pool_reroll="bid")
    decisions = played.log[(played.log["rolled"] == 3) & (played.log["moved"] == 0)]
    assert set(decisions["options"]) == {2}
    assert len(decisions) == played.rows["bids"].sum() - played.rows["rounds"].sum()
