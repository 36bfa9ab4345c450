"""The parts that help `mcts`, where random playouts would say nothing.

All three use the judgement of `scripted`: `evaluate` turns its lead into a chance, `rate_moves`
favours the actions with the best estimated gains, and `quick_move` picks one without planning.
"""

from math import exp

from sim.engine import Floats, Ints, Rng, Search, copy_of, kernel, local_ints, mix, unset_floats
from sim.games.yama.actions import MAX_MOVES, hand_over
from sim.games.yama.bots.deployment import rate_set_up
from sim.games.yama.bots.evaluation import lead
from sim.games.yama.bots.gains import estimate_gains
from sim.games.yama.bots.planning import SET_UP_NOISE, alarm_level, is_lost, new_salt, pick
from sim.games.yama.bots.scripted import STEADY
from sim.games.yama.bots.win_search import LINE, find_win, shortest_win
from sim.games.yama.grid import CELLS, NOWHERE
from sim.games.yama.rules import Rules
from sim.games.yama.state import State

SEARCH = Search(explore=0.5, playout_steps=1, horizon_steps=4)
DECISIVE = 400.0  # the lead that makes the odds e to 1
SOFTNESS = 30.0  # an action that gains this much less is tried e times less
FAINTEST = 0.01  # an action that is this much lighter than the best is not tried


@kernel
def salt_of(state: State) -> int:
    """A number that breaks ties where no random stream is at hand."""
    posts = int(state.cells[0, 0]) + CELLS * int(state.cells[1, 0])
    return mix(mix(state.board_id, state.turns), posts)


@kernel
def evaluate(state: State, rules: Rules, chances: Floats) -> None:
    chance = 1.0
    if find_win(state, rules, local_ints(LINE)) == NOWHERE:
        chance = 1 / (1 + exp(-lead(state, rules, STEADY, state.mover) / DECISIVE))
    chances[state.mover], chances[1 - state.mover] = chance, 1 - chance


@kernel
def win_or_gains(
    state: State, rules: Rules, moves: Ints, gains: Floats, alarms: Ints, salt: int
) -> int:
    """Return an action that wins, or else 0, with each move's gain and any threat's alarms."""
    if state.setting_up:
        rate_set_up(state, rules, STEADY, moves, gains)
        return 0
    win = shortest_win(state, rules, salt)
    if not win:
        # What could the enemy do if the mover did nothing? That sets the alarms.
        idle = copy_of(state)
        hand_over(idle, rules)
        is_lost(idle, rules, alarms, salt)
        estimate_gains(state, rules, STEADY, moves, gains)
    return win


@kernel
def quick_move(state: State, rules: Rules, moves: Ints, rng: Rng) -> int:
    gains, alarms = unset_floats(MAX_MOVES), local_ints(CELLS)
    win = win_or_gains(state, rules, moves, gains, alarms, new_salt(rng))
    return win if win else pick(moves, gains, SET_UP_NOISE, alarms, rng)


@kernel
def rate_moves(state: State, rules: Rules, moves: Ints, weights: Floats) -> None:
    alarms = local_ints(CELLS)
    win, best = win_or_gains(state, rules, moves, weights, alarms, salt_of(state)), -1e9
    softness = 1.0 if state.setting_up else SOFTNESS
    for i in range(len(moves)):
        weights[i] += SOFTNESS * alarm_level(alarms, moves[i])
        best = max(best, weights[i])
    for i in range(len(moves)):
        weight = exp((weights[i] - best) / softness)
        if weight < FAINTEST:
            weight = FAINTEST * (alarm_level(alarms, moves[i]) > 0)
        weights[i] = 1.0 * (moves[i] == win) if win else weight
