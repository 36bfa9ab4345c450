"""How the search uses scores: among the moves that it cannot tell apart by wins, margins decide.

A move is a *contender* unless another is clearly likelier to win. Only a contender is played. One
with a smaller margin than the best contender's is marked down, and so is tried less often. Margins
are measured against their own range, so the scale of the scores does not matter.
"""

from math import log, sqrt
from typing import Any

from sim.engine.contract.kernels import kernel, never_inlined
from sim.engine.contract.result import side_of
from sim.engine.contract.state import OVER
from sim.engine.play.shares import ALL_LOSE, OPEN
from sim.engine.play.tree import SCORED, SEARCHES, Tree

# The most that a move is marked down, over the fourth root of its node's visits. With more, a long
# shot that usually loses by a lot would be dropped before it had ever come off.
MOST_MARKDOWN = 0.55
TINY = 1e-9  # a difference in value that only rounding makes
CAUTION = 0.5  # over the root of its visits: what the final choice takes off a move for luck


@kernel
def margin_of(state: Any, seats: int, seat: int) -> float:
    """The lead over the best other side. With one side, the score itself. More is better."""
    scores, side = state.__rulesweep_scores__, side_of(state, seats, seat)
    sign, best, found = -1.0 if state.__rulesweep_lowest_wins__ else 1.0, 0.0, False
    for other in range(seats):
        if not side >> other & 1 and (not found or sign * scores[other] > best):
            best, found = sign * scores[other], True
    return sign * scores[seat] - best


@kernel
def _add_margin(note: Any, tally: Any, margin: float) -> None:
    note.scored += 1
    note.margin += (margin - note.margin) / note.scored
    note.lowest = margin if note.scored == 1 or margin < note.lowest else note.lowest
    note.highest = margin if note.scored == 1 or margin > note.highest else note.highest
    tally.scored += 1
    tally.margin += (margin - tally.margin) / tally.scored


@never_inlined
def take_note(tree: Tree, step: Any, end: Any, seats: int) -> None:
    """Credit a move with the teams and the scores with which the simulation has ended."""
    node, note, tally = tree.nodes[step.node], tree.notes[step.node], tree.tallies[step.edge]
    if note.search != tree.counts[SEARCHES]:
        note.search, note.teams = tree.counts[SEARCHES], 0
        note.alike, note.scored, note.margin = 0, 0, 0.0
        for i in range(node.first, node.first + node.count):
            blank = tree.tallies[i]
            blank.scored, blank.margin, blank.between = 0, 0.0, 0.0
    if end.__rulesweep_teams__ != 0 and note.teams in (0, end.__rulesweep_teams__):
        note.teams, note.alike = end.__rulesweep_teams__, note.alike + 1
    tally.between += tree.chances[node.seat] * (1 - tree.chances[node.seat])
    if end.__rulesweep_scored__ == seats and end.mover == OVER:
        tree.counts[SCORED] = 1
        _add_margin(note, tally, margin_of(end, seats, int(node.seat)))


@kernel(inline=True)
def has_margins(tree: Tree, slot: int) -> bool:
    return tree.notes[slot].search == tree.counts[SEARCHES] and tree.notes[slot].scored > 0


@kernel(inline=True)
def _chance(edge: Any, seat: int) -> float:
    return edge.worth if edge.proven == OPEN else float(edge.proven >> seat & 1)


@kernel
def _likeliest(tree: Tree, node: Any, errors: float) -> int:
    """The edge whose chance is the highest after a deduction for luck."""
    mean = node.total / node.visits
    luck, best, best_bound = errors * sqrt(max(mean * (1 - mean), 0.0)), 0, -1e308
    for i in range(node.first, node.first + node.count):
        edge = tree.edges[i]
        if edge.proven >> node.seat & 1:
            return i
        # An untried move comes after all others but those that are proven to lose.
        bound = edge.worth - luck / sqrt(edge.visits) if edge.visits else -1e3
        if bound > best_bound:
            best, best_bound = i, bound
    return best


@kernel
def _contends(tree: Tree, seat: int, place: int, likeliest: int, errors: float) -> bool:
    """Whether its chance is within so many standard errors of the likeliest edge's."""
    edge, rival = tree.edges[place], tree.edges[likeliest]
    mine, theirs = _chance(edge, seat), _chance(rival, seat)
    if edge.visits == 0 or rival.visits == 0:
        return False
    if edge.proven == ALL_LOSE and rival.proven != ALL_LOSE:
        return False  # where a score falls with time, giving up would always look best
    if mine >= theirs:
        return True
    if edge.proven != OPEN or rival.proven != OPEN:
        return False
    count, others = float(edge.visits), float(rival.visits)
    mean = (mine * count + theirs * others) / (count + others)
    between = (tree.tallies[place].between + tree.tallies[likeliest].between) / (count + others)
    variance = (mean * (1 - mean) - between) * (1 / count + 1 / others)
    return (theirs - mine) ** 2 < errors**2 * variance


@never_inlined
def by_margin(tree: Tree, slot: int, pull: float, untried: float, final: bool) -> int:
    """The edge to follow, with a `pull` to explore. Or, if `final`, the one to play."""
    node, note = tree.nodes[slot], tree.notes[slot]
    first, end, seat = int(node.first), int(node.first + node.count), int(node.seat)
    # The more moves there are, and the more often they are compared, the more luck can do.
    errors = sqrt(log(float(node.count) ** 2 * sqrt(node.visits) / 16 + 1))
    likeliest = _likeliest(tree, node, errors)
    top, widest = likeliest, -1e308
    for i in range(first, end):
        margin = tree.tallies[i].margin if tree.tallies[i].scored else note.margin
        if margin > widest and _contends(tree, seat, i, likeliest, errors):
            top, widest = i, margin
    # No long shot is worth seeking if the best margin always wins, or if every move must lose.
    all_lost = tree.edges[likeliest].worth < 0 and tree.edges[likeliest].proven != OPEN
    settled = all_lost or _chance(tree.edges[top], seat) >= 1
    most = 1.0 if settled else MOST_MARKDOWN / sqrt(sqrt(node.visits))
    unit = (note.highest - note.lowest) / 2  # a margin that counts as much as a win
    best, best_bound = likeliest, -1e308
    for i in range(first, end):
        edge, tally = tree.edges[i], tree.tallies[i]
        gap = widest - (tally.margin if tally.scored else note.margin)
        gap = gap / unit if gap > 0 and unit > 0 else 0.0
        bound = _chance(edge, seat) if edge.visits else untried
        if final:
            bound -= gap + CAUTION / sqrt(max(edge.visits, 1))
        else:
            bound += pull * float(edge.spread) - gap * most / (gap + most)
        unproven = not final and edge.proven == OPEN  # it may yet turn out to be a contender
        if bound > best_bound + TINY and (unproven or _contends(tree, seat, i, likeliest, errors)):
            best, best_bound = i, bound
    return best
