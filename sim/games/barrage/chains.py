"""Step 4 of a turn: whether touching mines join two opposite sides.

The rules need only `has_chain`. The rest lets `wins.py` and the bots find a chain in advance.
"""

from sim.engine import kernel
from sim.games.barrage.board import NE, SE, S
from sim.games.barrage.cells import (
    NOWHERE,
    Cells,
    ahead,
    around,
    behind,
    both,
    count,
    either,
    load_row,
    meet,
    only,
    q_lines,
    r_lines,
    s_lines,
    some,
    take,
    without,
)
from sim.games.barrage.drifting import drift, followers, landing_cells
from sim.games.barrage.rules import DriftOrder, Rules


@kernel(inline=True)
def joined_to(mines: Cells, side: Cells) -> Cells:
    """The cells on which a mine is, or would be, joined to this side."""
    # A flood fill: each pass takes in the mines that touch those found in the pass before.
    joined, fresh = side, both(mines, side)
    while some(fresh):
        mines, near = without(mines, fresh), around(fresh)
        joined, fresh = either(joined, near), both(mines, near)
    return joined


@kernel(inline=True)
def gaps(rules: Rules, mines: Cells) -> tuple[int, int, int]:
    """For each pair of sides, the steps from one to the other that no two neighbouring mines take.

    A chain has no gaps, and one more mine closes two at the most. This rules out most minefields
    far sooner than following their mines would.
    """
    # The pairs of touching mines, along each of the three axes, by one mine of the pair.
    east, south = both(mines, behind(mines, SE)), both(mines, behind(mines, S))
    rising = both(mines, behind(mines, NE))
    # Two kinds of pair step from one q to the next, and likewise for r and for q + r. Each pair is
    # counted on the lower of its two lines, which for r is the far end of a rising pair.
    steps = rules.shortest_chain - 1
    return (
        steps - q_lines(either(east, rising)),
        steps - r_lines(either(south, ahead(rising, NE))),
        steps - s_lines(either(east, south)),
    )


@kernel
def has_chain(rules: Rules, mines: Cells) -> bool:
    """Whether these mines make a chain. Two cheap tests come before the flood fill."""
    if count(mines) >= rules.shortest_chain:
        missing = gaps(rules, mines)
        for side in range(3):
            if missing[side] == 0:
                joined = both(joined_to(mines, load_row(rules.sides, side)), mines)
                if meet(joined, load_row(rules.sides, side + 3)):
                    return True
    return False


@kernel(inline=True)
def missing_links(rules: Rules, mines: Cells) -> Cells:
    """The cells joined to two opposite sides. A mine on one of them is part of a chain."""
    links, missing = NOWHERE, gaps(rules, mines)
    for side in range(3):
        if missing[side] <= 2:
            near = joined_to(mines, load_row(rules.sides, side))
            links = either(links, both(near, joined_to(mines, load_row(rules.sides, side + 3))))
    return links


@kernel
def may_chain(rules: Rules, mines: Cells, new: int, way: int, early: Cells, late: Cells) -> bool:
    """Whether a mine on every cell where one can land would make a chain. If not, no order does."""
    return has_chain(rules, landing_cells(rules, mines, new, way, early, late))


@kernel
def chain_order(
    rules: Rules, mines: Cells, new: int, way: int, early: Cells, late: Cells
) -> tuple[bool, Cells]:
    """Whether a drift that sinks no ship can end in a chain, and with which early mines.

    With a chosen order this searches, settling first any mine that has only one way to go.
    """
    possible = may_chain(rules, mines, new, way, early, late)
    if not possible or rules.drift_order != DriftOrder.CHOSEN:
        return possible, early
    # Perhaps the mines picked so far already make the chain.
    done = drift(rules, mines, new, NOWHERE, way, early)
    if has_chain(rules, done.mines):
        return True, early
    # If not, choose a mine to decide on: one for which early or late rules out a chain, if any.
    unsettled, pick = without(followers(mines, done, way), late), NOWHERE
    while some(unsettled):
        cell, unsettled = take(unsettled)
        pick = only(cell)
        if not may_chain(rules, mines, new, way, either(early, pick), late):
            break
        if not may_chain(rules, mines, new, way, early, either(late, pick)):
            break
    if not some(pick):
        return False, early
    # Try it early, and then late.
    found, order = chain_order(rules, mines, new, way, either(early, pick), late)
    if found:
        return found, order
    return chain_order(rules, mines, new, way, early, either(late, pick))
