"""The sums over all of a variant's games, from which a tag's metrics and tables are read."""

from math import hypot

import numpy as np

from sim.stats.samples import Floats, Mean, Sample, Share, share
from sim.stats.tags.ratios import Ratios
from sim.stats.tags.reading import Block


class TagSums:
    """Values and seats count from 0."""

    def __init__(self, values: int, seats: int, together: bool) -> None:
        self.together = together
        self.games = self.won = self.blank = 0
        self.shares, self.edges = Ratios(values), Ratios(values)  # of seats
        self.credit, self.par = Ratios(values), Ratios(values)  # of sides
        self.by_seat = [Ratios(values) for _ in range(seats)]
        self.pairs = Ratios(values, values)

    def add(self, block: Block) -> None:
        if not len(block.values):
            return
        self.games += len(block.values)
        self.won += int(block.won.any(axis=1).sum())
        self.blank += int((block.values < 0).sum())
        holders, sides = block.by_value(block.values >= 0), block.by_value(block.counted)
        self.shares.add(block.by_value(block.shares), holders)
        self.edges.add(block.by_value(block.shares - block.even_shares), holders)
        self.credit.add(block.by_value(block.credit * block.counted), sides)
        self.par.add(block.par[:, None] * sides, sides)
        for ratios, values, credit in zip(
            self.by_seat, block.values.T, block.credit.T, strict=True
        ):
            games, wins, squares = (
                np.bincount(values + 1, credit**power, block.count + 1)[1:] for power in range(3)
            )
            ratios.add_sums(games, wins, games, squares, wins, games)
        if not self.together:
            self._add_pairs(block)

    def _add_pairs(self, block: Block) -> None:
        """In each game, every winner has beaten every seat that did not win."""
        winners, losers = block.by_value(block.won), block.by_value(~block.won)
        beats, squares = _crossed(winners, losers), _crossed(winners**2, losers**2)
        both = winners * losers  # not 0 where a value both won and lost
        mutual, met = _crossed(both, both), _crossed(np.sign(winners), np.sign(losers))
        games = met + met.T - _crossed(np.sign(both), np.sign(both))
        weights = squares + 2 * mutual + squares.T
        self.pairs.add_sums(games, beats, beats + beats.T, squares, squares + mutual, weights)

    def wins(self, value: int) -> Sample | None:
        return (self.credit if self.together else self.shares).sample(value)

    def in_seat(self, value: int, seat: int) -> Sample | None:
        return self.by_seat[seat].sample(value)

    def edge(self, value: int) -> Sample | None:
        if not self.together:
            return self.edges.excess(value, 1 / len(self.by_seat))
        having = self.credit.sample(value)
        if having is None or (others := self.without(value)) is None:
            return None
        error, freedom = hypot(having.error, others.error), min(having.games, others.games) - 1
        return Mean(having.value - others.value, error, self.games, freedom, -1.0, 1.0)

    def without(self, value: int) -> Share | None:
        """Of a co-operative game: the wins of the games in which no seat has the value."""
        having = self.credit.sample(value)
        assert isinstance(having, Share)
        return share(self.won - round(having.hits), self.games - having.games)


def _crossed(few: Floats, others: Floats) -> Floats:
    """few.T @ others, for a `few` that is mostly 0. BLAS threads stall on a busy machine."""
    having = (np.flatnonzero(column) for column in few.T)
    return np.array(
        [np.einsum("g,gv->v", few[at, value], others[at]) for value, at in enumerate(having)]
    )
