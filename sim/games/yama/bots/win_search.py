"""The bots' search for a win in this turn.

Trying every sequence of three actions would take too long, so this depth-first search tries only
actions that meet one of the goals of `subgoals`. A win that it finds is real. It can miss one that
needs several preparations. `planning` and `search` use it to take wins, and to see whether a turn
leaves the enemy one. The `prey` is the cell of the succubus to be killed.
"""

import numpy as np

from sim.engine import OVER, Ints, copy_of, kernel, local_ints, mix, unset_ints
from sim.games.yama.actions import MOST_FOR_A_PIECE, act, add_hauls, add_walks
from sim.games.yama.bots.subgoals import (
    ALL_GOALS,
    GOALS_SIZE,
    GONE,
    RADIUS,
    find_kill_goals,
    meets_goal,
)
from sim.games.yama.grid import ACTED, GARGOYLE, IMP, NOWHERE, SUCCUBUS, cells_of, distance, kind_of
from sim.games.yama.rules import MOST_ACTIONS, Rules
from sim.games.yama.state import State, piece_on

RANGE = np.array([2, 1, 4, 1])  # by kind: how far from itself a piece can put a piece
LINE = MOST_ACTIONS + 2  # a line holds its actions, and then these two:
SALT, EFFORT = LINE - 2, LINE - 1  # a seed for breaking ties, or 0, and the positions tried
MOST_EFFORT = 400  # positions for each succubus and depth
USUAL_DEPTH = 3  # a longer turn is searched to this depth first
STACK = 1024  # room for the actions to try, at all depths together


@kernel
def list_useful(state: State, rules: Rules, prey: int, left: int, stack: Ints, count: int) -> int:
    """Add to the stack the actions that could begin a kill of `left` actions."""
    goals = local_ints(GOALS_SIZE)
    find_kill_goals(state, rules, goals, prey, left)
    for slot in range(state.pieces[state.mover]):
        cell = int(state.cells[state.mover, slot])
        piece = piece_on(state, cell)
        kind = kind_of(piece)
        # Skip a piece that has acted, is too far from every goal, or could meet none by walking and
        # cannot haul.
        walks = goals[ALL_GOALS] >> kind & 1 | goals[cell] & GONE != 0
        near = distance(cell, prey) <= goals[RADIUS] + RANGE[kind]
        able = near & (piece & ACTED == 0) & (walks | (kind == IMP) | (kind == GARGOYLE))
        if able and count + MOST_FOR_A_PIECE < STACK:
            end = add_walks(state, rules, cell, stack, count) if walks else count
            for i in range(count, add_hauls(state, rules, cell, stack, end)):
                stack[count] = stack[i]
                count += meets_goal(state, goals, stack[i])
    return count


@kernel
def can_kill(
    state: State, rules: Rules, prey: int, left: int, stack: Ints, first: int, line: Ints
) -> bool:
    """Whether `left` actions kill the prey. If so, `line[:left]` holds them, last to first."""
    line[EFFORT] += 1
    if line[EFFORT] > MOST_EFFORT:
        return False
    end = list_useful(state, rules, prey, left, stack, first)
    for i in range(first, end):
        if line[SALT]:  # a shuffle, so that equal wins are equally likely
            j = i + (mix(line[SALT], i + STACK * line[EFFORT]) >> 8) % (end - i)
            stack[i], stack[j] = stack[j], stack[i]
        after, move = copy_of(state), stack[i]
        _, _, load, drop = cells_of(move)
        act(after, rules, move)
        if after.mover == OVER:
            won = after.winner == state.mover
        else:
            fled = drop if load == prey else prey
            won = left > 1 and can_kill(after, rules, fled, left - 1, stack, end, line)
        if won:
            line[left - 1] = move
            return True
    return False


@kernel
def find_win_within(state: State, rules: Rules, depth: int, line: Ints) -> int:
    """The cell of a succubus that the mover can kill in `depth` actions, or NOWHERE."""
    enemy, stack = 1 - state.mover, unset_ints(STACK)
    count = state.pieces[enemy]
    for i in range(count):
        prey = int(state.cells[enemy, count - 1 - i if line[SALT] & 1 else i])
        if kind_of(piece_on(state, prey)) == SUCCUBUS:
            # Each succubus gets an empty line and the whole effort.
            for j in range(MOST_ACTIONS):
                line[j] = 0
            line[EFFORT] = 0
            if can_kill(state, rules, prey, depth, stack, 0, line):
                return prey
    return NOWHERE


@kernel
def find_win(state: State, rules: Rules, line: Ints) -> int:
    """The cell of a succubus that the mover can kill in this turn, or NOWHERE."""
    prey = find_win_within(state, rules, min(state.actions_left, USUAL_DEPTH), line)
    if prey == NOWHERE and state.actions_left > USUAL_DEPTH:
        return find_win_within(state, rules, state.actions_left, line)
    return prey


@kernel
def shortest_win(state: State, rules: Rules, salt: int) -> int:
    """The first action of a shortest win in this turn, or 0. `salt` decides between equals."""
    line = local_ints(LINE)
    line[SALT] = salt
    if find_win(state, rules, line) != NOWHERE:
        for depth in range(1, state.actions_left + 1):
            if find_win_within(state, rules, depth, line) != NOWHERE:
                return line[depth - 1]
    return 0
