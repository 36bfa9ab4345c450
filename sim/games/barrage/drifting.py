"""Step 3 of a turn: how the mines drift.

The rule moves the mines one at a time. Here they all move at once, as sets of cells, which gives
the same result: a mine meets only the next mine on its line, so any order of moving comes down to
the set of `early` mines, which move before the one ahead of them does. Front first, no mine is
early. Back first, all are. With a chosen order the player picks them.

Throughout, `mines` are the older mines, `new` is the cell of the one just laid (or NO_CELL), and
`way` is the direction of the drift.
"""

from typing import NamedTuple

from sim.engine import kernel
from sim.games.barrage.cells import (
    NOWHERE,
    Cells,
    ahead,
    behind,
    both,
    either,
    load,
    load_row,
    meet,
    only,
    opposite,
    some,
    without,
)
from sim.games.barrage.rules import DriftOrder, Rules


class Drift(NamedTuple):
    """What a drift did. The mines that moved are given by the cells on which they started."""

    mines: Cells  # all of them afterwards, the new one too
    moved: Cells
    moved_twice: Cells


@kernel(inline=True)
def early_by_rule(rules: Rules, mines: Cells) -> Cells:
    """The early mines, before the player has picked any."""
    return mines if rules.drift_order == DriftOrder.BACK_FIRST else NOWHERE


@kernel(inline=True)
def free_to_step(rules: Rules, mines: Cells, willing: Cells, direction: int) -> Cells:
    """The willing mines that neither the edge nor a mine that stays holds back."""
    # The edge holds a mine whose next cell is off the board.
    moving = both(willing, behind(load(rules.sea), direction))
    # A mine that stays holds the one behind it, which holds the next, and so on down the row.
    held = behind(without(mines, moving), direction)
    while meet(held, moving):
        held = both(held, moving)
        moving, held = without(moving, held), behind(held, direction)
    return moving


@kernel(inline=True)
def drift(rules: Rules, mines: Cells, new: int, ships: Cells, way: int, early: Cells) -> Drift:
    """Every mine but the new one moves two cells with a current, none against it, otherwise one."""
    # The new mine never moves, but it is in the way. Keeping to the sea drops it if it is NO_CELL.
    before = both(either(mines, only(new)), load(rules.sea))
    # The cells that have a mine straight ahead when the drift begins.
    crowded = behind(before, way)
    # First cell: all move, except those that face a current, that go early and so find the mine
    # ahead still there, or that are held.
    stopped = either(load_row(rules.flowing, opposite(way)), both(early, crowded))
    moved = free_to_step(rules, before, without(mines, stopped), way)
    after = either(without(before, moved), ahead(moved, way))
    # Second cell: only those that started on a current in this direction. Often there are none.
    carried = both(moved, load_row(rules.flowing, way))
    if not some(carried):
        return Drift(after, moved, NOWHERE)
    # A mine that has hit a ship stays on it, and an early one stops behind any mine's old cell.
    stopped = either(ships, both(ahead(early, way), crowded))
    again = free_to_step(rules, after, without(ahead(carried, way), stopped), way)
    return Drift(either(without(after, again), ahead(again, way)), moved, behind(again, way))


@kernel(inline=True)
def struck_cells(rules: Rules, mines: Cells, new: int, rival: int, way: int) -> Cells:
    """The empty cells on which a ship would be sunk, which no order of moving changes.

    This answers for every cell on which the mover might end, without drifting once for each.
    """
    empty = without(load(rules.sea), either(mines, only(new)))
    # Hit by a mine's first step: the cell ahead of any mine that does not face a current.
    first = both(ahead(without(mines, load_row(rules.flowing, opposite(way))), way), empty)
    # Hit by a second step, unless the rival's ship lies on the first cell and stops the mine there.
    carried = both(ahead(both(mines, load_row(rules.flowing, way)), way), empty)
    return either(first, both(ahead(without(carried, only(rival)), way), empty))


@kernel
def followers(mines: Cells, done: Drift, way: int) -> Cells:
    """The mines that entered a cell which another had left. Moving early would stop them short."""
    crowded = behind(mines, way)
    return either(both(done.moved, crowded), both(done.moved_twice, behind(crowded, way)))


@kernel(inline=True)
def landing_cells(
    rules: Rules, mines: Cells, new: int, way: int, early: Cells, late: Cells
) -> Cells:
    """Every cell on which a mine can end, whatever is picked for those not yet early or late.

    A `late` mine is one that is settled to move after the one ahead of it. Ships are left out.
    """
    # The mines go farthest if no more of them move early, and least far if all that may do.
    farthest = drift(rules, mines, new, NOWHERE, way, early)
    if rules.drift_order != DriftOrder.CHOSEN:
        return farthest.mines
    nearest = drift(rules, mines, new, NOWHERE, way, without(mines, late))
    # A mine that can go two cells or none may also stop after one.
    between = ahead(without(farthest.moved_twice, nearest.moved), way)
    return either(either(farthest.mines, nearest.mines), between)
