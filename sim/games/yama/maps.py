"""Boards as people type them."""

import numpy as np

from sim.engine import InputError, Ints
from sim.games.yama.grid import CELLS, SIDE, TERRAIN_SIGNS, cell_at

TERRAIN_LEGEND = ". for ground, ~ for lava, ^ for a pillar or # for a hole"


def read_rows(text: str, signs: str, legend: str) -> list[str]:
    """The rows of a drawn board, without its spacing. A slash also ends a row."""
    lines = text.strip().replace("/", "\n").splitlines()
    rows = ["".join(line.split()) for line in lines]
    if not any(rows):
        raise InputError(f"it is empty; draw one line a row, with {legend}")
    if len(rows) > SIDE:
        raise InputError(f"it has {len(rows)} rows; the most is {SIDE}")
    for number, row in enumerate(rows):
        place = f"row {number} (counting from 0)"
        if stray := next((sign for sign in row if sign not in signs), None):
            raise InputError(f"{place} has {stray!r} in column {row.index(stray)}; use {legend}")
        if len(row) > SIDE:
            raise InputError(f"{place} has {len(row)} cells; the most is {SIDE}")
        if len(row) != len(rows[0]):
            raise InputError(
                f"{place} has {len(row)} cells, but row 0 has {len(rows[0])}; make them equal"
            )
    return rows


def read_terrain(text: str) -> list[str]:
    """The rows of a drawn map."""
    return read_rows(text, TERRAIN_SIGNS, TERRAIN_LEGEND)


def terrain_grid(rows: list[str]) -> Ints:
    """A map's rows, laid in the grid."""
    terrain = np.zeros(CELLS, np.int64)
    for number, row in enumerate(rows):
        first = cell_at(number, 0)
        terrain[first : first + len(row)] = [TERRAIN_SIGNS.index(sign) for sign in row]
    return terrain
