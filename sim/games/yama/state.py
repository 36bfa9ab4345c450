"""A position of Yama, and what is counted in a game.

The pieces are kept twice: by cell, to see what stands somewhere, and in a list for each seat, to go
through a side without scanning the board. `put`, `shift` and `remove` keep the two in step.
"""

from typing import Annotated

import numpy as np

from sim.engine import MAX_SEATS, Choice, GameState, Ints, counter, kernel, tag
from sim.games.yama.grid import CELLS, EDGES, EMPTY, MOST_PIECES, seat_of


class Ending(Choice):
    CAPTURE = "A succubus was caught between two enemies of one kind."
    FALL = "A succubus was thrown from a pillar."
    OWN_LOSS = "A player's action killed their own succubus."


class State(GameState):
    terrain: Annotated[Ints, "i1", (CELLS,)]
    piece: Annotated[Ints, "i1", (CELLS,)]  # by cell
    cells: Annotated[Ints, "i2", (2, MOST_PIECES)]  # where each seat's pieces stand
    pieces: Annotated[Ints, "i8", (2,)]  # how many each seat has
    rows: Annotated[int, "i1"]
    columns: Annotated[int, "i1"]
    choosing_edge: bool  # the first part of the set-up
    has_acted: bool  # whether the mover has made an action in this turn
    actions_left: int  # in this turn
    last_death: int  # the turn in which a piece last died
    edge: int = tag("Seat 1's edge.", names=EDGES)
    board_id: int = tag("The board's layout, as a number that its quarter turns share.")
    home_pillars: Annotated[Ints, "i1", (MAX_SEATS,)] = counter("Pillars in a seat's home.")
    home_lava: Annotated[Ints, "i1", (MAX_SEATS,)] = counter("Cells of lava in a seat's home.")
    imp_actions: int = counter("Actions by imps.")
    guard_actions: int = counter("Actions by guards.")
    gargoyle_actions: int = counter("Actions by gargoyles.")
    succubus_actions: int = counter("Actions by succubi.")
    imp_kills: int = counter("Enemies that died by an imp's action.")
    guard_kills: int = counter("Enemies that died by a guard's action.")
    gargoyle_kills: int = counter("Enemies that died by a gargoyle's action.")
    succubus_kills: int = counter("Enemies that died by a succubus's action.")
    own_kills: int = counter("Pieces that died by an action of their own side.")
    lava_deaths: int = counter("Pieces that burned in lava.")
    fall_deaths: int = counter("Pieces that a fall killed, wherever they landed.")
    capture_deaths: int = counter("Pieces that were captured between two enemies.")


@kernel(inline=True)
def piece_on(state: State, cell: int) -> int:
    """The piece on a cell, or EMPTY.

    The index is unsigned, which saves the test for a negative one in the bots' inner loops.
    """
    return int(state.piece[np.uint64(cell)])


@kernel(inline=True)
def terrain_of(state: State, cell: int) -> int:
    return int(state.terrain[np.uint64(cell)])


@kernel
def put(state: State, cell: int, piece: int) -> None:
    """Bring a new piece onto the board."""
    seat = seat_of(piece)
    state.piece[cell] = piece
    state.cells[seat, state.pieces[seat]] = cell
    state.pieces[seat] += 1


@kernel(inline=True)
def _slot(state: State, seat: int, cell: int) -> int:
    """The place, in its seat's list, of the piece on this cell."""
    slot = 0
    while state.cells[seat, slot] != cell:
        slot += 1
    return slot


@kernel(inline=True)
def shift(state: State, cell: int, target: int) -> None:
    """Move a piece to an empty cell."""
    piece = state.piece[cell]
    state.cells[seat_of(piece), _slot(state, seat_of(piece), cell)] = target
    state.piece[cell] = EMPTY
    state.piece[target] = piece


@kernel
def remove(state: State, cell: int) -> None:
    """Take a dead piece off the board."""
    seat = seat_of(state.piece[cell])
    state.pieces[seat] -= 1
    # The last of the list fills the gap.
    state.cells[seat, _slot(state, seat, cell)] = state.cells[seat, state.pieces[seat]]
    state.piece[cell] = EMPTY
    state.last_death = state.turns
