"""How long a variant's games take, found in about a second even if one of them takes minutes."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from sim.engine.contract.bots import search_budget
from sim.engine.contract.primitives import Ints
from sim.engine.play.batch import Batch, new_stop
from sim.engine.play.game import Game, Table
from sim.learning import Trainee
from sim.loading.faults import Trial
from sim.sweep.batch_files import digest_of
from sim.sweep.jobs import Job, Task, batch_for
from sim.sweep.manifest import Variant
from sim.sweep.trainings import Learned, needed, train

ENOUGH = 0.1  # seconds of play, on which a pace can be trusted
PATIENCE = 0.6  # seconds, for each way of timing
NEGLIGIBLE = 2.0  # seconds for a whole sweep, which then needs no careful timing
SMALL_SEARCH = 8  # simulations; a larger search is timed at a smaller size, and scaled up
SMALL_TRAINING = 2  # games; it plays badly, but about as fast as the real one
SAMPLED_GAMES = 3
MANY = 200  # games of a sweep, beside which one more does not count
_GOLDEN = 0.618034  # its multiples lie evenly over a game, however few there is time for


class Pace(NamedTuple):
    each: float  # seconds of one worker for a game
    seconds: float  # that it was timed for


class Timing(NamedTuple):
    pace: Pace | None = None
    move: float | None = None  # seconds for a random move; only of a sweep that is not short


@contextmanager
def stop_after(seconds: float) -> Iterator[Ints]:
    stop = new_stop()
    timer = threading.Timer(seconds, stop.fill, [1])
    timer.daemon = True
    timer.start()
    try:
        yield stop
    finally:
        timer.cancel()


def _pace_of(game: Game, job: Job, stop: Ints) -> Pace | None:
    """None if it is stopped before its last game has ended."""
    batch, began = batch_for(game, job, stop), time.perf_counter()
    games = len(game.play(batch).rows)
    took = time.perf_counter() - began
    return Pace(took / games, took) if games == job.end - job.first else None


def _whole_games(game: Game, job: Job, plays: float) -> Pace | None:
    """Of ever larger batches. None if no game ends in time."""
    pace, size = None, 1
    while True:
        with stop_after(PATIENCE) as stop:
            if (timed := _pace_of(game, replace(job, end=job.first + size), stop)) is None:
                return pace
        pace = timed
        if pace.seconds >= 2 * ENOUGH or pace.each * plays < NEGLIGIBLE or size > plays / 50:
            return pace
        size = max(min(8 * size, round(3 * ENOUGH / pace.each)), size + 1)


def _choices(game: Game, variant: Variant, stream: int) -> list[list[Table]]:
    """Where a few random games offer more than one move. Empty if even those are slow."""
    rules, games, began = game.rules(variant.rules), list[list[Table]](), time.perf_counter()
    while len(games) < SAMPLED_GAMES and time.perf_counter() - began < PATIENCE / 2:
        games.append([])
        for table in Trial(rules, (), stream, len(games)).positions(game):
            if time.perf_counter() - began > 5 * PATIENCE:
                return games[:-1]
            if len(table.legal_moves()) > 1:
                games[-1].append(table.copy())
    return games


def _single_moves(game: Game, variant: Variant, stream: int) -> Pace | None:
    """Ask the bots for moves here and there in random games, and count how many a game has."""
    seats = Counter(bot for bot in variant.players if not game.learns(bot))
    games = _choices(game, variant, stream) if set(seats) - {"random"} else []
    tables = list(chain.from_iterable(zip(*map(_spread, games), strict=False)))
    if not tables:
        return None
    for bot in seats if game.runs_compiled else ():
        tables[0].copy().choose(bot)  # this may compile
    took: list[float] = []
    began = time.perf_counter()
    for table in tables:
        took.append(0.0)
        for bot, count in seats.items():
            asked = time.perf_counter()
            table.choose(bot)
            took[-1] += (time.perf_counter() - asked) * count / variant.seats
        if time.perf_counter() - began > PATIENCE:
            break
    return Pace(fmean(took) * fmean(map(len, games)), time.perf_counter() - began)


def _spread(tables: list[Table]) -> list[Table]:
    """From the middle of a game, where a search costs about its mean, to all over it."""
    return [tables[int((0.5 + k * _GOLDEN) % 1 * len(tables))] for k in range(len(tables))]


def _with_searches(variant: Variant, scale: float) -> Variant:
    budgets = ((bot, search_budget(bot)) for bot in variant.players)
    bots = [f"mcts:{max(round(budget * scale), 1)}" if budget else bot for bot, budget in budgets]
    return variant.model_copy(update={"bots": bots, "stand_ins": {}})


def _a_random_move(game: Game, variant: Variant) -> float | None:
    batch = Batch(game.rules(variant.rules), ("random",) * variant.seats, end=1_000)
    with stop_after(ENOUGH) as stop:
        began = time.perf_counter()
        games = len(game.play(replace(batch, stop=stop)).rows)
        took = time.perf_counter() - began
    counted = min(games, 20)
    moves = len(game.play(replace(batch, end=counted, logs_until=counted)).log)
    return took / games / (moves / counted) if moves else None


@dataclass(frozen=True)
class Probe(Task[Timing]):
    """Plays for the clock alone. Nothing of it is stored, and a fault is left to the real games."""

    stream: int
    plays: int  # of the whole sweep, twins included; with 0, only a random move is timed

    def do(self, game: Game, stop: Ints) -> Timing:
        pace = move = None
        with suppress(Exception):
            pace = self._pace(game, stop) if self.plays else None
            if not (game.runs_compiled or (pace and pace.each * self.plays < 10 * NEGLIGIBLE)):
                move = _a_random_move(game, self.variant)
        return Timing(pace, move)

    def _job(self, game: Game) -> Job:
        variant, trainings = self.variant.model_copy(update={"trainings": 1}), {}
        for training in needed(game, variant, range(1)):
            content = train(game, variant, Trainee(games=SMALL_TRAINING, stream=self.stream))
            trainings[training] = Learned(digest_of(content), content)
        first = variant.games // 2  # the earliest games keep more, and so take longer
        return Job(variant, self.stream, first, first + 1, trainings=trainings)

    def _pace(self, game: Game, stop: Ints) -> Pace | None:
        job = self._job(game)

        def at(scale: float) -> Pace | None:
            scaled = replace(job, variant=_with_searches(job.variant, scale))
            pace = _whole_games(game, scaled, self.plays / scale)
            pace = pace or _single_moves(game, scaled.variant, self.stream)
            if pace is None and self.plays >= MANY:
                pace = _pace_of(game, scaled, stop)
            return pace and Pace(pace.each / scale, pace.seconds)

        largest = max(search_budget(bot) or 0 for bot in job.variant.players)
        pace = at(scale := SMALL_SEARCH / max(largest, SMALL_SEARCH))
        if pace is None or pace.each * self.plays < NEGLIGIBLE:
            return pace
        larger = min(PATIENCE / 2 / pace.each, 1.0)
        return at(larger) if larger > 2 * scale else pace
