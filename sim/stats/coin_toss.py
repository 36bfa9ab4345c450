"""Real chances of winning against the game's own exact chances for a race of coin tosses."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from sim.stats.estimate import Estimate
from sim.stats.samples import Floats
from sim.stats.teams_as_sides import Flags, read_teams
from sim.stats.trainings import Split
from sim.sweep.manifest import Variant
from sim.sweep.results import HAS_WINNER, RESULT_COLUMNS, seats_that_won
from sim.sweep.schema import TEAMS

GAMES = 2000
CHECKPOINTS = 40_000  # about; fewer games are used if they are long
FEWEST = 30  # games, in a variant and behind a point
EDGES = np.array([0.03, 0.08, 0.15, 0.22, 0.3, 0.4, 0.47, 0.53, 0.6, 0.7, 0.8, 0.9])
ROUNDING = 1e-6
FairChances = Callable[[list[float], Any], list[float]]


def _of_sides(chances: Floats, members: Flags) -> Floats:
    """A game may give each seat its part of its team's chance, or the whole of it."""
    sums, sizes = (members * chances.T).sum(axis=1), members.sum(axis=1)
    whole = sums.sum(axis=0) > 1 + ROUNDING
    by_side = np.where(whole, sums / np.maximum(sizes, 1), sums)
    return np.where(by_side > 1 - ROUNDING, 1, by_side).T


def against_coin(
    games: pl.LazyFrame, fair: FairChances, rules: Any, variant: Variant | None = None
) -> list[tuple[float, Estimate]]:
    """For sides with about the same coin-toss chance: that chance, and the share that won.

    Every checkpoint counts. One picked by how far into its game it lies would give away how long
    the game still had to go, and bend the curve even for real coin tosses.
    """
    kept = games.select("game", *RESULT_COLUMNS, "standings").head(GAMES).collect()
    kept = kept.filter(HAS_WINNER).drop_nulls("standings")
    if len(kept) < FEWEST:
        return []
    kept = kept.head(
        max(FEWEST, CHECKPOINTS * len(kept) // int(kept["standings"].list.len().sum()))
    )

    @cache
    def chances(standings: tuple[float | None, ...]) -> list[float]:
        return list(fair([standing or 0.0 for standing in standings], rules))

    played = kept["standings"].to_list()
    game = np.repeat(np.arange(len(kept)), [len(each) - 1 for each in played])
    expected = np.array([chances(tuple(at)) for each in played for at in each[:-1]])
    if not len(expected):
        return []
    winners = seats_that_won(kept, expected.shape[1])
    if teams := read_teams(kept[TEAMS], len(winners)):
        expected = _of_sides(expected, teams.members[:, :, game])
        winners = teams.any_of(winners, np.arange(len(kept)))
    won = (winners / winners.sum(axis=0)).T[game]
    bins = np.where((expected > 0) & (expected < 1), np.searchsorted(EDGES, expected), -1)
    points, split = [], Split.of(variant) if variant else Split()
    numbers = kept["game"].to_numpy()[: game.max() + 1]
    for place in range(len(EDGES) + 1):
        inside = bins == place
        visits = np.bincount(game, inside.sum(axis=1)).astype(float)
        wins = np.bincount(game, (inside * won).sum(axis=1)).astype(float)
        if np.count_nonzero(visits) >= FEWEST and (
            share := split.ratio(numbers, wins, visits, floor=0, ceiling=1)
        ):
            points.append((float(expected[inside].mean()), share.estimate()))
    return points
