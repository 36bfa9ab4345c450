"""How bots weigh a turn: a glance at every mine and drift, then a close look at the best few.

A turn's worth is roughly the chance of winning after it. A `seed` stands for the bot's whims,
which also break its ties.
"""

from typing import NamedTuple

from sim.engine import Floats, Ints, kernel, local_floats
from sim.games.barrage.board import NO_CELL
from sim.games.barrage.cells import (
    NOWHERE,
    Cells,
    ahead,
    around,
    both,
    count,
    either,
    holds,
    load,
    load_row,
    lot,
    some,
    take,
    without,
)
from sim.games.barrage.drifting import drift, early_by_rule, struck
from sim.games.barrage.rules import Rules
from sim.games.barrage.sailing import ROOM_STEPS, within
from sim.games.barrage.state import mine_and_drift
from sim.games.barrage.wins import ALL_WAYS, Scene, berths_in, winning_drifts

FATAL = -10.0  # the worth of a turn that sinks the mover
GLANCED = -2.0  # added to the worth of a turn until it has had a close look
WHIM = 0.003  # the most that a whim adds
EXITS = 0.03  # at a glance, the worth of calm cells to end on
SAME_DRIFT = 0.01  # each close look makes the next one with that drift less pressing,
RISKY_DRIFT = 0.02  # the more so if it showed a risk


class Style(NamedTuple):
    """What a bot cares about."""

    fear: float  # the worth lost if every wind lets the rival win
    room: float  # its own sea room
    calm: float  # the part of that room which no mine can reach in one drift
    rival_room: float
    rival_calm: float
    looks: int  # close looks in a turn; up to three times as many while every one shows a risk


@kernel(inline=True)
def whim(seed: int, choice: int) -> float:
    return WHIM * lot(seed, choice)


@kernel(inline=True)
def rough_water(rules: Rules, mines: Cells) -> Cells:
    """The cells next to a mine, or two cells down a current from one."""
    rough = around(mines)
    for way in range(6):
        carried = both(mines, load_row(rules.flowing, way))
        if some(carried):
            rough = either(rough, ahead(both(ahead(carried, way), load(rules.sea)), way))
    return rough


@kernel(inline=True)
def comfort(water: Cells, rough: Cells, ship: int, room: float, calm: float) -> float:
    reach = within(water, ship, ROOM_STEPS)
    return room * count(reach) ** 0.5 + calm * count(without(reach, rough)) ** 0.5


@kernel(inline=True)
def drifted(rules: Rules, mines: Cells, mine: int, way: int) -> Cells:
    return drift(rules, mines, mine, NOWHERE, way, early_by_rule(rules, mines)).mines


@kernel
def worth_after(rules: Rules, after: Scene, style: Style) -> tuple[float, int]:
    """The worth of leaving the rival this scene, and the number of winds with which they win."""
    rough, water = rough_water(rules, after.mines), without(load(rules.sea), after.mines)
    own = comfort(water, rough, after.rival, style.room, style.calm)
    theirs = comfort(water, rough, after.ship, style.rival_room, style.rival_calm)
    winds = rules.winds_allowing[winning_drifts(rules, after, ALL_WAYS)]
    return 0.5 + (own - theirs) * (1 - winds / 6) - style.fear * winds / 6, winds


@kernel
def winds_that_sink(rules: Rules, mines: Cells, ship: int) -> int:
    ways = 0
    for way in range(6):
        ways |= holds(struck(rules, mines, NO_CELL, NO_CELL, way), ship) << way
    return rules.winds_allowing[ways]


@kernel(inline=True)
def berth_worth(rules: Rules, mines: Cells, rough: Cells, berth: int, style: Style) -> float:
    worth = comfort(without(load(rules.sea), mines), rough, berth, style.room, style.calm)
    if holds(rough, berth):
        worth -= style.fear * winds_that_sink(rules, mines, berth) / 6
    return worth


@kernel
def best_berth(rules: Rules, mines: Cells, safe: Cells, style: Style, seed: int) -> int:
    """The best of these cells to be on among these mines."""
    rough = rough_water(rules, mines)
    calm = without(safe, rough)
    berths, best, best_worth = calm if some(calm) else safe, NO_CELL, FATAL
    while some(berths):
        berth, berths = take(berths)
        worth = berth_worth(rules, mines, rough, berth, style) + whim(seed, -berth)
        if worth > best_worth:
            best, best_worth = berth, worth
    return best


@kernel(inline=True)
def safe_berths(rules: Rules, scene: Scene, mine: int, way: int) -> Cells:
    fatal = struck(rules, scene.mines, mine, scene.rival, way)
    return without(berths_in(rules, scene, mine), fatal)


@kernel
def glance(rules: Rules, scene: Scene, mine: int, way: int, style: Style) -> float:
    """A rough worth, which overlooks chains and the choice of a berth."""
    safe = safe_berths(rules, scene, mine, way)
    if not some(safe):
        return FATAL
    mines = drifted(rules, scene.mines, mine, way)
    rough, water = rough_water(rules, mines), without(load(rules.sea), mines)
    exits = count(without(safe, rough))
    own = EXITS * exits**0.5 if exits else -style.fear / 2
    return GLANCED + own - comfort(water, rough, scene.rival, style.rival_room, style.rival_calm)


@kernel
def close_look(
    rules: Rules, scene: Scene, mine: int, way: int, style: Style, seed: int
) -> tuple[float, int]:
    """`worth_after` this mine and drift, with the ship on its best berth."""
    mines = drifted(rules, scene.mines, mine, way)
    berth = best_berth(rules, mines, safe_berths(rules, scene, mine, way), style, seed)
    return worth_after(rules, Scene(mines, scene.rival, berth), style)


@kernel
def weigh_layings(
    rules: Rules, scene: Scene, moves: Ints, worths: Floats, style: Style, seed: int
) -> int:
    """Write each move's worth, and return the place of the best."""
    for i in range(len(moves)):
        mine, way = mine_and_drift(moves[i])
        worths[i] = glance(rules, scene, mine, way, style) + whim(seed, moves[i])
    doubts, least_risk = local_floats(6), 6
    for look in range(3 * style.looks):
        top, top_worth = -1, FATAL
        for i in range(len(moves)):
            worth = worths[i] - doubts[moves[i] & 7]
            if FATAL / 2 < worths[i] < GLANCED / 2 and worth > top_worth:
                top, top_worth = i, worth
        if top < 0 or (least_risk == 0 and look >= style.looks):
            break
        mine, way = mine_and_drift(moves[top])
        worth, risk = close_look(rules, scene, mine, way, style, seed)
        worths[top] = max(worth, GLANCED / 2) + whim(seed, moves[top])
        doubts[way] += SAME_DRIFT + RISKY_DRIFT * risk / 6
        least_risk = min(least_risk, risk)
    best = 0
    for i in range(len(moves)):
        if worths[i] > worths[best]:
            best = i
    return best
