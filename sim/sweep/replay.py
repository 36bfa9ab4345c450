"""One stored game, played again from its seed and checked against its row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import polars as pl

from sim.engine.contract.breaches import GameError
from sim.engine.contract.joint_moves import picks_in
from sim.engine.play.batch import Played
from sim.engine.play.game import Game, Table
from sim.inputs.errors import InputError, MissingFile
from sim.inputs.shell import as_argument, command_line
from sim.loading import load_game, our_version
from sim.loading.guards.watchdog import interruptibly
from sim.loading.openspiel.released import EARLIER
from sim.sweep.cut_lists import may_have_cut_lists
from sim.sweep.data_files import changed_file
from sim.sweep.jobs import Job, batch_for, explain_job
from sim.sweep.manifest import Variant
from sim.sweep.results import read_result
from sim.sweep.resuming import users_code_changed
from sim.sweep.rows import games_frame
from sim.sweep.run import Run
from sim.sweep.trainings import TrainingStore, needed


@dataclass(frozen=True)
class Step:
    """A move, and the table after it. Only the step before the first move has no seat."""

    seat: int | None  # from 1
    turn: int  # from 1; 0 during the set-up
    move: str
    checkpoint: int  # the latest row of the standings
    table: Table  # moves on with the next step
    at_once: bool = False  # whether other seats choose at the same time
    waits: bool = False  # for some of their moves, so that the position is still the same
    made: Any = None  # the move itself, as `legal_moves` listed it


def stored_game(run: Run) -> Game:
    """A run's game as its code is today."""
    try:
        return load_game(run.manifest.game.source, bots=run.manifest.bot_sources)
    except MissingFile as error:
        out = command_line("--out", as_argument(run.path))
        mend = f"If it has moved, run the sweep again with its new path and {out}."
        raise InputError(f"{error}\n{mend}") from None


def _needs_its_run(run: Run, game: Game, variant: Variant, index: int) -> bool:
    """Whether a game has a restraint or trainings, and all of those are there."""
    trainings = needed(game, variant, range(index, index + 1))
    return bool(trainings or variant.restraint) and all(map(TrainingStore(run).find, trainings))


def _without_zeros(value: Any) -> Any:
    """A replay takes more standings than its game did, and reading a `defaultdict` adds a 0."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [*map(_without_zeros, value)]
    return {k: v for k, v in value.items() if v != 0} if isinstance(value, dict) else value


class Replay:
    """`row` is the game as it went this time, and `faithful` says if that is the stored one."""

    def __init__(self, run: Run, game: Game, variant: Variant, index: int) -> None:
        self.game, self.variant, self.index = game, variant, index
        found = run.scan(variant).filter(pl.col("game") == index).drop("table_log").collect()
        self.file_change = changed_file(run.manifest, game, variant.players)  # "a.csv has changed"
        change = f"{self.file_change} since this run.\n" if self.file_change else ""
        if found.is_empty():
            asked = 0 <= index < variant.games
            if asked and _needs_its_run(run, game, variant, index):
                self._play(run, change)  # `check` could not show a fault in it again
            there = "was not played yet" if asked else "does not exist"
            raise InputError(
                f"game {index} of {variant.name} {there}; its games count from 0 "
                f"to {variant.games - 1}"
            )
        self.stored = found.drop("standings").row(0, named=True)
        played = self._play(run, change)
        frame = games_frame(game, variant.name, self._batch, played).drop("table_log")
        self.row = frame.row(0, named=True)
        # As Python's lists, the standings of a long game would take ten times the memory.
        same_standings = not found["standings"].count() or (
            found["standings"].equals(frame["standings"])
        )
        self._choices: list[int] = played.log["choice"].tolist()
        self.moves = len(self._choices)
        self.standings: list[list[float | None]] = self.row["standings"] or []
        kept = [name for name, value in self.stored.items() if value is not None]
        compared = (set(kept) & set(self.row)) - {"variant"}
        again = dict(self.row)
        if may_have_cut_lists(run.manifest):
            for name in compared & {c.name for c in run.manifest.game.counters if c.by_seat}:
                if isinstance(again[name], list):
                    again[name] = again[name][: variant.seats]
        # Release 1 stored neither the teams nor the scores of OpenSpiel's games.
        same_winners = read_result(self.stored).winners == read_result(again).winners
        self.faithful = (same_winners and same_standings) and all(
            _without_zeros(self.stored[name]) == _without_zeros(again[name]) for name in compared
        )
        self.old_faults = [note for note in variant.notes if note.startswith(EARLIER)]
        ours_changed = run.manifest.rulesweep_code != our_version()  # news only if the game differs
        theirs_changed = bool(change) or users_code_changed(run.manifest, game, variant.players)
        self.code_changed = theirs_changed or (ours_changed and not self.faithful)

    def _play(self, run: Run, change: str) -> Played:
        game, variant, index = self.game, self.variant, self.index
        recover = partial(TrainingStore(run).recovered, game, variant, range(index, index + 1))
        job = Job(variant, run.stream(variant), index, index + 1, trainings=interruptibly(recover))
        self._batch = replace(
            batch_for(game, job), standings_until=index + 1, logs_until=index + 1, any_length=True
        )
        played = interruptibly(lambda: game.play(self._batch))
        if played.fault:
            raise GameError(change + explain_job(game, job, played))
        return played

    def steps(self) -> Iterator[Step]:
        """The start, then each move."""
        table = self.game.table(self._batch.rules, self._batch.stream, self.index)
        state, last = table.state, max(len(self.standings) - 1, 0)
        first = int(state.checkpoints)
        yield Step(None, 0, "The start", 0, table)
        for choice in self._choices:
            legal, setting_up = table.legal_moves(), bool(state.setting_up)
            if choice >= len(legal):
                raise GameError(f"{self.game.name} does not play the same from the same seed")
            seat, turn = int(state.mover) + 1, 0 if setting_up else int(state.turns) + 1
            words = table.describe(legal[choice])
            at_once = len(table.choosers) > 1
            table.apply(legal[choice])
            first = int(state.checkpoints) if setting_up else first
            checkpoint = last if table.over else min(int(state.checkpoints) - first, last)
            waits = bool(picks_in(state))
            yield Step(seat, turn, words, checkpoint, table, at_once, waits, legal[choice])
