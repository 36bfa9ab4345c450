"""The hexagonal board: its directions, and the numbers that its cells go by.

People name a cell by its axial coordinates [q, r]. Kernels name it by a number, which is its bit in
a bit board of four 64-bit words, so that all mines drift in a few shifts (see `cells.py`).

A row of one r takes 16 bits, of which the last is always clear, so no step leads from one row's end
into another. The rows are dealt out to the four words in turn. A step across rows therefore mostly
renames the words, where rows packed in order would have to carry bits between them.

A direction, called a `way` for short, is a number from 0 (north) to 5, clockwise. A set of
directions, `ways`, has a bit for each.
"""

from collections.abc import Callable, Iterable
from typing import Literal, get_args

import numpy as np

Axial = tuple[int, int]
Compass = Literal["N", "NE", "SE", "S", "SW", "NW"]

COMPASS: tuple[Compass, ...] = get_args(Compass)
STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
N, NE, SE, S, SW, NW = range(6)
MAX_RADIUS = 7
MAX_CELLS = 169  # of the largest board
NO_CELL = 0  # far off every board, so it can be put in a set without changing play


def cell_at(q: int, r: int) -> int:
    """The number of the cell [q, r]."""
    lane, word = divmod(r + MAX_RADIUS, 4)
    return 64 * word + 16 * lane + q + MAX_RADIUS


def axial(cell: int) -> Axial:
    """The [q, r] of a cell."""
    word, bit = divmod(int(cell), 64)
    return bit % 16 - MAX_RADIUS, 4 * (bit // 16) + word - MAX_RADIUS


def ring_of(q: int, r: int) -> int:
    """How far a cell is from the centre."""
    return max(abs(q), abs(r), abs(q + r))


def hexagon(radius: int) -> list[Axial]:
    """Every cell of a board."""
    span = range(-radius, radius + 1)
    return [(q, r) for q in span for r in span if ring_of(q, r) <= radius]


def words_of(places: Iterable[Axial]) -> tuple[int, int, int, int]:
    """These cells as a set that kernels can use."""
    bits = sum(1 << cell for cell in {cell_at(*place) for place in places})
    first, second, third, fourth = (bits >> 64 * word & 2**64 - 1 for word in range(4))
    return first, second, third, fourth


def places_in(words: Iterable[int]) -> list[Axial]:
    """The cells of a set, in order."""
    bits, found = sum(int(word) << 64 * i for i, word in enumerate(words)), []
    while bits:
        found.append(axial((bits & -bits).bit_length() - 1))
        bits &= bits - 1
    return sorted(found)


def written(place: Axial) -> str:
    """A cell as people write it."""
    return f"[{place[0]}, {place[1]}]"


def _next_cells() -> np.ndarray:
    """Each cell's neighbours on the largest board, with NO_CELL beyond its edge."""
    table = np.full((6, 256), NO_CELL, np.int64)
    for direction, (dq, dr) in enumerate(STEPS):
        for q, r in hexagon(MAX_RADIUS):
            if ring_of(q + dq, r + dr) <= MAX_RADIUS:
                table[direction, cell_at(q, r)] = cell_at(q + dq, r + dr)
    return table


def _sets(members: Callable[[int], Iterable[int]]) -> np.ndarray:
    """A set for each cell's number. The top bit of a word is no cell's."""
    sets = (words_of(map(axial, members(cell) if ~cell & 63 else ())) for cell in range(256))
    return np.array(list(sets), np.int64)


NEXT_CELL = _next_cells()  # by direction and cell
AXIAL = np.array([axial(cell) for cell in range(256)])  # by cell: its q and r
ALONE = _sets(lambda cell: [cell])  # the set of that one cell
NEARBY = _sets(lambda cell: {cell, *NEXT_CELL[:, cell]} - {NO_CELL})  # the cell and its neighbours
