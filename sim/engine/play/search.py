"""`mcts:N`: one information-set tree search for every game.

A node stands for the moves made so far plus what its mover knows: chance's outcomes where nothing
is hidden, and otherwise the mover's own secret and legal moves. So no seat's statistics depend on
another's hand, and a node's moves never change.
"""

from math import log, sqrt
from typing import Any

from sim.engine.contract.chance import NO_TRAIL, Rng
from sim.engine.contract.joint_moves import TOGETHER, whose_go
from sim.engine.contract.kernels import in_python_as, kernel
from sim.engine.contract.state import OVER
from sim.engine.play.backend import SearchBackend
from sim.engine.play.margins import has_margins
from sim.engine.play.shares import OPEN, share_out, share_outcome
from sim.engine.play.tree import BEATS, EDGES_USED, MAX_DEPTH, SCORED, SEARCHES, Tree
from sim.engine.play.workspace import Workspace

NO_ROOM = -1
PLAYOUT_LIMIT = 10_000  # moves, after which a playout counts as a draw
LOST = -1e9  # the worth of a move that is proven to lose
DOUBT = 0.1  # with rated moves, an untried one is taken to be this much worse than its node


@kernel
def rate_with_copies(game: SearchBackend, tree: Tree, state: Any, rules: Any) -> None:
    """Have the whole list rated, then keep the first of equal moves, with their greatest weight."""
    moves, weights, kept = tree.moves, tree.weights, 0
    listed = game.legal_moves(state, rules, moves)
    for i in range(listed):
        weights[i] = 1.0
    game.rate_moves(state, rules, moves[:listed], weights[:listed])
    for i in range(listed):
        place = game.place_of(moves[i], moves, kept)
        if not 0 <= place < kept:
            moves[kept], weights[kept] = moves[i], weights[i]
            kept += 1
        elif weights[i] > weights[place]:
            weights[place] = weights[i]


@kernel
def rate(
    game: SearchBackend, tree: Tree, count: int, copies: bool, state: Any, rules: Any, rng: Rng
) -> int:
    """Leave the moves worth a look in `tree.moves`, with weights that add up to 1."""
    moves, weights = tree.moves, tree.weights
    if copies:
        rate_with_copies(game, tree, state, rules)
    for i in range(count):  # shuffled, so that ties favour no move
        j = game.below(rng, i + 1)
        moves[i], moves[j] = moves[j], moves[i]
        weights[i], weights[j] = (weights[j], weights[i]) if copies else (1.0, 1.0)
    if not copies:
        game.rate_moves(state, rules, moves[:count], weights[:count])
    total, kept = 0.0, 0
    for i in range(count):
        total += weights[i]
    for i in range(count):
        if weights[i] > 0 or not total > 0:
            moves[kept], weights[kept] = moves[i], weights[i] / total if total > 0 else 1 / count
            kept += 1
    return kept


@kernel
def expand(game: SearchBackend, tree: Tree, node: Any, state: Any, rules: Any, rng: Rng) -> bool:
    """Give a new node an edge for each distinct move, if there is room."""
    first, listed = tree.counts[EDGES_USED], game.legal_moves(state, rules, tree.moves)
    legal = game.distinct(tree.moves, listed, tree.places)
    if legal == 0 or first + legal > len(tree.edges):
        return False
    count = rate(game, tree, legal, legal < listed, state, rules, rng) if game.RATED else legal
    tree.counts[EDGES_USED] += count
    node.first, node.count, node.visits, node.total = first, count, 0, 0.0
    node.seat, node.proven, node.complete = state.mover, OPEN, count == legal
    for i in range(count):
        edge = tree.edges[first + i]
        edge.move, edge.worth, edge.visits, edge.proven = tree.moves[i], 0.0, 0, OPEN
        edge.prior = edge.spread = tree.weights[i]
    return True


@kernel(inline=True)
def find_node(game: SearchBackend, tree: Tree, key: int, state: Any, rules: Any, rng: Rng) -> int:
    """The slot of the node with this key, which is added if it is new."""
    last = len(tree.nodes) - 1
    slot = key & last
    while tree.nodes[slot].search == tree.counts[SEARCHES]:
        if tree.nodes[slot].key == key:
            return slot
        slot = (slot + 1) & last
    node = tree.nodes[slot]
    if not expand(game, tree, node, state, rules, rng):
        return NO_ROOM
    node.key, node.search = key, tree.counts[SEARCHES]
    return slot


