"""What a plan guarantees: an exact best response to it, with perfect recall, in whole numbers.

The responder may make any bid at any time. The search still ends soon, because a history that
leaves the plan's tree is challenged at once.
"""

from fractions import Fraction

import numpy as np

from sim.engine import entry, kernel
from sim.games.bluff.bots.solver.plans import UNIT, Plan
from sim.games.bluff.bots.solver.rounds import Counts

MAX_THROWS = (1 << 62) // UNIT  # of all unseen dice together, so that no sum overflows


def guarantee(counts: Counts, player: int, plan: Plan) -> Fraction:
    """The chance that `player` wins the round by following `plan` against its best response."""
    throws = counts.pools * int(counts.ways[0].sum()) * int(counts.ways[1].sum())
    if throws > MAX_THROWS:
        raise OverflowError("too many dice for exact 64-bit sums")
    _check(counts, player, plan)
    hands = counts.hands[1 - player]
    value = np.zeros((len(plan.said), hands), np.int64)
    tally = np.zeros((counts.matches.shape[1], counts.dice[player] + 1), np.int64)
    rows = np.zeros((3, max(hands, *counts.dice + 1)), np.int64)
    _respond(counts, player, plan, value, tally, rows)
    return 1 - Fraction(int(value[0] @ counts.ways[1 - player, :hands]), throws * UNIT)


def _check(counts: Counts, player: int, plan: Plan) -> None:
    """Refuse a plan that is no strategy: it must bid legally, and spend only weight it has."""
    hands, rungs, steps = counts.hands[player], len(counts.face), len(plan.said)
    parent = np.repeat(np.arange(steps), np.diff(plan.replies))
    heard, said = plan.heard[1:], plan.said[1:]
    opening = (parent == 0) & (player == 0)
    turn = parent * (rungs + 1) + heard + 1
    in_order = (
        plan.replies[0] == 1
        and plan.said[0] == -1
        and np.all(parent < np.arange(1, steps))
        and np.all(np.where(opening, heard == -1, heard > plan.said[parent]))
        and np.all((heard < said) & (said < rungs))
        and np.all(np.diff(turn * rungs + said) > 0)
    )
    step = np.repeat(np.arange(steps), np.diff(plan.entries))
    held = np.zeros((steps, hands), np.int64)
    np.add.at(held, (step, plan.hand), plan.weight)
    starts = np.flatnonzero(np.diff(turn, prepend=-1))
    spent = np.add.reduceat(held[1:], starts) if len(starts) else held[:0]
    in_budget = (
        np.all(plan.weight > 0)
        and np.all(held[0] == UNIT)
        and np.all(spent <= held[parent[starts]])
        and (player == 1 or np.array_equal(spent[:1], held[:1]))
    )
    if not (in_order and in_budget):
        raise ValueError("the plan is not a strategy for this round")


@entry
def _respond(
    counts: Counts, player: int, plan: Plan, value: np.ndarray, tally: np.ndarray, rows: np.ndarray
) -> None:
    """Fill in, for each step and responding hand, the weight of the deals that it can win."""
    responder = 1 - player
    hands, option = counts.hands[responder], rows[0]
    for step in range(len(plan.said) - 1, -1, -1):
        best, said = value[step], plan.said[step]
        reply, end = plan.replies[step], plan.replies[step + 1]
        if step == 0 and player == 0:
            for opening in range(reply, end):
                for hand in range(hands):
                    best[hand] += value[opening, hand]
            return
        tally[:] = 0
        for face in range(len(tally)):
            _count(counts, player, plan, step, face, 1, tally[face])
        if step > 0:
            _showdown(counts, responder, said, False, tally[counts.face[said]], rows[1], best)
        for bid in range(said + 1, len(counts.face)):
            face, challengers, first = counts.face[bid], rows[2], reply
            for matches in range(tally.shape[1]):
                challengers[matches] = tally[face, matches]
            while reply < end and plan.heard[reply] == bid:
                _count(counts, player, plan, reply, face, -1, challengers)
                reply += 1
            _showdown(counts, responder, bid, True, challengers, rows[1], option)
            for raised in range(first, reply):
                for hand in range(hands):
                    option[hand] += value[raised, hand]
            for hand in range(hands):
                best[hand] = max(best[hand], option[hand])


@kernel
def _count(
    counts: Counts, player: int, plan: Plan, step: int, face: int, sign: int, tally: np.ndarray
) -> None:
    """Add or take away the weight at a step, by how many of a hand's dice match `face`."""
    for index in range(plan.entries[step], plan.entries[step + 1]):
        hand = plan.hand[index]
        weight = counts.ways[player, hand] * plan.weight[index]
        tally[counts.matches[player, face, hand]] += sign * weight


@kernel
def _showdown(
    counts: Counts,
    responder: int,
    bid: int,
    bidder: bool,
    tally: np.ndarray,
    wins: np.ndarray,
    out: np.ndarray,
) -> None:
    """What each responding hand wins from the tallied weight when `bid` is challenged."""
    for own in range(counts.dice[responder] + 1):
        wins[own] = 0
        for other in range(counts.dice[1 - responder] + 1):
            holds = counts.holds[bid, own + other]
            wins[own] += tally[other] * (holds if bidder else counts.pools - holds)
    for hand in range(counts.hands[responder]):
        out[hand] = wins[counts.matches[responder, counts.face[bid], hand]]
