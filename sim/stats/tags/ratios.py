"""Many shares at once, where a game may count for each several times, or in part."""

from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.stats.samples import Floats, Mean, Share

Place = int | tuple[int, int]


class Ratios:
    """For each place of an array, Σ tops / Σ bottoms, with one top and one bottom a game."""

    def __init__(self, *shape: int) -> None:
        self._sums = np.zeros((6, *shape))

    def add(self, tops: Floats, bottoms: Floats) -> None:
        """Both have a row for each game."""
        pairs = ((tops, tops), (tops, bottoms), (bottoms, bottoms))
        products = (np.einsum("g...,g...->...", a, b) for a, b in pairs)
        self.add_sums((bottoms > 0).sum(axis=0), tops.sum(axis=0), bottoms.sum(axis=0), *products)

    def add_sums(self, *sums: NDArray[Any]) -> None:
        """Of games that count, tops, bottoms, tops², tops × bottoms and bottoms²."""
        self._sums += sums

    def sample(self, place: Place) -> Share | Mean | None:
        """A share, or None if no game counts."""
        games, tops, bottoms, squares, *_ = self._at(place)
        if games and games == bottoms:
            return Share(tops, round(games), split=tops - squares)
        return self.excess(place, 0.0)

    def excess(self, place: Place, par: float) -> Mean | None:
        """Where the tops are what is left of a share once about `par` is taken off."""
        games, tops, bottoms, squares, products, weights = self._at(place)
        if not games:
            return None
        value, worth = tops / bottoms, bottoms**2 / weights  # as many games of equal weight
        scatter = max(squares - 2 * value * products + value**2 * weights, 0) * worth / weights
        # As in `Share.error`, two wins and two losses are added, for games that all agree by luck.
        scatter += 1 + 4 * worth / (worth + 4) * (value + par - 0.5) ** 2
        error = sqrt(scatter / (worth + 4) / worth)
        floor, ceiling = (-1.0, 1.0) if par else (0.0, 1.0)
        return Mean(value, error, round(games), max(games - 1, 0), floor, ceiling)

    def _at(self, place: Place) -> list[float]:
        return np.moveaxis(self._sums, 0, -1)[place].tolist()
