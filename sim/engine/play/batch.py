"""Playing a range of games, for any kind of game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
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
from sim.engine.contract.result import Flaw, flawed
from sim.engine.contract.rules import GameRules
from sim.engine.play.python_bots import Trainings
from sim.engine.play.restraints import Choices, Restraint
from sim.engine.play.seating import seatings
from sim.engine.play.whereabouts import game_cell
from sim.engine.play.workspace import (
    GO_STANDINGS,
    MOST_LOGGED,
    MOST_STANDINGS,
    MOST_TAGS,
    MOST_TURNS,
    LogEntry,
    Progress,
    Recording,
    Status,
)


def new_stop() -> Ints:
    """A flag that ends a batch early once its [0] is set, from any thread."""
    return np.zeros(1, np.int64)


@dataclass(frozen=True)
class Twins:
    """Each game of a batch is played as ever up to a turn, and from there on with fresh chance."""

    forks: tuple[int, ...]  # by game: that turn
    stream: int  # of the fresh chance
    forget: int  # a bit for each bot of the line-up that loses its memory if its seat is redrawn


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
    reorder: bool = False  # whether the bots also change their order round the table
    keeps_goes: bool = False  # whether the standings are also taken after every go
    twins: Twins | None = None  # of games that keep neither standings nor moves
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # the bot that plays as `auto`
    trainings: Trainings = field(default_factory=dict, compare=False)
    restraint: Restraint | None = None
    hindsight: Sequence[Choices] = ()  # of the same games played freely, for a slip
    room: int | None = None  # bytes of standings, goes and logs, past which it ends early
    any_length: bool = False  # whether a game is recorded however long it is

    @property
    def players(self) -> tuple[str, ...]:
        """`bots`, with `auto` replaced by the bot that plays in its name."""
        return tuple(self.stand_ins.get(bot, bot) for bot in self.bots)

    def seatings(self, first: int, end: int) -> Ints:
        """For each of these games and each seat, the place in `bots` of the one that sits there."""
        return seatings(np.arange(first, end), len(self.bots), self.rotate, self.reorder)

    def bots_in(self, game: int) -> tuple[str, ...]:
        """The players by seat in one game."""
        return tuple(self.players[place] for place in self.seatings(game, game + 1)[0])


@dataclass(frozen=True)
class Sketch:
    """What another process needs in order to name a game of a batch, and to play it again."""

    name: str
    source: str
    bot_sources: dict[str, str]
    rules: dict[str, Any]
    players: tuple[str, ...]
    stream: int
    rotate: bool
    reorder: bool
    is_twin: bool
    is_ordinary: bool  # it has no training, restraint or twin, so that `check` plays the same

    def bots_in(self, game: int) -> tuple[str, ...]:
        places = seatings(np.array([game]), len(self.players), self.rotate, self.reorder)[0]
        return tuple(self.players[place] for place in places)


@dataclass(frozen=True)
class Played:
    """A batch's first `len(rows)` games: all, unless it was stopped, full or hit a `fault`."""

    rows: Any  # turns, the state's RESULT_FIELDS and DETAIL_FIELDS, and each counter
    standings: Any  # all games' checkpoints, a row each
    standings_end: Ints
    log: Any  # all games' LogEntry records
    log_end: Ints
    goes: Any  # as in a Recording
    goes_end: Ints
    starters: Ints
    winners: Ints
    fault: GameError | None = None  # what went wrong in the next game
    choices: Sequence[Choices] = ()  # for each game, if the batch has a restraint

    @property
    def recorded(self) -> int:
        """Bytes of standings, goes and logs."""
        return int(self.standings.nbytes + self.goes.nbytes + self.log.nbytes)

    def before(self, games: int, fault: GameError) -> "Played":
        """Only the first `games` games, as the next has turned out to have this fault."""
        kept = {name: getattr(self, name)[:games] for name in ("rows", "starters", "winners")}
        for name in ("standings", "log", "goes"):
            ends = kept[f"{name}_end"] = getattr(self, f"{name}_end")[:games]
            kept[name] = getattr(self, name)[: ends[-1] if games else 0]
        return Played(**kept, fault=fault, choices=self.choices[:games])


Play = Callable[[Batch], Played]


class TooLong(Breach):
    """A game has more standings or moves than are kept of one."""


def _with_room(table: Any, kept: int, needed: int) -> Any:
    if 2 * needed <= len(table):
        return table
    larger = np.zeros((2 * needed, *table.shape[1:]), table.dtype)
    larger[:kept] = table[:kept]
    return larger


def _orders(batch: Batch, move_limit: int) -> Progress:
    progress: Progress = new_record(Progress)
    progress.stream, progress.move_limit = batch.stream, move_limit
    progress.game, progress.first, progress.end = batch.first, batch.first, batch.end
    progress.standings_until, progress.logs_until = batch.standings_until, batch.logs_until
    progress.keeps_goes = batch.keeps_goes
    if batch.twins:
        progress.twin_stream, progress.twins_forget = batch.twins.stream, batch.twins.forget
    return progress


