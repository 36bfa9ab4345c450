"""How the scripted bots play a turn: sketch several whole turns, and keep the best.

`choose` takes a win if there is one. Otherwise `plan_turn` sketches turns by picking each action by
its estimated gain plus noise, and compares them by `evaluation.lead`. A sketch after which the
enemy can kill a succubus raises `alarms` on the cells that the kill uses, and those draw later
sketches to meet the threat. The plan is kept in the bot's memory for the turn's other actions.
"""

from typing import Annotated, NamedTuple

from sim.engine import (
    OVER,
    Floats,
    Ints,
    Rng,
    below,
    copy_of,
    kernel,
    local_floats,
    local_ints,
    mix,
    uniform,
    unset_floats,
    unset_ints,
)
from sim.games.yama.actions import MAX_MOVES
from sim.games.yama.bots.deployment import rate_set_up
from sim.games.yama.bots.evaluation import WIN, Style, lead
from sim.games.yama.bots.gains import estimate_gains
from sim.games.yama.bots.win_search import LINE, SALT, find_win, shortest_win
from sim.games.yama.grid import CELLS, NOWHERE, SUCCUBUS, cells_of
from sim.games.yama.play import kind_to_place, legal_moves, place, play
from sim.games.yama.rules import MOST_ACTIONS, Rules
from sim.games.yama.state import State

RESCUE_PLANS = 60  # further turns that it sketches while all so far lose
ALARM = 150.0  # the most noise, for each level of alarm, in favour of meeting a known threat
SET_UP_NOISE = 5.0
PAGES, NOTED_MOVES = 48, MAX_MOVES + 1024  # the positions, and the moves, that `Notes` can hold


class Memory:
    plan: Annotated[Ints, "i8", (MOST_ACTIONS,)]  # by the actions left after each
    expects: int  # the `moment` at which the plan goes on


@kernel(inline=True)
def moment(state: State) -> int:
    """A number for this turn and the actions left in it, which each action lowers by 1."""
    return state.turns * (MOST_ACTIONS + 1) + state.actions_left


@kernel(inline=True)
def new_salt(rng: Rng) -> int:
    """A seed for `win_search` to break ties with. It is never 0, which turns that off."""
    return 1 + below(rng, 1 << 30)


@kernel(inline=True)
def alarm_level(alarms: Ints, move: int) -> int:
    """The loudest alarm on the cells that a move empties or fills."""
    origin, landing, load, drop = cells_of(move)
    own = max(alarms[origin], alarms[landing]) if origin != landing else 0
    return max(own, alarms[load], alarms[drop])


@kernel
def pick(moves: Ints, gains: Floats, noise: float, alarms: Ints, rng: Rng) -> int:
    """The move that seems best after some noise, which also breaks all ties evenly."""
    best, best_gain = 0, -2 * WIN
    for i in range(len(moves)):
        gain = gains[i] + uniform(rng) * (noise + ALARM * alarm_level(alarms, moves[i]))
        if gain > best_gain:
            best, best_gain = moves[i], gain
    return best


@kernel
def is_lost(state: State, rules: Rules, alarms: Ints, salt: int) -> bool:
    """Whether the mover can win in this turn. If so, the cells that it uses get alarms."""
    line = local_ints(LINE)
    line[SALT] = salt
    prey = find_win(state, rules, line)
    if prey != NOWHERE:
        alarms[prey] = 2
        for i in range(MOST_ACTIONS):
            for cell in cells_of(line[i]):
                alarms[cell] = max(alarms[cell], int(cell != NOWHERE))
    return prey != NOWHERE


class Notes(NamedTuple):
    """The moves and gains of the positions met in one turn, as many sketches begin alike."""

    keys: Ints
    ends: Ints  # of each position's part of the two lists
    moves: Ints
    gains: Floats


@kernel
def look_up(state: State, rules: Rules, style: Style, notes: Notes, key: int) -> tuple[int, int]:
    """Where a position's moves and gains are in the notes. They are added if they are new."""
    page = first = 0
    while notes.ends[page]:
        if notes.keys[page] == key:
            return first, notes.ends[page]
        page, first = page + 1, notes.ends[page]
    end = first + legal_moves(state, rules, notes.moves[first:])
    estimate_gains(state, rules, style, notes.moves[first:end], notes.gains[first:end])
    if page + 1 < PAGES and end + MAX_MOVES <= NOTED_MOVES:
        notes.keys[page], notes.ends[page] = key, end
    return first, end


@kernel
def plan_turn(state: State, rules: Rules, style: Style, rng: Rng, memory: Memory) -> None:
    moves, gains = unset_ints(NOTED_MOVES), unset_floats(NOTED_MOVES)
    notes = Notes(local_ints(PAGES), local_ints(PAGES), moves, gains)
    alarms, calm, sketch = local_ints(CELLS), local_ints(CELLS), local_ints(MOST_ACTIONS)
    seat, best = state.mover, -4 * WIN
    for tried in range(int(style.plans) + RESCUE_PLANS):
        if tried >= style.plans and best > -WIN / 2:
            break
        trial, key = copy_of(state), 0
        # The first sketch is nearly greedy, and later ones stray further.
        noise = style.noise * (0.1 + 2 * min(tried / style.plans, 1.0))
        while trial.turns == state.turns:
            # Half of the actions heed the alarms, and all do while every sketch so far loses.
            heeded = alarms if best < -WIN / 2 or below(rng, 2) else calm
            first, end = look_up(trial, rules, style, notes, key)
            move = pick(moves[first:end], gains[first:end], noise, heeded, rng)
            sketch[trial.actions_left - 1], key = move, mix(key, move)
            play(trial, rules, move)
        trial.last_death = state.last_death  # all sketches are judged in the same hurry
        value = lead(trial, rules, style, seat)
        # A game that has ended outweighs one that only could. The costly search for the enemy's win
        # is made only for a sketch that would be the best so far.
        if trial.mover == OVER:
            value *= 2
        elif value > best and is_lost(trial, rules, alarms, new_salt(rng)):
            value -= WIN
        if value > best:
            best = value
            for i in range(MOST_ACTIONS):
                memory.plan[i] = sketch[i]


@kernel
def choose_set_up(state: State, rules: Rules, style: Style, moves: Ints, rng: Rng) -> int:
    """The best edge or cell. A succubus is not placed where the enemy's first turn kills it."""
    gains, calm, line = local_floats(MAX_MOVES), local_ints(CELLS), local_ints(LINE)
    rate_set_up(state, rules, style, moves, gains)
    if not state.choosing_edge and kind_to_place(state, rules) == SUCCUBUS:
        for i in range(len(moves)):
            trial = copy_of(state)
            place(trial, rules, moves[i])
            if state.mover == 0:  # seat 2 strikes with a usual turn
                trial.actions_left = rules.actions_per_turn
            gains[i] -= WIN * (find_win(trial, rules, line) != NOWHERE)
    return pick(moves, gains, SET_UP_NOISE, calm, rng)


@kernel
def choose(state: State, rules: Rules, moves: Ints, rng: Rng, memory: Memory, style: Style) -> int:
    """A win if there is one, and else the next move of this turn's plan."""
    if state.setting_up:
        return choose_set_up(state, rules, style, moves, rng)
    win = shortest_win(state, rules, new_salt(rng))
    if win:
        return win
    if memory.expects != moment(state) or not state.has_acted:
        plan_turn(state, rules, style, rng, memory)
    memory.expects = moment(state) - 1
    return memory.plan[state.actions_left - 1]
