"""Backward chaining from a kill to its subgoals, such as "an imp here" or "this piece gone".

`find_kill_goals` starts from the goal that the prey is gone, and adds what would bring that about,
then what would bring those about, for as long as the turn has actions. `win_search` then tries only
the actions for which `meets_goal` is true.

`goals` is a map by cell. A cell's goal has a bit for each kind of the mover's pieces that should
come there, the same bits times FRESH if the piece must still have its action, or GONE if the cell
should be emptied. `spare` is always the number of earlier actions that may be spent on preparing a
goal.
"""

import numpy as np

from sim.engine import Ints, kernel
from sim.games.yama.actions import is_blocked, is_free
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
from sim.games.yama.rules import Rules
from sim.games.yama.state import State, piece_on, terrain_of

ANY_KIND, FRESH, GONE = 15, 16, 256
LIVES_ON = np.array([0, ANY_KIND, ANY_KIND, 1 << SUCCUBUS])  # by terrain

# The map's first cells are never on the board. They hold the prey's cell, how far from it the goals
# lie, all goals together, all that the mover's pieces offer, and the end of the agenda. The agenda
# follows the map, and lists the goals whose own subgoals are to be found.
PREY, RADIUS, ALL_GOALS, AT_HAND, AGENDA_END = range(5)
GOALS_SIZE = CELLS + 128


def _offer(piece: int, seat: int) -> int:
    kinds = 1 << kind_of(piece) if piece & colour(seat) else 0
    return kinds if piece & ACTED else kinds | kinds * FRESH


OFFERS = np.array([[_offer(piece, seat) for piece in range(2 * ACTED)] for seat in range(2)])


@kernel(inline=True)
def offers(piece: int, seat: int) -> int:
    """The goals that a piece would meet for `seat` if it were pushed or carried."""
    return OFFERS[seat & 1, piece & 31]


@kernel
def add_goal(state: State, goals: Ints, cell: int, wanted: int, spare: int) -> None:
    """Note a goal, and put it on the agenda if other goals follow from it."""
    # Keep the kinds that the mover has and that can live there.
    wanted &= GONE | LIVES_ON[terrain_of(state, cell)] * (1 + FRESH) & goals[AT_HAND]
    # An occupied cell has to be emptied first, which costs an action.
    if wanted & ~GONE and piece_on(state, cell) != EMPTY:
        wanted, spare = GONE, spare - 1
    if wanted and spare >= 0:
        goals[cell] |= wanted
        goals[ALL_GOALS] |= wanted
        goals[RADIUS] = max(goals[RADIUS], distance(cell, goals[PREY]))
        if (spare > 0 or wanted == GONE) and goals[AGENDA_END] < GOALS_SIZE:
            # The three numbers are packed into one entry, with nine bits each for the first two.
            goals[goals[AGENDA_END]] = cell | wanted << 9 | spare << 18
            goals[AGENDA_END] += 1


