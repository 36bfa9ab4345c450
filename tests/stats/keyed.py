"""Made-up games with a counter that is a dict."""

import numpy as np
import polars as pl

from sim.stats.summarise import summarise
from sim.sweep.manifest import CounterInfo
from tests.stats.made_up import GAME, made_up_run

BOUGHT = CounterInfo(name="bought", doc="Cards bought.", keys=[])
KEYED = GAME.model_copy(update={"counters": [*GAME.counters, BOUGHT]})


def buying(games, keys, seed, more=None):
    """Card n is bought 3 / n times a game, in bursts, and `more` times as often by its name."""
    rng, names = np.random.default_rng([seed, keys]), [f"Card {n + 1}" for n in range(keys)]
    means = np.array([3 / (n + 1) * (more or {}).get(name, 1) for n, name in enumerate(names)])
    counts = rng.poisson(means * rng.gamma(2, 0.5, (len(games), keys)))
    dicts = [{names[n]: int(row[n]) for n in np.flatnonzero(row)} for row in counts]
    return games.with_columns(pl.Series("bought", dicts, pl.Map(pl.String, pl.Int64)))


def summary_with_keys(**tables):
    run = made_up_run(tables, game=KEYED)
    return summarise(run.manifest, run.scan)
