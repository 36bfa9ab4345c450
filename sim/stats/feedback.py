"""`snowball`: whether a lead earns more lead than is usual in goes of the same kind."""

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from math import hypot

import numpy as np
import polars as pl

from sim.stats import lead_curves
from sim.stats.finish_line import near_finish_line
from sim.stats.goes import LISTS, RARE_LISTS, Goes, has_long_goes, read_goes
from sim.stats.lead_curves import LeadChange
from sim.stats.like_goes import like_goes
from sim.stats.luck import Luck
from sim.stats.means import normal, ratio_of_sums
from sim.stats.samples import Floats, Mean, z_of
from sim.stats.standings import BLOCK, Block, Ints
from sim.stats.trainings import Split

NO_GOES = (
    "There is no snowball figure: it needs the standings after every go, which the earlier release "
    "that played these games did not store. Run the sweep again, and they are played again for it."
)
NEAR_THE_LINE = (
    "The snowball figure leaves out the goes in which the end of the game could cut a gain short. "
    "Those hold most of the leads here, and it cannot show what a lead earns in them."
)
STREAKS = (
    "A seat’s gains run in streaks here, as with a missed turn or a good hand, which is no "
    "snowball. So the snowball figure goes by the leads of two rounds before, and has no curve."
)
LATE_TEAMS = (
    "The teams are formed or changed in play. Leads are those of the teams as each game ended, and "
    "the snowball figure leaves out the goes before set_teams has had its last word."
)
TOO_LONG = (
    "The snowball figure compares goes among a few games at a time. It leaves out {:,} of the "
    "games, which are so long that no other fits beside them."
)
MANY_GOES = 0.25  # of all; if fewer come before the teams are known, that needs no note
ROUNDS_BACK = 2
FEWEST = 30  # games that last longer than that
OLD_PART = 0.2  # of a lead must be that old, for the old part to say anything
INEXACT = 0.2  # of the gap between the slopes, as an error: a streak's traces last longer than it
SURE = 0.99  # the level at which the two slopes must differ
ROUNDING = 1e-10  # a difference this small beside the standings is the arithmetic's


def _centred(values: Floats, goes: Goes) -> Floats:
    """Measured from the mean of the seats still in, in place. The other seats have 0."""
    values -= values.sum(axis=0) / goes.seats_in
    values *= goes.still_in
    return values


def _unusual(values: Floats, kinds: list[Ints], goes: Goes) -> Floats:
    """Each seat's value, from its mean in like goes and from that of the seats in, in place."""
    values[~goes.still_in] = 0
    noise = ROUNDING * max(values.max(), -values.min())
    for row, kind in zip(values, kinds, strict=True):
        row -= (np.bincount(kind, row) / np.maximum(np.bincount(kind), 1))[kind]
    for row in _centred(values, goes):
        row[np.abs(row) <= noise] = 0
    return values


def _products(a: Floats, b: Floats) -> Floats:
    return np.einsum("sg,sg->g", a, b)


def _parts(tops: Floats, bottoms: Floats) -> tuple[float, Floats]:
    """Σ tops / Σ bottoms, and each game's part in its error."""
    slope = float(tops.sum() / bottoms.sum())
    return slope, (tops - slope * bottoms) / bottoms.sum()


