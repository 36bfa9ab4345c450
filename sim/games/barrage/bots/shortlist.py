"""How the bots pick a mine and a drift: a quick value for every pair, then a full one for a few.

`weigh_layings` does it, for `scripted` and `search`. A full value looks for the rival's wins under
every wind, which costs too much to do for every pair.

A `chart` has a row for each site of the mine: its cell, then the four words of the end cells that
go with it. `values` has a row for each direction, with a column for each row of the chart. The size
of an entry says how far it has got: it is near FATAL if the pair sinks the mover, near QUICK while
it has only a quick value, and above QUICK / 2 once it has a full one.
"""

from math import sqrt
from typing import NamedTuple

from sim.engine import Floats, Ints, kernel, local_floats, local_ints
from sim.games.barrage.board import MAX_CELLS, NO_CELL
from sim.games.barrage.bots.evaluation import (
    FATAL,
    Style,
    best_end_cell,
    drifted,
    noise,
    reach_of,
    room_value,
    rough_water,
    value_after,
)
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
from sim.games.barrage.drifting import struck_cells
from sim.games.barrage.rules import Rules
from sim.games.barrage.sailing import ROOM_STEPS, Scene, end_cells_in, sites_in, within
from sim.games.barrage.state import lay_move

ROW = 5
CHART = ROW * MAX_CELLS
QUICK = -2.0  # added to every quick value
EXITS = 0.03  # in a quick value, the weight of calm cells to end on
SAME_DRIFT = 0.01  # each full value makes the next one with that drift less pressing,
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
    fatal = struck_cells(rules, scene.mines, mine, scene.rival, way)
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
def quick_value(outlook: Forecast, end_cells: Cells, style: Style) -> float:
    """A rough value, which overlooks chains and the choice of an end cell."""
    safe = without(end_cells, outlook.fatal)
    if not some(safe):
        return FATAL
    exits = count(without(safe, outlook.rough))
    own = EXITS * sqrt(exits) if exits else -style.fear / 2
    theirs = room_value(outlook.reach, outlook.rough, style.rival_room, style.rival_calm)
    return QUICK + own - theirs


@kernel
def fill_chart(rules: Rules, scene: Scene, buffer: Ints) -> int:
    """Fill in a chart, and return its length."""
    sites, used = sites_in(rules, scene), 0
    while some(sites):
        buffer[used], sites = take(sites)
        store(buffer[used + 1 :], end_cells_in(rules, scene, buffer[used]))
        used += ROW
    return used


@kernel
def fill_quick_values(
    rules: Rules, scene: Scene, chart: Ints, way: int, row: Floats, style: Style, seed: int
) -> None:
    """Write the quick value of each site with one drift."""
    # Drift once without a new mine. Only a mine that is in the drift's way needs its own forecast.
    plain = forecast(rules, scene, NO_CELL, way)
    blocking = struck_cells(rules, scene.mines, NO_CELL, NO_CELL, way)
    for site in range(len(row)):
        mine, end_cells = chart[ROW * site], load(chart[ROW * site + 1 :])
        if holds(blocking, mine):
            outlook = forecast(rules, scene, mine, way)
        else:
            outlook = with_mine(rules, plain, mine, scene.rival)
        row[site] = quick_value(outlook, end_cells, style) + noise(seed, lay_move(mine, way))


@kernel
def full_value(
    rules: Rules, scene: Scene, entry: Ints, way: int, style: Style, seed: int
) -> tuple[float, int]:
    """`value_after` this drift and a row of the chart, with the ship on its best end cell."""
    mine = entry[0]
    mines = drifted(rules, scene.mines, mine, way)
    safe = without(load(entry[1:]), struck_cells(rules, scene.mines, mine, scene.rival, way))
    end_cell = best_end_cell(rules, mines, safe, style, seed)
    value, risk = value_after(rules, Scene(mines, scene.rival, end_cell), style)
    return max(value, QUICK / 2) + noise(seed, lay_move(mine, way)), risk


@kernel(inline=True)
def best_below(row: Floats, ceiling: float) -> int:
    """The place of the greatest value under `ceiling`, or of one above it if there is none."""
    best, best_value = 0, 2 * FATAL
    for site in range(len(row)):
        value = row[site] if row[site] < ceiling else 2 * FATAL
        if value > best_value:
            best, best_value = site, value
    return best


@kernel(inline=True)
def most_pressing(values: Floats, ways: int, queued: Ints, penalties: Floats) -> int:
    """The direction whose queued site gets the next full value, or -1 if none deserves one."""
    top, top_value = -1, FATAL
    for way in range(6):
        value = values[way * MAX_CELLS + queued[way]]
        if ways >> way & 1 and FATAL / 2 < value < QUICK / 2 and value - penalties[way] > top_value:
            top, top_value = way, value - penalties[way]
    return top


@kernel
def weigh_layings(
    rules: Rules, scene: Scene, chart: Ints, ways: int, values: Floats, style: Style, seed: int
) -> tuple[int, float]:
    """Fill in the rows of these directions. Returns the best move and its value."""
    # By direction: the best site that has no full value yet, and how far it is put back.
    queued, penalties = local_ints(6), local_floats(6)
    sites, best, best_value, least_risk = len(chart) // ROW, 0, 2 * FATAL, 6
    # First a quick value for every pair.
    for way in range(6):
        if ways >> way & 1:
            row = values[way * MAX_CELLS :][:sites]
            fill_quick_values(rules, scene, chart, way, row, style, seed)
            site = queued[way] = best_below(row, QUICK / 2)
            if row[site] > best_value:
                best, best_value = lay_move(chart[ROW * site], way), row[site]
    # Then full values, the most promising first. The shortlist grows while all on it are risky.
    for look in range(3 * style.shortlist):
        way = most_pressing(values, ways, queued, penalties)
        if way < 0 or (least_risk == 0 and look >= style.shortlist):
            break
        row, site = values[way * MAX_CELLS :][:sites], queued[way]
        row[site], risk = full_value(rules, scene, chart[ROW * site :], way, style, seed)
        if row[site] > best_value:
            best, best_value = lay_move(chart[ROW * site], way), row[site]
        queued[way], least_risk = best_below(row, QUICK / 2), min(least_risk, risk)
        penalties[way] += SAME_DRIFT + RISKY_DRIFT * risk / 6
    return best, best_value
