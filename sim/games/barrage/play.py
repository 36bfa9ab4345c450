"""A turn, from the wind to the verdict.

The rule's steps are 1. roll the wind, 2. sail and lay, 3. drift and 4. judge. The player's choices
in steps 2 and 3 are asked for as the small moves of `state.py`: LAY, SAIL and sometimes ORDER.
"""

from sim.engine import NOBODY, OVER, UNFINISHED, Ints, Rng, below, end_turn, finish, kernel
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
from sim.games.barrage.drifting import Drift, drift, early_by_rule, followers
from sim.games.barrage.rules import DoubleHit, DriftOrder, Rules
from sim.games.barrage.sailing import end_cells_in, scene_of, sites_in
from sim.games.barrage.state import LAY, ORDER, SAIL, Ending, State, lay_move, mine_and_drift


@kernel(inline=True)
def put_ship(state: State, seat: int, cell: int) -> None:
    """Move a ship, and keep up the q and r that are stored with the game."""
    state.ships[seat] = cell
    state.ship_q[seat], state.ship_r[seat] = AXIAL[cell, 0], AXIAL[cell, 1]


@kernel
def start(state: State, rules: Rules, rng: Rng) -> None:
    """The ships start in opposite corners of an empty board, and the first wind is rolled."""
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
    # LAY: each site for the mine, with each direction that the wind allows.
    if state.stage == LAY:
        sites, ways = sites_in(rules, scene_of(state)), rules.drifts_under[state.wind]
        while some(sites):
            mine, sites = take(sites)
            for way in range(6):
                if ways >> way & 1:
                    moves[listed] = lay_move(mine, way)
                    listed += 1
        return listed
    # SAIL: each cell on which the ship can end. ORDER: each mine to move early, or no more of them.
    if state.stage == SAIL:
        cells = end_cells_in(rules, scene_of(state), state.new_mine)
    else:
        cells = either(only(NO_CELL), mines_to_order(state, rules))
    while some(cells):
        moves[listed], cells = take(cells)
        listed += 1
    return listed


@kernel
def drift_mines(state: State, rules: Rules) -> None:
    """Step 3: carry out the drift, count it, and add the new mine to the others."""
    done = planned_drift(state, rules)
    state.mines_held += state.mines - count(done.moved)
    state.cells_drifted += count(done.moved) + count(done.moved_twice)
    state.mines = count(done.mines)
    store(state.minefield, done.mines)
    store(state.early, NOWHERE)


@kernel
def end_game_or_pass_turn(state: State, rules: Rules) -> None:
    """Step 4: the first ending that fits decides. A ship is sunk if a mine shares its cell."""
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
    """Steps 3 and 4, once every choice is made."""
    drift_mines(state, rules)
    end_turn(state)
    state.stage = LAY
    end_game_or_pass_turn(state, rules)


@kernel
def make_move(state: State, rules: Rules, move: int) -> None:
    """All of `apply` but the next wind, so that the bots can try a move without chance."""
    if state.stage == LAY:
        # The mine and the drift are only noted. The minefield changes when the turn closes.
        state.new_mine, state.drift = mine_and_drift(move)
        state.stage = SAIL
        return
    if state.stage == SAIL:
        put_ship(state, state.mover, move)
    else:
        store(state.early, either(load(state.early), only(move)))
    # The turn closes when the player picks no more early mines, or there are none to pick.
    if move != NO_CELL and some(mines_to_order(state, rules)):
        state.stage = ORDER
    else:
        close_turn(state, rules)


@kernel
def apply(state: State, rules: Rules, move: int, rng: Rng) -> None:
    make_move(state, rules, move)
    # Step 1 of the next turn, if this move closed one.
    if state.stage == LAY and state.mover != OVER:
        state.wind = below(rng, 6)
