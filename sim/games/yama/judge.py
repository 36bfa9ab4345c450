"""How the bots value a position, and an action at a glance. An imp is worth 100."""

from typing import NamedTuple

from sim.engine import OVER, Ints, kernel, local_ints
from sim.games.yama.actions import can_carry, can_push, is_blocked
from sim.games.yama.grid import (
    ACTED,
    AROUND,
    CELLS,
    COLUMN,
    EAST,
    EMPTY,
    GARGOYLE,
    HOLE,
    IMP,
    LAVA,
    MOST_OF_A_KIND,
    NOWHERE,
    PILLAR,
    ROW,
    SOUTH,
    SUCCUBUS,
    colour,
    kind_of,
)
from sim.games.yama.rules import Rules
from sim.games.yama.state import State

WIN = 100_000.0
VALUE = (100.0, 90.0, 180.0, 500.0)  # by kind; a succubus's is what a threat to it weighs

# A seat's reach has, for each cell, a bit for each piece that stands there or could go there,
# grouped by kind, and two more for what its pushes and carries could do to a piece on that cell.
KIND_BITS = tuple(((1 << MOST_OF_A_KIND) - 1) << MOST_OF_A_KIND * kind for kind in range(4))
BURNS, FALLS = 1 << 60, 1 << 61
SUCCUBI_ROOM = MOST_OF_A_KIND + 1
DEADLY = (BURNS | FALLS, BURNS | FALLS, BURNS, FALLS)  # by kind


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


@kernel
def survey(state: State, rules: Rules, seat: int, reach: Ints) -> None:
    """Fill in a seat's reach, counting only the pieces that have not acted."""
    for slot in range(state.pieces[seat]):
        cell = int(state.cells[seat, slot])
        kind = kind_of(state.piece[cell])
        bit = 1 << MOST_OF_A_KIND * kind + reach[kind]
        reach[kind] += 1  # the first cells are never on the board
        reach[cell] |= bit
        if state.piece[cell] & ACTED:
            continue
        if not is_blocked(state, rules, cell):
            for i in range(8):
                reach[cell + AROUND[i]] |= bit
        if kind == IMP:
            for i in range(rules.directions):
                load, drop = cell + AROUND[i], cell + 2 * AROUND[i]
                reach[load] |= peril(state, load, drop) * can_push(state, cell, load, drop)
        elif kind == GARGOYLE:
            for i in range(rules.directions):
                reach[cell + 2 * AROUND[i]] |= bit
                reach[cell + 3 * AROUND[i]] |= bit
            for i in range(rules.directions, rules.haul_count):
                load, drop = cell + int(rules.hauls[i, 2]), cell + int(rules.hauls[i, 3])
                if can_carry(state, cell + int(rules.hauls[i, 1]), drop):
                    reach[load] |= peril(state, load, drop)


@kernel(inline=True)
def peril(state: State, load: int, drop: int) -> int:
    falls = (state.terrain[load] == PILLAR) & (state.terrain[drop] != PILLAR)
    return FALLS * falls | BURNS * (state.terrain[drop] == LAVA)


@kernel(inline=True)
def comers(state: State, reach: Ints, seat: int, cell: int, vacated: int) -> int:
    """The pieces of `seat` that could stand on a cell after one action."""
    piece, terrain = state.piece[cell], state.terrain[cell]
    able = KIND_BITS[SUCCUBUS] if terrain == LAVA else BURNS - 1
    if piece != EMPTY and cell != vacated:
        able = KIND_BITS[kind_of(piece)] if piece & colour(seat) else 0
    return reach[cell] & able if terrain != HOLE else 0


@kernel
def is_exposed(state: State, reach: Ints, enemy: int, cell: int, kind: int, vacated: int) -> bool:
    """Whether the enemy could plainly kill a piece on `cell`: by one haul, or from both sides."""
    if reach[cell] & DEADLY[kind]:
        return True
    for line in (EAST, SOUTH):
        if reach[cell + line] and reach[cell - line]:
            one = comers(state, reach, enemy, cell + line, vacated)
            other = comers(state, reach, enemy, cell - line, vacated)
            for i in range(4):
                pair = (one | other) & KIND_BITS[i]
                if one & pair and other & pair and pair & (pair - 1):
                    return True
    return False


@kernel
def cover(state: State, style: Style, cell: int) -> float:
    """What a cell's terrain does for a succubus. Walkers cannot flank it from lava or the rim."""
    worth, rims = 0.0, 0
    for line in (EAST, SOUTH):
        one, other = state.terrain[cell + line], state.terrain[cell - line]
        rims += one == HOLE or other == HOLE
        worth += (one == HOLE) | (other == HOLE) | (one == LAVA) | (other == LAVA)
    worth += 0.5 * (state.terrain[cell] == LAVA) - 2.0 * (state.terrain[cell] == PILLAR)
    return style.shelter * worth + style.corner * (rims == 2)


@kernel
def list_succubi(state: State, seat: int, found: Ints) -> int:
    count = 0
    for slot in range(state.pieces[seat]):
        found[count] = state.cells[seat, slot]
        count += kind_of(state.piece[found[count]]) == SUCCUBUS
    return count


@kernel(inline=True)
def hurry(state: State, style: Style) -> float:
    """0 after a death, and growing with each turn without one."""
    return (state.turns - state.last_death) / style.patience


@kernel
def post_worth(state: State, style: Style, prey: Ints, cell: int, kind: int) -> float:
    """What it is worth to have a piece on a cell, given where the enemy's succubi are."""
    away = 99.0
    for i in range(len(prey)):
        rows = abs(int(ROW[cell]) - int(ROW[prey[i]]))
        columns = abs(int(COLUMN[cell]) - int(COLUMN[prey[i]]))
        away = min(away, max(rows, columns) + 0.25 * min(rows, columns))
    haste = hurry(state, style)
    if kind == SUCCUBUS:
        return cover(state, style, cell) - style.sally * haste * away
    return -style.advance * (1 + haste) * away


@kernel
def material(state: State, seat: int) -> float:
    total = 0.0
    for slot in range(state.pieces[seat]):
        total += VALUE[kind_of(state.piece[state.cells[seat, slot]])]
    return total


@kernel
def side_worth(state: State, rules: Rules, style: Style, seat: int) -> float:
    """A side's pieces and their posts, less what it stands to lose."""
    reach, found = local_ints(CELLS), local_ints(SUCCUBI_ROOM)
    prey = found[: list_succubi(state, 1 - seat, found)]
    survey(state, rules, 1 - seat, reach)
    worth, worst, exposed = 0.0, 0.0, 0.0
    for slot in range(state.pieces[seat]):
        cell = int(state.cells[seat, slot])
        kind = kind_of(state.piece[cell])
        worth += VALUE[kind] + post_worth(state, style, prey, cell, kind)
        if is_exposed(state, reach, 1 - seat, cell, kind, NOWHERE):
            worst, exposed = max(worst, VALUE[kind]), exposed + VALUE[kind]
    share = style.menace if seat == state.mover else style.caution / (1 + hurry(state, style))
    return worth - share * (worst + 0.3 * (exposed - worst))


@kernel
def lead(state: State, rules: Rules, style: Style, seat: int) -> float:
    """How far a seat is ahead at the start of a turn, if no succubus can be killed in it."""
    if state.mover == OVER:
        return WIN * ((state.winner == seat) - (state.winner == 1 - seat))
    return side_worth(state, rules, style, seat) - side_worth(state, rules, style, 1 - seat)
