"""The solver's plans as one flat array, laid out as `bot` describes.

A compiled bot can be given only an array of floats. The engine calls `write_book` once for a
variant in which `solved` plays.
"""

from contextlib import suppress
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from sim.engine import Floats
from sim.games.bluff.bots.solver.bot import STEP
from sim.games.bluff.bots.solver.budget import Pair, TooLarge, efforts, layouts
from sim.games.bluff.bots.solver.chain import Match
from sim.games.bluff.bots.solver.matches import covered, match_of, possible_pairs
from sim.games.bluff.bots.solver.plans import Plan
from sim.games.bluff.bots.solver.rounds import Dice, Layout, Round, rolls
from sim.games.bluff.bots.solver.whole import solutions
from sim.games.bluff.rules import Rules

GOOD_DEPTH = 8000  # where rounds can be left to `scripted`, only those solved this well are kept


def chosen_rounds(rules: Rules) -> tuple[list[Pair], dict[Round, int]]:
    """The rounds that `solve` would use, or else all up to the most dice that can be afforded."""
    match, pairs = match_of(rules), possible_pairs(rules) if covered(rules) else []
    if pairs and rules.seats == 2:
        with suppress(TooLarge):
            return pairs, efforts(match, pairs)
    chosen: tuple[list[Pair], dict[Round, int]] = [], {}
    with suppress(TooLarge):
        for total in sorted(set(map(sum, pairs))):
            small = [pair for pair in pairs if sum(pair) <= total]
            chosen = small, efforts(match, small, GOOD_DEPTH)
    return chosen


class _Pages:
    """The book while it is being written."""

    def __init__(self) -> None:
        self.parts: list[Floats] = []
        self.end = 0

    def add(self, numbers: ArrayLike) -> int:
        """Append numbers, and return where they start."""
        self.parts.append(np.asarray(numbers, np.float64).ravel())
        start, self.end = self.end, self.end + self.parts[-1].size
        return start


def write_book(rules: Rules) -> Floats:
    match, (pairs, effort_of) = match_of(rules), chosen_rounds(rules)
    side = 1 + max(map(max, pairs), default=0)
    pages = _Pages()
    pages.add([side, *range(1, rules.faces + 1)])
    index = pages.add(np.zeros(side * side))
    plans = {
        round_: [_add_plan(pages, both[player].plan, round_, player) for player in (0, 1)]
        for round_, both in solutions(effort_of).items()
    }
    pools_at = {}
    for pair in pairs:
        pools = [
            (_key(pool, match.faces), _add_layout(pages, match, layout, plans[layout.round]))
            for pool, layout in layouts(match, pair).items()
        ]
        pools_at[index + pair[0] * side + pair[1]] = pages.add([len(pools), *np.ravel(pools)])
    book = np.concatenate(pages.parts)
    book[list(pools_at)] = list(pools_at.values())
    return book


def _key(roll: Dice, faces: int) -> int:
    return reduce(lambda key, die: key * faces + die, roll, 0)


def _add_plan(pages: _Pages, plan: Plan, round_: Round, player: int) -> int:
    keys = np.array([_key(roll, round_.faces) for roll in rolls(round_.dice[player], round_.faces)])
    start = pages.add(np.column_stack([keys[plan.hand], plan.weight]))
    entries, counts = start + 2 * plan.entries[:-1], np.diff(plan.entries)
    replies = pages.end + STEP * plan.replies
    steps = [plan.heard, plan.said, replies[:-1], replies[1:], entries, counts]
    return pages.add(np.column_stack(steps))


def _add_layout(pages: _Pages, match: Match, layout: Layout, plans: list[int]) -> int:
    in_play = sum(layout.round.dice) + match.face_up + match.face_down
    faces = range(int(match.wild_ones), match.faces)
    bids = [(count, face) for count in range(1, in_play + 1) for face in faces]
    rungs = [-1] + [layout.rung_of.get(bid, len(bids)) for bid in bids]
    highest = {rung: bid for bid, rung in enumerate(rungs)}
    order = [layout.label.index(face) + 1 for face in range(match.faces)]
    named = [highest[rung] for rung in range(len(layout.round.ladder))]
    return pages.add([*plans, *order, *rungs, *named])
