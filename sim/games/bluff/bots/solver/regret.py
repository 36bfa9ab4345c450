"""Find one player's strategy for a round: discounted CFR with perfect recall, on a growing tree.

A node is a history of bids, and exists once play has reached it often enough. Off the tree the
mover is taken to challenge, except that a hopeful player, when it learns, counts on its best last
move there. Hope draws it to the other's weak spots, so the tree grows exactly there. The rival of
the player whose strategy is wanted is always hopeful, and may make any bid.

Nothing here needs to be right for the bounds to hold: `proof` judges the result.
"""

import numpy as np

from sim.engine import entry, kernel
from sim.games.bluff.bots.solver.rounds import Counts
from sim.games.bluff.bots.solver.tree import (
    CELLS,
    EDGES,
    NODES,
    Odds,
    Scratch,
    Tree,
    allocate,
    odds_of,
)

MAX_BIDS = 16  # before a raise; the game's state recalls no more
GROW_AT = 0.001  # the chance of reaching a history, summed over iterations, that makes it a node

ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
TINY = np.float32(1e-15)  # anything less is 0, which keeps slow subnormal numbers out
RARE = np.float32(1e-7)  # a hand that reaches a node less often is ignored there


class Learner:
    """The search for the strategy of `player`, who never bids below the rung `floor`."""

    def __init__(self, counts: Counts, player: int, floor: int, hopeful: bool, effort: int) -> None:
        self.player = player
        self.hands = int(counts.hands[player])
        self.odds = odds_of(counts, player, floor, hopeful)
        self.tree, self.scratch = allocate(self.odds, effort)
        self.iterations = 0

    def learn(self, iterations: int, effort: int) -> int:
        """Iterate so often, or until `effort` is used up. Returns the work done."""
        start = self.iterations
        self.iterations, work = _run(
            self.odds, self.tree, self.scratch, start, start + iterations, effort
        )
        return work


@entry
def _run(
    odds: Odds, tree: Tree, scratch: Scratch, iteration: int, stop: int, effort: int
) -> tuple[int, int]:
    if tree.used[NODES] == 0:
        _grow(odds, tree, -1, 0)
    work = 0
    while iteration < stop and work < effort:
        iteration += 1
        work += _iterate(odds, tree, scratch, iteration)
    return iteration, work


@kernel
def _iterate(odds: Odds, tree: Tree, scratch: Scratch, iteration: int) -> int:
    """Let each player learn once. The work returned is roughly in nanoseconds."""
    keep = np.float32(iteration**1.5 / (iteration**1.5 + 1))
    weight = np.float32(float(iteration) ** 3)
    work = 0
    for learner in range(2):
        scratch.visited[: tree.used[NODES]] = False
        scratch.visited[0] = True
        for player in range(2):
            _copy(odds.chance[player], scratch.reach[player, 0], odds.width[player])
        node = 0
        while node < tree.used[NODES]:
            if scratch.visited[node]:
                _descend(odds, tree, scratch, node, learner, weight)
            node += 1
        for node in range(tree.used[NODES] - 1, -1, -1):
            if not scratch.visited[node]:
                continue
            if tree.mover[node] == learner:
                work += _value_moves(odds, tree, scratch, node)
                _learn(odds, tree, scratch, node, keep)
            else:
                work += _value_replies(odds, tree, scratch, node)
    return work


@kernel
def _grow(odds: Odds, tree: Tree, last: int, bids: int) -> int:
    """Add a node at which every hand makes the first legal move; 0 if there is no room."""
    node, edge, cell = tree.used[NODES], tree.used[EDGES], tree.used[CELLS]
    moves, width = len(odds.face) - last, odds.width[bids % 2]
    if bids > MAX_BIDS or node == len(tree.last) or cell + moves * width > len(tree.policy):
        return 0
    tree.last[node], tree.mover[node], tree.bids[node] = last, bids % 2, bids
    tree.edge[node], tree.cell[node] = edge, cell
    first = odds.floor[0] + 1 if last < 0 else 0
    tree.played[edge + first] = True
    tree.policy[cell + first * width : cell + (first + 1) * width] = ONE
    tree.used[NODES] += 1
    tree.used[EDGES] += moves
    tree.used[CELLS] += moves * width
    return node


