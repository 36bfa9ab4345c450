"""Every way to win in this turn, for `rulesweep moves --winning`.

Unlike the bots' search, this tries all sequences of actions, so it misses none.
"""

from typing import Any

import numpy as np

from sim.engine import OVER, InputError, Ints, copy_of, entry, kernel, local_ints, mix
from sim.games.yama.actions import MAX_MOVES, act, list_actions
from sim.games.yama.grid import ORTHOGONAL, SUCCUBUS, alike, cells_of, colour
from sim.games.yama.rules import MOST_ACTIONS, Rules
from sim.games.yama.state import State

MOST_POSITIONS = 2_000_000
MOST_WINS = 10_000
SLOTS = 1 << 22  # in the hash table `seen`, of positions tried and sets of actions that win
POSITIONS, WINS = 0, 1  # what is counted: positions that may yet be tried, and wins found


@kernel
def slot_for(seen: Ints, key: int) -> int:
    """Where a key is in the hash table, or else the empty slot where it belongs."""
    slot = key & (SLOTS - 1)
    while seen[slot] != 0 and seen[slot] != key:
        slot = (slot + 1) & (SLOTS - 1)
    return slot


@kernel
def is_new(seen: Ints, key: int) -> bool:
    slot = slot_for(seen, key)
    new = seen[slot] == 0
    seen[slot] = key
    return new


@kernel
def key_of(line: Ints, chosen: int) -> int:
    """A hash of those actions of a line whose bits are set in `chosen`, in whatever order."""
    key = 0
    for i in range(MOST_ACTIONS):
        if chosen >> i & 1:
            # A sum does not depend on the order, and the shift keeps it from overflowing.
            key += mix(0, line[i]) >> 4
    return key


@kernel
def with_position(key: int, state: State) -> int:
    """A hash of a key together with where every piece stands."""
    for seat in range(2):
        for slot in range(state.pieces[seat]):
            cell = int(state.cells[seat, slot])
            key ^= mix(cell + 1, state.piece[cell])
    return key


@kernel
def is_padded(seen: Ints, line: Ints, length: int) -> bool:
    """Whether only some of these actions are known to win."""
    for chosen in range(1, (1 << length) - 1):
        if seen[slot_for(seen, key_of(line, chosen))] != 0:
            return True
    return False


@kernel
def touches_a_succubus(state: State, move: int) -> bool:
    """Only an action that moves an enemy succubus, or brings a piece beside one, can kill it."""
    _, landing, load, drop = cells_of(move)
    prey = colour(1 - state.mover) | SUCCUBUS
    touches = alike(state.piece[load], prey)
    for i in range(4):
        touches |= alike(state.piece[landing + ORTHOGONAL[i]], prey)
        touches |= alike(state.piece[abs(drop + ORTHOGONAL[i])], prey)
    return touches


@kernel
def extend(
    state: State, rules: Rules, line: Ints, made: int, seen: Ints, wins: Any, counts: Ints
) -> bool:
    """Record the wins that fill `line`, after its first `made` actions. False at a limit."""
    if counts[POSITIONS] <= 0:
        return False
    moves, last = local_ints(MAX_MOVES), made + 1 == len(line)
    for i in range(list_actions(state, rules, moves)):
        if last and not touches_a_succubus(state, moves[i]):
            continue
        after, line[made] = copy_of(state), moves[i]
        act(after, rules, moves[i])
        # Keep a line only if it wins with its last action, and does not end the game sooner.
        if last != (after.mover == OVER) or (last and after.winner != state.mover):
            continue
        key = key_of(line, (2 << made) - 1)
        if last and not is_padded(seen, line, len(line)):
            is_new(seen, key)
            if is_new(seen, with_position(key, after)):
                if counts[WINS] == len(wins):
                    return False
                for j in range(len(line)):
                    wins[counts[WINS], j] = line[j]
                counts[WINS] += 1
        elif not last and is_new(seen, mix(with_position(key, after), len(line))):
            counts[POSITIONS] -= 1
            if not extend(after, rules, line, made + 1, seen, wins, counts):
                return False
    return True


@entry
def _search(state: State, rules: Rules, line: Ints, seen: Ints, wins: Any, counts: Ints) -> bool:
    return extend(state, rules, line, 0, seen, wins, counts)


def winning_lines(state: State, rules: Rules) -> list[list[int]]:
    """Each set of actions that wins and has none to spare, in one order, shortest first."""
    seen, counts = np.zeros(SLOTS, np.int64), np.array([MOST_POSITIONS, 0], np.int64)
    wins = np.zeros((MOST_WINS, MOST_ACTIONS), np.int64)
    for length in range(1, int(state.actions_left) + 1):
        if not _search(state, rules.record, np.zeros(length, np.int64), seen, wins, counts):
            excess = f"{MOST_WINS:,} wins"
            if counts[POSITIONS] <= 0:
                excess = f"{MOST_POSITIONS:,} positions"
            fewer = rules.actions_per_turn - int(state.actions_left) + length - 1
            raise InputError(
                f"sequences of {length} actions pass the limit of {excess} here; "
                f"set actions_per_turn = {fewer} to list the shorter ones"
            )
    return [[move for move in line if move] for line in wins[: counts[WINS]].tolist()]
