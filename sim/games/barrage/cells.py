"""Sets of cells, as four words of bits. `board.py` says which bit is which cell."""

from sim.engine import Ints, bit_count, kernel, lowest_bit, mix
from sim.games.barrage.board import ALONE, NEARBY

Cells = tuple[int, int, int, int]
NOWHERE = (0, 0, 0, 0)


@kernel(inline=True)
def load(words: Ints) -> Cells:
    return int(words[0]), int(words[1]), int(words[2]), int(words[3])


@kernel(inline=True)
def load_row(table: Ints, row: int) -> Cells:
    return int(table[row, 0]), int(table[row, 1]), int(table[row, 2]), int(table[row, 3])


@kernel(inline=True)
def store(words: Ints, cells: Cells) -> None:
    words[0], words[1], words[2], words[3] = cells


@kernel(inline=True)
def only(cell: int) -> Cells:
    return load_row(ALONE, cell)


@kernel(inline=True)
def nearby(cell: int) -> Cells:
    """A cell and its neighbours."""
    return load_row(NEARBY, cell)


@kernel(inline=True)
def either(a: Cells, b: Cells) -> Cells:
    return a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]


@kernel(inline=True)
def both(a: Cells, b: Cells) -> Cells:
    return a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]


@kernel(inline=True)
def without(a: Cells, b: Cells) -> Cells:
    return a[0] & ~b[0], a[1] & ~b[1], a[2] & ~b[2], a[3] & ~b[3]


@kernel(inline=True)
def some(cells: Cells) -> bool:
    return (cells[0] | cells[1] | cells[2] | cells[3]) != 0


@kernel(inline=True)
def meet(a: Cells, b: Cells) -> bool:
    return some(both(a, b))


@kernel(inline=True)
def holds(cells: Cells, cell: int) -> bool:
    return meet(cells, only(cell))


@kernel(inline=True)
def count(cells: Cells) -> int:
    return bit_count(cells[0]) + bit_count(cells[1]) + bit_count(cells[2]) + bit_count(cells[3])


@kernel(inline=True)
def take(cells: Cells) -> tuple[int, Cells]:
    """The first cell of a set that has one, and the rest."""
    a, b, c, d = cells
    if a:
        return lowest_bit(a), (a & a - 1, b, c, d)
    if b:
        return 64 + lowest_bit(b), (a, b & b - 1, c, d)
    if c:
        return 128 + lowest_bit(c), (a, b, c & c - 1, d)
    return 192 + lowest_bit(d), (a, b, c, d & d - 1)


@kernel(inline=True)
def lot(seed: int, choice: int) -> float:
    """A number from 0 up to 1, as if drawn at random for this choice."""
    return (mix(seed, choice) & 0xFFFF_FFFF) / 2.0**32


@kernel
def any_of(cells: Cells, seed: int) -> int:
    """One cell, each as likely as the next."""
    cell = 0
    for _ in range(1 + int(lot(seed, -1) * count(cells))):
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
    west = 0x221001 >> 4 * direction & 3  # a digit a direction: 1 minus the step in q
    return a << 1 >> west, b << 1 >> west, c << 1 >> west, d << 1 >> west


@kernel(inline=True)
def behind(cells: Cells, direction: int) -> Cells:
    return ahead(cells, opposite(direction))


@kernel(inline=True)
def around(cells: Cells) -> Cells:
    """The cells and all their neighbours, some of which may be off the board."""
    a, b, c, d = cells
    east = a | a << 1, b | b << 1, c | c << 1, d | d << 1
    west = a | a >> 1, b | b >> 1, c | c >> 1, d | d >> 1
    above = east[1], east[2], east[3], east[0] >> 16
    beneath = west[3] << 16, west[0], west[1], west[2]
    return either(either(east, west), either(above, beneath))


@kernel(inline=True)
def q_lines(cells: Cells) -> int:
    """How many values of q the cells have."""
    rows = cells[0] | cells[1] | cells[2] | cells[3]
    return bit_count((rows | rows >> 16 | rows >> 32 | rows >> 48) & 0xFFFF)


@kernel(inline=True)
def _filled_rows(word: int) -> int:
    """A bit for each of a word's rows that has a cell: in three of them, the carry of a sum."""
    return (word + 0x7FFF_7FFF_7FFF) >> 3 & 0x1000_1000_1000 | (word >> 48 != 0)


@kernel(inline=True)
def r_lines(cells: Cells) -> int:
    """How many values of r the cells have."""
    upper = _filled_rows(cells[0]) | _filled_rows(cells[1]) << 1
    return bit_count(upper | _filled_rows(cells[2]) << 2 | _filled_rows(cells[3]) << 3)


@kernel(inline=True)
def _skewed(word: int) -> int:
    """A word's four rows laid over each other, each moved along by its r."""
    return word & 0xFFFF | word >> 12 & 0xFFFF0 | word >> 24 & 0xFFFF00 | word >> 36 & 0xFFFF000


@kernel(inline=True)
def s_lines(cells: Cells) -> int:
    """How many values of q + r the cells have."""
    upper = _skewed(cells[0]) | _skewed(cells[1]) << 1
    return bit_count(upper | _skewed(cells[2]) << 2 | _skewed(cells[3]) << 3)
