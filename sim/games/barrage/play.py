"""A turn, from the wind to the verdict."""

from sim.engine import (
    NOBODY,
    OVER,
    UNFINISHED,
    Handling,
    Ints,
    Rng,
    below,
    end_turn,
    finish,
    kernel,
)
from sim.games.barrage.board import AXIAL, NO_CELL
from sim.games.barrage.cells import (
    NOWHERE,
    Cells,
    count,
    either,
    holds,
    load,
    only,
    some,
    store,
    take,
)
from sim.games.barrage.chains import has_chain
from sim.games.barrage.drifting import Drift, drift, early_by_rule, followers, struck
from sim.games.barrage.rules import DoubleHit, DriftOrder, Rules
from sim.games.barrage.sailing import open_water, sea_room, steps_to
from sim.games.barrage.state import LAY, ORDER, SAIL, Ending, State, lay_move, mine_and_drift
from sim.games.barrage.wins import berths_in, scene_of, sites_in, winning_drifts

STANDING = "sea room: the cells that a ship could reach in three free steps"


@kernel(inline=True)
def put_ship(state: State, seat: int, cell: int) -> None:
    state.ships[seat] = cell
    state.ship_q[seat], state.ship_r[seat] = AXIAL[cell, 0], AXIAL[cell, 1]


@kernel
def start(state: State, rules: Rules, rng: Rng) -> None:
    for seat in range(2):
        put_ship(state, seat, rules.harbours[seat])
    state.wind = below(rng, 6)


@kernel
def planned_drift(state: State, rules: Rules) -> Drift:
    """What this turn's drift does, if no more mines are picked to move early."""
    mines, ships = load(state.minefield), either(only(state.ships[0]), only(state.ships[1]))
    early = either(load(state.early), early_by_rule(rules, mines))
    return drift(rules, mines, state.new_mine, ships, state.drift, early)


@kernel
def mines_to_order(state: State, rules: Rules) -> Cells:
    """The mines that the player can still stop short, by moving them early."""
    if rules.drift_order != DriftOrder.CHOSEN:
        return NOWHERE
    return followers(load(state.minefield), planned_drift(state, rules), state.drift)


@kernel
def legal_moves(state: State, rules: Rules, moves: Ints) -> int:
    listed = 0
    if state.stage == LAY:
        sites, ways = sites_in(rules, scene_of(state)), rules.drifts_under[state.wind]
        while some(sites):
            mine, sites = take(sites)
            for way in range(6):
                if ways >> way & 1:
                    moves[listed] = lay_move(mine, way)
                    listed += 1
        return listed
    if state.stage == SAIL:
        cells = berths_in(rules, scene_of(state), state.new_mine)
    else:
        cells = either(only(NO_CELL), mines_to_order(state, rules))
    while some(cells):
        moves[listed], cells = take(cells)
        listed += 1
    return listed


@kernel
def drift_mines(state: State, rules: Rules) -> None:
    done = planned_drift(state, rules)
    state.mines_held += state.mines - count(done.moved)
    state.cells_drifted += count(done.moved) + count(done.moved_twice)
    state.mines = count(done.mines)
    store(state.minefield, done.mines)
    store(state.early, NOWHERE)


@kernel
def judge(state: State, rules: Rules) -> None:
    """End the game, or pass the turn."""
    mines, mover, other = load(state.minefield), state.mover, 1 - state.mover
    mover_sunk, other_sunk = holds(mines, state.ships[mover]), holds(mines, state.ships[other])
    if mover_sunk and other_sunk:
        winner = mover if rules.double_hit == DoubleHit.MOVER_WINS else other
        finish(state, NOBODY if rules.double_hit == DoubleHit.DRAW else winner, Ending.BOTH_SUNK)
    elif mover_sunk:
        finish(state, other, Ending.OWN_MINE)
    elif other_sunk:
        finish(state, mover, Ending.SUNK)
    elif rules.chain_win and has_chain(rules, mines):
        finish(state, mover, Ending.CHAIN)
    elif state.turns >= rules.max_turns:
        finish(state, NOBODY, UNFINISHED)
    else:
        state.mover = other


@kernel
def close_turn(state: State, rules: Rules) -> None:
    drift_mines(state, rules)
    end_turn(state)
    state.stage = LAY
    judge(state, rules)


@kernel
def make_move(state: State, rules: Rules, move: int) -> None:
    if state.stage == LAY:
        state.new_mine, state.drift = mine_and_drift(move)
        state.stage = SAIL
        return
    if state.stage == SAIL:
        put_ship(state, state.mover, move)
    else:
        store(state.early, either(load(state.early), only(move)))
    if move != NO_CELL and some(mines_to_order(state, rules)):
        state.stage = ORDER
    else:
        close_turn(state, rules)


@kernel
def apply(state: State, rules: Rules, move: int, rng: Rng) -> None:
    make_move(state, rules, move)
    if state.stage == LAY and state.mover != OVER:
        state.wind = below(rng, 6)


@kernel
def tally(state: State, rules: Rules, move: int) -> None:
    scene, ways = scene_of(state), rules.drifts_under[state.wind]
    if state.stage == LAY:
        state.turns_winnable += winning_drifts(rules, scene, ways) != 0
    elif state.stage == SAIL:
        water, fatal = open_water(rules, scene.mines, scene.rival), NOWHERE
        state.cells_sailed += steps_to(rules, water, scene.ship, state.new_mine, move)
        for way in range(6):
            if ways >> way & 1:
                fatal = either(fatal, struck(rules, scene.mines, state.new_mine, scene.rival, way))
        state.turns_perilous += holds(fatal, move)


@kernel
def standing(state: State, rules: Rules, seat: int) -> float:
    """A sunk ship is measured where it lies, so that the last step is like any other."""
    ship = state.ships[seat]
    water = open_water(rules, load(state.minefield), state.ships[1 - seat])
    return float(sea_room(either(water, only(ship)), ship))


@kernel
def handling(before: State, after: State, rules: Rules, move: int, hands: Handling) -> None:
    if before.stage == LAY:
        hands.moved = int(after.new_mine != NO_CELL)
    else:
        hands.moved = int(after.ships[before.mover] != before.ships[before.mover])
    if after.turns > before.turns:
        hands.moved += before.mines - (after.mines_held - before.mines_held)
        hands.rolled = int(after.mover != OVER)
