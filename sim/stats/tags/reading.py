"""A tag's values, and the games that have them as arrays of games by seats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sim.stats.samples import Floats
from sim.stats.tags.tables import MOST_VALUES, TESTED, Omitted
from sim.stats.trainings import Jackknife, Split
from sim.sweep.manifest import CounterInfo, Variant
from sim.sweep.results import RESULT_COLUMNS, seats_that_won
from sim.sweep.schema import TEAMS

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Value = str | int | float
NONE = -1  # in place of a null


@dataclass(frozen=True, eq=False)
class Block:
    """Some games. Values, teams and bots are numbers. A side is a team, or else a seat."""

    count: int  # of the tag's values
    values: Ints
    won: Bools
    teams: Ints
    bots: Ints
    together: bool  # whether all play on one side

    def only(self, games: Bools) -> "Block":
        arrays = ("values", "won", "teams", "bots")
        return replace(self, **{name: getattr(self, name)[games] for name in arrays})

    @cached_property
    def sides(self) -> Ints:
        """For each seat, the seats of its side, as bits."""
        seats = self.values.shape[1]
        if self.together:
            return np.full(self.values.shape, (1 << seats) - 1)
        sides = np.tile(1 << np.arange(seats), (len(self.values), 1))
        for seat in range(seats if (self.teams != NONE).any() else 0):
            sides |= ((self.teams == self.teams[:, [seat]]) & (self.teams != NONE)) << seat
        return sides

    @cached_property
    def sizes(self) -> Ints:
        """Of each seat's side."""
        return sum((self.sides >> seat & 1 for seat in range(1, self.seats)), self.sides & 1)

    @cached_property
    def speaks(self) -> Bools:
        """True for the first seat of each side, which stands for it."""
        return self.sides & -self.sides == 1 << np.arange(self.seats)

    @property
    def seats(self) -> int:
        return self.values.shape[1]

    @cached_property
    def credit(self) -> Floats:
        """What each seat's side won: a win that k sides hold counts 1/k for each."""
        return self.won / np.maximum((self.won & self.speaks).sum(axis=1, keepdims=True), 1)

    @cached_property
    def par(self) -> Floats:
        """By game: the credit of a seat that is picked at random."""
        return self.credit.mean(axis=1)

    @cached_property
    def even_shares(self) -> Floats:
        """Each seat's share, had the sides split the win evenly, and partners their part of it."""
        return (self.won.any(axis=1) / self.speaks.sum(axis=1))[:, None] / self.sizes

    @cached_property
    def shares(self) -> Floats:
        """A win that k seats hold counts 1/k for each."""
        return self.won / np.maximum(self.won.sum(axis=1, keepdims=True), 1)

    @cached_property
    def counted(self) -> Bools:
        """True where a seat is the first of its side with its value, which then counts once."""
        first = self.values != NONE
        for seat in range(self.seats - 1 if self.sizes.max() > 1 else 0):
            later = slice(seat + 1, None)
            same = self.values[:, later] == self.values[:, [seat]]
            first[:, later] &= ~(same & (self.sides[:, later] == self.sides[:, [seat]]))
        return first

    def by_value(self, amounts: Floats | Bools) -> Floats:
        """Games by values: the sum of the amounts of the seats that have the value."""
        games, width = len(self.values), self.count + 1
        cells = np.arange(games)[:, None] * width + self.values + 1
        sums = np.bincount(cells.ravel(), amounts.ravel(), games * width)
        return sums.reshape(games, width)[:, 1:].astype(float, copy=False)


def spell(value: Value) -> str:
    """A value as it stands in a metric's name."""
    return repr(value + 0.0).removesuffix(".0") if isinstance(value, float) else str(value)


def values_of(
    rows: pl.LazyFrame, games: int, tag: CounterInfo, seats: int
) -> tuple[list[Value], Omitted | None]:
    """The values that came up, in the order of the tag's names. Or none, and why."""
    seen: set[Value] = set()
    for batch in _batches(rows.select(tag.name), games):
        lists = batch.to_series()
        if (lists.list.len() != seats).any():
            return [], "not_by_seat"
        items = lists.explode().drop_nulls()
        items = items.filter(items.is_finite()) if items.dtype.is_float() else items
        seen.update(items.unique().head(MOST_VALUES + 1))
        if len(seen) > MOST_VALUES:
            return [], "too_many_values"
    named: list[Value] = [name for name in tag.names if name in seen]
    return named + sorted(seen.difference(named)), None if seen else "no_values"


def read_blocks(
    rows: pl.LazyFrame,
    games: int,
    variant: Variant,
    tag: str,
    values: Sequence[Value],
    together: bool,
) -> Iterator[Jackknife[Block]]:
    """The first block is the games that are tested."""
    seats, bots = variant.seats, list(dict.fromkeys(variant.bots))
    mixed, split = len(bots) > 1, Split.of(variant)
    for batch in _batches(rows.select("game", tag, *RESULT_COLUMNS, *["bots"] * mixed), games):
        teams = sorted(batch[TEAMS].explode().drop_nulls().unique())
        block = Block(
            count=len(values),
            values=_numbered(batch[tag], seats, values),
            won=seats_that_won(batch, seats).T,
            teams=_numbered(batch[TEAMS], seats, teams),
            bots=_numbered(batch["bots" if mixed else tag], seats, bots if mixed else []),
            together=together,
        )
        rests = split.places(batch["game"].to_numpy()).rests
        yield Jackknife(block, [*map(block.only, rests)], split.key)


def _numbered(lists: pl.Series, seats: int, known: Sequence[Value]) -> Ints:
    """Each seat's item as its place among those known."""
    if not known:
        return np.full((len(lists), seats), NONE)
    items = (pl.first().list.get(seat, null_on_oob=True).alias(str(seat)) for seat in range(seats))
    places = pl.all().replace_strict(known, range(len(known)), default=NONE, return_dtype=pl.Int64)
    return lists.to_frame().select(items).select(places).to_numpy(order="c")


def _batches(rows: pl.LazyFrame, games: int) -> Iterator[pl.DataFrame]:
    if games > TESTED:
        yield from rows.collect_batches(chunk_size=TESTED)
    elif games:
        yield rows.collect()
