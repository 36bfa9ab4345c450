"""Cells, terrain, pieces and actions, as numbers.

Every board lies in one flat grid with holes all round it. A step in any direction is then an
addition, and no action needs a test for the rim.
"""

import numpy as np

from sim.engine import kernel

SIDE = 15  # the most rows or columns
EAST, SOUTH = 1, SIDE + 3  # three holes end each row, so that no flight reaches the next
TOP_LEFT, CELLS = 80, 432  # with room above and below for the longest carry from any cell
ROW, COLUMN = (part.astype("i1") for part in np.divmod(np.arange(CELLS) - TOP_LEFT, SOUTH))
# The steps to a cell's neighbours. AROUND has the diagonals last, so its first four are the lines.
ORTHOGONAL = np.array([-SOUTH, EAST, SOUTH, -EAST])
AROUND = np.array([*ORTHOGONAL, EAST - SOUTH, EAST + SOUTH, SOUTH - EAST, -SOUTH - EAST])

HOLE, GROUND, PILLAR, LAVA = range(4)
TERRAIN_SIGNS = "#.^~"

EDGES = ("bottom", "top", "left", "right")  # opposite edges differ in their last bit
BOTTOM, TOP, LEFT, RIGHT = range(4)
INWARD = np.array([-SOUTH, SOUTH, EAST, -EAST])  # by edge: a step away from it

IMP, GUARD, GARGOYLE, SUCCUBUS = range(4)
KINDS = ("imp", "guard", "gargoyle", "succubus")
PIECE_SIGNS = ("IGWS", "igws")
EMPTY, ACTED = 0, 16  # a piece is its kind, a bit for its seat, and ACTED once it has acted
MOST_OF_A_KIND = 12
MOST_PIECES = 4 * MOST_OF_A_KIND

NOWHERE = 0  # a cell in the margin, which is always an empty hole
END_TURN = 0  # the one move that is no action, since no piece stands on NOWHERE


@kernel(inline=True)
def cell_at(row: int, column: int) -> int:
    return TOP_LEFT + row * SOUTH + column


@kernel(inline=True)
def distance(cell: int, other: int) -> int:
    """The steps from one cell to another on open ground."""
    return max(abs(int(ROW[cell]) - int(ROW[other])), abs(int(COLUMN[cell]) - int(COLUMN[other])))


@kernel(inline=True)
def colour(seat: int) -> int:
    """The bit that all of a seat's pieces have. Each seat has its own, so no piece is EMPTY."""
    return 4 << seat


@kernel(inline=True)
def kind_of(piece: int) -> int:
    """A piece's two low bits. `int()` keeps plain Python from going on in a NumPy byte."""
    return int(piece) & 3


@kernel(inline=True)
def seat_of(piece: int) -> int:
    """The seat of a piece: whether it has the second seat's colour."""
    return int(piece) >> 3 & 1


@kernel(inline=True)
def alike(piece: int, other: int) -> bool:
    """Whether two pieces are of one side and kind."""
    return (piece ^ other) & ~ACTED == 0


@kernel(inline=True)
def action(origin: int, landing: int, load: int, drop: int) -> int:
    """The piece on `origin` goes to `landing`, and moves the piece on `load` to `drop`.

    A pushing imp lands on its origin. A step or a bare flight has its load and drop NOWHERE. A move
    must be one number, so the four cells are packed into it, with nine bits for each.
    """
    return origin | landing << 9 | load << 18 | drop << 27


@kernel(inline=True)
def cells_of(move: int) -> tuple[int, int, int, int]:
    """An action's origin, landing, load and drop."""
    return move & 511, move >> 9 & 511, move >> 18 & 511, move >> 27
