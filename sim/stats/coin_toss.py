"""Real chances of winning against the game's own exact chances for a race of coin tosses."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from sim.stats.estimate import Estimate
from sim.stats.parts import sizes_of
from sim.stats.samples import Floats
from sim.stats.teams_as_sides import Flags, read_teams
from sim.stats.trainings import Split
from sim.sweep.manifest import Variant
from sim.sweep.results import HAS_WINNER, RESULT_COLUMNS, seats_that_won
from sim.sweep.schema import TEAMS

GAMES = 2000
CHECKPOINTS = 40_000  # about; fewer games are used if they are long
MOST_CHECKPOINTS = 200_000  # if even the fewest games have more, every so many is taken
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

    Checkpoints are counted from the start. One picked by the share of its game that lies before it
    would give away how long that still had to go, and bend the curve even for real coin tosses.
    """
    rows = games.select("game", *RESULT_COLUMNS, "standings")
    sizes = sizes_of(rows.head(GAMES).filter(HAS_WINNER), "standings")
    if len(sizes) < FEWEST:
        return []
    sizes = sizes.head(max(FEWEST, CHECKPOINTS * len(sizes) // int(sizes["size"].sum())))
    every, before_the_end = int(sizes["size"].sum()) // MOST_CHECKPOINTS + 1, pl.col("standings")
    before_the_end = before_the_end.list.head(before_the_end.list.len() - 1)
    rows = rows.filter(HAS_WINNER, pl.col("game") <= sizes["game"][-1]).drop_nulls("standings")
    kept = rows.with_columns(before_the_end.list.gather_every(every)).collect(engine="streaming")

    @cache
    def chances(standings: tuple[float | None, ...]) -> list[float]:
        return list(fair([standing or 0.0 for standing in standings], rules))

    played = kept["standings"].to_list()
    game = np.repeat(np.arange(len(kept)), [len(each) for each in played])
    expected = np.array([chances(tuple(at)) for each in played for at in each])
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
