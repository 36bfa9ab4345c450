"""Which actions a piece has, and what follows from one.

An action is a walk (a step or a bare flight) or a haul (a push or a carry). `list_actions` lists
them, and `act` makes one.

The bots run these kernels for every action that they consider, and the processor cannot predict
what stands on a cell. So two tricks avoid branches. Tests are joined by `&` and `|`, where `and`
and `or` would each be a branch. And a list grows by always writing the next entry and then adding
the test to its length, so that an entry which fails is overwritten.
"""

from sim.engine import Ints, finish, kernel, local_ints
from sim.games.yama.grid import (
    ACTED,
    AROUND,
    EAST,
    EMPTY,
    GARGOYLE,
    GROUND,
    GUARD,
    HOLE,
    IMP,
    LAVA,
    MOST_OF_A_KIND,
    NOWHERE,
    ORTHOGONAL,
    PILLAR,
    SOUTH,
    SUCCUBUS,
    action,
    alike,
    cells_of,
    colour,
    kind_of,
    seat_of,
)
from sim.games.yama.rules import Rules
from sim.games.yama.state import Ending, State, piece_on, remove, shift, terrain_of

MOST_FOR_A_PIECE = 8 + 16 * 9  # a gargoyle's steps, and each flight bare or with one of 8 loads
MAX_MOVES = MOST_OF_A_KIND * (MOST_FOR_A_PIECE + 3 * 16) + 1  # the rest could all be imps


@kernel(inline=True)
def is_free(state: State, cell: int) -> bool:
    """Whether a cell is on the board and empty."""
    return (terrain_of(state, cell) != HOLE) & (piece_on(state, cell) == EMPTY)


@kernel(inline=True)
def is_open(state: State, cell: int, kind: int) -> bool:
    """Whether a piece of this kind may go to a cell by itself."""
    return is_free(state, cell) & ((terrain_of(state, cell) != LAVA) | (kind == SUCCUBUS))


@kernel(inline=True)
def is_blocked(state: State, rules: Rules, cell: int) -> bool:
    """Whether a guard next to a piece, on the same terrain, keeps it from stepping."""
    kind, seat = kind_of(piece_on(state, cell)), seat_of(piece_on(state, cell))
    enemy_guard = colour(1 - seat) | GUARD
    # Where a side's own guard does not block, the second test below only repeats the first.
    own_guard = colour(seat) | GUARD if kind == GUARD or rules.guard_blocks_own else enemy_guard
    blocked = False
    for i in range(8):
        other = piece_on(state, cell + AROUND[i]) & ~ACTED
        level = terrain_of(state, cell + AROUND[i]) == terrain_of(state, cell)
        blocked |= level & ((other == enemy_guard) | (other == own_guard))
    return blocked and kind != GARGOYLE


@kernel(inline=True)
def can_push(state: State, imp: int, load: int, drop: int) -> bool:
    """Whether an imp could push a piece that stood on `load`. Nothing is pushed up a pillar."""
    level = terrain_of(state, imp)
    uphill = (level == GROUND) & (terrain_of(state, drop) == PILLAR)
    return (terrain_of(state, load) == level) & is_free(state, drop) & (not uphill)


@kernel(inline=True)
def can_carry(state: State, landing: int, drop: int) -> bool:
    """Whether a gargoyle can land, and has room for its load. The load may be dropped in lava."""
    return is_open(state, landing, GARGOYLE) & is_free(state, drop)


@kernel(inline=True)
def add_walks(state: State, rules: Rules, cell: int, moves: Ints, count: int) -> int:
    """As `add_actions`, for the steps and the flights without a load."""
    kind = kind_of(piece_on(state, cell))
    # A step to any of the eight neighbours, unless a guard blocks the piece.
    if not is_blocked(state, rules, cell):
        for i in range(8):
            moves[count] = action(cell, cell + AROUND[i], NOWHERE, NOWHERE)
            count += is_open(state, cell + AROUND[i], kind)
    # A flight of two or three cells along a line, over whatever lies between.
    if kind == GARGOYLE:
        for i in range(rules.directions):
            for length in range(2, 4):
                moves[count] = action(cell, cell + length * AROUND[i], NOWHERE, NOWHERE)
                count += is_open(state, cell + length * AROUND[i], kind)
    return count


@kernel(inline=True)
def add_hauls(state: State, rules: Rules, cell: int, moves: Ints, count: int) -> int:
    """As `add_actions`, for the pushes and the carries."""
    kind = kind_of(piece_on(state, cell))
    # An imp pushes a neighbour one cell along a line.
    if kind == IMP:
        for i in range(rules.directions):
            load, drop = cell + AROUND[i], cell + 2 * AROUND[i]
            moves[count] = action(cell, cell, load, drop)
            count += (piece_on(state, load) != EMPTY) & can_push(state, cell, load, drop)
    elif kind == GARGOYLE:
        # The carries follow the pushes in the table of hauls.
        for i in range(rules.directions, rules.haul_count):
            load = cell + int(rules.hauls[i, 2])
            if piece_on(state, load) != EMPTY:
                landing, drop = cell + int(rules.hauls[i, 1]), cell + int(rules.hauls[i, 3])
                moves[count] = action(cell, landing, load, drop)
                count += can_carry(state, landing, drop)
    return count


