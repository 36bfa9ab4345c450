"""Whether a value goes with winning, among rows that are alike in all else that is known.

A row is a side, or a pair of seats. The *cell* of a row says which seats, teams and bots it has.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from sim.stats.luck import Luck
from sim.stats.samples import Floats
from sim.stats.tags.reading import Ints


def cells_of(*keys: Ints) -> Ints:
    """A number from 0 for each combination of the keys. No key is below −1."""
    cells = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        if len(key) and key.min() < key.max():
            cells = np.unique(cells * (key.max() + 2) + key, return_inverse=True)[1]
    return cells


def sums_by(owners: Ints, amounts: Floats, count: int) -> Floats:
    return np.bincount(owners, amounts, count).astype(float)


@dataclass(frozen=True, eq=False)
class Centred:
    """Results less the mean of their cell, and for each cell what its variance needs."""

    results: Floats
    rows: Floats
    variance: Floats
    stretch: Floats  # makes up for the part of a deviation that the cell's own mean takes


def centred(results: Floats, cells: Ints) -> Centred:
    rows = np.bincount(cells).astype(float)
    rest = results - (np.bincount(cells, results) / rows)[cells]
    freedom = np.maximum(rows - 1, 1)
    return Centred(rest, rows, np.bincount(cells, rest**2) / freedom, np.sqrt(rows / freedom))


def error_of(between_games: Floats, within_cells: Floats) -> Floats:
    """The standard error of a total, from the more doubtful of two variances.

    That between games allows for a game's rows being tied together, but is too small for a rare
    value that has not yet won. That within cells is too small for one that has won often by luck.
    """
    return np.sqrt(np.maximum(between_games, within_cells))


def z_scores(totals: Floats, errors: Floats) -> Floats:
    """0 where nothing varied."""
    return np.divide(totals, errors, out=np.zeros(totals.shape), where=errors > 1e-6)


def tempered(z: float, value: float, luck: Luck | None) -> float:
    """The z-score of a value, or the one that is as doubtful as its trainings are, if less."""
    if luck is None or not z:
        return z
    return float(np.copysign(min(abs(z), -ndtri(luck.p_value(value) / 2)), z))


def two_sided(z: float) -> float:
    return 2 * float(ndtr(-abs(z)))
