import random
from fractions import Fraction

import pytest

from sim.games.bluff.bots.solver.chain import Match, chain
from sim.games.bluff.bots.solver.whole import pairs_of
from tests.games.bluff.solver import reference

HALF = Fraction(1, 2)


def bounds(match, opener_wins, slack=0):
    sure = {p: (opener_wins(p) - slack, 1 - opener_wins(p) - slack) for p in pairs_of(match)}
    return chain(match, sure)


def uneven(pair):
    return Fraction(pair[0] + 2, sum(pair) + 3)


def test_coin_tosses_give_one_die_a_sixteenth_against_four_or_a_fifth_with_eating():
    assert bounds(Match((1, 4)), lambda _: HALF) == (1 / 16, 1 / 16)
    low, high = bounds(Match((1, 4), eating=True, max_rounds=10**12), lambda _: HALF)
    assert low < Fraction(1, 5) < high < low + 1e-12


@pytest.mark.parametrize("max_rounds", [1, 2, 3, 7, 150])
@pytest.mark.parametrize("winner_opens", [True, False])
@pytest.mark.parametrize("eating", [True, False])
def test_exact_rounds_give_the_exact_game_and_loose_ones_enclose_it(
    eating, winner_opens, max_rounds
):
    match = Match((3, 2), eating=eating, winner_opens=winner_opens, max_rounds=max_rounds)
    value = reference.game_value((3, 2), uneven, eating, winner_opens, max_rounds)
    assert bounds(match, uneven) == pytest.approx((value, value), abs=1e-12)
    low, high = bounds(match, uneven, Fraction(1, 20))
    assert low < value < high or low == value == high == 0


def test_plans_that_secure_nothing_prove_nothing():
    assert bounds(Match((2, 2), eating=True), lambda _: HALF, slack=HALF) == (0, 1)


def test_a_round_that_is_better_lost_is_not_counted_as_if_both_tried_to_win_it():
    """Who wins the first round then loses the other two, so either may throw it."""
    opener_wins = {(2, 2): HALF, (2, 1): Fraction(0), (1, 1): Fraction(1)}
    assert bounds(Match((2, 2)), opener_wins.get) == (0, 1)


def test_gifts_that_cannot_pay_change_nothing():
    assert bounds(Match((2, 3), help=True), uneven) == bounds(Match((2, 3)), uneven)


def test_the_bounds_allow_for_gifts_that_do_pay():
    rng, match, mattered = random.Random(1), Match((3, 3), help=True), 0
    for _ in range(100):
        odds = {pair: Fraction(rng.randint(0, 10), 10) for pair in pairs_of(match)}
        value = reference.game_value((3, 3), odds.get, gifts=True)
        low, high = bounds(match, odds.get)
        assert low - 1e-12 <= value <= high + 1e-12
        low, high = bounds(Match((3, 3)), odds.get)
        mattered += not low - 1e-9 <= value <= high + 1e-9
    assert mattered
