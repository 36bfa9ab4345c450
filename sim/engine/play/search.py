"""`mcts:N`: one information-set tree search for every game. `binding.bind` supplies `game`.

A node stands for the moves made so far plus what its mover knows: chance's outcomes where nothing
is hidden, and otherwise the mover's own secret and legal moves. So no seat's statistics depend on
another's hand, and a node's moves never change.
"""

from math import log, sqrt
from typing import Any, cast

from sim.engine.contract.chance import Rng, below, mix
from sim.engine.contract.primitives import Ints, add64, assign, copy_of
from sim.engine.contract.state import NOBODY, OVER
from sim.engine.play.parts import Parts
from sim.engine.play.tree import MAX_DEPTH, Tree

game = cast(Parts, None)

SEARCHES, EDGES_USED = 0, 1
NO_ROOM = -1
PLAYOUT_LIMIT = 10_000  # moves, after which a playout counts as a draw
LOST = -1e9  # the worth of a move that is proven to lose
DOUBT = 0.1  # with rated moves, an untried one is taken to be this much worse than its node


def rate(tree: Tree, count: int, state: Any, rules: Any, rng: Rng) -> int:
    """Leave the moves worth a look in `tree.moves`, with weights that add up to 1."""
    moves, weights = tree.moves, tree.weights
    for i in range(count):  # shuffled, so that ties favour no move
        j = below(rng, i + 1)
        moves[i], moves[j], weights[i] = moves[j], moves[i], 1.0
    game.rate_moves(state, rules, moves[:count], weights[:count])
    total, kept = 0.0, 0
    for i in range(count):
        total += weights[i]
    for i in range(count):
        if weights[i] > 0 or not total > 0:
            moves[kept], weights[kept] = moves[i], weights[i] / total if total > 0 else 1 / count
            kept += 1
    return kept


def expand(tree: Tree, node: Any, state: Any, rules: Any, rng: Rng) -> bool:
    """Give a new node an edge for each move, if there is room."""
    first, legal = tree.counts[EDGES_USED], game.legal_moves(state, rules, tree.moves)
    if legal == 0 or first + legal > len(tree.edges):
        return False
    count = rate(tree, legal, state, rules, rng) if game.RATED else legal
    tree.counts[EDGES_USED] += count
    node.first, node.count, node.visits, node.total = first, count, 0, 0.0
    node.seat, node.proven, node.complete = state.mover, NOBODY, count == legal
    for i in range(count):
        edge = tree.edges[first + i]
        edge.move, edge.worth, edge.visits, edge.proven = tree.moves[i], 0.0, 0, NOBODY
        edge.prior = edge.spread = tree.weights[i]
    return True


def find_node(tree: Tree, key: int, state: Any, rules: Any, rng: Rng) -> int:
    """The slot of the node with this key, which is added if it is new."""
    last = len(tree.nodes) - 1
    slot = key & last
    while tree.nodes[slot].search == tree.counts[SEARCHES]:
        if tree.nodes[slot].key == key:
            return slot
        slot = (slot + 1) & last
    node = tree.nodes[slot]
    if not expand(tree, node, state, rules, rng):
        return NO_ROOM
    node.key, node.search = key, tree.counts[SEARCHES]
    return slot


def movers_key(tree: Tree, history: int, state: Any, rules: Any) -> int:
    """The key of a position in a game with hidden information."""
    key, options = mix(mix(history, state.mover), game.secret(state, rules, state.mover)), 0
    for i in range(game.legal_moves(state, rules, tree.moves)):
        options = add64(options, mix(0, tree.moves[i]))
    return mix(key, options)


def select(tree: Tree, node: Any, rng: Rng) -> int:
    """The edge to follow: by UCB1, or by PUCT where the game rates its moves."""
    edges, first, visits = tree.edges, int(node.first), int(node.visits)
    if not game.RATED and visits < node.count:
        fresh, other = (
            edges[first + visits],
            edges[first + visits + below(rng, node.count - visits)],
        )
        fresh.move, other.move = other.move, fresh.move
        return first + visits
    pull = tree.advice.explore * sqrt(visits + 1 if game.RATED else log(visits))
    untried = node.total / max(visits, 1) - DOUBT
    best, best_bound = first, 2 * LOST
    for i in range(first, first + node.count):
        edge = edges[i]
        bound = (untried if game.RATED and edge.visits == 0 else edge.worth) + pull * edge.spread
        if bound > best_bound:
            best, best_bound = i, bound
    return best


