"""The bots' search for a win in this turn, which tries only actions that serve a kill.

It reasons backwards from a succubus to a map of wishes, such as "an imp here" or "this piece gone",
tries each action that grants one, and reasons again. A win that it finds is real. It can miss one.
"""

from sim.engine import OVER, Ints, copy_of, kernel, local_ints, mix
from sim.games.yama.actions import MOST_FOR_A_PIECE, act, add_actions, is_blocked
from sim.games.yama.grid import (
    ACTED,
    AROUND,
    CELLS,
    EMPTY,
    GARGOYLE,
    GROUND,
    GUARD,
    HOLE,
    NOWHERE,
    ORTHOGONAL,
    PILLAR,
    SUCCUBUS,
    cells_of,
    colour,
    distance,
    kind_of,
)
from sim.games.yama.rules import MOST_ACTIONS, Rules
from sim.games.yama.state import State

# A wish for a cell has a bit for each kind of the mover's pieces that should come there, the same
# bits times FRESH if the piece must still have its action, or GONE if the cell should be emptied.
ANY_KIND, FRESH, GONE = 15, 16, 256
LIVES_ON = (0, ANY_KIND, ANY_KIND, 1 << SUCCUBUS)  # by terrain
RANGE = (2, 1, 4, 1)  # by kind: how far from itself a piece can put a piece
PREY, RADIUS = 0, 1  # kept in the map of wishes, on cells that are never on the board

LINE = MOST_ACTIONS + 3  # a line holds its actions, then END_TURN, and these two:
SALT, EFFORT = LINE - 2, LINE - 1
MOST_EFFORT = 400  # positions for each succubus and depth
USUAL_DEPTH = 3
STACK = 1024


@kernel(inline=True)
def offers(piece: int, seat: int) -> int:
    """The wishes that a piece would grant for `seat` if it were pushed or carried."""
    kinds = 1 << kind_of(piece) if piece & colour(seat) else 0
    return kinds if piece & ACTED else kinds | kinds * FRESH


@kernel(inline=True)
def note(wishes: Ints, cell: int, wanted: int) -> None:
    wishes[cell] |= wanted
    wishes[RADIUS] = max(wishes[RADIUS], distance(cell, wishes[PREY]))


