"""Slow, obvious solutions of tiny games, straight from the rules. They share no code with ours.

Dice are ordered and show 1 to `faces`, every bid is kept, and every history is listed.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array, hstack

CHALLENGE = "challenge"


def throws(dice, faces):
    return list(product(range(1, faces + 1), repeat=dice))


def all_bids(dice, faces, wild):
    return list(product(range(1, dice + 1), range(2 if wild else 1, faces + 1)))


def holds(bid, dice, wild):
    count, face = bid
    return dice.count(face) + (dice.count(1) if wild else 0) >= count


def _matrix(cells, shape):
    rows, columns = zip(*cells, strict=True)
    return coo_array((list(cells.values()), (rows, columns)), shape=shape)


def _sequence_form(player, hands, bids, histories):
    """Numbers for a player's sequences, and the equations of its realisation plans."""
    number, cells, row = {None: 0}, {(0, 0): 1}, 0
    for hand, history in product(hands, histories):
        if len(history) % 2 == player:
            row += 1
            cells[row, number[(hand, history[:-1]) if len(history) > 1 else None]] = -1
            moves = [bid for bid in bids if not history or bid > history[-1]]
            for move in moves + [CHALLENGE] * bool(history):
                cells[row, number.setdefault((hand, (*history, move)), len(number))] = 1
    return number, _matrix(cells, (row + 1, len(number)))


@cache
def _value_with_pool(dice, faces, wild, shown, face_down):
    bids = all_bids(sum(dice) + len(shown) + face_down, faces, wild)
    histories = [h for length in range(len(bids) + 1) for h in combinations(bids, length)]
    hands = [throws(count, faces) for count in dice]
    (first, ours), (second, theirs) = (_sequence_form(p, hands[p], bids, histories) for p in (0, 1))
    deals = list(product(*hands, throws(face_down, faces)))
    wins = defaultdict(float)
    for history, (mine, yours, hidden) in product(histories[1:], deals):
        we_bid, ended = len(history) % 2 == 1, (*history, CHALLENGE)
        if holds(history[-1], mine + yours + hidden + shown, wild) == we_bid:
            row, column = (history, ended) if we_bid else (ended, history)
            wins[first[mine, row], second[yours, column]] += 1 / len(deals)
    payoff = _matrix(wins, (len(first), len(second)))
    duals = theirs.shape[0]
    result = linprog(
        -np.eye(1, len(first) + duals, len(first))[0],
        A_ub=hstack([-payoff.T, theirs.T]),
        b_ub=np.zeros(len(second)),
        A_eq=hstack([ours, coo_array((ours.shape[0], duals))]),
        b_eq=np.eye(1, ours.shape[0])[0],
        bounds=[(0, None)] * len(first) + [(None, None)] * duals,
    )
    assert result.success
    return -result.fun


def round_value(dice, faces, wild, face_up=0, face_down=0):
    """The opener's chance of winning a round, by a sequence-form linear program for each pool."""
    pools = [tuple(sorted(pool)) for pool in throws(face_up, faces)]
    return np.mean([_value_with_pool(dice, faces, wild, pool, face_down) for pool in pools])


def game_value(dice, opener_wins, eating=False, winner_opens=True, max_rounds=150, gifts=False):
    """Seat 1's chance of winning the game, given the opener's chance in each round."""

    @cache
    def value(first, second, opener, rounds):
        if not first or not second or not rounds:
            return float(second == 0)
        wins = opener_wins((first, second)) if opener == 1 else 1 - opener_wins((second, first))
        won = between(first + eating, second - 1, 1 if winner_opens else 2, rounds - 1)
        lost = between(first - 1, second + eating, 2 if winner_opens else 1, rounds - 1)
        return wins * won + (1 - wins) * lost

    def between(first, second, opener, rounds, spoken=0):
        if not gifts or spoken == 2 or not first or not second:
            return value(first, second, opener, rounds)
        if (opener + spoken) % 2:
            best, hands = max, [(first - gift, second + gift) for gift in range(min(first, 2))]
        else:
            best, hands = min, [(first + gift, second - gift) for gift in range(min(second, 2))]
        return best(between(*held, opener, rounds, spoken + 1) for held in hands)

    return value(*dice, 1, max_rounds)


def worst_case(policy, player, dice, faces, wild):
    """The exact chance that `policy(hand, history) -> {move: chance}` wins against a best reply."""
    bids = all_bids(sum(dice), faces, wild)

    def ending(history, reach, own):
        rival_bid = len(history) % 2 == player
        won = (hand for hand in reach if holds(history[-1], hand + own, wild) == rival_bid)
        return sum(reach[hand] for hand in won)

    def rival_wins(history, reach, own):
        raises = [bid for bid in bids if not history or bid > history[-1]]
        if len(history) % 2 != player:
            options = [rival_wins((*history, bid), reach, own) for bid in raises]
            return max([*options, ending(history, reach, own)] if history else options)
        total = 0
        for move in raises + [CHALLENGE] * bool(history):
            after = {hand: reach[hand] * policy(hand, history).get(move, 0) for hand in reach}
            if after := {hand: chance for hand, chance in after.items() if chance}:
                over = move == CHALLENGE
                total += (
                    ending(history, after, own)
                    if over
                    else rival_wins((*history, move), after, own)
                )
        return total

    start = dict.fromkeys(throws(dice[player], faces), Fraction(1, faces ** sum(dice)))
    return 1 - sum(rival_wins((), start, own) for own in throws(dice[1 - player], faces))
