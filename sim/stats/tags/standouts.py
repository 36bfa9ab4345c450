"""Which values are stronger or weaker than the rest, once seats, teams and bots are allowed for.

One strong value pushes all others below par. So the most unusual one is set aside, the rest are
compared again among sides that had as many such partners and rivals, and so on.
"""

from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from sim.stats.estimate import ALPHA, LEVEL, Estimate, between
from sim.stats.luck import Luck
from sim.stats.samples import Floats, z_of
from sim.stats.tags.like_with_like import (
    cells_of,
    centred,
    error_of,
    sums_by,
    tempered,
    two_sided,
    z_scores,
)
from sim.stats.tags.reading import NONE, Block, Bools, Ints
from sim.stats.tags.tables import Tie
from sim.stats.trainings import Jackknife


@dataclass(frozen=True)
class Judged:
    tied_to: Tie | None = None
    from_seating: float | None = None
    edge: Estimate | None = None
    direction: int = 0  # 1 if it is strong, and −1 if it is weak
    p_adjusted: float | None = None


class _Sides:
    """One row for each side of each game."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.games, self.first_seats = np.nonzero(block.speaks)
        self.seats, self.teams = block.sides[block.speaks], block.teams[block.speaks]
        self.members = self.seats[:, None] >> np.arange(block.seats) & 1 > 0
        self.bots = cells_of(*np.where(self.members, block.bots[self.games], NONE).T)
        self.cells = cells_of(self.seats, self.teams, self.bots)
        par = block.par.mean() if block.together else block.par[self.games]
        self.results = block.credit[block.speaks] - par
        # Each value of each side, once.
        self.holders, seats = np.nonzero(self.members & block.counted[self.games])
        self.held = block.values[self.games[self.holders], seats]

    def chances(self, cells: Ints) -> Floats:
        """Cells by values: the share of the cell's sides that have the value."""
        rows, count = np.bincount(cells), self.block.count
        held = np.bincount(cells[self.holders] * count + self.held, minlength=len(rows) * count)
        return held.reshape(-1, count) / rows[:, None]

    def fixed_by(self, cells: Ints) -> Bools:
        """By value: whether the cell says if a side has it."""
        return (self.chances(cells) % 1 == 0).all(axis=0)

    def excess(self, cells: Ints) -> tuple[Floats, Floats]:
        """By value: its sides' wins above the mean of their cells, in all, and the error."""
        block, chances, rest = self.block, self.chances(cells), centred(self.results, cells)
        totals = sums_by(self.held, rest.results[self.holders], block.count)
        stretched = rest.results * rest.stretch[cells]
        by_game = np.zeros((len(block.values), block.count))
        np.add.at(by_game, (self.games[self.holders], self.held), stretched[self.holders])
        for seat in range(block.seats):
            rows = self.first_seats == seat
            by_game[self.games[rows]] -= chances[cells[rows]] * stretched[rows, None]
        within = (rest.rows * rest.variance) @ (chances * (1 - chances))
        return totals, error_of((by_game**2).sum(axis=0), within)

    def company(self, values: list[int]) -> tuple[Ints, Ints]:
        """How many seats have one of these values: on each side, and in its game."""
        having = np.isin(self.block.values, values)[self.games]
        return (having & self.members).sum(axis=1), having.sum(axis=1)


class _Excess(NamedTuple):
    """By value."""

    totals: Floats
    errors: Floats
    lucks: list[Luck | None]  # of the total for each side that had it
    z: Floats


