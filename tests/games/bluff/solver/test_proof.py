"""A plan's guarantee is exact, however bad the plan."""

import random
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from sim.games.bluff.bots.solver.plans import UNIT, Plan
from sim.games.bluff.bots.solver.proof import guarantee
from sim.games.bluff.bots.solver.rounds import counts_of, lay_out, rolls
from sim.games.bluff.bots.solver.search import solve_round
from tests.games.bluff.solver import reference


def random_plan(player, hands, rungs, rng):
    steps, replies = [(-1, -1, dict.fromkeys(range(hands), UNIT))], []
    for step, (_, last, weights) in enumerate(steps):
        replies.append(len(steps))
        for heard in [-1] if step == player == 0 else range(last + 1, rungs):
            moves = [*range(heard + 1, rungs), *[None] * (heard >= 0)]
            split = {move: {} for move in moves}
            for hand, weight in weights.items():
                part = rng.randint(0, weight)
                for share in filter(None, (part, weight - part)):
                    chosen = split[rng.choice(moves)]
                    chosen[hand] = chosen.get(hand, 0) + share
            steps += [(heard, move, by) for move, by in split.items() if by and move is not None]
    heard, said, weights = zip(*steps, strict=True)
    entries = np.cumsum([0, *map(len, weights)])
    hand, weight = zip(*(item for by in weights for item in by.items()), strict=True)
    arrays = heard, said, [*replies, len(steps)], entries, hand, weight
    return Plan(*(np.array(array, np.int32) for array in arrays))


def policy_of(plan, player, dice, faces, wild):
    """The plan as the reference wants it: chances of moves, for a hand and a history."""
    bids, hands = reference.all_bids(sum(dice), faces, wild), list(rolls(dice[player], faces))
    history_of, weight = {0: ()}, {}
    for step in range(len(plan.said)):
        for reply in range(plan.replies[step], plan.replies[step + 1]):
            rungs = (rung for rung in (plan.heard[reply], plan.said[reply]) if rung >= 0)
            history_of[reply] = (*history_of[step], *(bids[rung] for rung in rungs))
        for entry in range(plan.entries[step], plan.entries[step + 1]):
            weight[history_of[step], hands[plan.hand[entry]]] = int(plan.weight[entry])

    @cache
    def policy(thrown, history):
        hand = tuple(sorted(die - 1 for die in thrown))
        held = weight[history[:-1], hand]
        raises = {bid: Fraction(weight.get(((*history, bid), hand), 0), held) for bid in bids}
        return raises | {reference.CHALLENGE: 1 - sum(raises.values())}

    return policy


TINY = [((1, 1), 4, False), ((1, 2), 3, True), ((2, 1), 3, False), ((2, 2), 2, False)]


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize(("dice", "faces", "wild"), TINY)
def test_the_guarantee_of_any_plan_is_what_a_search_of_every_history_finds(
    dice, faces, wild, player
):
    round_ = lay_out(dice, faces, wild).round
    table, rng = counts_of(round_), random.Random(1)
    plans = [random_plan(player, table.hands[player], len(table.face), rng) for _ in range(3)]
    plans += [solve_round(round_, effort)[player].plan for effort in (10**5, 10**8)]
    value = reference.round_value(dice, faces, wild)
    for plan in plans:
        policy = policy_of(plan, player, dice, faces, wild)
        wins = guarantee(table, player, plan)
        assert wins == reference.worst_case(policy, player, dice, faces, wild)
        assert wins <= (1 - value if player else value) + 1e-7


def opening(said, weight=UNIT):
    """Both hands of one two-faced die open alike, and challenge any raise."""
    arrays = [-1, -1], [-1, said], [1, 2, 2], [0, 2, 4], [0, 1, 0, 1], [UNIT, UNIT, weight, weight]
    return Plan(*(np.array(array, np.int32) for array in arrays))


def test_always_opening_with_the_highest_bid_wins_when_both_dice_show_it():
    table = counts_of(lay_out((1, 1), 2, False).round)
    assert guarantee(table, 0, opening(3)) == Fraction(1, 4)


@pytest.mark.parametrize(
    ("player", "plan"),
    [(0, opening(4)), (0, opening(3, UNIT + 1)), (0, opening(3, UNIT - 1)), (1, opening(3))],
    ids=["no such bid", "more than certain", "does not always open", "opens out of turn"],
)
def test_what_is_no_strategy_proves_nothing(player, plan):
    with pytest.raises(ValueError, match="not a strategy"):
        guarantee(counts_of(lay_out((1, 1), 2, False).round), player, plan)
