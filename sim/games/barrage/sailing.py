"""Where a ship can sail, and where it can lay its mine on the way."""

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

ROOM_STEPS = 3


@kernel(inline=True)
def open_water(rules: Rules, mines: Cells, rival: int) -> Cells:
    """The cells that hold no mine and no other ship."""
    return without(load(rules.sea), either(mines, only(rival)))


@kernel(inline=True)
def within(water: Cells, ship: int, steps: int) -> Cells:
    """The cells that are at most so many free steps away."""
    reached = both(nearby(ship), water) if steps else only(ship)
    for _ in range(steps - 1):
        reached = both(around(reached), water)
    return reached


@kernel(inline=True)
def sea_room(water: Cells, ship: int) -> int:
    """How many other cells a ship could reach in three free steps."""
    return count(without(within(water, ship, ROOM_STEPS), only(ship)))


@kernel
def straight_berths(water: Cells, ship: int, mine: int, steps: int) -> Cells:
    beside = without(nearby(mine), only(mine))
    laid_at_once = mine == NO_CELL or holds(beside, ship)
    ends = only(ship) if laid_at_once else NOWHERE
    for direction in range(6):
        cell, laid = ship, laid_at_once
        for _ in range(steps):
            cell = NEXT_CELL[direction, cell]
            if not holds(water, cell):
                break
            laid = cell != mine and (laid or holds(beside, cell))
            if laid:
                ends = either(ends, only(cell))
    return ends


@kernel
def berths(rules: Rules, water: Cells, ship: int, mine: int, steps: int) -> Cells:
    """Where a ship can be after at most `steps` steps, having laid this mine on the way."""
    if rules.ship_path == ShipPath.STRAIGHT:
        return straight_berths(water, ship, mine, steps)
    if mine == NO_CELL:
        return within(water, ship, steps)
    left = without(water, only(mine))
    beside = both(nearby(mine), left)
    laden = only(ship)
    laid = both(laden, beside)
    for _ in range(steps):
        laden = both(around(laden), water)
        laid = either(both(around(laid), left), both(laden, beside))
    return laid


@kernel
def mine_sites(rules: Rules, mines: Cells, ship: int, rival: int) -> Cells:
    """Where the ship can lay its mine: only NO_CELL, if it lays none."""
    water = open_water(rules, mines, rival)
    if count(mines) >= rules.mine_supply or count(within(water, ship, 1)) == 1:
        return only(NO_CELL)
    sites = both(around(berths(rules, water, ship, NO_CELL, rules.ship_range)), water)
    return sites if rules.ship_range else without(sites, only(ship))


@kernel
def steps_to(rules: Rules, water: Cells, ship: int, mine: int, berth: int) -> int:
    """The length of the shortest route that lays this mine and ends on this cell."""
    for steps in range(rules.ship_range):
        if holds(berths(rules, water, ship, mine, steps), berth):
            return steps
    return rules.ship_range
