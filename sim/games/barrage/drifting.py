"""How mines drift.

A mine meets only the next mine on its line, so an order of moving comes down to the set of `early`
mines, which move before the one ahead of them does.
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
    moving = both(willing, behind(load(rules.sea), direction))
    held = behind(without(mines, moving), direction)
    while meet(held, moving):
        held = both(held, moving)
        moving, held = without(moving, held), behind(held, direction)
    return moving


@kernel(inline=True)
def drift(rules: Rules, mines: Cells, new: int, ships: Cells, way: int, early: Cells) -> Drift:
    """Every mine but the new one moves two cells with a current, none against it, otherwise one."""
    before = both(either(mines, only(new)), load(rules.sea))
    crowded = behind(before, way)
    stopped = either(load_row(rules.flowing, opposite(way)), both(early, crowded))
    moved = free_to_step(rules, before, without(mines, stopped), way)
    after = either(without(before, moved), ahead(moved, way))
    carried = both(moved, load_row(rules.flowing, way))
    if not some(carried):
        return Drift(after, moved, NOWHERE)
    stopped = either(ships, both(ahead(early, way), crowded))
    again = free_to_step(rules, after, without(ahead(carried, way), stopped), way)
    return Drift(either(without(after, again), ahead(again, way)), moved, behind(again, way))


@kernel(inline=True)
def struck(rules: Rules, mines: Cells, new: int, rival: int, way: int) -> Cells:
    """The empty cells on which a ship would be sunk, which no order of moving changes."""
    empty = without(load(rules.sea), either(mines, only(new)))
    first = both(ahead(without(mines, load_row(rules.flowing, opposite(way))), way), empty)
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
    """Every cell on which a mine can end, whatever is picked for those not yet early or late."""
    farthest = drift(rules, mines, new, NOWHERE, way, early)
    if rules.drift_order != DriftOrder.CHOSEN:
        return farthest.mines
    nearest = drift(rules, mines, new, NOWHERE, way, without(mines, late))
    between = ahead(without(farthest.moved_twice, nearest.moved), way)
    return either(either(farthest.mines, nearest.mines), between)