@kernel
def add_actions(state: State, rules: Rules, cell: int, moves: Ints, count: int) -> int:
    """Add the actions of the piece on `cell` to the first `count` moves; return the new count."""
    return add_hauls(state, rules, cell, moves, add_walks(state, rules, cell, moves, count))


@kernel
def list_actions(state: State, rules: Rules, moves: Ints) -> int:
    """Write the actions of the mover's pieces that have not yet acted, and return how many."""
    count = 0
    for slot in range(state.pieces[state.mover]):
        cell = int(state.cells[state.mover, slot])
        if not piece_on(state, cell) & ACTED:
            count = add_actions(state, rules, cell, moves, count)
    return count


@kernel(inline=True)
def fall_kills(state: State, rules: Rules, kind: int, load: int, drop: int) -> bool:
    """Whether a piece dies of being thrown from `load` to `drop`."""
    falls = (terrain_of(state, load) == PILLAR) & (terrain_of(state, drop) != PILLAR)
    dives = (kind == SUCCUBUS) & rules.lava_breaks_fall & (terrain_of(state, drop) == LAVA)
    return falls & (kind != GARGOYLE) & (not dives)


@kernel(inline=True)
def is_flanked(state: State, cell: int, line: int) -> bool:
    """Whether a piece stands on `cell` with enemies of one kind on both sides, along a line."""
    piece, flanker = piece_on(state, cell), piece_on(state, cell + line)
    hostile = (piece != EMPTY) & (flanker & colour(1 - seat_of(piece)) != 0)
    return hostile & alike(flanker, piece_on(state, cell - line))


@kernel
def capture(state: State, landing: int, drop: int) -> int:
    """Remove all that is captured now that pieces have come to these cells, which may be NOWHERE.

    Returns the colours of the succubi among them.
    """
    # First find all that are caught, since captures happen at once: a caught piece still flanks.
    caught, count = local_ints(9), 0
    # A piece that has moved catches each neighbour that it now flanks, but never the acting piece.
    for moved in (landing, drop):
        if moved != NOWHERE:
            for i in range(4):
                cell = caught[count] = moved + ORTHOGONAL[i]
                count += (cell != landing) & is_flanked(state, cell, ORTHOGONAL[i])
    # A piece that was pushed or carried between two enemies is caught itself.
    if drop != NOWHERE:
        caught[count] = drop
        count += is_flanked(state, drop, EAST) | is_flanked(state, drop, SOUTH)
    # Then take them off the board.
    lost_succubi = 0
    for i in range(count):
        piece = piece_on(state, caught[i])
        if piece != EMPTY:  # it may have been caught twice over
            lost_succubi |= colour(seat_of(piece)) if kind_of(piece) == SUCCUBUS else 0
            state.capture_deaths += 1
            remove(state, caught[i])
    return lost_succubi


@kernel
def act(state: State, rules: Rules, move: int) -> None:
    """Make an action, with its falls, burns and captures. The game ends if a succubus dies."""
    origin, landing, load, drop = cells_of(move)
    seat, travels, fallen_succubi = state.mover, landing != origin, 0
    # The piece spends its action, and goes to its landing, unless it is an imp that pushes.
    state.piece[origin] |= ACTED
    state.has_acted = True
    state.actions_left -= 1
    if travels:
        shift(state, origin, landing)
    if load != NOWHERE:
        kind, owner = kind_of(piece_on(state, load)), seat_of(piece_on(state, load))
        shift(state, load, drop)
        # The load dies of a fall, unless its own gargoyle has set it down, or else of lava.
        if not (travels and owner == seat) and fall_kills(state, rules, kind, load, drop):
            fallen_succubi = colour(owner) if kind == SUCCUBUS else 0
            state.fall_deaths += 1
            remove(state, drop)
        elif terrain_of(state, drop) == LAVA and kind != SUCCUBUS:
            state.lava_deaths += 1
            remove(state, drop)
    # Captures come after falls and burns. Dead succubi are noted by their sides' colours.
    lost_succubi = fallen_succubi | capture(state, landing if travels else NOWHERE, drop)
    # Killing one's own succubus loses whatever else died, and a fall counts before a capture.
    if lost_succubi & colour(seat):
        finish(state, 1 - seat, Ending.OWN_LOSS)
    elif fallen_succubi:
        finish(state, seat, Ending.FALL)
    elif lost_succubi:
        finish(state, seat, Ending.CAPTURE)


@kernel
def hand_over(state: State, rules: Rules) -> None:
    """Give the other seat a fresh turn."""
    for slot in range(state.pieces[state.mover]):
        state.piece[state.cells[state.mover, slot]] &= ~ACTED
    state.mover = 1 - state.mover
    state.actions_left, state.has_acted = rules.actions_per_turn, False