def _excess(jackknife: Jackknife[_Sides | None], *set_aside: list[int]) -> _Excess:
    """Among sides that had as many partners and rivals with each group of values set aside."""

    def cells_in(sides: _Sides) -> Ints:
        company = [count for values in set_aside for count in sides.company(values)]
        return cells_of(sides.cells, *company) if company else sides.cells

    def edges_in(sides: _Sides | None) -> Floats:
        """Values by: the edge, or NaN if it cannot be told from its cell, and its sides."""
        if sides is None:
            return np.full((len(totals), 2), np.nan)
        cells, counts = cells_in(sides), np.bincount(sides.held, minlength=len(totals))
        edges = np.where(sides.fixed_by(cells), np.nan, sides.excess(cells)[0] / counts.clip(1))
        return np.column_stack([edges, counts])

    assert jackknife.whole is not None
    totals, errors = jackknife.whole.excess(cells_in(jackknife.whole))
    z = z_scores(totals, errors)
    if not jackknife.rests:
        return _Excess(totals, errors, [None] * len(z), z)
    edges = jackknife.map(edges_in)
    lucks = [edges.luck(itemgetter(value)) for value in range(len(z))]
    return _Excess(totals, errors, lucks, np.array([*map(tempered, z, edges.whole[:, 0], lucks)]))


def judge_values(blocks: Jackknife[Block], families: int) -> list[Judged]:
    """`families` is how many such sets of tests share the chance of a false finding."""
    jackknife = blocks.map(lambda each: _Sides(each) if len(each.values) else None)
    block, sides = blocks.whole, jackknife.whole
    assert sides is not None
    ties, (totals, errors, lucks, overall) = _ties(sides), _excess(jackknife)
    counts = np.bincount(sides.held, minlength=block.count)
    verdicts = _set_aside(jackknife, overall, totals / counts.clip(1), families * ties.count(None))
    above_par = sums_by(sides.held, sides.results[sides.holders], block.count)
    judged = []
    for value, count in enumerate(counts):
        seating, edge = None, None
        if count and not ties[value]:
            mean, reach = totals[value] / count, z_of(LEVEL) * errors[value] / count
            if reach and (luck := lucks[value]):
                reach = max(reach, luck.reach(LEVEL))
            known = 0 < reach < np.inf
            edge = between(mean, mean - reach, mean + reach) if known else Estimate(float(mean))
            seating = float(above_par[value] / count - mean)
        judged.append(Judged(ties[value], seating, edge, *verdicts.get(value, (0, None))))
    return judged


def _ties(sides: _Sides) -> list[Tie | None]:
    causes: dict[Tie, Ints] = {
        "every_game": np.zeros_like(sides.cells),
        "team": cells_of(sides.teams),
        "seat": cells_of(sides.seats),
        "bot": sides.bots,
        "several": sides.cells,
    }
    fixed = {cause: sides.fixed_by(cells) for cause, cells in causes.items()}
    seen = np.bincount(sides.held, minlength=sides.block.count) > 0
    return [
        next((cause for cause in causes if fixed[cause][value] and seen[value]), None)
        for value in range(sides.block.count)
    ]


def _set_aside(
    jackknife: Jackknife[_Sides | None], overall: Floats, edges: Floats, tests: int
) -> dict[int, tuple[int, float]]:
    """By value, the direction of a verdict and its adjusted p-value. `overall` has z-scores."""
    verdicts: dict[int, tuple[int, float]] = {}
    if not overall.any():
        return verdicts
    # The middle value is the norm, so that the few are named and not the many. Of two, the lower.
    apart = edges - np.quantile(edges[overall != 0], 0.5, method="lower")
    above: list[int] = []
    below: list[int] = []
    z, p = overall, 0.0
    while real := [at for at in range(len(z)) if two_sided(z[at]) * tests < ALPHA]:
        value = max(real, key=lambda at: np.sign(z[at]) * apart[at])
        direction, p = int(np.sign(z[value])), max(p, two_sided(z[value]) * tests)
        (above if direction > 0 else below).append(value)
        # One that only beats those that are left, and is at par in all, is not strong.
        if direction * overall[value] > z_of(LEVEL):
            verdicts[value] = direction, p
        z = _excess(jackknife, above, below).z
        z[above + below] = 0
    return verdicts
