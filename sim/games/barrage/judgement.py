"""How the bots weigh a turn: a glance at every mine and drift, and a close look at the best few."""

from typing import NamedTuple

from sim.engine import Ints, Rng, kernel, local_floats, uniform
from sim.games.barrage.board import AXIAL, NO_CELL
from sim.games.barrage.cells import *
from sim.games.barrage.drifting import drift, early_by_rule, struck
from sim.games.barrage.rules import Rules
from sim.games.barrage.sailing import open_water, within
from sim.games.barrage.state import MAX_MOVES, mine_and_drift
from sim.games.barrage.wins import ALL_WAYS, Scene, berths_in, winning_drifts

SUNK = -1e6


class Style(NamedTuple):
    risk: float
    room: float
    calm: float
    rival_room: float
    rival_calm: float
    near: float
    options: float
    whim: float
    least: float
    most: float
    menace: float


@kernel(inline=True)
def drifted(rules: Rules, scene: Scene, mine: int, way: int) -> Cells:
    return drift(rules, scene.mines, mine, NOWHERE, way, early_by_rule(rules, scene.mines)).mines


@kernel(inline=True)
def exposed(rules: Rules, mines: Cells) -> Cells:
    cells = around(mines)
    for way in range(6):
        carried = both(mines, load_row(rules.flowing, way))
        if some(carried):
            cells = either(cells, ahead(both(ahead(carried, way), load(rules.sea)), way))
    return cells


@kernel
def pressure(rules: Rules, mines: Cells, rough: Cells, rival: int, style: Style) -> float:
    reach = within(without(load(rules.sea), mines), rival, 3)
    return (
        -style.rival_room * count(reach) ** 0.5
        - style.rival_calm * count(without(reach, rough)) ** 0.5
        + style.menace * holds(rough, rival)
    )


@kernel
def glance(rules: Rules, scene: Scene, mine: int, way: int, berths: Cells, style: Style) -> float:
    safe = without(berths, struck(rules, scene.mines, mine, scene.rival, way))
    if not some(safe):
        return SUNK
    mines = drifted(rules, scene, mine, way)
    rough = exposed(rules, mines)
    calm = count(without(safe, rough))
    own = style.options * calm**0.5 if calm else -3 * style.risk
    return own + pressure(rules, mines, rough, scene.rival, style)


@kernel
def winds_that_sink(rules: Rules, mines: Cells, ship: int) -> int:
    ways = 0
    for way in range(6):
        ways |= holds(struck(rules, mines, NO_CELL, NO_CELL, way), ship) << way
    return rules.winds_allowing[ways]


@kernel
def close_look(
    rules: Rules, scene: Scene, mine: int, way: int, style: Style, rng: Rng
) -> tuple[float, int, int]:
    safe = without(
        berths_in(rules, scene, mine), struck(rules, scene.mines, mine, scene.rival, way)
    )
    mines = drifted(rules, scene, mine, way)
    rough, water = exposed(rules, mines), open_water(rules, mines, scene.rival)
    calm = without(safe, rough)
    berths = calm if some(calm) else safe
    best, best_worth, best_comfort = NO_CELL, 2 * SUNK, 0.0
    while some(berths):
        berth, berths = take(berths)
        reach = within(water, berth, 3)
        dq, dr = AXIAL[berth, 0] - AXIAL[scene.rival, 0], AXIAL[berth, 1] - AXIAL[scene.rival, 1]
        comfort = (
            style.room * count(reach) ** 0.5
            + style.calm * count(without(reach, rough)) ** 0.5
            - style.near * max(abs(dq), abs(dr), abs(dq + dr))
        )
        worth = comfort + style.whim * uniform(rng)
        if not some(calm):
            worth -= style.risk * winds_that_sink(rules, mines, berth)
        if worth > best_worth:
            best, best_worth, best_comfort = berth, worth, comfort
    risk = rules.winds_allowing[winning_drifts(rules, Scene(mines, scene.rival, best), ALL_WAYS)]
    return (
        best_comfort + pressure(rules, mines, rough, scene.rival, style) - style.risk * risk,
        best,
        risk,
    )


@kernel
def best_laying(rules: Rules, scene: Scene, moves: Ints, style: Style, rng: Rng) -> int:
    worths, doubts = local_floats(MAX_MOVES), local_floats(6)
    last, berths = -1, NOWHERE
    for i in range(len(moves)):
        mine, way = mine_and_drift(moves[i])
        if mine != last:
            last, berths = mine, berths_in(rules, scene, mine)
        worths[i] = glance(rules, scene, mine, way, berths, style) + style.whim * uniform(rng)
    best, best_worth, best_risk = -1, 2 * SUNK, 6
    for looks in range(min(int(style.most), len(moves))):
        top = 0
        for i in range(len(moves)):
            if worths[i] - doubts[moves[i] & 7] > worths[top] - doubts[moves[top] & 7]:
                top = i
        if worths[top] < SUNK / 2:
            return moves[top] if best < 0 else best
        worths[top] = 2 * SUNK
        mine, way = mine_and_drift(moves[top])
        worth, _, risk = close_look(rules, scene, mine, way, style, rng)
        doubts[way] += 0.3 + 0.3 * style.risk * risk / 3
        worth += style.whim * uniform(rng)
        if worth > best_worth:
            best, best_worth, best_risk = moves[top], worth, risk
        if best_risk == 0 and looks + 1 >= style.least:
            break
    return best
