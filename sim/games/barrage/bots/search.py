"""The parts that help `mcts`: `evaluate` judges a position, and `rate_moves` says what to try.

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
from sim.games.barrage.bots.evaluation import (
    FATAL,
    Style,
    drifted,
    end_cell_value,
    rough_water,
    safe_end_cells,
)
from sim.games.barrage.bots.scripted import BALANCED, NO_MOVE, follow_through, winning_laying
from sim.games.barrage.bots.shortlist import CHART, QUICK, ROW, fill_chart, weigh_layings
from sim.games.barrage.cells import holds
from sim.games.barrage.play import make_move
from sim.games.barrage.rules import Rules
from sim.games.barrage.sailing import Scene, scene_of
from sim.games.barrage.state import LAY, MAX_MOVES, SAIL, State, mine_and_drift
from sim.games.barrage.wins import ALL_WAYS, winning_drifts

SEARCH = Search(explore=0.5, playout_steps=0)

# With a fear of one half, a value is a chance of winning.
APPRAISER = Style(fear=0.5, room=0.04, calm=0.02, rival_room=0.04, rival_calm=0.02, shortlist=1)
LAYING_SPREAD = 0.1  # a move this much worse than the best has e times less weight
END_CELL_SPREAD = 0.02
LONG_SHOT = 0.01  # the weight of a move that the scripted bot has passed over


@kernel
def movers_chance(rules: Rules, scene: Scene, seed: int) -> float:
    """The mover's chance before the wind is rolled: the mean of each wind's best allowed drift."""
    wins, buffer = winning_drifts(rules, scene, ALL_WAYS), local_ints(CHART)
    chart = buffer[: fill_chart(rules, scene, buffer)]
    values, by_wind, total = local_floats(MAX_MOVES), local_floats(6), 0.0
    for way in range(6):
        chance = 1.0
        if not wins >> way & 1:
            value = weigh_layings(rules, scene, chart, 1 << way, values, APPRAISER, seed)[1]
            chance = min(value, 1.0)
        for wind in range(6):
            if rules.drifts_under[wind] >> way & 1:
                by_wind[wind] = max(by_wind[wind], chance)
    for wind in range(6):
        total += by_wind[wind]
    return total / 6


@kernel
def evaluate(state: State, rules: Rules, chances: Floats) -> None:
    """Finish a half-made turn as `scripted` would, then judge the start of the next."""
    # There is no random stream here, so ties are broken by a hash of the position.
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
    """Only a win, if there is one. Otherwise a move's weight falls with its value."""
    win = winning_laying(state, rules, seed)
    if win != NO_MOVE:
        for i in range(len(moves)):
            weights[i] = moves[i] == win
        return
    scene, ways, values = scene_of(state), rules.drifts_under[state.wind], local_floats(MAX_MOVES)
    buffer, site_of = local_ints(CHART), local_ints(256)
    chart = buffer[: fill_chart(rules, scene, buffer)]
    best = weigh_layings(rules, scene, chart, ways, values, BALANCED, seed)[1]
    for site in range(len(chart) // ROW):
        site_of[chart[ROW * site]] = site
    for i in range(len(moves)):
        mine, way = mine_and_drift(moves[i])
        value = values[way * MAX_CELLS + site_of[mine]]
        if value >= QUICK / 2:
            weights[i] = max(exp((value - best) / LAYING_SPREAD), LONG_SHOT)
        else:
            weights[i] = LONG_SHOT if value > FATAL / 2 else 0.0


@kernel
def rate_end_cells(
    state: State, rules: Rules, moves: Ints, weights: Floats, favourite: int
) -> None:
    """Weigh each safe cell by how much worse it is than the scripted bot's `favourite`."""
    scene = scene_of(state)
    safe = safe_end_cells(rules, scene, state.new_mine, state.drift)
    mines = drifted(rules, scene.mines, state.new_mine, state.drift)
    rough = rough_water(rules, mines)
    best = end_cell_value(rules, mines, rough, favourite, BALANCED)
    for i in range(len(moves)):
        weights[i] = moves[i] == favourite
        if moves[i] != favourite and holds(safe, moves[i]):
            worse_by = best - end_cell_value(rules, mines, rough, moves[i], BALANCED)
            weights[i] = exp(-max(worse_by, 0.0) / END_CELL_SPREAD)


@kernel
def rate_moves(state: State, rules: Rules, moves: Ints, weights: Floats) -> None:
    """The scripted bot's opinion. A move that sinks the mover for nothing is left out."""
    seed = mix(moves[0], moves[len(moves) - 1])  # they come shuffled
    if state.stage == LAY:
        rate_layings(state, rules, moves, weights, seed)
        return
    favourite = follow_through(state, rules, BALANCED, seed)
    if state.stage == SAIL:
        rate_end_cells(state, rules, moves, weights, favourite)
        return
    for i in range(len(moves)):
        weights[i] = 1.0 if moves[i] == favourite else 1 / len(moves)
