"""What moving first is worth to a team, where teams may be unlike in size or in strength.

Against 1 / teams, a first player who is usually in the larger or stronger team would seem to have
an edge. So a team's wins when it starts are compared with that same team's wins in like games.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import sqrt

import numpy as np

from sim.engine.contract.result import Result
from sim.stats.contrast import p_against_fair
from sim.stats.means import normal
from sim.stats.samples import FEW, Floats, Mean

SURELY = 0.001  # the p-value under which a team starts more often than a lot would have it

Games = Mapping[tuple[int, Result], int]  # by their first mover, from 1, and their result
_Sides = tuple[tuple[str, int], ...]  # each side's name and number of seats
_Like = Counter[tuple[str, frozenset[str]]]  # games by the side that started and those that won


def _like_games(games: Games, seats: int) -> dict[_Sides, _Like]:
    """The games with a winner and a loser, by the sides that they had."""
    like: dict[_Sides, _Like] = defaultdict(Counter)
    for (first, result), count in games.items():
        if result.winners and not result.cooperative:
            sides = result.teams or tuple(map(str, range(seats)))
            winners = frozenset(sides[seat - 1] for seat in result.winners)
            like[tuple(sorted(Counter(sides).items()))][sides[first - 1], winners] += count
    return {sides: each for sides, each in sorted(like.items()) if each.total() > 1}


def starts_unevenly(games: Games) -> bool:
    """Whether the first player is surely in some team more often than other players are."""
    starts: Counter[str] = Counter()
    by_lot: dict[str, float] = defaultdict(float)
    for (first, result), count in games.items():
        if result.teams:
            starts[result.teams[first - 1]] += count
        for team in result.teams:
            by_lot[team] += count / len(result.teams)
    total = starts.total()
    tests = (p_against_fair(starts[team], total, due / total) for team, due in by_lot.items())
    return len(by_lot) > 1 and min(tests) * len(by_lot) < SURELY


def _centred(rows: list[list[float]], counts: Floats) -> Floats:
    values = np.array(rows, dtype=float)
    return values - np.average(values, axis=0, weights=counts)


def first_team_edge(games: Games, seats: int) -> Mean | None:
    """How much more often the first player would win than an average seat, if drawn by lot.

    That is the slope of a side's win on its having started, times the variance of having started
    under such a lot. With equal teams it is the first player's team's share minus 1 / teams.
    None unless FEW games were started by another side than the usual one.
    """
    parts, by_lot, shuffled, unusual = [], 0.0, 0.0, 0
    for sides, like in _like_games(games, seats).items():
        keys = sorted(like, key=lambda key: (key[0], sorted(key[1])))
        counts, total = np.array([like[key] for key in keys], dtype=float), like.total()
        starts = _centred([[name == first for name, _ in sides] for first, _ in keys], counts)
        wins = _centred(
            [[(name in won) / len(won) for name, _ in sides] for _, won in keys], counts
        )
        unbiased = total / (total - 1)
        parts.append([counts, *(unbiased * (starts * x).sum(axis=1) for x in (wins, starts))])
        by_lot += total * (1 - sum((size / seats) ** 2 for _, size in sides))
        # The variance that the sum of products would have if the starts were dealt out afresh.
        scatters = [(x.T * counts) @ x for x in (starts, wins)]
        shuffled += unbiased**2 * float((scatters[0] * scatters[1]).sum()) / (total - 1)
        unusual += total - max(sum(like[k] for k in keys if k[0] == name) for name, _ in sides)
    if unusual < FEW:
        return None
    counts, products, squares = np.concatenate(parts, axis=1)
    total, bottom = round(counts.sum()), counts @ squares
    slope, scale = counts @ products / bottom, by_lot / total
    # The games' own variance is too low while a rare winner has never been seen to start.
    variance = max(counts @ (products - slope * squares) ** 2, shuffled)
    return normal(scale * slope, scale * sqrt(variance) / bottom, total, unusual, -1, 1)
