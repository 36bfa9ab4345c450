"""One batch of work, in a form that can go to another process or machine."""

import time
from dataclasses import dataclass

from sim.engine.contract.primitives import Ints
from sim.engine.play.batch import Batch, new_stop
from sim.engine.play.game import Game
from sim.loading import explain_fault
from sim.sweep.batch_files import encode
from sim.sweep.manifest import LOGS_KEPT, STANDINGS_KEPT, Variant
from sim.sweep.rows import games_frame


@dataclass(frozen=True)
class Job:
    variant: Variant
    stream: int
    first: int
    end: int


@dataclass(frozen=True)
class JobResult:
    """The job's first `games` games as a Parquet file, and what went wrong in the next, if any."""

    games: int
    content: bytes
    seconds: float  # spent in play
    fault: str | None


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
    )


def do_job(game: Game, job: Job, stop: Ints | None = None) -> JobResult:
    batch = batch_for(game, job, stop)
    began = time.perf_counter()
    played = game.play(batch)
    seconds, games = time.perf_counter() - began, len(played.rows)
    content = encode(games_frame(game, job.variant.name, batch, played)) if games else b""
    fault = explain_fault(game, batch, played) if played.fault else None
    return JobResult(games, content, seconds, fault)
