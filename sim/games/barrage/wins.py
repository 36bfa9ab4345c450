"""The ways to win in one turn, found without trying every turn.

The counter `turns_winnable` asks this of the mover. The bots ask it of themselves, and of the rival
after each turn that they consider, which is where much of their time goes.
"""

from sim.engine import kernel
from sim.games.barrage.board import NEXT_CELL, NO_CELL
from sim.games.barrage.cells import (
    NOWHERE,
    Cells,
    both,
    count,
    either,
    holds,
    load_row,
    meet,
    only,
    opposite,
    some,
    take,
    without,
)
from sim.games.barrage.chains import chain_order, has_chain, missing_links
from sim.games.barrage.drifting import early_by_rule, landing_cells, struck_cells
from sim.games.barrage.rules import DoubleHit, Rules
from sim.games.barrage.sailing import Scene, end_cells_in, sites_in

ALL_WAYS = 63  # a bit for each of the six directions


@kernel
def winning_end_cells(rules: Rules, scene: Scene, mine: int, way: int, at_any_cost: bool) -> Cells:
    """Where the ship can end so that this mine and drift win. It may sink too `at_any_cost`."""
    mines = scene.mines
    fatal = struck_cells(rules, mines, mine, scene.rival, way)
    # By sinking the rival. A ship on the cell just before the rival's would take the mine instead.
    if holds(fatal, scene.rival):
        shield = only(NEXT_CELL[opposite(way), scene.rival])
        return without(end_cells_in(rules, scene, mine), shield if at_any_cost else fatal)
    # By a chain, which counts only if the mover stays afloat.
    early = early_by_rule(rules, mines)
    if rules.chain_win and chain_order(rules, mines, mine, way, early, NOWHERE)[0]:
        return without(end_cells_in(rules, scene, mine), fatal)
    return NOWHERE


@kernel(inline=True)
def promising_sites(rules: Rules, scene: Scene, sites: Cells, way: int) -> Cells:
    """The sites that are worth a closer look. No other wins.

    A new mine adds one cell to where the others would end: its own, or if it blocks a row, the one
    that the row's last mine would have left. Only on a fast lane can it change more.
    """
    mines = scene.mines
    # The cells that the drift enters if no mine is laid. If it hits the rival, any site may win.
    blocking = struck_cells(rules, mines, NO_CELL, scene.rival, way)
    if holds(blocking, scene.rival):
        return sites
    # Otherwise only a chain can win.
    if not rules.chain_win or count(mines) + 1 < rules.shortest_chain:
        return NOWHERE
    landed = landing_cells(rules, mines, NO_CELL, way, early_by_rule(rules, mines), NOWHERE)
    links = missing_links(rules, landed)
    # The older mines may make one by themselves.
    if meet(links, landed):
        return sites
    # A link is missing where a mine lies now, so a new mine that blocks its row may keep it there.
    if meet(links, mines):
        return both(sites, either(links, blocking))
    # On a fast lane, a new mine may stop others on any cell that they start on or enter.
    fast = both(either(mines, blocking), load_row(rules.fast_lanes, way))
    if meet(fast, sites) and has_chain(rules, either(landed, fast)):
        return both(sites, either(links, fast))
    return both(sites, links)


@kernel
def winning_sites(
    rules: Rules, scene: Scene, sites: Cells, way: int, at_any_cost: bool, enough: int
) -> Cells:
    """The sites among these with which this drift can win, until `enough` are found."""
    sites, found = promising_sites(rules, scene, sites, way), NOWHERE
    while some(sites) and count(found) < enough:
        mine, sites = take(sites)
        if some(winning_end_cells(rules, scene, mine, way, at_any_cost)):
            found = either(found, only(mine))
    return found


@kernel
def winning_drifts(rules: Rules, scene: Scene, ways: int) -> int:
    """The directions among these, as bits, with which the mover can win."""
    sites, found = sites_in(rules, scene), 0
    at_any_cost = rules.double_hit == DoubleHit.MOVER_WINS
    for way in range(6):
        if ways >> way & 1 and some(winning_sites(rules, scene, sites, way, at_any_cost, 1)):
            found |= 1 << way
    return found
