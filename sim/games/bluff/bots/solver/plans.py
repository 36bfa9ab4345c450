"""One player's strategy for a round, in whole numbers, so that it can be judged exactly."""

from typing import NamedTuple

import numpy as np

from sim.engine import entry, kernel
from sim.games.bluff.bots.solver.regret import Learner
from sim.games.bluff.bots.solver.tree import CELLS, EDGES, Odds, Tree

UNIT = 1 << 20  # the weight of certainty
FAINT = 0.0005  # a move made less often is taken for a trace of early learning, and dropped


class Plan(NamedTuple):
    """A tree of steps. Step 0 is the start of the round; each other is a bid by the player.

    A hand's weight at a step is its chance, out of UNIT, of making all the bids up to it. When
    the opponent bids, the weight that goes to no reply challenges. So a plan covers every history.
    """

    heard: np.ndarray  # [step]: the opponent's bid that it answers, -1 for an opening
    said: np.ndarray  # [step]: -1 at the start
    replies: np.ndarray  # step s is followed by steps replies[s]:replies[s + 1], sorted by heard
    entries: np.ndarray  # step s has the entries entries[s]:entries[s + 1]
    hand: np.ndarray  # [entry]
    weight: np.ndarray  # [entry]


def plan_of(learner: Learner) -> Plan:
    """The player's average strategy so far."""
    tree, player, hands = learner.tree, learner.player, learner.hands
    steps = tree.used[EDGES] + 2
    entries = np.count_nonzero(tree.average[: tree.used[CELLS]]) + 2 * hands
    plan = Plan(*(np.zeros(size, np.int32) for size in [steps] * 4 + [entries] * 2))
    node_of = np.zeros(steps, np.int32)
    shares = np.zeros((len(learner.odds.face) + 1, hands), np.int32)
    steps = _write(learner.odds, tree, player, plan, node_of, shares)
    entries = plan.entries[steps]
    sizes = [steps, steps, steps + 1, steps + 1, entries, entries]
    return Plan(*(array[:size].copy() for array, size in zip(plan, sizes, strict=True)))


@entry
def _write(
    odds: Odds, tree: Tree, player: int, plan: Plan, node_of: np.ndarray, shares: np.ndarray
) -> int:
    """Walk the tree breadth first, and return the number of steps."""
    hands = shares.shape[1]
    plan.heard[0], plan.said[0], plan.entries[1] = -1, -1, hands
    for hand in range(hands):
        plan.hand[hand], plan.weight[hand] = hand, UNIT
    step, steps = 0, 1
    while step < steps:
        plan.replies[step] = steps
        node = node_of[step]
        opens = step == 0 and player == 0
        moves = len(odds.face) - plan.said[step] if step == 0 or node else 0
        for move in range(1 if opens else moves):
            turn = 0 if opens else tree.child[tree.edge[node] + move]
            if opens or turn:
                _share_out(odds, tree, turn, plan, step, shares)
                steps = _append(odds, tree, turn, plan, step, steps, shares, node_of)
        step += 1
    plan.replies[steps] = steps
    return steps


@kernel
def _share_out(
    odds: Odds, tree: Tree, node: int, plan: Plan, step: int, shares: np.ndarray
) -> None:
    """Split each hand's weight among the moves at a node; its likeliest gets what is left."""
    width, moves = odds.width[tree.mover[node]], len(odds.face) - tree.last[node]
    for index in range(plan.entries[step], plan.entries[step + 1]):
        hand, weight = plan.hand[index], plan.weight[index]
        average = tree.average[tree.cell[node] + hand :]
        likeliest, total = int(node == 0), 0.0
        for move in range(moves):
            total += average[move * width]
            if average[move * width] > average[likeliest * width]:
                likeliest = move
        left = weight
        for move in range(moves):
            chance = average[move * width] / total if total > 0 else 0.0
            shares[move, hand] = int(weight * chance) if chance > FAINT else 0
            left -= shares[move, hand]
        shares[likeliest, hand] += left


@kernel
def _append(
    odds: Odds,
    tree: Tree,
    node: int,
    plan: Plan,
    step: int,
    steps: int,
    shares: np.ndarray,
    node_of: np.ndarray,
) -> int:
    """Add a step for each raise at a node that some hand makes."""
    last = tree.last[node]
    for move in range(1, len(odds.face) - last):
        end = plan.entries[steps]
        for index in range(plan.entries[step], plan.entries[step + 1]):
            hand = plan.hand[index]
            if shares[move, hand]:
                plan.hand[end], plan.weight[end] = hand, shares[move, hand]
                end += 1
        if end > plan.entries[steps]:
            plan.heard[steps], plan.said[steps] = last, last + move
            node_of[steps] = tree.child[tree.edge[node] + move]
            steps += 1
            plan.entries[steps] = end
    return steps
