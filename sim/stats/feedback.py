"""`snowball`: whether a lead earns more lead than is usual in goes of the same kind."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from sim.stats import lead_curves
from sim.stats.goes import LISTS, Goes, has_long_goes, read_goes
from sim.stats.lead_curves import LeadChange
from sim.stats.like_goes import like_goes, near_finish_line
from sim.stats.means import ratio_of_sums
from sim.stats.samples import Floats, Mean
from sim.stats.standings import Block, Ints

NO_GOES = (
    "There is no snowball figure: it needs the standings after every go, which the earlier release "
    "that played these games did not store. Run the sweep again, and they are played again for it."
)
ROUNDING = 1e-10  # a difference this small beside the standings is the arithmetic's


def _unusual(values: Floats, goes: Goes, kinds: Ints, sizes: Ints) -> Floats:
    """Each seat's value, from the mean of the seats still in and from its own in like goes."""
    values = np.where(goes.still_in, values, 0.0)
    noise = ROUNDING * max(values.max(), -values.min())
    values -= values.sum(axis=0) / np.maximum(goes.still_in.sum(axis=0), 1)
    values *= goes.still_in
    for row in values:
        row -= (np.bincount(kinds, row) / sizes)[kinds]
    values[np.abs(values) <= noise] = 0
    return values


@dataclass
class Feedback:
    """Takes blocks of games, and compares the goes within each block.

    The lead is the one at the last checkpoint, where the game vouches for its standing. Between
    two, a stake that is paid in and later paid back would look like a lead that shrinks.
    """

    games: pl.LazyFrame
    goes: pl.LazyFrame
    tags: list[str]
    curve: list[LeadChange] = field(default_factory=list)
    note: str | None = None  # why there is no figure
    _sums: list[Floats] = field(default_factory=list)

    @cached_property
    def _long_goes(self) -> bool:
        return has_long_goes(self.games)

    def add(self, block: Block) -> None:
        if self.note or len(block.standings) == 1:
            return
        numbers = pl.Series(block.numbers).implode()
        within = pl.col("game").is_between(block.numbers[0], block.numbers[-1])
        rows, about = (
            each.filter(within).collect().filter(pl.col("game").is_in(numbers))
            for each in (
                self.goes.select("game", "failure", *LISTS),
                self.games.select("game", "bots", *self.tags),
            )
        )
        if len(failures := rows["failure"].drop_nulls()):
            self.note = (
                "There is no snowball figure: it needs the standings after every go, and between "
                f"two checkpoints the game failed to give them: {failures[0].rstrip('.')}."
            )
        elif 2 * len(rows) < len(about):
            self.note = NO_GOES
        else:  # a run that was cut short may lack the goes of a batch
            stored = about["game"].is_in(rows["game"].implode())
            if goes := read_goes(rows, block.only(stored.to_numpy())):
                self._add(goes, about.filter(stored).drop("game"))

    def _add(self, goes: Goes, about: pl.DataFrame) -> None:
        counted = ~near_finish_line(goes, self._long_goes)
        kinds = (like_goes(goes, about) + 1) * counted
        sizes = np.maximum(np.bincount(kinds), 1)
        like = sizes[kinds]
        counted &= like > 1
        leads = _unusual(goes.at_checkpoint, goes, kinds, sizes) * counted
        changes = _unusual(goes.after - goes.before, goes, kinds, sizes)
        steps = goes.steps * counted
        products = np.einsum("sg,sg->g", leads, changes)
        squares = np.einsum("sg,sg->g", leads, leads) * steps
        # Like goes share their mean, and so their games' sums vary less than the truth.
        wider = np.sqrt(like / np.maximum(like - 1, 1))
        sums = (products, squares, products * wider, squares * wider)
        if not self._sums:
            self.curve = lead_curves.lead_changes(goes, leads, changes, steps)
        self._sums.append(np.array([goes.by_game(each) for each in sums]))

    def sample(self) -> Mean | None:
        if self.note or not self._sums:
            return None
        products, squares, wide_products, wide_squares = np.hstack(self._sums)
        slope, wide = ratio_of_sums(products, squares), ratio_of_sums(wide_products, wide_squares)
        if slope is None or wide is None:
            return None
        return replace(
            slope, seen_error=wide.seen_error * float(wide_squares.sum() / squares.sum())
        )