@kernel
def _descend(
    odds: Odds, tree: Tree, scratch: Scratch, node: int, learner: int, weight: np.float32
) -> None:
    """Pass both players' reach on to every raise by the learner, and those the opponent makes."""
    mover, last, rungs = tree.mover[node], tree.last[node], len(odds.face)
    width, other_width = odds.width[mover], odds.width[1 - mover]
    reach, other = scratch.reach[mover, node], scratch.reach[1 - mover, node]
    present = scratch.present[: _present(reach, width, scratch.present)]
    other_mass = ZERO
    for hand in range(other_width):
        other_mass += other[hand]
    for move in range(rungs - last):
        edge, cell = tree.edge[node] + move, tree.cell[node] + move * width
        policy, average = tree.policy[cell:], tree.average[cell:]
        mass = ZERO
        if tree.played[edge]:
            for hand in present:
                mass += reach[hand] * policy[hand]
        if mass > ZERO and mover != learner:
            for hand in present:
                average[hand] += weight * reach[hand] * policy[hand]
        if mass > ZERO and tree.child[edge] == 0 and 0 < move < rungs - 1 - last:
            tree.heat[edge] += mass * other_mass
            if tree.heat[edge] > GROW_AT:
                tree.child[edge] = _grow(odds, tree, last + move, tree.bids[node] + 1)
        child = tree.child[edge]
        if child and (mass > ZERO or mover == learner):
            scratch.visited[child] = True
            _copy(other, scratch.reach[1 - mover, child], other_width)
            onward = scratch.reach[mover, child]
            for hand in range(width):
                onward[hand] = reach[hand] * policy[hand]


@kernel
def _value_replies(odds: Odds, tree: Tree, scratch: Scratch, node: int) -> int:
    """The learner's value where the opponent moves. Returns the work done."""
    mover, last, rungs = tree.mover[node], tree.last[node], len(odds.face)
    learner, width = 1 - mover, odds.width[1 - mover]
    reach, value = scratch.reach[mover, node], scratch.value[node]
    best, raised = scratch.rows[0], scratch.rows[1]
    present = scratch.present[: _present(reach, odds.width[mover], scratch.present)]
    faces = len(scratch.tally)
    work = 200 + 4 * odds.width[mover]
    value[:width] = ZERO
    for move in range(rungs - last):
        edge, bid = tree.edge[node] + move, last + move
        if not tree.played[edge]:
            continue
        work += 20 + 4 * len(present)
        if tree.child[edge]:
            if scratch.visited[tree.child[edge]]:
                _add(scratch.value[tree.child[edge]], value, width)
            continue
        policy = tree.policy[tree.cell[node] + move * odds.width[mover] :]
        scratch.tally[:] = ZERO
        hands = 0
        for hand in present:
            if policy[hand] > ZERO:
                hands += 1
                _count(odds.matches[mover], hand, reach[hand] * policy[hand], scratch.tally)
        if hands == 0:
            continue
        _showdown(odds, scratch, learner, bid, move == 0, best)
        # Against a sure challenge, only a sure raise or the lowest on a face can be best.
        tried = 0
        top = rungs if move and odds.hopeful[learner] else 0
        for higher in range(max(bid + 1, odds.floor[learner]), top):
            kind = faces if odds.holds[higher, 0] == ONE else odds.face[higher]
            if not tried >> kind & 1:
                tried |= 1 << kind
                _showdown(odds, scratch, learner, higher, True, raised)
                for hand in range(width):
                    best[hand] = max(best[hand], raised[hand])
        _add(best, value, width)
        work += 2 * faces * hands + (faces if top else 1) * (30 + width)
    return work