@dataclass
class Feedback:
    """Takes blocks of games, and compares the goes within each block.

    The lead is the one at the last checkpoint, where the game vouches for its standing. Between
    two, a stake that is paid in and later paid back would look like a lead that shrinks.
    """

    games: pl.LazyFrame
    goes: pl.LazyFrame
    tags: list[str]
    split: Split
    curve: list[LeadChange] = field(default_factory=list)
    note: str | None = None  # why there is no figure
    _left_out: float = 0.0  # the squared leads that are left out, minus those that are not
    _before_teams: float = 0.0  # the goes before the teams are known, beyond MANY_GOES
    _alone: int = 0  # games that fill a block
    _sums: list[Floats] = field(default_factory=list)
    _numbers: list[Ints] = field(default_factory=list)  # of the games in those

    @cached_property
    def _long_goes(self) -> bool:
        return has_long_goes(self.games)

    def add(self, block: Block) -> None:
        if self.note or len(block.standings) == 1:
            return
        if len(block.sizes) == 1 and block.standings.size >= BLOCK / 2:
            self._alone += 1  # none of its goes has a like one
            return
        numbers = pl.Series(block.numbers).implode()
        within = pl.col("game").is_between(block.numbers[0], block.numbers[-1])
        rows, about = (
            each.filter(within).collect().filter(pl.col("game").is_in(numbers))
            for each in (
                self.goes.select("game", "failure", *LISTS, *RARE_LISTS),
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
        near = near_finish_line(goes, self._long_goes)
        counted = ~near & goes.teams_known
        self._before_teams += float((~goes.teams_known).sum()) - MANY_GOES * len(near)
        kinds = like_goes(goes, about, counted, self.split)
        like = reduce(np.maximum, (np.bincount(kind)[kind] for kind in kinds))
        steps = goes.steps * (counted & (like > 1))
        # Measuring from the mean of a few like goes shrinks them, and rare goes would count less.
        wider = np.sqrt(like / np.maximum(like - 1, 1))
        back = round(ROUNDS_BACK * goes.seats / goes.moving_seats.sum(axis=0).mean())
        leads = _centred(np.where(goes.still_in, goes.at_checkpoint, 0.0), goes)
        self._left_out += float((_products(leads, leads) * goes.steps) @ np.where(near, 1, -1))
        old_leads = np.roll(leads, back, axis=1)
        old_leads *= goes.numbers >= back
        for each in (leads, old_leads):
            _unusual(each, kinds, goes)
            each *= counted * wider
        changes = _unusual(goes.after - goes.before, kinds, goes)
        changes *= wider
        products, squares = _products(leads, changes), _products(leads, leads) * steps
        plain, late = (products, squares), old_leads.any(axis=0)
        sums = (
            *plain,
            *(each * wider for each in plain),  # as games that share a mean vary less than is true
            *(each * late for each in plain),
            *(_products(old_leads, changes), _products(old_leads, leads) * steps),
        )
        if not self._sums:
            self.curve = lead_curves.lead_changes(goes, leads, changes, steps, self.split)
        self._sums.append(np.array([goes.by_game(each) for each in sums]))
        self._numbers.append(goes.block.numbers)

    def _lasting(self, sums: Floats, wider: float) -> Mean | None:
        """The slope by the leads of two rounds before, if it shows that the plain one is false.

        A roll that costs the next turn, or a good hand, makes gains run in streaks. A fresh lead
        is then followed by more, but an old one is not, as it would be if the lead earned it.
        """
        late_products, late_squares, old_products, old_squares = sums
        games = int(np.count_nonzero(late_squares))
        if games < FEWEST or not old_squares.sum() > OLD_PART * late_squares.sum():
            return None
        (plain, own), (old, parts) = (
            _parts(late_products, late_squares),
            _parts(old_products, old_squares),
        )
        apart = z_of(SURE) * wider * float(np.linalg.norm(own - parts))
        if abs(plain - old) <= apart or old / (plain or 1) > 0.5 or abs(old) > abs(plain):
            return None
        error = hypot(wider * float(np.linalg.norm(parts)), INEXACT * (plain - old))
        lasting = normal(old, error, games, games - 1)
        return lasting and replace(lasting, luck=self._luck(old_products, old_squares))

    def _luck(self, tops: Floats, bottoms: Floats) -> Luck | None:
        return self.split.luck_of_ratio(np.concatenate(self._numbers), tops, bottoms)

    def measure(self) -> tuple[Mean | None, list[LeadChange], list[str]]:
        """The snowball, its curve, and what a reader must know of them."""
        notes = [TOO_LONG.format(self._alone)] * (self._alone > 0)
        if self.note or not self._sums:
            return None, [], [self.note] if self.note else notes
        notes += [NEAR_THE_LINE] * (self._left_out > 0) + [LATE_TEAMS] * (self._before_teams > 0)
        sums = np.hstack(self._sums)
        slope, wide = ratio_of_sums(*sums[:2]), ratio_of_sums(*sums[2:4])
        if slope is None or wide is None:
            return None, [], notes
        wider = float(sums[3].sum() / sums[1].sum())
        if lasting := self._lasting(sums[4:], wider):
            return lasting, [], [*notes, STREAKS]
        slope = replace(slope, seen_error=wide.seen_error * wider, luck=self._luck(*sums[:2]))
        return slope, self.curve, notes
