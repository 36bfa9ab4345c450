"""What bots make of the board that a turn leaves.

A turn's worth is roughly the chance of winning after it. A `seed` stands for the bot's whims,
which also break its ties.
"""

from math import sqrt
from typing import NamedTuple

from sim.engine import kernel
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
from sim.games.barrage.wins import ALL_WAYS, Scene, berths_in, winning_drifts

FATAL = -10.0  # the worth of a turn that sinks the mover
WHIM = 0.003  # the most that a whim adds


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
def reach_of(rules: Rules, mines: Cells, ship: int) -> Cells:
    return within(without(load(rules.sea), mines), ship, ROOM_STEPS)


@kernel(inline=True)
def comfort(reach: Cells, rough: Cells, room: float, calm: float) -> float:
    return room * sqrt(count(reach)) + calm * sqrt(count(without(reach, rough)))


@kernel
def drifted(rules: Rules, mines: Cells, mine: int, way: int) -> Cells:
    return drift(rules, mines, mine, NOWHERE, way, early_by_rule(rules, mines)).mines


@kernel
def worth_after(rules: Rules, after: Scene, style: Style) -> tuple[float, int]:
    """The worth of leaving the rival this scene, and the number of winds with which they win."""
    mines, rival, ship = after
    rough = rough_water(rules, mines)
    own = comfort(reach_of(rules, mines, ship), rough, style.room, style.calm)
    theirs = comfort(reach_of(rules, mines, rival), rough, style.rival_room, style.rival_calm)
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
    worth = comfort(reach_of(rules, mines, berth), rough, style.room, style.calm)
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
