"""Which training of a bot played a stored game. The games' tables have no column for that."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sim.engine.play.seating import training_of
from sim.sweep.manifest import Variant


def played_by(variant: Variant) -> Callable[[Any], Any]:
    """From a game's index, or an array or a column of them, to its training, from 0."""
    return partial(training_of, seats=variant.seats, trainings=variant.trainings)
