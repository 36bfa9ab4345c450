"""Table time for all of a variant's games, from the few that are replayed at the table.

Minutes follow turns closely, and every game's turns are known. Both estimators use that to
correct for a sample that happens to be long or short, and neither assumes the relation's shape.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import hypot

import numpy as np
import polars as pl

from sim.stats.means import Moments, normal
from sim.stats.pace import Pace
from sim.stats.parts import logs_in_parts
from sim.stats.samples import Floats, Mean, Quantile, quantile
from sim.stats.time_simulation import ACTIVITIES, simulate_time
from sim.stats.trainings import Jackknife, S, Split
from sim.sweep.manifest import LOGS_KEPT
from sim.sweep.schema import WAITS

TURNS_REPLAYED = 20_000  # about, for one variant
FEWEST = 30  # games to replay however long they are, and to a stratum


@dataclass(frozen=True)
class TableTime:
    """Where the time at a table goes."""

    games: int  # how many were replayed
    breakdown: dict[str, float]  # minutes a game by activity; they add up to `minutes`
    seconds_a_turn: float | None


@dataclass(frozen=True)
class Minutes:
    """A variant's time at the table. Without table logs, nothing."""

    mean: Mean | None = None
    median: Quantile | None = None
    waiting: Mean | None = None
    table_time: TableTime | None = None


def measure_minutes(
    games: pl.LazyFrame,
    lengths: Jackknife[tuple[Floats, Floats]],
    split: Split,
    seats: int,
    pace: Pace,
    seed: str,
    scale: float = 1.0,
) -> Minutes:
    """`lengths` is the histogram of all games' turns. `scale` multiplies every duration."""
    all_turns = Moments().add(*lengths.whole).mean()
    if all_turns is None:
        return Minutes()
    wanted = int(np.clip(TURNS_REPLAYED / max(all_turns.value, 1), FEWEST, LOGS_KEPT))
    simulated, replayed = [], []
    for part in logs_in_parts(games.select("game", "turns", "table_log", WAITS), wanted):
        if len(known := part.drop_nulls("turns")):
            simulated += simulate_time(known, seats, pace, seed)
            replayed.append(known.select("game", "turns"))
    if not simulated:
        return Minutes()
    logged = pl.concat(replayed)
    spent = np.array([each.spent for each in simulated]) * scale / 60
    waited = np.array([each.waited for each in simulated]) * scale / 60
    minutes, turns = spent.sum(axis=1), logged["turns"].to_numpy().astype(float)
    numbers = logged["game"].to_numpy()
    places = split.places(numbers)

    def estimated(estimator: Callable[..., S]) -> S | None:
        return places.beside(lengths).sample(
            lambda at: estimator(minutes[at[0]], turns[at[0]], at[1]) if len(turns[at[0]]) else None
        )

    mean = estimated(mean_minutes)
    if mean is None:
        return Minutes()
    parts = spent.sum(axis=0) * (mean.value / minutes.sum() if minutes.any() else 0)
    table_time = TableTime(
        games=len(minutes),
        breakdown=dict(zip(ACTIVITIES, parts.tolist(), strict=True)),
        seconds_a_turn=60 * mean.value / all_turns.value if all_turns.value else None,
    )
    waiting = split.ratio(numbers, waited, minutes, floor=0, ceiling=1)
    return Minutes(mean, estimated(median_minutes), waiting, table_time)


def mean_minutes(minutes: Floats, turns: Floats, lengths: tuple[Floats, Floats]) -> Mean | None:
    """The regression estimator: the sample's line of minutes on turns, at all games' mean."""
    games, apart = len(minutes), turns - turns.mean()
    plain, squares = Moments().add(minutes).mean(floor=0), (apart**2).sum()
    all_turns = Moments().add(*lengths).mean()
    if games < FEWEST or all_turns is None or games == all_turns.games or not squares:
        return plain
    leverage = 1 / games + apart**2 / squares
    weights = 1 / games + (all_turns.value - turns.mean()) * apart / squares
    value, slope = (weights * minutes).sum(), (apart * minutes).sum() / squares
    if leverage.max() > 0.5 or value <= 0:  # One game would decide the slope.
        return plain
    # Each game's own miss, as if it were left out of the fit: long games vary more.
    misses = (minutes - minutes.mean() - slope * apart) / (1 - leverage)
    # Turns beyond the longest game replayed may go at another pace, taken as known to ± 50%.
    beyond = np.average(np.maximum(lengths[0] - turns.max(), 0), weights=lengths[1])
    error = hypot(*(weights * misses), slope * all_turns.seen_error, slope * beyond / 2)
    return normal(value, error, games, games - 2, floor=0)


def median_minutes(
    minutes: Floats, turns: Floats, lengths: tuple[Floats, Floats]
) -> Quantile | None:
    """The median with the sample's strata of length weighted as they are among all games."""
    order = np.argsort(minutes)
    minutes, turns, games = minutes[order], turns[order], len(minutes)
    plain = quantile(minutes, np.ones(games), 0.5)
    values, counts = lengths
    parts = games // FEWEST
    if plain is None or parts < 2 or games == counts.sum():
        return plain
    marks = np.arange(1, parts) / parts * counts.sum()
    edges = np.unique(values[np.searchsorted(np.cumsum(counts), marks)])
    shares = np.bincount(np.searchsorted(edges, values), counts) / counts.sum()
    strata = np.searchsorted(edges, turns)
    sizes = np.bincount(strata, minlength=len(shares))
    if sizes.min() < 2:
        return plain
    weights = (shares / sizes)[strata]
    shorter = np.bincount(strata, np.cumsum(weights) <= 0.5, len(shares))
    # The variance of the weighted share below the median, smoothed so that no stratum is certain.
    chance = (shorter + 0.5) / (sizes + 1)
    variance = (shares**2 * chance * (1 - chance) / (sizes - 1)).sum()
    variance += (shares * (chance - 0.5) ** 2).sum() / counts.sum()
    return replace(plain, counts=weights * 0.25 / variance)
