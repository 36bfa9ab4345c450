"""One piece of work, in a form that can go to another process or machine."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar
from weakref import WeakSet

import polars as pl

from sim import learning
from sim.engine.contract.breaches import GameError
from sim.engine.contract.primitives import Ints
from sim.engine.play.batch import Batch, Play, Played, new_stop
from sim.engine.play.game import Game
from sim.loading import explain_fault, files_read
from sim.loading.reads import FilesRead
from sim.sweep.backlog import BATCH_BYTES
from sim.sweep.batch_files import encode
from sim.sweep.choices import choices_frame
from sim.sweep.details import as_stored
from sim.sweep.goes import goes_frame, play_with_goes
from sim.sweep.manifest import LOGS_KEPT, STANDINGS_KEPT, Variant
from sim.sweep.oversized import oversized
from sim.sweep.rows import games_frame
from sim.sweep.tables import CHOICES, GAMES, GOES, TWINS
from sim.sweep.training_files import Training
from sim.sweep.trainings import Learned, choosers, learners
from sim.sweep.twins import twins_frame

Value = TypeVar("Value")
_can_learn: WeakSet[Game] = WeakSet()  # those for which this process has compiled the learner


@dataclass(frozen=True)
class Task(ABC, Generic[Value]):
    """Anything that a worker does for a variant."""

    variant: Variant
    trainings: Mapping[Training, Learned] = field(default_factory=dict, kw_only=True)  # that play

    @abstractmethod
    def do(self, game: Game, stop: Ints) -> Value: ...


@dataclass(frozen=True)
class Done(Generic[Value]):
    value: Value
    seconds: float
    files: FilesRead  # all that its worker has read so far


Order = tuple[Task[Any], Callable[[Done[Any]], None]]  # with what becomes of its result


@dataclass(frozen=True)
class JobResult:
    """The job's first `games` games, and what went wrong in the next, if anything.

    With no fault, the other games had no room in the batch.
    """

    games: int
    contents: dict[str, bytes]  # a Parquet file for each of the job's tables
    seconds: float  # spent in play
    fault: str | None
    plays: int  # the games again, their twins, and any that were played to check those
    size: int = 0  # bytes that the games took in memory
    warnings: Mapping[str, str] = field(default_factory=dict)  # by what each is about


@dataclass(frozen=True)
class Job(Task[JobResult]):
    stream: int
    first: int
    end: int
    tables: tuple[str, ...] = (GAMES,)  # those that lack these games

    def do(self, game: Game, stop: Ints) -> JobResult:
        seconds, plays = 0.0, 0

        def timed(batch: Batch) -> Played:
            nonlocal seconds, plays
            began = time.perf_counter()
            played = game.play(batch)
            seconds += time.perf_counter() - began
            plays += len(played.rows)
            return played

        frames, played = play_job(game, self, stop, timed)
        fault = explain_job(game, self, played) if played.fault else None
        if GAMES in frames:
            frames[GAMES] = as_stored(game, frames[GAMES])
        contents = {table: encode(frame) for table, frame in frames.items()}
        size = max(played.recorded, sum(int(each.estimated_size()) for each in frames.values()))
        warnings = oversized(game, self.variant.name, self.first, played)
        return JobResult(len(played.rows), contents, seconds, fault, plays, size, warnings)


def prepare_for(game: Game, variant: Variant) -> None:
    """Do what comes before any game or training, so that it is not timed as one."""
    rules = game.rules(variant.rules)
    (game.prepare_restraints if variant.restraint else game.prepare)(rules, variant.players)
    if learners(game, variant) and game not in _can_learn:
        with suppress(GameError):  # a fault is for the run's own trainings to meet, and to name
            learning.prepare(game, rules)
        _can_learn.add(game)


def perform(game: Game, task: Task[Value], stop: Ints) -> Done[Value]:
    began = time.perf_counter()
    value = task.do(game, stop)
    return Done(value, time.perf_counter() - began, files_read(game))


def batch_for(game: Game, job: Job, stop: Ints | None = None) -> Batch:
    variant, rules = job.variant, game.rules(job.variant.rules)
    return Batch(
        rules,
        tuple(variant.bots),
        job.first,
        job.end,
        job.stream,
        variant.rotate,
        0 if variant.restraint else STANDINGS_KEPT,
        0 if variant.restraint else LOGS_KEPT,
        new_stop() if stop is None else stop,
        variant.reorder,
        stand_ins=variant.stand_ins,
        trainings=choosers(game, rules, variant, job.trainings),
        restraint=variant.restraint,
    )


def explain_job(game: Game, job: Job, played: Played) -> str:
    """A job's fault. Its line is sought in Python, where its trainings must then look ahead."""
    batch = batch_for(game, job)
    if job.trainings:
        in_python = choosers(game.in_python(), batch.rules, job.variant, job.trainings)
        batch = replace(batch, trainings=in_python)
    return explain_fault(game, batch, played)


def play_job(
    game: Game, job: Job, stop: Ints | None = None, play: Play | None = None
) -> tuple[dict[str, pl.DataFrame], Played]:
    """The job's tables, or none if it has no game. The games are played whichever it asks for.

    If they are long, only the first of them may have room.
    """
    batch, play = replace(batch_for(game, job, stop), room=2 * BATCH_BYTES), play or game.play
    played, failure = (
        play_with_goes(game, batch, play) if GOES in job.tables else (play(batch), None)
    )
    if not len(played.rows):
        return {}, played
    games = games_frame(game, job.variant.name, batch, played)
    makers = {
        GAMES: lambda: games,
        GOES: lambda: goes_frame(games, played, failure),
        TWINS: lambda: twins_frame(game, play, batch, games),
        CHOICES: lambda: choices_frame(games, played),
    }
    return {table: makers[table]() for table in job.tables}, played
