"""How bots pick a mine and a drift: a glance at every pair, then a close look at the best few.

A `chart` has a row for each site of the mine: its cell, then the set of berths that go with it.
`worths` has a row for each direction, with a column for each row of the chart.
"""

from math import sqrt
from typing import NamedTuple

from sim.engine import Floats, Ints, kernel, local_floats, local_ints
from sim.games.barrage.board import MAX_CELLS, NO_CELL
from sim.games.barrage.cells import (
    Cells,
    around,
    both,
    count,
    either,
    holds,
    load,
    load_row,
    only,
    some,
    store,
    take,
    without,
)
from sim.games.barrage.drifting import struck
from sim.games.barrage.judgement import (
    FATAL,
    Style,
    best_berth,
    comfort,
    drifted,
    reach_of,
    rough_water,
    whim,
    worth_after,
)
from sim.games.barrage.rules import Rules
from sim.games.barrage.sailing import ROOM_STEPS, within
from sim.games.barrage.state import lay_move
from sim.games.barrage.wins import Scene, berths_in, sites_in

ROW = 5
CHART = ROW * MAX_CELLS
GLANCED = -2.0  # added to a worth until it has had a close look
EXITS = 0.03  # at a glance, the worth of calm cells to end on
SAME_DRIFT = 0.01  # each close look makes the next one with that drift less pressing,
RISKY_DRIFT = 0.02  # the more so if it showed a risk


class Forecast(NamedTuple):
    """The board after a drift."""

    mines: Cells
    fatal: Cells  # where the mover would have been sunk
    rough: Cells
    reach: Cells  # the rival's
    passable: Cells  # a mine outside this part of it cuts off no other cell


@kernel(inline=True)
def forecast(rules: Rules, scene: Scene, mine: int, way: int) -> Forecast:
    mines = drifted(rules, scene.mines, mine, way)
    fatal = struck(rules, scene.mines, mine, scene.rival, way)
    water = without(load(rules.sea), mines)
    passable = within(water, scene.rival, ROOM_STEPS - 1)
    reach = both(around(passable), water)
    return Forecast(mines, fatal, rough_water(rules, mines), reach, passable)


@kernel(inline=True)
def with_mine(rules: Rules, plain: Forecast, mine: int, rival: int) -> Forecast:
    """The forecast with one more mine, which is in no other's way."""
    mines, reach = either(plain.mines, only(mine)), without(plain.reach, only(mine))
    if holds(plain.passable, mine):
        reach = reach_of(rules, mines, rival)
    rough = either(plain.rough, load_row(rules.wake, mine))
    return Forecast(mines, plain.fatal, rough, reach, both(plain.passable, reach))


@kernel(inline=True)
def glance(outlook: Forecast, berths: Cells, style: Style) -> float:
    """A rough worth, which overlooks chains and the choice of a berth."""
    safe = without(berths, outlook.fatal)
    if not some(safe):
        return FATAL
    exits = count(without(safe, outlook.rough))
    own = EXITS * sqrt(exits) if exits else -style.fear / 2
    return GLANCED + own - comfort(outlook.reach, outlook.rough, style.rival_room, style.rival_calm)


@kernel
def draw_chart(rules: Rules, scene: Scene, room: Ints) -> int:
    """Fill in a chart, and return its length."""
    sites, used = sites_in(rules, scene), 0
    while some(sites):
        room[used], sites = take(sites)
        store(room[used + 1 :], berths_in(rules, scene, room[used]))
        used += ROW
    return used


@kernel
def glance_at_drift(
    rules: Rules, scene: Scene, chart: Ints, way: int, row: Floats, style: Style, seed: int
) -> None:
    plain = forecast(rules, scene, NO_CELL, way)
    blocking = struck(rules, scene.mines, NO_CELL, NO_CELL, way)
    for site in range(len(row)):
        mine, berths = chart[ROW * site], load(chart[ROW * site + 1 :])
        if holds(blocking, mine):
            outlook = forecast(rules, scene, mine, way)
        else:
            outlook = with_mine(rules, plain, mine, scene.rival)
        row[site] = glance(outlook, berths, style) + whim(seed, lay_move(mine, way))


@kernel
def close_look(
    rules: Rules, scene: Scene, entry: Ints, way: int, style: Style, seed: int
) -> tuple[float, int]:
    """`worth_after` this drift and a row of the chart, with the ship on its best berth."""
    mine = entry[0]
    mines = drifted(rules, scene.mines, mine, way)
    safe = without(load(entry[1:]), struck(rules, scene.mines, mine, scene.rival, way))
    berth = best_berth(rules, mines, safe, style, seed)
    worth, risk = worth_after(rules, Scene(mines, scene.rival, berth), style)
    return max(worth, GLANCED / 2) + whim(seed, lay_move(mine, way)), risk


@kernel(inline=True)
def best_below(row: Floats, ceiling: float) -> int:
    """The place of the greatest worth under `ceiling`, or of one above it if there is none."""
    best, best_worth = 0, 2 * FATAL
    for site in range(len(row)):
        worth = row[site] if row[site] < ceiling else 2 * FATAL
        if worth > best_worth:
            best, best_worth = site, worth
    return best


@kernel(inline=True)
def most_pressing(worths: Floats, ways: int, queued: Ints, doubts: Floats) -> int:
    """The direction whose queued site is next for a close look, or -1 if none deserves one."""
    top, top_worth = -1, FATAL
    for way in range(6):
        worth = worths[way * MAX_CELLS + queued[way]]
        if ways >> way & 1 and FATAL / 2 < worth < GLANCED / 2 and worth - doubts[way] > top_worth:
            top, top_worth = way, worth - doubts[way]
    return top


@kernel
def weigh_layings(
    rules: Rules, scene: Scene, chart: Ints, ways: int, worths: Floats, style: Style, seed: int
) -> tuple[int, float]:
    """Fill in the rows of these directions. Returns the best move and its worth."""
    queued, doubts = local_ints(6), local_floats(6)  # by direction, the next site to look at
    sites, best, best_worth, least_risk = len(chart) // ROW, 0, 2 * FATAL, 6
    for way in range(6):
        if ways >> way & 1:
            row = worths[way * MAX_CELLS :][:sites]
            glance_at_drift(rules, scene, chart, way, row, style, seed)
            site = queued[way] = best_below(row, GLANCED / 2)
            if row[site] > best_worth:
                best, best_worth = lay_move(chart[ROW * site], way), row[site]
    for look in range(3 * style.looks):
        way = most_pressing(worths, ways, queued, doubts)
        if way < 0 or (least_risk == 0 and look >= style.looks):
            break
        row, site = worths[way * MAX_CELLS :][:sites], queued[way]
        row[site], risk = close_look(rules, scene, chart[ROW * site :], way, style, seed)
        if row[site] > best_worth:
            best, best_worth = lay_move(chart[ROW * site], way), row[site]
        queued[way], least_risk = best_below(row, GLANCED / 2), min(least_risk, risk)
        doubts[way] += SAME_DRIFT + RISKY_DRIFT * risk / 6
    return best, best_worth
