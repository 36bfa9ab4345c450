"""Timing pieces of work in turns, so that a busy machine slows them all alike."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from typing import NamedTuple

Work = Callable[[], float]  # does a little, and returns how many units that was


class Spread(NamedTuple):
    """Over the rounds."""

    median: float
    low: float
    high: float


def spread(values: list[float]) -> Spread:
    return Spread(median(values), min(values), max(values))


def rate(work: Work, seconds: float) -> float:
    """Units for each second of CPU time, over at least this many."""
    began, units = time.process_time(), 0.0
    while (took := time.process_time() - began) < seconds:
        units += work()
    return units / took


def interleaved(works: dict[str, Work], rounds: int, seconds: float) -> dict[str, list[float]]:
    """Each work's rate in each round, after one call that is not timed."""
    for work in works.values():
        work()
    measured = [{name: rate(work, seconds) for name, work in works.items()} for _ in range(rounds)]
    return {name: [each[name] for each in measured] for name in works}


@contextmanager
def one_core() -> Iterator[None]:
    """Where the system allows it."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
