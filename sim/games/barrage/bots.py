import numpy as np

from sim.engine import Bot, Floats, Ints, Rng, below, kernel
from sim.games.barrage.board import NO_CELL
from sim.games.barrage.cells import *
from sim.games.barrage.chains import chain_order
from sim.games.barrage.judgement import *
from sim.games.barrage.play import mines_to_order
from sim.games.barrage.rules import DoubleHit, Rules
from sim.games.barrage.state import LAY, SAIL, State, lay_move
from sim.games.barrage.wins import *


@kernel
def winning_laying(rules: Rules, scene: Scene, wind: int, at_any_cost: bool, rng: Rng) -> int:
    sites, move, seen = sites_in(rules, scene), -1, 0
    for way in range(6):
        if rules.drifts_under[wind] >> way & 1:
            found = winning_sites(rules, scene, sites, way, at_any_cost, 200)
            seen += count(found)
            if some(found) and below(rng, seen) < count(found):
                move = lay_move(any_of(found, rng), way)
    return move


@kernel
def choose(state: State, rules: Rules, moves: Ints, rng: Rng, style: Style) -> int:
    scene = scene_of(state)
    if state.stage == LAY:
        move = winning_laying(rules, scene, state.wind, False, rng)
        if move < 0 and rules.double_hit == DoubleHit.MOVER_WINS:
            move = winning_laying(rules, scene, state.wind, True, rng)
        return move if move >= 0 else best_laying(rules, scene, moves, style, rng)
    mine, way = state.new_mine, state.drift
    if state.stage == SAIL:
        wins = winning_berths(rules, scene, mine, way, False)
        if some(wins):
            return any_of(wins, rng)
        berth = close_look(rules, scene, mine, way, style, rng)[1]
        if berth != NO_CELL:
            return berth
        wins = winning_berths(rules, scene, mine, way, True)
        return any_of(wins, rng) if some(wins) else moves[below(rng, len(moves))]
    early = load(state.early)
    order = chain_order(rules, scene.mines, mine, way, early, NOWHERE)[1]
    needed = both(order, mines_to_order(state, rules))
    return any_of(needed, rng) if some(needed) else NO_CELL


@kernel
def scripted(state: State, rules: Rules, moves: Ints, rng: Rng, book: Floats) -> int:
    """Takes any win, and otherwise leaves the rival the fewest winning winds and the least room."""
    b = book
    return choose(
        state,
        rules,
        moves,
        rng,
        Style(b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10]),
    )


BASE = Style(3, 0.5, 1, 0.5, 1, 0.1, 0.3, 0.1, 8, 16, 0)
BOTS = {"scripted": Bot(scripted, book=lambda rules: np.array(BASE))}