def descend(
    tree: Tree, root: int, trial: Any, rules: Any, horizon: int, rng: Rng
) -> tuple[int, int]:
    """Follow the tree to its rim. Returns the depth, and the winner if one is proven there."""
    depth, history, searcher = 0, 0, trial.mover
    for _ in range(MAX_DEPTH):
        if tree.advice.model_rivals and trial.mover != searcher:
            move, fresh = game.playout_move(trial, rules, tree.moves, rng), False
            tree.path[depth - 1].certain = False
            rng.trail = 0
            game.apply(trial, rules, move, rng)
        else:
            slot = root
            if depth > 0:
                key = movers_key(tree, history, trial, rules) if game.HIDDEN else history
                slot = find_node(tree, key, trial, rules, rng)
            if slot == NO_ROOM:
                break
            if tree.nodes[slot].proven != NOBODY:
                return depth, int(tree.nodes[slot].proven)
            step = tree.path[depth]
            step.node, step.edge = slot, select(tree, tree.nodes[slot], rng)
            move, fresh = tree.edges[step.edge].move, tree.edges[step.edge].visits == 0
            rng.trail = 0
            game.apply(trial, rules, move, rng)
            step.certain = not game.HIDDEN and rng.trail == 0
            depth += 1
        if trial.mover == OVER:
            return depth, trial.winner
        if fresh or trial.checkpoints >= horizon:
            break
        history = mix(history if game.HIDDEN else history ^ rng.trail, move)
    return depth, NOBODY


def score(tree: Tree, seats: int, winner: int) -> None:
    """A win is worth 1. A draw is shared out, and is worth nothing to a lone player."""
    shared = 1 / seats if winner == NOBODY and seats > 1 else 0.0
    for seat in range(seats):
        tree.chances[seat] = 1.0 if seat == winner else shared


def play_out(tree: Tree, trial: Any, rules: Any, horizon: int, rng: Rng) -> None:
    """Play on from the rim, and leave each seat's chance in `tree.chances`."""
    last = min(horizon, trial.checkpoints + tree.advice.playout_steps)
    moves = tree.moves
    for _ in range(PLAYOUT_LIMIT):
        if trial.mover == OVER or trial.checkpoints >= last:
            break
        game.apply(trial, rules, game.playout_move(trial, rules, moves, rng), rng)
    score(tree, rules.seats, trial.winner if trial.mover == OVER else NOBODY)
    if trial.mover != OVER:
        game.evaluate(trial, rules, tree.chances)


def prove(tree: Tree, node: Any, edge: Any, winner: int) -> int:
    """Note that an edge leads to a certain winner. Returns its node's, if that follows."""
    edge.proven = winner
    if winner != node.seat:
        edge.worth = LOST
        if not node.complete:
            return NOBODY
        for i in range(node.first, node.first + node.count):
            if tree.edges[i].proven != winner:
                return NOBODY
    node.proven = winner
    return winner


def back_up(tree: Tree, depth: int, winner: int) -> None:
    """Credit the simulation to each move on its path, and carry a proof up as far as it holds."""
    for level in range(depth - 1, -1, -1):
        step = tree.path[level]
        node, edge = tree.nodes[step.node], tree.edges[step.edge]
        chance = tree.chances[node.seat]
        node.visits += 1
        node.total += chance
        edge.visits += 1
        edge.worth += (chance - edge.worth) / edge.visits
        edge.spread = edge.prior / (1 + edge.visits) if game.RATED else 1 / sqrt(edge.visits)
        winner = prove(tree, node, edge, winner) if winner != NOBODY and step.certain else NOBODY


def best_move(tree: Tree, root: Any) -> int:
    """A proven win, else the most tried move that is not proven to lose."""
    best, best_rank = 0, 2 * LOST
    for i in range(root.first, root.first + root.count):
        edge = tree.edges[i]
        if edge.proven == root.seat:
            return edge.move
        rank = edge.visits + (edge.worth / 2 if edge.proven == NOBODY else LOST)
        if rank > best_rank:
            best, best_rank = edge.move, rank
    return best


def search(tree: Tree, view: Any, rules: Any, budget: int, rng: Rng, stop: Ints) -> int:
    """The mover's choice after `budget` simulations from `view`, a position that it may see."""
    tree.counts[SEARCHES] += 1
    tree.counts[EDGES_USED] = 0
    root = find_node(tree, 0, view, rules, rng)
    horizon = view.checkpoints + tree.advice.horizon_steps
    world, trial, reuses = copy_of(view), copy_of(view), 0
    for _ in range(budget):
        if stop[0] or tree.nodes[root].proven != NOBODY or tree.nodes[root].count == 1:
            break
        if game.HIDDEN and reuses <= 0:
            assign(world, view)
            game.guess(world, rules, view.mover, rng)
            reuses = tree.advice.guess_reuse
        reuses -= 1
        assign(trial, world)
        depth, winner = descend(tree, root, trial, rules, horizon, rng)
        if winner == NOBODY:
            play_out(tree, trial, rules, horizon, rng)
        else:
            score(tree, rules.seats, winner)
        back_up(tree, depth, winner)
    return best_move(tree, tree.nodes[root])
