"""Keeping the workers busy, and taking in what they finish."""

import time
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from sim.engine.contract.breaches import GameError
from sim.loading.guards.halts import Halted
from sim.sweep.jobs import Done, Order
from sim.sweep.workers import Workers

SHORTEST_BATCH, LONGEST_BATCH = 0.5, 30.0  # seconds; what an interruption can cost each worker
SHOWN_APART = 0.2  # seconds; an estimate goes through every variant
AFTER_A_FAULT = 10.0  # seconds for which the work that was handed out before it is awaited

Result = Future[Done[Any]]
Receive = Callable[[Order, Result, Collection[Result]], None]  # also gets those still in play


def work_off(
    workers: Workers,
    take: Callable[[float], Order | None],
    receive: Receive,
    show: Callable[[], None],
    spare: int,
) -> None:
    """Do all that `take` gives, which is told how long a piece may take."""
    began, shown = time.monotonic(), 0.0
    in_play: dict[Result, Order] = {}  # oldest first
    while True:
        seconds = min(max((time.monotonic() - began) / 30, SHORTEST_BATCH), LONGEST_BATCH)
        while len(in_play) < workers.size + spare and (order := take(seconds)):
            in_play[workers.submit(order[0])] = order
        if not in_play:
            return
        wait(in_play, timeout=0.25, return_when=FIRST_COMPLETED)
        _take_in(in_play, receive)
        workers.check()
        if time.monotonic() - shown >= SHOWN_APART:
            show()
            shown = time.monotonic()


def _take_in(in_play: dict[Result, Order], receive: Receive) -> None:
    """Those that are done. Which worker was quicker does not decide which fault is told."""
    older = []
    for result in list(in_play):
        if not result.done():
            older.append(result)
            continue
        try:
            receive(in_play.pop(result), result, in_play)
        except (GameError, Halted):
            wait(older, timeout=AFTER_A_FAULT)
            for each in older:
                if each.done():
                    receive(in_play.pop(each), each, in_play)
            raise
