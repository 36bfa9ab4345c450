"""Which bot of a line-up sits in which seat, and which of its trainings plays, game by game."""

from functools import cache
from math import factorial
from typing import Any

import numpy as np

from sim.engine.contract.primitives import Ints


@cache
def _shuffled(count: int) -> Ints:
    """The numbers under `count`, 0 first. NumPy's own shuffle may change between its versions."""
    keys = np.arange(count, dtype=np.uint64)
    for _ in range(3):
        keys = (keys ^ keys >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.argsort(keys)


def _orders(rounds: Ints, seats: int) -> Ints:
    """For each of these rounds, an order round the table that starts with the first bot."""
    count = factorial(seats - 1)
    ranks = _shuffled(count)[rounds % count]  # so that a part of the cycle favours no order
    orders = np.zeros((len(rounds), seats), np.int64)
    for place in range(seats - 1, 0, -1):  # a rank's digits, in factorial base, spell a permutation
        digit = ranks // factorial(seats - 1 - place) % (seats - place)
        later = orders[:, place + 1 :]
        later += later > digit[:, None]
        orders[:, place] = digit + 1
    return orders


def seatings(games: Ints, seats: int, rotate: bool, reorder: bool) -> Ints:
    """For each game and seat, the place in the line-up of the bot that sits there.

    With `rotate`, the bots move on by one seat in each game. With `reorder`, they also take another
    order each time that they have gone round, so that seats! games hold every seating once.
    """
    places = (np.arange(seats) - games[:, None] * rotate) % seats
    return np.take_along_axis(_orders(games // seats, seats), places, 1) if reorder else places


def training_of(game: Any, seats: int, trainings: int) -> Any:
    """Which training plays a game, from 0. `game` is its index, or an array or column of them.

    A training keeps the table while the bots rotate once. The order of the trainings shifts each
    time that all have played, so that none is tied to one order round the table.
    """
    rotation = game // seats
    return (rotation + rotation // trainings) % trainings
