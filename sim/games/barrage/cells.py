"""Sets of cells, as bit boards of four words. `board.py` says which bit is which cell.

A set is a tuple, which the compiler keeps in registers, and so each operation is written out for
the four words. A state or a table keeps a set as an array: see `load` and `store`.
"""

from sim.engine import Ints, bit_count, kernel, lowest_bit, mix
from sim.games.barrage.board import ALONE, NEARBY

Cells = tuple[int, int, int, int]
NOWHERE = (0, 0, 0, 0)


@kernel(inline=True)
def load(words: Ints) -> Cells:
    """The set in an array. `int()` lets plain Python shift the words without NumPy's overflow."""
    return int(words[0]), int(words[1]), int(words[2]), int(words[3])


@kernel(inline=True)
def load_row(table: Ints, row: int) -> Cells:
    """The set in one row of a table."""
    return int(table[row, 0]), int(table[row, 1]), int(table[row, 2]), int(table[row, 3])


@kernel(inline=True)
def store(words: Ints, cells: Cells) -> None:
    words[0], words[1], words[2], words[3] = cells


@kernel(inline=True)
def only(cell: int) -> Cells:
    """The set of one cell. Looking it up saves a branch on which word holds it."""
    return load_row(ALONE, cell)


@kernel(inline=True)
def nearby(cell: int) -> Cells:
    """A cell and its neighbours."""
    return load_row(NEARBY, cell)


@kernel(inline=True)
def either(a: Cells, b: Cells) -> Cells:
    """The union."""
    return a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]


@kernel(inline=True)
def both(a: Cells, b: Cells) -> Cells:
    """The intersection."""
    return a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]


@kernel(inline=True)
def without(a: Cells, b: Cells) -> Cells:
    return a[0] & ~b[0], a[1] & ~b[1], a[2] & ~b[2], a[3] & ~b[3]


@kernel(inline=True)
def some(cells: Cells) -> bool:
    """Whether the set has any cell."""
    return (cells[0] | cells[1] | cells[2] | cells[3]) != 0


@kernel(inline=True)
def meet(a: Cells, b: Cells) -> bool:
    """Whether two sets share a cell."""
    return some(both(a, b))


@kernel(inline=True)
def holds(cells: Cells, cell: int) -> bool:
    return meet(cells, only(cell))


@kernel(inline=True)
def count(cells: Cells) -> int:
    return bit_count(cells[0]) + bit_count(cells[1]) + bit_count(cells[2]) + bit_count(cells[3])


@kernel(inline=True)
def take(cells: Cells) -> tuple[int, Cells]:
    """The first cell of a set that has one, and the rest. `a & a - 1` clears the lowest bit."""
    a, b, c, d = cells
    if a:
        return lowest_bit(a), (a & a - 1, b, c, d)
    if b:
        return 64 + lowest_bit(b), (a, b & b - 1, c, d)
    if c:
        return 128 + lowest_bit(c), (a, b, c & c - 1, d)
    return 192 + lowest_bit(d), (a, b, c, d & d - 1)


@kernel(inline=True)
def random_fraction(seed: int, choice: int) -> float:
    """A number from 0 up to 1 that looks random, but is the same for the same seed and choice."""
    return (mix(seed, choice) & 0xFFFF_FFFF) / 2.0**32


@kernel
def any_of(cells: Cells, seed: int) -> int:
    """One cell, each as likely as the next."""
    cell = 0
    for _ in range(1 + int(random_fraction(seed, -1) * count(cells))):
        cell, cells = take(cells)
    return cell


@kernel(inline=True)
def opposite(direction: int) -> int:
    return direction + 3 if direction < 3 else direction - 3


@kernel(inline=True)
def ahead(cells: Cells, direction: int) -> Cells:
    """Each cell's neighbour in one direction, which may be off the board."""
    a, b, c, d = cells
    if direction < 2:  # N and NE lead up a row
        a, b, c, d = b, c, d, a >> 16
    elif 2 < direction < 5:  # S and SW lead down one
        a, b, c, d = d << 16, a, b, c
    # Then the step in q, without a branch. The constant has a hex digit for each direction, N last,
    # which is 1 minus that step: every cell goes one bit east, and then 0, 1 or 2 bits back.
    west = 0x221001 >> 4 * direction & 3
    return a << 1 >> west, b << 1 >> west, c << 1 >> west, d << 1 >> west


@kernel(inline=True)
def behind(cells: Cells, direction: int) -> Cells:
    """The cells from which one step in this direction leads into the set."""
    return ahead(cells, opposite(direction))


@kernel(inline=True)
def around(cells: Cells) -> Cells:
    """The cells and all their neighbours, some of which may be off the board."""
    a, b, c, d = cells
    # Spread each cell along its row. The two neighbours in the row above are at q and q + 1, so
    # they are `east` moved up a row. Those in the row beneath are `west` moved down.
    east = a | a << 1, b | b << 1, c | c << 1, d | d << 1
    west = a | a >> 1, b | b >> 1, c | c >> 1, d | d >> 1
    above = east[1], east[2], east[3], east[0] >> 16
    beneath = west[3] << 16, west[0], west[1], west[2]
    return either(either(east, west), either(above, beneath))


@kernel(inline=True)
def q_lines(cells: Cells) -> int:
    """How many values of q the cells have: the bits that are set once all rows are overlaid."""
    rows = cells[0] | cells[1] | cells[2] | cells[3]
    return bit_count((rows | rows >> 16 | rows >> 32 | rows >> 48) & 0xFFFF)


@kernel(inline=True)
def _filled_rows(word: int) -> int:
    """A bit for each of a word's four rows that has a cell.

    Adding 0x7FFF to a row carries into its spare bit unless the row is empty, which tests three
    rows at once. The top row's spare bit is the word's sign, so that row is tested by itself.
    """
    return (word + 0x7FFF_7FFF_7FFF) >> 3 & 0x1000_1000_1000 | (word >> 48 != 0)


@kernel(inline=True)
def r_lines(cells: Cells) -> int:
    """How many values of r the cells have."""
    upper = _filled_rows(cells[0]) | _filled_rows(cells[1]) << 1
    return bit_count(upper | _filled_rows(cells[2]) << 2 | _filled_rows(cells[3]) << 3)


@kernel(inline=True)
def _skewed(word: int) -> int:
    """A word's four rows overlaid, each shifted by its r, so that equal q + r share a bit."""
    return word & 0xFFFF | word >> 12 & 0xFFFF0 | word >> 24 & 0xFFFF00 | word >> 36 & 0xFFFF000


@kernel(inline=True)
def s_lines(cells: Cells) -> int:
    """How many values of q + r the cells have."""
    upper = _skewed(cells[0]) | _skewed(cells[1]) << 1
    return bit_count(upper | _skewed(cells[2]) << 2 | _skewed(cells[3]) << 3)
