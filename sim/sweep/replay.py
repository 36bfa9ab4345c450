"""One stored game, played again from its seed and checked against its row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from sim.engine.contract.breaches import GameError
from sim.engine.play.game import Game, Table
from sim.inputs.errors import InputError
from sim.loading import explain_fault
from sim.report.prose.text import counted
from sim.sweep.jobs import Job, batch_for
from sim.sweep.manifest import Variant
from sim.sweep.rows import games_frame
from sim.sweep.run import Run
from sim.sweep.workers import interruptibly


@dataclass(frozen=True)
class Step:
    """A move, and the table after it. Only the step before the first move has no seat."""

    seat: int | None  # from 1
    turn: int  # from 1; 0 during the set-up
    move: str
    checkpoint: int  # the latest row of the standings
    table: Table  # moves on with the next step


def result_of(row: dict[str, Any]) -> str:
    """As in "seat 2 wins after 31 turns (sunk)"."""
    turns = counted(row["turns"], "turn")
    if row["ending"] == "unfinished":
        return f"the game is stopped, unfinished, after {turns}"
    who = f"seat {row['winner']} wins" if row["winner"] else "nobody wins"
    return f"{who} after {turns} ({row['ending'].replace('_', ' ')})"


class Replay:
    """`row` is the game as it went this time, and `faithful` says if that is the stored one."""

    def __init__(self, run: Run, game: Game, variant: Variant, index: int) -> None:
        self.game, self.variant, self.index = game, variant, index
        found = run.scan(variant).filter(pl.col("game") == index).collect()
        if found.is_empty():
            there = "was not played yet" if 0 <= index < variant.games else "does not exist"
            raise InputError(
                f"game {index} of {variant.name} {there}; its games count from 0 "
                f"to {variant.games - 1}"
            )
        self.stored = found.row(0, named=True)
        batch = batch_for(game, Job(variant, run.stream(variant), index, index + 1))
        self._batch = replace(batch, standings_until=index + 1, logs_until=index + 1)
        played = interruptibly(lambda: game.play(self._batch))
        if played.fault:
            raise GameError(explain_fault(game, self._batch, played))
        self.row = games_frame(game, variant.name, self._batch, played).row(0, named=True)
        self._choices: list[int] = played.log["choice"].tolist()
        kept = {name for name, value in self.stored.items() if value is not None} | {"winner"}
        compared = (kept & set(self.row)) - {"variant", "table_log"}
        self.faithful = all(self.stored[name] == self.row[name] for name in compared)
        then = run.manifest
        bots_changed = any(game.bot_code.get(b) != then.bot_code.get(b) for b in variant.bots)
        self.code_changed = game.code != then.game.code or bots_changed

    @property
    def moves(self) -> int:
        return len(self._choices)

    @property
    def standings(self) -> list[list[float | None]]:
        return self.row["standings"] or []

    @property
    def verdict(self) -> str:
        """Whether this is the game that was stored, as a sentence or two."""
        changed = "The game's code has changed since this run. " * self.code_changed
        if self.faithful:
            return f"{changed}This replay reaches the stored result."
        cause = changed or "The game does not play the same from the same seed: try `check`. "
        return f"{cause}This replay is NOT the stored game, in which {result_of(self.stored)}."

    def steps(self) -> Iterator[Step]:
        """The start, then each move."""
        table = self.game.table(self._batch.rules, self._batch.stream, self.index)
        status, last = table.status, max(len(self.standings) - 1, 0)
        first = int(status.checkpoints)
        yield Step(None, 0, "The start", 0, table)
        for choice in self._choices:
            legal, setting_up = table.legal_moves(), bool(status.setting_up)
            if choice >= len(legal):
                raise GameError(f"{self.game.name} does not play the same from the same seed")
            seat, turn = int(status.mover) + 1, 0 if setting_up else int(status.turns) + 1
            words = table.describe(legal[choice])
            table.apply(legal[choice])
            status = table.status
            first = int(status.checkpoints) if setting_up else first
            checkpoint = last if table.over else min(int(status.checkpoints) - first, last)
            yield Step(seat, turn, words, checkpoint, table)