@kernel
def _value_moves(odds: Odds, tree: Tree, scratch: Scratch, node: int) -> int:
    """The value of each of the learner's moves, into `scratch.moves`. Returns the work done."""
    learner, last = tree.mover[node], tree.last[node]
    width, moves = odds.width[learner], len(odds.face) - last
    reach = scratch.reach[1 - learner, node]
    present = scratch.present[: _present(reach, odds.width[1 - learner], scratch.present)]
    scratch.tally[:] = ZERO
    for hand in present:
        _count(odds.matches[1 - learner], hand, reach[hand], scratch.tally)
    lowest = max(odds.floor[tree.mover[node]] - last, 1)
    for move in range(int(last < 0), moves):
        if 0 < move < lowest:
            continue
        child = tree.child[tree.edge[node] + move]
        if child:
            _copy(scratch.value[child], scratch.moves[move], width)
        else:
            _showdown(odds, scratch, learner, last + move, move > 0, scratch.moves[move])
    return 200 + (moves - lowest + 1) * (80 + 2 * width) + 2 * len(present) * len(scratch.tally)


@kernel
def _learn(odds: Odds, tree: Tree, scratch: Scratch, node: int, keep: np.float32) -> None:
    """Match the policy to the discounted regrets, and value the node under the new policy."""
    last, width = tree.last[node], odds.width[tree.mover[node]]
    lowest, moves = max(odds.floor[tree.mover[node]] - last, 1), len(odds.face) - last
    first = lowest if last < 0 else 0
    value, total = scratch.value[node], scratch.rows[0]
    _expect(tree, scratch, node, moves, width)
    total[:width] = ZERO
    for move in range(first, moves):
        if 0 < move < lowest:
            continue
        regret, gain = tree.regret[tree.cell[node] + move * width :], scratch.moves[move]
        for hand in range(width):
            summed = regret[hand] + gain[hand] - value[hand]
            summed *= keep if summed > ZERO else HALF
            regret[hand] = summed if abs(summed) > TINY else ZERO
            total[hand] += max(regret[hand], ZERO)
    for move in range(first, moves):
        if 0 < move < lowest:
            continue
        cell = tree.cell[node] + move * width
        regret, policy = tree.regret[cell:], tree.policy[cell:]
        default = ONE if move == first else ZERO
        played = False
        for hand in range(width):
            share = max(regret[hand], ZERO) / max(total[hand], TINY)
            policy[hand] = share if total[hand] > ZERO else default
            played |= policy[hand] > ZERO
        tree.played[tree.edge[node] + move] = played
    _expect(tree, scratch, node, moves, width)


@kernel
def _expect(tree: Tree, scratch: Scratch, node: int, moves: int, width: int) -> None:
    value = scratch.value[node]
    value[:width] = ZERO
    for move in range(moves):
        if tree.played[tree.edge[node] + move]:
            policy, gain = tree.policy[tree.cell[node] + move * width :], scratch.moves[move]
            for hand in range(width):
                value[hand] += policy[hand] * gain[hand]


@kernel
def _showdown(
    odds: Odds, scratch: Scratch, learner: int, bid: int, bidder: bool, out: np.ndarray
) -> None:
    """What each hand wins against the tallied hands when `bid` is challenged."""
    face, wins = odds.face[bid], scratch.wins
    tally, holds, matches = scratch.tally[face], odds.holds[bid], odds.matches[learner, face]
    for own in range(odds.dice[learner] + 1):
        won = ZERO
        for other in range(odds.dice[1 - learner] + 1):
            won += tally[other] * (holds[own + other] if bidder else ONE - holds[own + other])
        wins[own] = won
    for hand in range(odds.width[learner]):
        out[hand] = wins[matches[hand]]


@kernel
def _count(matches: np.ndarray, hand: int, mass: float, tally: np.ndarray) -> None:
    for face in range(len(tally)):
        tally[face, matches[face, hand]] += mass


@kernel
def _present(reach: np.ndarray, width: int, out: np.ndarray) -> int:
    """List the hands that reach a node, and return how many there are."""
    found = 0
    for hand in range(width):
        out[found] = hand
        found += reach[hand] > RARE
    return found


@kernel
def _copy(source: np.ndarray, target: np.ndarray, width: int) -> None:
    for hand in range(width):
        target[hand] = source[hand]


@kernel
def _add(source: np.ndarray, target: np.ndarray, width: int) -> None:
    for hand in range(width):
        target[hand] += source[hand]
