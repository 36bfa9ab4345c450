"""What a side could do with one action a piece, as a map that is quick to ask.

`evaluation` and `gains` fill a map once with `map_reach`, and then ask `is_exposed` of many cells.

Each cell of a seat's reach has a bit for each piece that stands there or could go there, in one
field for each kind, and two more for what its pushes and carries could do to a piece on that cell.
"""

import numpy as np

from sim.engine import Ints, kernel
from sim.games.yama.actions import can_carry, can_push, is_blocked
from sim.games.yama.grid import (
    ACTED,
    AROUND,
    GARGOYLE,
    IMP,
    LAVA,
    MOST_OF_A_KIND,
    ORTHOGONAL,
    PILLAR,
    SUCCUBUS,
    colour,
    kind_of,
)
from sim.games.yama.rules import Rules
from sim.games.yama.state import State, piece_on, terrain_of

FIELD = MOST_OF_A_KIND + 1  # the spare bit lets one sum test all four fields
KIND_BITS = np.array([((1 << MOST_OF_A_KIND) - 1) << FIELD * kind for kind in range(4)])
ALL_BITS, LOWEST_BITS = int(KIND_BITS.sum()), sum(1 << FIELD * kind for kind in range(4))
SPARE_BITS = ALL_BITS + LOWEST_BITS
BURNS, FALLS = 1 << 60, 1 << 61
DEADLY = np.array([BURNS | FALLS, BURNS | FALLS, BURNS, FALLS])  # by kind

# Which of a seat's pieces can be on a cell: by its terrain, and by the seat and the piece there.
LIVE_ON = np.array([0, ALL_BITS, ALL_BITS, KIND_BITS[SUCCUBUS]])
FIT_WITH = np.array(
    [
        [ALL_BITS] + [KIND_BITS[kind_of(p)] * bool(p & colour(seat)) for p in range(1, 2 * ACTED)]
        for seat in range(2)
    ]
)


@kernel
def map_walks(state: State, rules: Rules, seat: int, reach: Ints) -> None:
    """Fill in where a seat's pieces stand, and where those that have not acted could go."""
    for slot in range(state.pieces[seat]):
        cell = int(state.cells[seat, slot])
        kind = kind_of(piece_on(state, cell))
        # The map's first cells are never on the board, so they serve to number each kind's pieces.
        bit = 1 << FIELD * kind + reach[kind]
        reach[kind] += 1
        reach[cell] |= bit
        if piece_on(state, cell) & ACTED:
            continue
        if not is_blocked(state, rules, cell):
            for i in range(8):
                reach[cell + AROUND[i]] |= bit
        for i in range(rules.directions if kind == GARGOYLE else 0):
            reach[cell + 2 * AROUND[i]] |= bit
            reach[cell + 3 * AROUND[i]] |= bit


@kernel
def map_reach(state: State, rules: Rules, seat: int, reach: Ints) -> None:
    """Fill in a seat's whole reach: its walks, and the perils of its pushes and carries."""
    map_walks(state, rules, seat, reach)
    for slot in range(state.pieces[seat]):
        cell = int(state.cells[seat, slot])
        if piece_on(state, cell) == colour(seat) | IMP:
            for i in range(rules.directions):
                load, drop = cell + AROUND[i], cell + 2 * AROUND[i]
                reach[load] |= peril(state, load, drop) * can_push(state, cell, load, drop)
        elif piece_on(state, cell) == colour(seat) | GARGOYLE:
            for i in range(rules.directions, rules.haul_count):
                load, drop = cell + int(rules.hauls[i, 2]), cell + int(rules.hauls[i, 3])
                if peril(state, load, drop):
                    able = can_carry(state, cell + int(rules.hauls[i, 1]), drop)
                    reach[load] |= peril(state, load, drop) * able


@kernel(inline=True)
def peril(state: State, load: int, drop: int) -> int:
    """FALLS and BURNS, for what being hauled from `load` to `drop` would do to a piece."""
    falls = (terrain_of(state, load) == PILLAR) & (terrain_of(state, drop) != PILLAR)
    return FALLS * falls | BURNS * (terrain_of(state, drop) == LAVA)


@kernel(inline=True)
def occupants(state: State, reach: Ints, seat: int, cell: int, vacated: int) -> int:
    """The pieces of `seat` that could stand on a cell after one action."""
    # The `vacated` cell counts as empty. The masks show the compiler that no index is negative.
    piece = piece_on(state, cell) & 31 * (cell != vacated)
    return reach[cell] & LIVE_ON[terrain_of(state, cell) & 3] & FIT_WITH[seat & 1, piece]


@kernel(inline=True)
def can_flank(one: int, other: int) -> bool:
    """Whether two different pieces of one kind are found, one in each set."""
    both = one | other
    # All four kinds are tested at once. Taking 1 from a field clears its lowest bit, so something
    # is left only if it had two. Adding ALL_BITS carries into the spare bit of each field that is
    # not 0.
    several = both & ((both | SPARE_BITS) - LOWEST_BITS)
    return (one + ALL_BITS) & (other + ALL_BITS) & (several + ALL_BITS) & SPARE_BITS != 0


@kernel(inline=True)
def is_exposed(state: State, reach: Ints, enemy: int, cell: int, kind: int, vacated: int) -> bool:
    """Whether the enemy could plainly kill a piece on `cell`: by one haul, or from both sides."""
    exposed = reach[cell] & DEADLY[kind] != 0
    for i in range(2):
        one = occupants(state, reach, enemy, cell + ORTHOGONAL[i], vacated)
        exposed |= can_flank(one, occupants(state, reach, enemy, cell - ORTHOGONAL[i], vacated))
    return exposed