@kernel
def arrivals(state: State, rules: Rules, goals: Ints, cell: int) -> int:
    """The kinds that one action might bring to a cell."""
    if not is_free(state, cell):
        return 0
    seat, walkers, hauled = state.mover, 0, 0
    can_fly = goals[AT_HAND] & FRESH << GARGOYLE
    for i in range(8):
        walkers |= offers(piece_on(state, cell + AROUND[i]), seat)
    for i in range(2 * rules.directions if can_fly else 0):
        walkers |= offers(piece_on(state, cell + (2 + i % 2) * AROUND[i // 2]), seat) & can_fly
    for i in range(rules.haul_count if can_fly else rules.directions):
        origin = cell - int(rules.hauls[i, 3])
        if offers(piece_on(state, origin), seat) & FRESH << int(rules.hauls[i, 0]):
            hauled |= offers(piece_on(state, origin + int(rules.hauls[i, 2])), seat)
    return (walkers // FRESH | hauled) & LIVES_ON[terrain_of(state, cell)]


@kernel
def add_flank_goals(state: State, rules: Rules, goals: Ints, cell: int, spare: int) -> None:
    """An enemy goes when a flanker has its partner, which may yet have to come."""
    for i in range(4):
        near, far = cell + ORTHOGONAL[i], cell - ORTHOGONAL[i]
        partner = offers(piece_on(state, far), state.mover) & ANY_KIND
        if partner:
            add_goal(state, goals, near, partner, spare)
        if spare > 1:
            add_goal(state, goals, near, LIVES_ON[terrain_of(state, far)], spare - 2)
        elif spare == 1 and is_free(state, near):
            add_goal(state, goals, near, arrivals(state, rules, goals, far), 0)


@kernel
def add_unblock_goals(state: State, rules: Rules, goals: Ints, cell: int, spare: int) -> None:
    """A blocked piece is freed by moving either it or its guard."""
    if is_blocked(state, rules, cell):
        add_goal(state, goals, cell, GONE, 0)
        for i in range(8):
            if kind_of(piece_on(state, cell + AROUND[i])) == GUARD:
                add_goal(state, goals, cell + AROUND[i], GONE, spare)


@kernel
def add_walk_goals(
    state: State, rules: Rules, goals: Ints, cell: int, kinds: int, spare: int
) -> None:
    """A piece comes by itself once it has been hauled within reach, or its guard is gone."""
    for i in range(8):
        near = cell + AROUND[i]
        if piece_on(state, near) == EMPTY or spare > 1:
            add_goal(state, goals, near, kinds * FRESH, spare - 1)
        if offers(piece_on(state, near), state.mover) & kinds * FRESH:
            add_unblock_goals(state, rules, goals, near, spare - 1)
    for i in range(2 * rules.directions if kinds >> GARGOYLE & 1 else 0):
        add_goal(state, goals, cell + (2 + i % 2) * AROUND[i // 2], FRESH << GARGOYLE, spare - 1)


@kernel(inline=True)
def is_lane(state: State, origin: int, landing: int, load: int, drop: int) -> bool:
    """Whether the terrain allows a push or a carry, wherever the pieces are."""
    if terrain_of(state, drop) == HOLE or LIVES_ON[terrain_of(state, landing)] != ANY_KIND:
        return False
    uphill = terrain_of(state, load) == GROUND and terrain_of(state, drop) == PILLAR
    return landing != origin or (
        terrain_of(state, load) == terrain_of(state, origin) and not uphill
    )


@kernel
def add_haul_goals(
    state: State, rules: Rules, goals: Ints, cell: int, wanted: int, spare: int
) -> None:
    """A push or a carry needs its hauler and its load in place, and room for both."""
    can_fly = goals[AT_HAND] & FRESH << GARGOYLE
    for i in range(rules.haul_count if can_fly else rules.directions):
        # The haul takes its load from this cell if that is to be emptied, and else drops it here.
        origin = cell - int(rules.hauls[i, 2 if wanted == GONE else 3])
        landing, load = origin + int(rules.hauls[i, 1]), origin + int(rules.hauls[i, 2])
        drop, hauler = origin + int(rules.hauls[i, 3]), FRESH << int(rules.hauls[i, 0])
        # Each thing that is missing or in the way costs one of the spare actions.
        unmanned = offers(piece_on(state, origin), state.mover) & hauler == 0
        unloaded = (wanted != GONE) & (offers(piece_on(state, load), state.mover) & wanted == 0)
        if int(unmanned) + int(unloaded) > spare:
            continue
        barred = (landing != origin) & (piece_on(state, landing) != EMPTY)
        full = piece_on(state, drop) != EMPTY
        slack = spare - int(unmanned) - int(unloaded) - int(barred) - int(full)
        if slack < 0 or not is_lane(state, origin, landing, load, drop):
            continue
        if unmanned:
            add_goal(state, goals, origin, hauler, slack)
        if unloaded:
            add_goal(state, goals, load, wanted, slack)
        if barred or full:
            add_goal(state, goals, landing if barred else drop, GONE, slack)


@kernel
def find_kill_goals(state: State, rules: Rules, goals: Ints, prey: int, actions: int) -> None:
    """Fill a blank map with all that the first of so many actions could do towards a kill."""
    goals[PREY], goals[AGENDA_END], item = prey, CELLS, CELLS
    for slot in range(state.pieces[state.mover]):
        goals[AT_HAND] |= offers(piece_on(state, state.cells[state.mover, slot]), state.mover)
    add_goal(state, goals, prey, GONE, actions - 1)
    while item < goals[AGENDA_END]:
        cell, wanted, spare = goals[item] & 511, goals[item] >> 9 & 511, goals[item] >> 18
        if wanted == GONE and piece_on(state, cell) & colour(1 - state.mover):
            add_flank_goals(state, rules, goals, cell, spare)
        elif wanted == GONE and spare > 0:
            add_unblock_goals(state, rules, goals, cell, spare - 1)
        elif wanted & ANY_KIND:
            add_walk_goals(state, rules, goals, cell, wanted & ANY_KIND, spare)
        if spare > 0:
            add_haul_goals(state, rules, goals, cell, wanted, spare)
        item += 1


@kernel(inline=True)
def meets_goal(state: State, goals: Ints, move: int) -> bool:
    """Whether an action empties a cell that should be emptied, or brings a piece that is wanted."""
    origin, landing, load, drop = cells_of(move)
    leaves, arrives = goals[origin] & GONE, goals[landing] >> kind_of(piece_on(state, origin)) & 1
    hauls = goals[load] & GONE | goals[drop] & offers(piece_on(state, load), state.mover)
    return ((landing != origin) & (leaves | arrives != 0)) | ((load != NOWHERE) & (hauls != 0))
