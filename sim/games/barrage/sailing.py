"""Step 2 of a turn: where a ship can sail, and where it can lay its mine on the way.

A `site` is a cell on which the mine can be laid, and an `end_cell` is one on which the ship can end
its turn. Routes are never listed: a set of cells grows by one step at a time.
"""

from typing import NamedTuple

from sim.engine import kernel
from sim.games.barrage.board import NEXT_CELL, NO_CELL
from sim.games.barrage.cells import (
    NOWHERE,
    Cells,
    around,
    both,
    count,
    either,
    holds,
    load,
    nearby,
    only,
    without,
)
from sim.games.barrage.rules import Rules, ShipPath
from sim.games.barrage.state import State

ROOM_STEPS = 3  # for sea room, whatever the ships' range is


class Scene(NamedTuple):
    """The board at the start of a turn, as the mover sees it."""

    mines: Cells
    ship: int
    rival: int


@kernel(inline=True)
def scene_of(state: State) -> Scene:
    return Scene(load(state.minefield), state.ships[state.mover], state.ships[1 - state.mover])


@kernel(inline=True)
def open_water(rules: Rules, mines: Cells, rival: int) -> Cells:
    """The cells that hold no mine and no other ship."""
    return without(load(rules.sea), either(mines, only(rival)))


@kernel(inline=True)
def within(water: Cells, ship: int, steps: int) -> Cells:
    """The cells that are at most so many free steps away."""
    # The first step is looked up, which is quicker than spreading a set.
    reached = both(nearby(ship), water) if steps else only(ship)
    for _ in range(steps - 1):
        reached = both(around(reached), water)
    return reached


@kernel(inline=True)
def sea_room(water: Cells, ship: int) -> int:
    """How many other cells a ship could reach in three free steps."""
    return count(without(within(water, ship, ROOM_STEPS), only(ship)))


@kernel
def straight_end_cells(water: Cells, ship: int, mine: int, steps: int) -> Cells:
    """As `end_cells`, for a ship that cannot turn: walk each of the six lines from it."""
    beside = without(nearby(mine), only(mine))
    laid_at_once = mine == NO_CELL or holds(beside, ship)
    ends = only(ship) if laid_at_once else NOWHERE
    for direction in range(6):
        cell, laid = ship, laid_at_once
        for _ in range(steps):
            cell = NEXT_CELL[direction, cell]
            if not holds(water, cell):
                break
            # The mine is laid from any cell beside it. A ship that sails over the mine's cell
            # cannot have laid it yet, but can drop it astern from the next cell.
            laid = cell != mine and (laid or holds(beside, cell))
            if laid:
                ends = either(ends, only(cell))
    return ends


@kernel
def end_cells(rules: Rules, water: Cells, ship: int, mine: int, steps: int) -> Cells:
    """Where a ship can be after at most `steps` steps, having laid this mine on the way."""
    if rules.ship_path == ShipPath.STRAIGHT:
        return straight_end_cells(water, ship, mine, steps)
    if mine == NO_CELL:
        return within(water, ship, steps)
    left = without(water, only(mine))
    beside = both(nearby(mine), left)
    # Two sets grow together: where the ship can be with the mine still on board, and where with the
    # mine laid. It can change from the first to the second on any cell beside the mine, and from
    # then on the mine's cell is closed to it.
    carrying = only(ship)
    laid = both(carrying, beside)
    for _ in range(steps):
        carrying = both(around(carrying), water)
        laid = either(both(around(laid), left), both(carrying, beside))
    return laid


@kernel
def mine_sites(rules: Rules, mines: Cells, ship: int, rival: int) -> Cells:
    """Where the ship can lay its mine: only NO_CELL, if it lays none."""
    water = open_water(rules, mines, rival)
    # No mine is laid if the supply is out, or if one step reaches only the ship's own cell.
    if count(mines) >= rules.mine_supply or count(within(water, ship, 1)) == 1:
        return only(NO_CELL)
    # Otherwise it goes beside any cell in range: on the ship's own too, if the ship can leave that.
    sites = both(around(end_cells(rules, water, ship, NO_CELL, rules.ship_range)), water)
    return sites if rules.ship_range else without(sites, only(ship))


@kernel(inline=True)
def sites_in(rules: Rules, scene: Scene) -> Cells:
    """Where the mover can lay this turn's mine."""
    return mine_sites(rules, scene.mines, scene.ship, scene.rival)


@kernel(inline=True)
def end_cells_in(rules: Rules, scene: Scene, mine: int) -> Cells:
    """Where the mover can end this turn, having laid this mine."""
    water = open_water(rules, scene.mines, scene.rival)
    return end_cells(rules, water, scene.ship, mine, rules.ship_range)


@kernel
def steps_to(rules: Rules, water: Cells, ship: int, mine: int, end_cell: int) -> int:
    """The length of the shortest route that lays this mine and ends on this cell."""
    for steps in range(rules.ship_range):
        if holds(end_cells(rules, water, ship, mine, steps), end_cell):
            return steps
    return rules.ship_range