@kernel(inline=True)
def select(game: SearchBackend, tree: Tree, slot: int, rng: Rng) -> int:
    """The edge to follow: by UCB1, or by PUCT where the game rates its moves."""
    node = tree.nodes[slot]
    edges, first, visits = tree.edges, int(node.first), int(node.visits)
    if not game.RATED and visits < node.count:
        fresh, other = (
            edges[first + visits],
            edges[first + visits + game.below(rng, node.count - visits)],
        )
        fresh.move, other.move = other.move, fresh.move
        return first + visits
    pull = tree.advice.explore * sqrt(visits + 1 if game.RATED else log(visits))
    untried = node.total / max(visits, 1) - DOUBT
    if game.SIDES and tree.counts[SCORED] and has_margins(tree, slot):
        return game.by_margin(tree, slot, pull, untried, False)
    best, best_bound = first, 2 * LOST
    for i in range(first, first + node.count):
        edge = edges[i]
        bound = (untried if game.RATED and edge.visits == 0 else edge.worth) + pull * edge.spread
        if bound > best_bound:
            best, best_bound = i, bound
    return best


@kernel(inline=True)
def descend(
    game: SearchBackend, tree: Tree, root: int, trial: Any, rules: Any, horizon: int, rng: Rng
) -> tuple[int, int]:
    """Follow the tree to its rim. Returns the depth, and the outcome of a proven node there."""
    depth, history, searcher = 0, 0, trial.mover
    blank_trail = NO_TRAIL if game.HIDDEN else 0
    for _ in range(MAX_DEPTH):
        if game.PLAIN and trial.__rulesweep_choosers__ and whose_go(trial) == TOGETHER:
            depth, history, move, fresh = game.pick_together(root, depth, history, trial, rng)
            rng.trail = blank_trail
            game.apply(trial, rules, move, rng)
        elif tree.advice.model_rivals and trial.mover != searcher:
            move, fresh = game.playout_move(trial, rules, tree.moves, rng), False
            tree.path[depth - 1].certain = False
            rng.trail = blank_trail
            game.apply(trial, rules, move, rng)
        else:
            slot = root
            if depth > 0:
                key = game.movers_key(tree, history, trial, rules) if game.HIDDEN else history
                slot = find_node(game, tree, key, trial, rules, rng)
            if slot == NO_ROOM:
                break
            # With scores, a proof still leaves the margin to be found.
            if tree.nodes[slot].proven != OPEN and not tree.counts[SCORED]:
                return depth, int(tree.nodes[slot].proven)
            step = tree.path[depth]
            step.node, step.edge = slot, select(game, tree, slot, rng)
            move, fresh = tree.edges[step.edge].move, tree.edges[step.edge].visits == 0
            rng.trail = blank_trail
            game.apply(trial, rules, move, rng)
            step.certain = not game.HIDDEN and rng.trail == 0
            if game.PLAIN:
                step.together = False
            depth += 1
        if trial.mover == OVER or fresh or trial.checkpoints >= horizon:
            break
        history = game.mix(history if game.HIDDEN else history ^ rng.trail, move)
    return depth, OPEN


def _hurry_in_python(game: SearchBackend, trial: Any, last: int, most: int, rng: Rng) -> int:
    return game.hurry_playout(trial, last, most, rng) if game.PLAIN else most


@in_python_as(_hurry_in_python)
@kernel(inline=True)
def hurry_playout(game: SearchBackend, trial: Any, last: int, most: int, rng: Rng) -> int:
    """See `SearchBackend.hurry_playout`. Compiled, there is nothing to gain."""
    return most


@kernel(inline=True)
def play_out(
    game: SearchBackend, tree: Tree, trial: Any, rules: Any, horizon: int, rng: Rng
) -> int:
    """Play on from the rim, and leave each seat's chance in `tree.chances`.

    Returns the outcome if the game was over at the rim already.
    """
    last = min(horizon, trial.checkpoints + tree.advice.playout_steps)
    moves, was_over = tree.moves, trial.mover == OVER
    for _ in range(hurry_playout(game, trial, last, PLAYOUT_LIMIT, rng)):
        if trial.mover == OVER or trial.checkpoints >= last:
            break
        game.apply(trial, rules, game.playout_move(trial, rules, moves, rng), rng)
    outcome = share_out(trial, rules.seats, tree.chances)
    if trial.mover != OVER:
        game.evaluate(trial, rules, tree.chances)
        if game.SIDES and trial.__rulesweep_teams__ != 0:
            game.pool_by_team(trial, rules.seats, tree.chances)
    return outcome if was_over else OPEN