def _recording(batch: Batch, row_type: Any) -> Recording:
    count, seats = batch.end - batch.first, batch.rules.seats
    measured, logged = (
        max(min(until, batch.end) - batch.first, 0)
        for until in (batch.standings_until, batch.logs_until)
    )
    seated = batch.seatings(batch.first, batch.end if batch.rotate else batch.first + 1)
    return Recording(
        rows=np.zeros(count, row_type),
        standings=np.zeros((4096 + 64 * measured, seats)),
        log=np.zeros(4096 + 256 * logged, layout(LogEntry)),
        goes=np.zeros(((4096 + 128 * measured) * batch.keeps_goes, GO_STANDINGS + seats)),
        tags=np.zeros(MOST_TAGS, np.int64),
        seatings=np.ascontiguousarray(seated, np.int64),
        in_play=game_cell(batch.first),
        forks=np.array(batch.twins.forks if batch.twins else (), np.int64),
        **{
            name: np.zeros(count, np.int64)
            for name in ("standings_end", "log_end", "goes_end", "starters", "winners")
        },
    )


def _breach(
    status: Status, batch: Batch, progress: Progress, name_move: Callable[[int], str] = str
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
            return Breach("the mover is not one of the seats")
        case Status.BAD_RESULT:
            return flawed(Flaw(progress.flaw))
        case Status.TOO_MANY_STANDINGS:
            seats = batch.rules.seats
            return _too_long(progress, f"{MOST_STANDINGS // seats:,} checkpoints or goes", seats)
        case Status.TOO_MANY_LOGGED:
            return _too_long(progress, f"{MOST_LOGGED:,} moves")
        case Status.TOO_MANY_TURNS:
            message = f"state.turns is too large to store in game {progress.game}"
            return Breach(f"{message}: the limit is {MOST_TURNS:,}")
    return None


def _too_long(progress: Progress, most: str, seats: int = 0) -> Breach:
    message = f"game {progress.game} is too long to store: the limit is {most}"
    message += f" with {seats} seats" * (seats > 1)
    return TooLong(f"{message}; give the game a lower limit of its own", kind=Kind.NEVER_ENDS)


def _past_limit(seats: int, checkpoints: int, goes: int, moves: int) -> Status | None:
    """Of one game's record."""
    if max(checkpoints, goes) * seats > MOST_STANDINGS:
        return Status.TOO_MANY_STANDINGS
    return Status.TOO_MANY_LOGGED if moves > MOST_LOGGED else None


def _needed(progress: Progress, recording: Recording) -> int:
    """Bytes, for the games so far and the one that did not fit."""
    used = progress.standings_used, progress.goes_used, progress.log_used
    tables = recording.standings, recording.goes, recording.log
    return sum(
        int(rows) * table.itemsize * prod(table.shape[1:])
        for rows, table in zip(used, tables, strict=True)
    )


def run_batch(
    batch: Batch,
    play: Callable[[Progress, Recording], Status],
    row_type: Any,
    move_limit: int,
    name_move: Callable[[int], str] = str,
) -> Played:
    """Call `loop.play` until the batch is done, making room for its record as needed."""
    progress, recording = _orders(batch, move_limit), _recording(batch, row_type)
    fault = None
    while True:
        try:
            status = play(progress, recording)
        except (Exception, SystemExit) as error:  # the game's own code, so anything can happen
            fault = GameError(f"{type(error).__name__}: {error}")
            fault.__cause__, status = error, Status.DONE
        done = progress.game - batch.first
        checkpoints, goes, moves = (
            int(ends[done - 1]) if done else 0
            for ends in (recording.standings_end, recording.goes_end, recording.log_end)
        )
        if status != Status.NEEDS_ROOM:
            break
        own = progress.standings_used - checkpoints, progress.goes_used - goes
        past = _past_limit(batch.rules.seats, *own, progress.log_used - moves)
        if past and not batch.any_length:
            status = past
            break
        if done and batch.room is not None and _needed(progress, recording) > batch.room:
            break
        recording = recording._replace(
            standings=_with_room(recording.standings, checkpoints, progress.standings_used),
            goes=_with_room(recording.goes, goes, progress.goes_used),
            log=_with_room(recording.log, moves, progress.log_used),
        )
        progress.standings_used, progress.goes_used, progress.log_used = checkpoints, goes, moves
    played = Played(
        recording.rows[:done],
        recording.standings[:checkpoints],
        recording.standings_end[:done],
        recording.log[:moves],
        recording.log_end[:done],
        recording.goes[:goes],
        recording.goes_end[:done],
        recording.starters[:done],
        recording.winners[:done],
        fault or _breach(status, batch, progress, name_move),
    )
    return played if batch.any_length else _within_limit(batch, played, progress)


def _within_limit(batch: Batch, played: Played, progress: Progress) -> Played:
    """The limit also holds for a game that found room, so that the batches do not decide it."""
    seats, ends = batch.rules.seats, (played.standings_end, played.goes_end, played.log_end)
    if _past_limit(seats, len(played.standings), len(played.goes), len(played.log)):
        for row, sizes in enumerate(np.diff(ends, prepend=0).T.tolist()):
            progress.game = batch.first + row
            if (past := _past_limit(seats, *sizes)) and (fault := _breach(past, batch, progress)):
                return played.before(row, fault)
    return played
