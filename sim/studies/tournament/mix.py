"""The mixture of bots that no single one beats, and every mixture that might be the true one.

`edges[a, b]` is how much more than a fair share of the wins bot a takes where bot b holds all
other places. Against a mix of b's, a takes `edges @ mix`, and a best mix keeps all of those down
to 0. With two places there always is one: the game's equilibrium. With more, it may pay to be the
odd one out at any table, and the best mix is then the one that concedes least.
"""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.optimize import linprog

from sim.stats.samples import Floats

SLACK = 1e-9  # keeps a program feasible despite rounding
DIGITS = 4  # of a share


def _solve(costs: Floats, rows: Floats, limits: Floats, bots: int) -> Any:
    """The lowest cost with `rows @ x <= limits`. x starts with a mix, and its rest is free."""
    in_mix = np.arange(len(costs)) < bots
    bounds = [(0 if each else None, None) for each in in_mix]
    solved = linprog(costs, rows, limits, [in_mix.astype(float)], [1.0], bounds)
    assert solved.success, solved.message
    return solved


def _conceded(edges: Floats) -> float:
    """The edge of the best single bot against a best mix."""
    bots = len(edges)
    rows = np.column_stack([edges, -np.ones(bots)])
    return max(float(_solve(np.eye(bots + 1)[-1], rows, np.zeros(bots), bots).fun), 0)


def best_mix(edges: Floats) -> Floats:
    """Of several that are equally good, the one whose shares differ least from each other."""
    bots, each = len(edges), np.eye(len(edges))
    apart = np.array([each[a] - each[b] for a, b in combinations(range(bots), 2)])
    gaps = np.eye(len(apart))  # a variable for each two shares, no less than their difference
    rows = np.block([[edges, np.zeros((bots, len(gaps)))], [apart, -gaps], [-apart, -gaps]])
    limits = np.append(np.full(bots, _conceded(edges) + SLACK), np.zeros(2 * len(gaps)))
    mix = _solve(np.append(np.zeros(bots), np.ones(len(gaps))), rows, limits, bots).x[:bots]
    mix[mix < 10**-DIGITS] = 0
    return mix / mix.sum()


def mix_ranges(lows: Floats, highs: Floats, zero_sum: bool) -> Floats:
    """Each bot's least and greatest share in a best mix, for any edges between these bounds.

    A best mix of the true edges concedes no more than that of `highs` does, and it concedes still
    less by `lows`. So it is among the mixes that are searched here, whenever the bounds hold.
    """
    bots = len(lows)
    limits = np.full(bots, (0 if zero_sum else _conceded(highs)) + SLACK)
    ends = [[s * _solve(s * one, lows, limits, bots).fun for s in (1, -1)] for one in np.eye(bots)]
    return np.abs(np.round(ends, DIGITS))
