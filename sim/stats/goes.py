"""Stored goes as flat arrays, beside the checkpoints of the same games."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from sim.stats.samples import Floats
from sim.stats.standings import Block, Flags, Ints
from sim.sweep.manifest import LOGS_KEPT

REGULAR = 0.9  # of the steps have the same number of goes, in a game that is played in rounds
LISTS = ("movers", "out", "checkpoints", "changed_tags", "standings")
RARE_LISTS = ("choosers", "teams")  # null in a game that has none


@dataclass(frozen=True, eq=False)
class Goes:
    """The goes of a block's games, end to end. Tables are seats by goes, or as in the block."""

    block: Block
    game: Ints  # each go's, from 0 in the block
    movers: Ints  # a bit for each seat that moves; several do if they choose at once
    out: Flags
    checkpoints: Ints  # the block's latest at the go's start,
    next_checkpoints: Ints  # and at its end
    changed_tags: Ints  # during the go
    before: Floats
    after: Floats
    teams_known: Flags  # whether the teams are those of the game's end, as far as any game shows
    by_seat: tuple[Floats, Floats] | None = None  # with teams, `before` and `after` of the seats

    @property
    def seats(self) -> int:
        """At the table, with or without teams."""
        return len(self.by_seat[0] if self.by_seat else self.before)

    @cached_property
    def moving_seats(self) -> Flags:
        return _flags(self.movers, self.seats)

    @cached_property
    def moving(self) -> Flags:
        teams = self.block.teams
        return teams.any_of(self.moving_seats, self.game) if teams else self.moving_seats

    @cached_property
    def numbers(self) -> Ints:
        """How many goes of its game came before each."""
        counts = np.bincount(self.game)
        return np.arange(len(self.game)) - (np.cumsum(counts) - counts)[self.game]

    @cached_property
    def at_checkpoint(self) -> Floats:
        return self.block.standings.take(self.checkpoints, axis=1)

    @cached_property
    def still_in(self) -> Flags:
        return ~self.out & np.isfinite(self.at_checkpoint) & np.isfinite(self.after - self.before)

    @cached_property
    def seats_in(self) -> Floats:
        """How many seats each go counts for, or 1 if none."""
        return np.maximum(self.still_in.sum(axis=0, dtype=np.uint8), 1.0)

    @cached_property
    def steps(self) -> Floats:
        """How many steps each go lasts: those of one step share it equally."""
        sharing = np.bincount(self.checkpoints, minlength=self.block.standings.shape[1])
        lasts = self.block.starts + self.block.sizes - 2
        whole = np.delete(sharing, lasts)
        if len(counts := np.bincount(whole[whole > 0])) and counts.max() >= REGULAR * counts.sum():
            sharing[lasts] = np.maximum(sharing[lasts], counts.argmax())  # it ended in mid-round
        skipped = np.maximum(self.next_checkpoints - self.checkpoints - 1, 0)
        return 1 / sharing[self.checkpoints] + skipped

    def by_game(self, values: Floats | Flags) -> Floats:
        return np.bincount(self.game, values, len(self.block.sizes)).astype(float)


def _flags(bits: Ints, seats: int) -> Flags:
    return bits >> np.arange(seats, dtype=np.int16)[:, None] & 1 == 1


def has_long_goes(games: pl.LazyFrame) -> bool:
    """Whether a seat ever makes two moves in a row, by the games that keep their moves."""
    seat = pl.element().struct.field("seat")
    again = pl.col("table_log").list.eval(seat == seat.shift()).list.any().any()
    return bool(games.head(LOGS_KEPT).select(again).collect().item())


def read_goes(rows: pl.DataFrame, block: Block) -> Goes | None:
    """`rows` has the lists of each of the block's games. None if no game had a go."""
    movers, out, checkpoints, tags, flat = (rows[name].explode().to_numpy() for name in LISTS)
    game = np.repeat(np.arange(len(rows)), rows["movers"].list.len().to_numpy())
    standings = flat.reshape(len(game), -1).T
    checkpoints = block.starts[game] + np.minimum(checkpoints, block.sizes[game] - 1)
    start = np.flatnonzero(game[1:] == game[:-1])
    if not len(start):
        return None
    end, out = start + 1, _flags(out[start], len(standings))
    moving = np.int16(1) << np.maximum(movers - 1, 0)
    if (movers < 0).any():
        moving = np.where(movers < 0, _rare(rows, "choosers"), moving)

    def around(table: Floats) -> tuple[Floats, Floats]:
        before, after = (np.ascontiguousarray(table.take(at, axis=1)) for at in (start, end))
        return before, after

    known, by_seat = np.ones(len(start), bool), None
    if teams := block.teams:
        by_seat, standings = around(standings), teams.standings(standings, game)
        out = ~teams.any_of(~out, game[start])
        if np.ptp(teams.lineups):  # teams that are the same in every game give nothing away
            known = _teams_known(_rare(rows, "teams"), game, teams.lineups[game] == 0)[start]
    return Goes(
        *(block, game[start], moving[start], out),
        *(checkpoints[start], checkpoints[end], tags[end]),
        *around(standings),
        teams_known=known,
        by_seat=by_seat,
    )


def _rare(rows: pl.DataFrame, name: str) -> Ints:
    zeros = (pl.col("movers") * 0).cast(rows.schema[name])
    return rows.select(pl.coalesce(name, zeros).explode()).to_series().to_numpy()


def _teams_known(teams: Ints, game: Ints, never: Flags) -> Flags:
    """The entries at which a game has its teams, and after which no game changes them.

    Teams that are formed later may depend on what the go brought, as if the last joins the first.
    """
    numbers = np.arange(len(game)) - np.searchsorted(game, game)
    changes = (numbers[1:] > 0) & (teams[:-1] != 0) & (teams[1:] != teams[:-1])
    return ((teams != 0) | never) & (numbers >= numbers[1:][changes].max(initial=0))
