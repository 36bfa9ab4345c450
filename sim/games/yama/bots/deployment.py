"""How the bots choose an edge and place their pieces.

`rate_set_up` gives each move of the set-up a value, by rules of thumb, for `planning` and `search`.
"""

from sim.engine import Floats, Ints, kernel, local_ints
from sim.games.yama.bots.evaluation import Style, cover
from sim.games.yama.grid import (
    AROUND,
    COLUMN,
    GARGOYLE,
    GROUND,
    GUARD,
    HOLE,
    IMP,
    INWARD,
    LAVA,
    LEFT,
    ROW,
    SUCCUBUS,
    colour,
)
from sim.games.yama.layouts import MOST_HOME_CELLS, list_home
from sim.games.yama.play import kind_to_place
from sim.games.yama.rules import Rules
from sim.games.yama.state import State


@kernel
def rank_of(state: State, edge: int, cell: int) -> int:
    """How many cells lie between this one and an edge."""
    rank = 0
    while state.terrain[cell - (rank + 1) * INWARD[edge]] != HOLE:
        rank += 1
    return rank


@kernel
def refuge_value(state: State, style: Style, edge: int, cell: int) -> float:
    """What a cell is worth to a succubus, which likes to be covered and far back."""
    return cover(state, style, cell) - 10.0 * rank_of(state, edge, cell)


@kernel
def home_value(state: State, rules: Rules, style: Style, edge: int) -> float:
    """A good home has two refuges, and open ground to march out over."""
    home, best, second, ground = local_ints(MOST_HOME_CELLS), -99.0, -99.0, 0
    for i in range(list_home(state.terrain, edge, rules.home_depth, home)):
        value = refuge_value(state, style, edge, home[i])
        best, second = max(best, value), max(second, min(best, value))
        ground += state.terrain[home[i] + INWARD[edge]] == GROUND
    return best + second + 2.0 * ground


@kernel
def place_value(state: State, rules: Rules, style: Style, cell: int) -> float:
    """Walkers go to the front and the middle, and gargoyles behind a piece to carry forward."""
    kind, own = kind_to_place(state, rules), colour(state.mover)
    edge = state.edge ^ state.mover
    if kind == SUCCUBUS:
        return refuge_value(state, style, edge, cell)
    file, files = (ROW[cell], state.rows) if edge >= LEFT else (COLUMN[cell], state.columns)
    value = -2.0 * abs(int(file) - (int(files) - 1) / 2)
    ahead, rank = cell + INWARD[edge], rank_of(state, edge, cell)
    if kind == GARGOYLE:
        return value + 2.0 * rank + 12.0 * (state.piece[ahead] == own | IMP)
    value += 10.0 * rank - 4.0 * (state.terrain[ahead] == LAVA)
    # A guard keeps away from the pieces of its own side that it would block.
    for i in range(8 if kind == GUARD else 0):
        near = cell + AROUND[i]
        level = state.terrain[near] == state.terrain[cell]
        locks = state.piece[near] == own | GUARD
        hinders = rules.guard_blocks_own and state.piece[near] == own | IMP
        value -= level * (40.0 * locks + 10.0 * hinders)
    return value


@kernel
def rate_set_up(state: State, rules: Rules, style: Style, moves: Ints, gains: Floats) -> None:
    """Write what each edge, or each cell for the next piece, is worth."""
    for i in range(len(moves)):
        if state.choosing_edge:
            theirs = home_value(state, rules, style, moves[i] ^ 1)
            gains[i] = home_value(state, rules, style, moves[i]) - theirs
        else:
            gains[i] = place_value(state, rules, style, moves[i])
