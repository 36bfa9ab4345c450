"""Stored standings as flat arrays, a block of games at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sim.stats.parts import in_parts, sizes_of
from sim.stats.samples import Floats
from sim.stats.teams_as_sides import Teams, read_teams
from sim.sweep.manifest import STANDINGS_KEPT
from sim.sweep.results import IS_FINISHED, RESULT_COLUMNS, seats_that_won
from sim.sweep.schema import LOWEST_WINS, TEAMS

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
READ = 4_000_000  # standings that are read at once, about
BLOCK = 200_000  # standings that are worked on at once, about


@dataclass(frozen=True, eq=False)
class Block:
    """The checkpoints of some games, end to end. Tables are seats by checkpoints.

    A step is filed under the checkpoint at which it starts, so a game's last has no seats in it.
    With `teams`, the rows are sides, and all that is said of a seat holds for a side.
    """

    standings: Floats  # NaN where a seat has none
    sizes: Ints  # each game's checkpoints, at least one
    won: Flags  # seats by games
    finished: Flags
    numbers: Ints  # each game's index in its variant
    lowest_wins: bool = False  # whether any of the games went to the lowest score
    teams: Teams | None = None
    by_seat: Floats | None = None  # with teams, the standings that theirs were made from

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def game(self) -> Ints:
        """Each checkpoint's game."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def stepping(self) -> Flags:
        """The seats with a standing at both ends of each step."""
        present = ~np.isnan(self.standings)
        present[:, :-1] &= present[:, 1:]
        present[:, self.starts + self.sizes - 1] = False
        return present

    @cached_property
    def still_in(self) -> Floats:
        """How many seats each step counts for."""
        return self.stepping.sum(axis=0, dtype=np.uint8).astype(float)

    @cached_property
    def behind(self) -> Floats:
        """Standings minus the highest: exactly 0 for level seats, whatever the rounding."""
        return self.standings - np.fmax.reduce(self.standings, axis=0)

    @cached_property
    def on_top(self) -> Flags:
        return self.behind == 0

    @cached_property
    def leader(self) -> NDArray[np.uint8]:
        """The one seat with the highest standing, from 1; 0 for a tie."""
        return only_seat(self.on_top)

    @cached_property
    def leads(self) -> Floats:
        """At each step's start; 0 for a seat that it does not count for."""
        return self._centred(self.behind)

    @cached_property
    def changes(self) -> Floats:
        """Of the leads, over each step."""
        moved = np.zeros_like(self.behind)
        np.subtract(self.behind[:, 1:], self.behind[:, :-1], out=moved[:, :-1])
        return self._centred(moved)

    @cached_property
    def whole(self) -> bool:
        """Whether the standings are all whole numbers."""
        standings = self.standings if self.by_seat is None else self.by_seat
        return not (np.floor(standings) < standings).any()

    @cached_property
    def has_winner(self) -> Flags:
        return np.logical_or.reduce(self.won)

    @cached_property
    def shares(self) -> Floats:
        """`won`, where a win that k share counts 1/k for each."""
        return self.won / np.maximum(self.won.sum(axis=0), 1)

    def won_by(self, seats: NDArray[np.uint8], games: Ints) -> Floats:
        """Each seat's share of the game beside it. Seats count from 1, and 0 is nobody."""
        return (seats > 0) * self.shares[seats.astype(np.intp) - 1, games]

    def at(self, percent: int) -> Ints:
        """Each game's checkpoint after this share of its steps, rounded down."""
        return self.starts + (self.sizes - 1) * percent // 100

    def only(self, games: Flags) -> "Block":
        if games.all():
            return self
        kept = games[self.game]
        return Block(
            *(self.standings[:, kept], self.sizes[games], self.won[:, games]),
            *(self.finished[games], self.numbers[games], self.lowest_wins),
            teams=self.teams and self.teams.only(games),
            by_seat=None if self.by_seat is None else self.by_seat[:, kept],
        )

    def of_teams(self, teams: Teams) -> "Block":
        """By side, and without the games that all played together, which have no leader."""
        teams = teams.seeing(self.standings, self.game)
        standings = teams.standings(self.standings, self.game)
        won = teams.any_of(self.won, np.arange(len(self.sizes)))
        by_side = replace(self, standings=standings, won=won, teams=teams, by_seat=self.standings)
        return by_side.only(teams.sides > 1)

    def by_game(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def _centred(self, values: Floats) -> Floats:
        values = np.where(self.stepping, values, 0.0)
        values -= values.sum(axis=0) / np.maximum(self.still_in, 1)
        values *= self.stepping
        return values


def only_seat(marked: Flags) -> NDArray[np.uint8]:
    """For each column the seat, from 1, that alone is marked; otherwise 0."""
    numbers = np.arange(1, len(marked) + 1, dtype=np.uint8)[:, None]
    alone = marked.sum(axis=0, dtype=np.uint8) == 1
    return (marked * numbers).sum(axis=0, dtype=np.uint8) * alone


def read_blocks(games: pl.LazyFrame, count: int, seats: int, turns: float) -> Iterator[Block]:
    """The games that kept their standings, of `count` games that last `turns` on average.

    A block of co-operative games is empty.
    """
    rows = games.select("game", *RESULT_COLUMNS, LOWEST_WINS, "standings")
    if seats == 1:  # with a score it is one side, as if it had a team
        rows = rows.with_columns(
            pl.when(pl.col(LOWEST_WINS).is_not_null())
            .then(pl.lit(["all"]))
            .otherwise(TEAMS)
            .alias(TEAMS)
        )
    kept = min(count, STANDINGS_KEPT)
    at_once = max(int(READ / seats / (turns + 1)), 1)
    # Turns tell how much there is to read, unless a game has many checkpoints to a turn.
    first = sizes_of(rows.head(1), "standings")["size"].sum()
    many_a_turn = first * seats * min(at_once, kept) > 2 * READ
    for offset in range(0, kept, at_once):
        some = rows.slice(offset, min(at_once, kept - offset))
        if many_a_turn:
            sizes = sizes_of(some, "standings").with_columns(pl.col("size") * seats)
            sizes = sizes.filter(pl.col("game") < STANDINGS_KEPT, pl.col("size") > 0)
            for before, read in in_parts(rows, sizes, READ):
                yield from _split(read, seats, before)
        else:
            read = some.collect()
            has = (read["game"] < STANDINGS_KEPT) & (read["standings"].list.len() > 0)
            yield from _split(read if has.all(ignore_nulls=False) else read.filter(has), seats)


def _split(read: pl.DataFrame, seats: int, before: int = 0) -> Iterator[Block]:
    """`before` counts the standings ahead of these, so that blocks end where they would anyway."""
    sizes = read["standings"].list.len().to_numpy().astype(np.int64)
    won = seats_that_won(read, seats)
    finished = read.select(IS_FINISHED).to_series().to_numpy()
    numbers, lowest_wins = read["game"].to_numpy(), read[LOWEST_WINS].any()
    starts = before + (np.cumsum(sizes) - sizes) * seats
    _, firsts = np.unique(starts // BLOCK, return_index=True)
    for first, end in zip(firsts, [*firsts[1:], len(sizes)], strict=False):
        flat = read["standings"][first:end].explode().explode().to_numpy()
        standings = flat.reshape(-1, seats).T.copy()
        standings[np.isinf(standings)] = np.nan
        part = slice(first, end)
        block = Block(
            standings, sizes[part], won[:, part], finished[part], numbers[part], lowest_wins
        )
        teams = read_teams(read[TEAMS][first:end], seats)
        yield block.of_teams(teams) if teams else block
