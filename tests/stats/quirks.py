"""Made-up games of a bot whose trainings each have quirks of their own."""

import numpy as np
import polars as pl

from sim.engine.play.seating import training_of
from tests.stats.made_up import race, table, with_logs

TRAININGS = 8


def trained(run, trainings=TRAININGS):
    """The same made-up run, whose games were shared among so many trainings."""
    for variant in run.manifest.variants:
        variant.trainings = trainings
    return run


def by_training(games, play, seats=2, trainings=TRAININGS):
    """`play(training, count)` makes the games of one training."""
    owners = training_of(np.arange(games), seats, trainings)
    numbers = (np.flatnonzero(owners == training) for training in range(trainings))
    parts = [play(k, len(own)).with_columns(game=own) for k, own in enumerate(numbers) if len(own)]
    return pl.concat(parts).sort("game")


def tosses(rng, games, quirk=0.0, chance=0.5, length=20.0, trainings=TRAININGS):
    """Seat 1 wins by a `chance`. Each training moves that by about `quirk`, and the turns too."""
    owners = training_of(np.arange(games), 2, trainings)
    chances = chance + quirk * rng.standard_normal(trainings)
    lengths = length * (1 + quirk * rng.standard_normal(trainings))
    winners = 2 - (rng.random(games) < chances[owners])
    return table(winner=winners, turns=rng.poisson(lengths[owners]))


def races(rng, games, quirk=0.0, trainings=TRAININGS):
    """With standings, twins and logs. A training has its own edge, feedback and length."""

    def play(_, count):
        edge, feedback = quirk * rng.standard_normal(2) * (0.3, 0.1)
        shift = round(20 * quirk * rng.standard_normal())
        steps, seed = (15 + shift, 30 + shift), rng.integers(2**32)
        return race(count, 2, steps, feedback, edge, logs=False, seed=seed, twins=count)

    return with_logs(by_training(games, play, 2, trainings), 2)
