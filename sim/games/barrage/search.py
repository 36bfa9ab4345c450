"""Help for the tree search.

A random playout mostly ends with a ship on its own mine, and a good one hangs on a few rolls of the
wind. So there are no playouts: a position is judged by the best reply under each of the six winds.
"""

from math import exp

from sim.engine import (
    NOBODY,
    OVER,
    Floats,
    Ints,
    Search,
    copy_of,
    kernel,
    local_floats,
    local_ints,
    mix,
)
from sim.games.barrage.board import MAX_CELLS
from sim.games.barrage.bots import BALANCED, NO_MOVE, follow_through, winning_laying
from sim.games.barrage.cells import holds
from sim.games.barrage.judgement import (
    FATAL,
    Style,
    berth_worth,
    drifted,
    rough_water,
    safe_berths,
)
from sim.games.barrage.play import make_move
from sim.games.barrage.rules import Rules
from sim.games.barrage.shortlist import CHART, GLANCED, ROW, draw_chart, weigh_layings
from sim.games.barrage.state import LAY, MAX_MOVES, SAIL, State, mine_and_drift
from sim.games.barrage.wins import ALL_WAYS, Scene, scene_of, winning_drifts

SEARCH = Search(explore=0.5, playout_steps=0)

# With a fear of one half, a worth is a chance of winning.
APPRAISER = Style(fear=0.5, room=0.04, calm=0.02, rival_room=0.04, rival_calm=0.02, looks=1)
LAYING_SPREAD = 0.1  # a move this much worse than the best has e times less weight
BERTH_SPREAD = 0.02
LONG_SHOT = 0.01  # the weight of a move that the scripted bot has passed over


@kernel
def movers_chance(rules: Rules, scene: Scene, seed: int) -> float:
    """The mover's chance before the wind is rolled."""
    wins, room = winning_drifts(rules, scene, ALL_WAYS), local_ints(CHART)
    chart = room[: draw_chart(rules, scene, room)]
    worths, by_wind, total = local_floats(MAX_MOVES), local_floats(6), 0.0
    for way in range(6):
        chance = 1.0
        if not wins >> way & 1:
            worth = weigh_layings(rules, scene, chart, 1 << way, worths, APPRAISER, seed)[1]
            chance = min(worth, 1.0)
        for wind in range(6):
            if rules.drifts_under[wind] >> way & 1:
                by_wind[wind] = max(by_wind[wind], chance)
    for wind in range(6):
        total += by_wind[wind]
    return total / 6


@kernel
def evaluate(state: State, rules: Rules, chances: Floats) -> None:
    trial, seed = copy_of(state), state.new_mine
    for word in range(4):
        seed = mix(seed, state.minefield[word])
    while trial.stage != LAY:
        make_move(trial, rules, follow_through(trial, rules, BALANCED, seed))
    if trial.mover != OVER:
        seat, chance = trial.mover, movers_chance(rules, scene_of(trial), seed)
    elif trial.winner != NOBODY:
        seat, chance = trial.winner, 1.0
    else:
        seat, chance = 0, 0.5
    chances[seat], chances[1 - seat] = chance, 1 - chance


@kernel
def rate_layings(state: State, rules: Rules, moves: Ints, weights: Floats, seed: int) -> None:
    win = winning_laying(state, rules, seed)
    if win != NO_MOVE:
        for i in range(len(moves)):
            weights[i] = moves[i] == win
        return
    scene, ways, worths = scene_of(state), rules.drifts_under[state.wind], local_floats(MAX_MOVES)
    room, site_of = local_ints(CHART), local_ints(256)
    chart = room[: draw_chart(rules, scene, room)]
    best = weigh_layings(rules, scene, chart, ways, worths, BALANCED, seed)[1]
    for site in range(len(chart) // ROW):
        site_of[chart[ROW * site]] = site
    for i in range(len(moves)):
        mine, way = mine_and_drift(moves[i])
        worth = worths[way * MAX_CELLS + site_of[mine]]
        if worth >= GLANCED / 2:
            weights[i] = max(exp((worth - best) / LAYING_SPREAD), LONG_SHOT)
        else:
            weights[i] = LONG_SHOT if worth > FATAL / 2 else 0.0


@kernel
def rate_berths(state: State, rules: Rules, moves: Ints, weights: Floats, favourite: int) -> None:
    scene = scene_of(state)
    safe = safe_berths(rules, scene, state.new_mine, state.drift)
    mines = drifted(rules, scene.mines, state.new_mine, state.drift)
    rough = rough_water(rules, mines)
    best = berth_worth(rules, mines, rough, favourite, BALANCED)
    for i in range(len(moves)):
        weights[i] = moves[i] == favourite
        if moves[i] != favourite and holds(safe, moves[i]):
            worse_by = best - berth_worth(rules, mines, rough, moves[i], BALANCED)
            weights[i] = exp(-max(worse_by, 0.0) / BERTH_SPREAD)


@kernel
def rate_moves(state: State, rules: Rules, moves: Ints, weights: Floats) -> None:
    """The scripted bot's opinion. A move that sinks the mover for nothing is left out."""
    seed = mix(moves[0], moves[len(moves) - 1])  # they come shuffled
    if state.stage == LAY:
        rate_layings(state, rules, moves, weights, seed)
        return
    favourite = follow_through(state, rules, BALANCED, seed)
    if state.stage == SAIL:
        rate_berths(state, rules, moves, weights, favourite)
        return
    for i in range(len(moves)):
        weights[i] = 1.0 if moves[i] == favourite else 1 / len(moves)
