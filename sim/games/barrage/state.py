"""A position, the counters, and the small moves that make up a turn.

Nothing is rolled or revealed within a turn, so its choices can be asked for in any order. The mine
and the drift come first, because they settle where the ship is safe.
"""

from typing import Annotated

from sim.engine import Choice, GameState, Ints, counter, kernel, tag
from sim.games.barrage.board import MAX_CELLS

MAX_MOVES = 6 * MAX_CELLS  # a mine on any cell, with any drift

LAY = 0  # the move is `lay_move(mine, drift)`, with NO_CELL if no mine is laid
SAIL = 1  # the move is the cell on which the ship ends
ORDER = 2  # with a chosen order: a mine to move before the one ahead of it, or NO_CELL to drift


class Ending(Choice):
    SUNK = "The mover drifted a mine onto the other ship."
    CHAIN = "A chain of mines joins two opposite sides."
    OWN_MINE = "The mover drifted a mine onto their own ship."
    BOTH_SUNK = "One drift sank both ships."


class State(GameState):
    minefield: Annotated[Ints, "i8", (4,)]  # without this turn's mine, until the drift is done
    early: Annotated[Ints, "i8", (4,)]  # the mines picked to move before the one ahead
    ships: Annotated[Ints, "i8", (2,)]  # each seat's cell
    stage: int  # LAY, SAIL or ORDER
    wind: int  # the direction rolled
    drift: int  # the direction that the mover has called
    new_mine: int  # the last one laid

    mines: int = counter("Mines on the board at the end.")
    cells_sailed: int = counter("Cells sailed by both ships, by the shortest route each turn.")
    cells_drifted: int = counter("Cells drifted by all mines.")
    mines_held: int = counter("Times that a current, the edge or another mine held a mine still.")
    turns_winnable: int = counter("Turns on which the mover could win.")
    turns_perilous: int = counter("Turns on which an allowed drift would have sunk the mover.")
    ship_q: Annotated[Ints, "i1", (2,)] = tag("The q of the cell on which each ship ended.")
    ship_r: Annotated[Ints, "i1", (2,)] = tag("The r of the cell on which each ship ended.")


@kernel(inline=True)
def lay_move(mine: int, drift: int) -> int:
    """A move must be one number, so the drift takes the low three bits and the mine the rest."""
    return mine << 3 | drift


@kernel(inline=True)
def mine_and_drift(move: int) -> tuple[int, int]:
    """The two parts of a `lay_move`."""
    return move >> 3, move & 7
