"""Moves and positions in words."""

from sim.engine import copy_of
from sim.games.yama.actions import act
from sim.games.yama.grid import (
    ACTED,
    COLUMN,
    EDGES,
    EMPTY,
    END_TURN,
    KINDS,
    NOWHERE,
    PIECE_SIGNS,
    ROW,
    TERRAIN_SIGNS,
    cell_at,
    cells_of,
    distance,
    kind_of,
    seat_of,
)
from sim.games.yama.play import kind_to_place
from sim.games.yama.rules import Rules
from sim.games.yama.state import State

LEGEND = (
    ". ground  ~ lava  ^ pillar  ' has acted",
    "I imp  G guard  W gargoyle  S succubus",
    "Seat 1 is upper case.",
)


def name_cell(cell: int) -> str:
    return f"[{ROW[cell]},{COLUMN[cell]}]"


def sign_of(piece: int) -> str:
    return "." if piece == EMPTY else PIECE_SIGNS[seat_of(piece)][kind_of(piece)]


def board_cells(state: State) -> list[list[int]]:
    """The cells row by row, holes included."""
    return [[cell_at(r, c) for c in range(state.columns)] for r in range(state.rows)]


def _name_piece(state: State, cell: int) -> str:
    piece = state.piece[cell]
    return f"{'own' if seat_of(piece) == state.mover else 'the enemy'} {KINDS[kind_of(piece)]}"


def the_dead(state: State, after: State, move: int) -> dict[int, int]:
    """For each piece that an action kills, the cell where it stood and the one where it died."""
    origin, landing, load, drop = cells_of(move)
    moved = {origin: landing, load: drop}
    cells = sorted(int(c) for s in range(2) for c in state.cells[s, : state.pieces[s]])
    return {c: moved.get(c, c) for c in cells if after.piece[moved.get(c, c)] == EMPTY}


def _deaths(state: State, after: State, move: int) -> str:
    load, fates, captured = cells_of(move)[2], [], []
    thrown = after.fall_deaths > state.fall_deaths
    burnt = after.lava_deaths > state.lava_deaths
    if thrown or burnt:
        fates.append(", where it dies of the fall" if thrown else ", where it burns")
    for cell, end in the_dead(state, after, move).items():
        if not (cell == load and fates):
            captured.append(f"{_name_piece(state, cell)} on {name_cell(end)}")
    if captured:
        fates.append(f", which captures {' and '.join(captured)}")
    return "".join(fates)


def describe_action(state: State, after: State, move: int) -> str:
    """An action in words, given the position that it leads to."""
    origin, landing, load, drop = cells_of(move)
    actor = f"{KINDS[kind_of(state.piece[origin])]} {name_cell(origin)}"
    if load == NOWHERE:
        verb = "steps" if distance(origin, landing) == 1 else "flies"
        deed = f"{verb} {actor} to {name_cell(landing)}"
    else:
        haul = f"{_name_piece(state, load)} from {name_cell(load)} to {name_cell(drop)}"
        deed = f"flies {actor} to {name_cell(landing)}, carrying {haul}"
        if landing == origin:
            deed = f"has {actor} push {haul}"
    return deed + _deaths(state, after, move)


def describe(state: State, rules: Rules, move: int) -> str:
    if state.choosing_edge:
        return f"takes the {EDGES[move]} edge"
    if state.setting_up:
        kind = KINDS[kind_to_place(state, rules)]
        return f"places {'an' if kind == 'imp' else 'a'} {kind} on {name_cell(move)}"
    if move == END_TURN:
        return "ends the turn" if state.has_acted else "has no action, and passes"
    after = copy_of(state)
    act(after, rules, move)
    return describe_action(state, after, move)


def draw(state: State, rules: Rules) -> str:
    """Each cell shows its terrain, then its piece."""

    def show(cell: int) -> str:
        piece, ground = state.piece[cell], TERRAIN_SIGNS[state.terrain[cell]]
        if piece == EMPTY:
            return f" {ground} "
        return ground.replace(".", " ") + sign_of(piece) + ("'" if piece & ACTED else " ")

    lines = ["   " + "".join(f"{column:2} " for column in range(state.columns))]
    lines += [f"{r:2} " + "".join(map(show, row)) for r, row in enumerate(board_cells(state))]
    return "\n".join(line.rstrip() for line in [*lines, *LEGEND])
