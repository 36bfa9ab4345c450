"""The ways to win in one turn, found without trying every turn."""

from typing import NamedTuple

from sim.engine import kernel
from sim.games.barrage.board import NEXT_CELL, NO_CELL
from sim.games.barrage.cells import (
    NOWHERE,
    Cells,
    both,
    count,
    either,
    holds,
    load,
    load_row,
    meet,
    only,
    opposite,
    some,
    take,
    without,
)
from sim.games.barrage.chains import chain_order, has_chain, missing_links
from sim.games.barrage.drifting import early_by_rule, landing_cells, struck
from sim.games.barrage.rules import DoubleHit, Rules
from sim.games.barrage.sailing import berths, mine_sites, open_water
from sim.games.barrage.state import State

ALL_WAYS = 63


class Scene(NamedTuple):
    """The board at the start of a turn, as the mover sees it."""

    mines: Cells
    ship: int
    rival: int


@kernel(inline=True)
def scene_of(state: State) -> Scene:
    return Scene(load(state.minefield), state.ships[state.mover], state.ships[1 - state.mover])


@kernel(inline=True)
def sites_in(rules: Rules, scene: Scene) -> Cells:
    return mine_sites(rules, scene.mines, scene.ship, scene.rival)


@kernel(inline=True)
def berths_in(rules: Rules, scene: Scene, mine: int) -> Cells:
    water = open_water(rules, scene.mines, scene.rival)
    return berths(rules, water, scene.ship, mine, rules.ship_range)


@kernel
def winning_berths(rules: Rules, scene: Scene, mine: int, way: int, at_any_cost: bool) -> Cells:
    """Where the ship can end so that this mine and drift win. It may sink too `at_any_cost`."""
    mines = scene.mines
    fatal = struck(rules, mines, mine, scene.rival, way)
    if holds(fatal, scene.rival):
        shield = only(NEXT_CELL[opposite(way), scene.rival])
        return without(berths_in(rules, scene, mine), shield if at_any_cost else fatal)
    early = early_by_rule(rules, mines)
    if rules.chain_win and chain_order(rules, mines, mine, way, early, NOWHERE)[0]:
        return without(berths_in(rules, scene, mine), fatal)
    return NOWHERE


@kernel(inline=True)
def promising_sites(rules: Rules, scene: Scene, sites: Cells, way: int) -> Cells:
    """The sites that are worth a closer look. No other wins.

    A new mine adds one cell to where the others would end: its own, or if it blocks a row, the one
    that the row's last mine would have left. Only on a fast lane can it change more.
    """
    mines = scene.mines
    blocking = struck(rules, mines, NO_CELL, scene.rival, way)
    if holds(blocking, scene.rival):
        return sites
    if not rules.chain_win or count(mines) + 1 < rules.shortest_chain:
        return NOWHERE
    landed = landing_cells(rules, mines, NO_CELL, way, early_by_rule(rules, mines), NOWHERE)
    links = missing_links(rules, landed)
    if meet(links, landed):
        return sites
    if meet(links, mines):
        return both(sites, either(links, blocking))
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
        if some(winning_berths(rules, scene, mine, way, at_any_cost)):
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
