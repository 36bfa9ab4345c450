"""Playing a range of games, for any kind of game."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sim.engine.contract.breaches import (
    Breach,
    GameError,
    Kind,
    illegal_move,
    never_ends,
    no_legal_move,
)
from sim.engine.contract.primitives import Ints
from sim.engine.contract.records import layout, new_record
from sim.engine.contract.rules import GameRules
from sim.engine.play.workspace import LogEntry, Progress, Recording, Status


def new_stop() -> Ints:
    """A flag that ends a batch early once its [0] is set, from any thread."""
    return np.zeros(1, np.int64)


@dataclass(frozen=True)
class Batch:
    """Games `first` up to `end` of a variant. Each depends only on `stream` and its index."""

    rules: GameRules
    bots: tuple[str, ...]  # by seat, in game 0
    first: int = 0
    end: int = 1
    stream: int = 1
    rotate: bool = False  # whether the bots move on by one seat in each game
    standings_until: int = 0  # games below this index keep their standings
    logs_until: int = 0  # games below this index keep their moves
    stop: Ints = field(default_factory=new_stop, compare=False)

    def bots_in(self, game: int) -> tuple[str, ...]:
        """The bots by seat in one game."""
        shift = game % len(self.bots) if self.rotate else 0
        return self.bots[-shift:] + self.bots[:-shift]


@dataclass(frozen=True)
class Played:
    """A batch's first `len(rows)` games: all of them, unless it was stopped or hit a `fault`."""

    rows: Any  # turns, winner (from 0), ending (an index, or UNFINISHED), and each counter
    standings: Any  # all games' checkpoints, a row each
    standings_end: Ints
    log: Any  # all games' LogEntry records
    log_end: Ints
    fault: GameError | None = None  # what went wrong in the next game


def _with_room(table: Any, kept: int, needed: int) -> Any:
    larger = np.zeros((max(len(table), 2 * needed), *table.shape[1:]), table.dtype)
    larger[:kept] = table[:kept]
    return larger


def _orders(batch: Batch, move_limit: int) -> Progress:
    progress: Progress = new_record(Progress)
    progress.stream, progress.rotate, progress.move_limit = batch.stream, batch.rotate, move_limit
    progress.game, progress.first, progress.end = batch.first, batch.first, batch.end
    progress.standings_until, progress.logs_until = batch.standings_until, batch.logs_until
    return progress


def _breach(
    status: Status, batch: Batch, progress: Progress, name_move: Callable[[int], str]
) -> Breach | None:
    """What it means that the loop returned `status`."""
    seat = int(progress.seat)
    match status:
        case Status.NO_LEGAL_MOVE:
            return no_legal_move(seat)
        case Status.TOO_MANY_MOVES:
            message = f"seat {seat + 1} has more legal moves than MAX_MOVES"
            return Breach(message, "legal_moves", Kind.TOO_MANY_MOVES)
        case Status.ILLEGAL_MOVE:
            bot = batch.bots_in(progress.game)[seat]
            return illegal_move(bot, seat, name_move(int(progress.move)))
        case Status.ENDLESS:
            return never_ends(f"{progress.move_limit:,} moves")
        case Status.BAD_SEAT:
            return Breach("the mover or the winner is not one of the seats")
    return None


def run_batch(
    batch: Batch,
    play: Callable[[Progress, Recording], Status],
    row_type: Any,
    move_limit: int,
    name_move: Callable[[int], str] = str,
) -> Played:
    """Call `loop.play` until the batch is done, making room for its record as needed."""
    count, progress = batch.end - batch.first, _orders(batch, move_limit)
    measured, logged = (
        max(min(until, batch.end) - batch.first, 0)
        for until in (batch.standings_until, batch.logs_until)
    )
    recording = Recording(
        np.zeros(count, row_type),
        np.zeros((4096 + 64 * measured, batch.rules.seats)),
        np.zeros(4096 + 256 * logged, layout(LogEntry)),
        np.zeros(count, np.int64),
        np.zeros(count, np.int64),
    )
    fault = None
    while True:
        try:
            status = play(progress, recording)
        except Exception as error:  # the game's own code, so anything can happen
            fault = GameError(f"{type(error).__name__}: {error}")
            fault.__cause__, status = error, Status.DONE
        done = progress.game - batch.first
        checkpoints = int(recording.standings_end[done - 1]) if done else 0
        moves = int(recording.log_end[done - 1]) if done else 0
        if status != Status.NEEDS_ROOM:
            break
        recording = recording._replace(
            standings=_with_room(recording.standings, checkpoints, progress.standings_used),
            log=_with_room(recording.log, moves, progress.log_used),
        )
        progress.standings_used, progress.log_used = checkpoints, moves
    return Played(
        recording.rows[:done],
        recording.standings[:checkpoints],
        recording.standings_end[:done],
        recording.log[:moves],
        recording.log_end[:done],
        fault or _breach(status, batch, progress, name_move),
    )
