"""What the bots make of the board that a turn leaves, and of the cell on which their ship ends.

A turn's value is roughly the chance of winning after it: one half, plus the lead in sea room, less
the risk that the rival wins at once. `shortlist`, `scripted` and `search` all judge by it. A `seed`
fixes the slight noise that breaks a bot's ties.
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
    random_fraction,
    some,
    take,
    without,
)
from sim.games.barrage.drifting import drift, early_by_rule, struck_cells
from sim.games.barrage.rules import Rules
from sim.games.barrage.sailing import ROOM_STEPS, Scene, end_cells_in, within
from sim.games.barrage.wins import ALL_WAYS, winning_drifts

FATAL = -10.0  # the value of a turn that sinks the mover
NOISE = 0.003  # the most that `noise` adds


class Style(NamedTuple):
    """What a bot cares about."""

    fear: float  # the value lost if every wind lets the rival win
    room: float  # the weight of its own sea room
    calm: float  # and of the part of that room which no mine can reach in one drift
    rival_room: float  # the same two for the rival, which count against it
    rival_calm: float
    shortlist: int  # moves that get a full value; up to three times as many while all are risky


@kernel(inline=True)
def noise(seed: int, choice: int) -> float:
    return NOISE * random_fraction(seed, choice)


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
    """The cells of a ship's sea room, and its own. The other ship is ignored, as it will move."""
    return within(without(load(rules.sea), mines), ship, ROOM_STEPS)


@kernel(inline=True)
def room_value(reach: Cells, rough: Cells, room: float, calm: float) -> float:
    """What this much room is worth. Square roots make a cell matter more to a ship with few."""
    return room * sqrt(count(reach)) + calm * sqrt(count(without(reach, rough)))


@kernel
def drifted(rules: Rules, mines: Cells, mine: int, way: int) -> Cells:
    """The mines after this laying and drift, if no ship is hit and no mine is picked early."""
    return drift(rules, mines, mine, NOWHERE, way, early_by_rule(rules, mines)).mines


@kernel
def value_after(rules: Rules, after: Scene, style: Style) -> tuple[float, int]:
    """The value of leaving the rival this scene, and the number of winds with which they win."""
    mines, rival, ship = after
    rough = rough_water(rules, mines)
    own = room_value(reach_of(rules, mines, ship), rough, style.room, style.calm)
    theirs = room_value(reach_of(rules, mines, rival), rough, style.rival_room, style.rival_calm)
    winds = rules.winds_allowing[winning_drifts(rules, after, ALL_WAYS)]
    return 0.5 + (own - theirs) * (1 - winds / 6) - style.fear * winds / 6, winds


@kernel
def winds_that_sink(rules: Rules, mines: Cells, ship: int) -> int:
    """How many of the six winds allow a drift that hits a ship on this cell."""
    ways = 0
    for way in range(6):
        ways |= holds(struck_cells(rules, mines, NO_CELL, NO_CELL, way), ship) << way
    return rules.winds_allowing[ways]


@kernel(inline=True)
def end_cell_value(rules: Rules, mines: Cells, rough: Cells, end_cell: int, style: Style) -> float:
    """The room around a cell, less the risk of being hit there. Only rough water can be hit."""
    value = room_value(reach_of(rules, mines, end_cell), rough, style.room, style.calm)
    if holds(rough, end_cell):
        value -= style.fear * winds_that_sink(rules, mines, end_cell) / 6
    return value


@kernel
def best_end_cell(rules: Rules, mines: Cells, safe: Cells, style: Style, seed: int) -> int:
    """The best of the `safe` cells to be on among these mines: a calm one, if there is any."""
    rough = rough_water(rules, mines)
    calm = without(safe, rough)
    end_cells, best, best_value = calm if some(calm) else safe, NO_CELL, FATAL
    while some(end_cells):
        end_cell, end_cells = take(end_cells)
        value = end_cell_value(rules, mines, rough, end_cell, style) + noise(seed, -end_cell)
        if value > best_value:
            best, best_value = end_cell, value
    return best


@kernel(inline=True)
def safe_end_cells(rules: Rules, scene: Scene, mine: int, way: int) -> Cells:
    """Where the ship can end without being sunk by its own drift."""
    fatal = struck_cells(rules, scene.mines, mine, scene.rival, way)
    return without(end_cells_in(rules, scene, mine), fatal)
