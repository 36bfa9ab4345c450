"""How the bots value a position, in units of which an imp is worth 100.

`lead` is the verdict, by which `planning` compares whole turns and `search` judges a position. It
adds up the pieces and their `posts`, the cells on which they stand, and takes off a share of those
that the enemy could kill. `gains` values single actions with the same parts.
"""

from typing import NamedTuple

import numpy as np

from sim.engine import OVER, Ints, kernel, local_ints
from sim.games.yama.bots.reach import is_exposed, map_reach
from sim.games.yama.grid import (
    CELLS,
    COLUMN,
    EAST,
    HOLE,
    LAVA,
    MOST_PIECES,
    NOWHERE,
    ROW,
    SOUTH,
    SUCCUBUS,
    kind_of,
)
from sim.games.yama.rules import Rules
from sim.games.yama.state import State, piece_on, terrain_of

WIN = 100_000.0
MOST_HASTE = 2.0  # for all but the succubi, lest a distant piece seem worse than none
VALUE = np.array([100.0, 90.0, 180.0, 500.0])  # by kind; a succubus's is what a threat weighs

# The way from one cell to another, in quarter steps, by the difference of their SPOTs. A diagonal
# step counts a quarter more, so that pieces close in from both directions.
SPOT = 32 * ROW.astype(np.int64) + COLUMN
_ROWS, _COLUMNS = (np.abs(part - 16) for part in np.divmod(np.arange(1024), 32))
WAY, NO_WAY = 4 * np.maximum(_ROWS, _COLUMNS) + np.minimum(_ROWS, _COLUMNS), 16 * 32 + 16


class Style(NamedTuple):
    """A bot's temperament."""

    advance: float  # what a step towards the enemy's succubi is worth
    caution: float  # the share of an exposed piece's value that it takes for lost
    menace: float  # the share of a threatened enemy's value that it takes for won
    shelter: float  # what it is worth to have a succubus's row or column closed
    corner: float  # what a succubus in a corner is worth besides
    sally: float  # what a step forward by a succubus is worth, once its patience is gone
    patience: float  # turns without a death that double its hurry
    noise: float  # how far its first impression of an action may be off
    plans: float  # whole turns that it compares


@kernel(inline=True)
def cover(state: State, style: Style, cell: int) -> float:
    """What a cell's terrain does for a succubus. Walkers cannot flank it from lava or the rim."""
    value, rims = 0.0, 0
    for line in (EAST, SOUTH):
        one, other = terrain_of(state, cell + line), terrain_of(state, cell - line)
        rims += one == HOLE or other == HOLE
        value += (one == HOLE) | (other == HOLE) | (one == LAVA) | (other == LAVA)
    value += 0.5 * (terrain_of(state, cell) == LAVA)
    return style.shelter * value + style.corner * (rims == 2)


@kernel(inline=True)
def hurry(state: State, style: Style) -> float:
    """0 after a death, and growing with each turn without one."""
    return (state.turns - state.last_death) / style.patience


@kernel
def list_prey(state: State, style: Style, enemy: int, found: Ints) -> int:
    """The SPOTs to march on: the succubi, and by turns, if that gets nowhere, the other pieces."""
    besieges, count = int(hurry(state, style)) % 2 == 0, 0
    # The second pass falls back on the succubi, if the enemy has no other piece.
    for _ in range(2):
        for slot in range(state.pieces[enemy]):
            cell = state.cells[enemy, slot]
            found[count] = SPOT[cell]
            count += (kind_of(piece_on(state, cell)) == SUCCUBUS) == besieges
        if count:
            break
        besieges = True
    return count


@kernel(inline=True)
def post_value(state: State, style: Style, haste: float, prey: Ints, cell: int, kind: int) -> float:
    """What it is worth to have a piece on a cell, given where its prey is."""
    way, here = 999, SPOT[cell] + NO_WAY
    for spot in prey:
        # The mask changes nothing, but shows the compiler that the index is not negative.
        way = min(way, WAY[(here - spot) & 1023])
    if kind == SUCCUBUS:
        return cover(state, style, cell) - style.sally * haste * (way / 4)
    return -style.advance * (1 + min(haste, MOST_HASTE)) * (way / 4)


@kernel
def material(state: State, seat: int) -> float:
    total = 0.0
    for slot in range(state.pieces[seat]):
        total += VALUE[kind_of(piece_on(state, state.cells[seat, slot]))]
    return total


@kernel
def side_value(state: State, rules: Rules, style: Style, seat: int) -> float:
    """A side's pieces and their posts, less what it stands to lose."""
    reach, found = local_ints(CELLS), local_ints(MOST_PIECES)
    prey = found[: list_prey(state, style, 1 - seat, found)]
    map_reach(state, rules, 1 - seat, reach)
    value, worst, exposed, haste = 0.0, 0.0, 0.0, hurry(state, style)
    for slot in range(state.pieces[seat]):
        cell = int(state.cells[seat, slot])
        kind = kind_of(piece_on(state, cell))
        value += VALUE[kind] + post_value(state, style, haste, prey, cell, kind)
        risk = VALUE[kind] * is_exposed(state, reach, 1 - seat, cell, kind, NOWHERE)
        worst, exposed = max(worst, risk), exposed + risk
    share = style.menace if seat == state.mover else style.caution / (1 + haste)
    # The worst threat counts most, since one turn cannot carry them all out.
    return value - share * (worst + 0.3 * (exposed - worst))


@kernel
def lead(state: State, rules: Rules, style: Style, seat: int) -> float:
    """How far a seat is ahead at the start of a turn, if no succubus can be killed in it."""
    if state.mover == OVER:
        return WIN * (int(state.winner == seat) - int(state.winner == 1 - seat))
    return side_value(state, rules, style, seat) - side_value(state, rules, style, 1 - seat)
