"""One batch of work, in a form that can go to another process or machine."""

import time
from dataclasses import dataclass, field

import polars as pl

from sim.engine.contract.primitives import Ints
from sim.engine.play.batch import Batch, Play, Played, new_stop
from sim.engine.play.game import Game
from sim.loading import explain_fault, files_read
from sim.loading.reads import FilesRead
from sim.sweep.batch_files import encode
from sim.sweep.details import as_stored
from sim.sweep.goes import goes_frame, play_with_goes
from sim.sweep.manifest import LOGS_KEPT, STANDINGS_KEPT, Variant
from sim.sweep.rows import games_frame
from sim.sweep.tables import GAMES, GOES, TWINS
from sim.sweep.twins import twins_frame


@dataclass(frozen=True)
class Job:
    variant: Variant
    stream: int
    first: int
    end: int
    tables: tuple[str, ...] = (GAMES,)  # those that lack these games


@dataclass(frozen=True)
class JobResult:
    """The job's first `games` games, and what went wrong in the next, if anything."""

    games: int
    contents: dict[str, bytes]  # a Parquet file for each of the job's tables
    seconds: float  # spent in play
    fault: str | None
    files: FilesRead = field(default_factory=FilesRead)  # all that its worker has read so far


def batch_for(game: Game, job: Job, stop: Ints | None = None) -> Batch:
    variant = job.variant
    return Batch(
        game.rules(variant.rules),
        tuple(variant.bots),
        job.first,
        job.end,
        job.stream,
        variant.rotate,
        STANDINGS_KEPT,
        LOGS_KEPT,
        new_stop() if stop is None else stop,
        variant.reorder,
        stand_ins=variant.stand_ins,
    )


def play_job(
    game: Game, job: Job, stop: Ints | None = None, play: Play | None = None
) -> tuple[dict[str, pl.DataFrame], Played]:
    """The job's tables, or none if it has no game. The games are played whichever it asks for."""
    batch, play = batch_for(game, job, stop), play or game.play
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
    }
    return {table: makers[table]() for table in job.tables}, played


def do_job(game: Game, job: Job, stop: Ints | None = None) -> JobResult:
    seconds = 0.0

    def timed(batch: Batch) -> Played:
        nonlocal seconds
        began = time.perf_counter()
        played = game.play(batch)
        seconds += time.perf_counter() - began
        return played

    frames, played = play_job(game, job, stop, timed)
    fault = explain_fault(game, batch_for(game, job), played) if played.fault else None
    if GAMES in frames:
        frames[GAMES] = as_stored(game, frames[GAMES])
    contents = {table: encode(frame) for table, frame in frames.items()}
    return JobResult(len(played.rows), contents, seconds, fault, files_read(game))