@kernel
def wish(state: State, rules: Rules, wishes: Ints, cell: int, wanted: int, spare: int) -> int:
    """Note a wish, and all that would prepare it within `spare` earlier actions."""
    seat, terrain, piece = state.mover, state.terrain[cell], state.piece[cell]
    if wanted != GONE:
        wanted &= LIVES_ON[terrain] * (1 + FRESH)
    if wanted == 0 or spare < 0:
        return 0
    if wanted != GONE and piece != EMPTY:
        return wish(state, rules, wishes, cell, GONE, spare - 1)
    note(wishes, cell, wanted)
    if wanted == GONE and not piece & colour(seat):  # by capture
        for i in range(4):
            near, far = cell + ORTHOGONAL[i], cell - ORTHOGONAL[i]
            partner = offers(state.piece[far], seat) & ANY_KIND
            if partner:
                wish(state, rules, wishes, near, partner, spare)
            if spare > 0:
                wish(state, rules, wishes, near, LIVES_ON[state.terrain[far]], max(spare - 2, 0))
    if spare == 0:
        return 0
    if kinds := wanted & ANY_KIND:  # by a step or a flight
        for i in range(8):
            near = cell + AROUND[i]
            if state.piece[near] == EMPTY or spare > 1:
                wish(state, rules, wishes, near, kinds * FRESH, spare - 1)
            if offers(state.piece[near], seat) & kinds * FRESH and is_blocked(state, rules, near):
                for j in range(8):
                    if kind_of(state.piece[near + AROUND[j]]) == GUARD:
                        wish(state, rules, wishes, near + AROUND[j], GONE, spare - 1)
        for i in range(2 * rules.directions if kinds >> GARGOYLE & 1 else 0):
            origin = cell + (2 + i % 2) * AROUND[i // 2]
            wish(state, rules, wishes, origin, FRESH << GARGOYLE, spare - 1)
    for i in range(rules.haul_count):  # by a push or a carry
        origin = cell - int(rules.hauls[i, 2 if wanted == GONE else 3])
        landing, load = origin + int(rules.hauls[i, 1]), origin + int(rules.hauls[i, 2])
        drop, hauler = origin + int(rules.hauls[i, 3]), FRESH << int(rules.hauls[i, 0])
        unmanned = offers(state.piece[origin], seat) & hauler == 0
        unloaded = wanted != GONE and offers(state.piece[load], seat) & wanted == 0
        barred = landing != origin and state.piece[landing] != EMPTY
        full = state.piece[drop] != EMPTY
        slack = spare - unmanned - unloaded - barred - full
        if slack < 0 or not is_lane(state, origin, landing, load, drop):
            continue
        if unmanned:
            wish(state, rules, wishes, origin, hauler, slack)
        if unloaded:
            wish(state, rules, wishes, load, wanted, slack)
        if barred or full:
            wish(state, rules, wishes, landing if barred else drop, GONE, slack)
    return 0


@kernel(inline=True)
def is_lane(state: State, origin: int, landing: int, load: int, drop: int) -> bool:
    """Whether the terrain allows a push or a carry, wherever the pieces are."""
    if state.terrain[drop] == HOLE or LIVES_ON[state.terrain[landing]] != ANY_KIND:
        return False
    uphill = state.terrain[load] == GROUND and state.terrain[drop] == PILLAR
    return landing != origin or (state.terrain[load] == state.terrain[origin] and not uphill)


@kernel(inline=True)
def grants(state: State, wishes: Ints, move: int) -> bool:
    origin, landing, load, drop = cells_of(move)
    leaves, arrives = wishes[origin] & GONE, wishes[landing] >> kind_of(state.piece[origin]) & 1
    hauls = wishes[load] & GONE | wishes[drop] & offers(state.piece[load], state.mover)
    return ((landing != origin) & (leaves | arrives != 0)) | ((load != NOWHERE) & (hauls != 0))


@kernel
def list_useful(state: State, rules: Rules, prey: int, left: int, stack: Ints, count: int) -> int:
    """Add to the stack the actions that could begin a kill of `left` actions."""
    wishes = local_ints(CELLS)
    wishes[PREY] = prey
    wish(state, rules, wishes, prey, GONE, left - 1)
    for slot in range(state.pieces[state.mover]):
        cell = int(state.cells[state.mover, slot])
        piece = state.piece[cell]
        near = distance(cell, prey) <= wishes[RADIUS] + RANGE[kind_of(piece)]
        if near and not piece & ACTED and count + MOST_FOR_A_PIECE < STACK:
            for i in range(count, add_actions(state, rules, cell, stack, count)):
                stack[count] = stack[i]
                count += grants(state, wishes, stack[i])
    return count


@kernel
def pursue(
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
            won = left > 1 and pursue(after, rules, fled, left - 1, stack, end, line)
        if won:
            line[left - 1] = move
            return True
    return False


@kernel
def hunt_within(state: State, rules: Rules, depth: int, line: Ints) -> int:
    """The cell of a succubus that the mover can kill in `depth` actions, or NOWHERE."""
    enemy, stack = 1 - state.mover, local_ints(STACK)
    count = state.pieces[enemy]
    for i in range(count):
        prey = int(state.cells[enemy, count - 1 - i if line[SALT] & 1 else i])
        if kind_of(state.piece[prey]) == SUCCUBUS:
            for j in range(MOST_ACTIONS):
                line[j] = 0
            line[EFFORT] = 0
            if pursue(state, rules, prey, depth, stack, 0, line):
                return prey
    return NOWHERE


@kernel
def hunt(state: State, rules: Rules, line: Ints) -> int:
    """The cell of a succubus that the mover can kill in this turn, or NOWHERE."""
    prey = hunt_within(state, rules, min(state.actions_left, USUAL_DEPTH), line)
    if prey == NOWHERE and state.actions_left > USUAL_DEPTH:
        return hunt_within(state, rules, state.actions_left, line)
    return prey


@kernel
def shortest_win(state: State, rules: Rules, salt: int) -> int:
    """The first action of a shortest win in this turn, or 0. `salt` decides between equals."""
    line = local_ints(LINE)
    line[SALT] = salt
    if hunt(state, rules, line) != NOWHERE:
        for depth in range(1, state.actions_left + 1):
            if hunt_within(state, rules, depth, line) != NOWHERE:
                return line[depth - 1]
    return 0