@kernel
def prove(game: SearchBackend, tree: Tree, slot: int, edge: Any, outcome: int) -> int:
    """Note that an edge leads to a certain outcome. Returns its node's, if that follows."""
    node, note = tree.nodes[slot], tree.notes[slot]
    edge.proven, wins = outcome, outcome >> int(node.seat) & 1 != 0
    if not wins:
        edge.worth = LOST
    teamed = game.SIDES and note.search == tree.counts[SEARCHES] and note.teams != 0
    if teamed or not wins:
        agreed, tried, won = node.complete, True, OPEN
        for i in range(node.first, node.first + node.count):
            other = tree.edges[i]
            agreed &= other.proven == outcome
            tried &= other.visits > 0
            won = int(other.proven) if other.proven >> node.seat & 1 else won
        # Where teams can change, the mover may as well win with other partners. So its win is
        # theirs only once every move has been tried, and all ended with the same teams.
        if teamed and won != OPEN and tried and note.alike == node.visits:
            outcome = won
        elif not agreed:
            return OPEN
    node.proven = outcome
    return outcome


@kernel(inline=True)
def back_up(
    game: SearchBackend, tree: Tree, depth: int, outcome: int, end: Any, seats: int
) -> None:
    """Credit the simulation to each move on its path, and carry a proof up as far as it holds."""
    detailed = game.SIDES and (
        (tree.counts[SCORED] | end.__rulesweep_teams__ | end.__rulesweep_scored__) != 0
    )
    for level in range(depth - 1, -1, -1):
        step = tree.path[level]
        node, edge = tree.nodes[step.node], tree.edges[step.edge]
        chance = tree.chances[node.seat]
        node.visits += 1
        node.total += chance
        edge.visits += 1
        edge.worth += (chance - edge.worth) / edge.visits
        edge.spread = edge.prior / (1 + edge.visits) if game.RATED else 1 / sqrt(edge.visits)
        if game.PLAIN and step.together:
            game.learn_together(level, end)
        elif detailed:
            game.take_note(tree, step, end, seats)
        outcome = prove(game, tree, step.node, edge, outcome) if outcome and step.certain else OPEN
        if detailed and node.proven != OPEN:  # whatever else was tried there, for its margin
            outcome = int(node.proven)
            share_outcome(outcome, seats, tree.chances)


@kernel
def best_move(tree: Tree, root: Any) -> int:
    """A proven win, else the most tried move that is not proven to lose."""
    best, best_rank = 0, 2 * LOST
    for i in range(root.first, root.first + root.count):
        edge = tree.edges[i]
        if edge.proven >> root.seat & 1:
            return edge.move
        rank = edge.visits + (edge.worth / 2 if edge.proven == OPEN else LOST)
        if rank > best_rank:
            best, best_rank = edge.move, rank
    return best


@kernel
def search(game: SearchBackend, work: Workspace, budget: int, view: Any, rules: Any) -> int:
    """The mover's choice after `budget` simulations from `view`, a position that it may see."""
    tree, rng, stop = work.tree, work.rngs[view.mover], work.stop
    tree.counts[SEARCHES] += 1
    tree.counts[EDGES_USED] = tree.counts[SCORED] = 0
    root = find_node(game, tree, 0, view, rules, rng)
    horizon = view.checkpoints + tree.advice.horizon_steps
    world, trial, reuses = game.copy_of(view), game.copy_of(view), 0
    for _ in range(budget):
        proven = tree.nodes[root].proven != OPEN and not tree.counts[SCORED]
        if stop[0] or proven or tree.nodes[root].count == 1:
            break
        if game.HIDDEN and reuses <= 0:
            game.assign(world, view)
            game.guess(world, rules, view.mover, rng)
            reuses = tree.advice.guess_reuse
        reuses -= 1
        tree.counts[BEATS] += 1
        game.assign(trial, world)
        depth, outcome = descend(game, tree, root, trial, rules, horizon, rng)
        rng.trail = NO_TRAIL
        if outcome == OPEN:
            outcome = play_out(game, tree, trial, rules, horizon, rng)
        else:
            share_outcome(outcome, rules.seats, tree.chances)
        back_up(game, tree, depth, outcome, trial, rules.seats)
    if game.PLAIN and whose_go(view) == TOGETHER and tree.nodes[root].visits > 0:
        return game.move_together(root, rng)
    if game.SIDES and tree.counts[SCORED] and has_margins(tree, root):
        return tree.edges[game.by_margin(tree, root, 0.0, 0.0, True)].move
    return best_move(tree, tree.nodes[root])
