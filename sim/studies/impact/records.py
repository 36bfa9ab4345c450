"""What the stored games of one experiment hold about the watched seat."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import polars as pl

from sim.engine.play.restraints import watched_seat
from sim.stats.estimate import Estimate
from sim.stats.paired import Change, paired_change
from sim.stats.samples import Floats, Share
from sim.stats.trainings import Split
from sim.sweep.manifest import Variant
from sim.sweep.results import BY_SCORE, HAS_WINNER, count_sides, scores_of, seats_that_won
from sim.sweep.run import Run
from sim.sweep.schema import LOWEST_WINS, SCORES
from sim.sweep.tables import CHOICES

Measure = Literal["wins", "score"]


class Records:
    """The first `variant.games` games."""

    def __init__(self, run: Run, variant: Variant) -> None:
        self.variant, self.split = variant, Split.of(variant)
        self.rows, self.choices = run.scan(variant).collect(), run.scan(variant, CHOICES).collect()
        self.games = np.arange(len(self.rows))

    def watched(self, by_seat: Floats) -> Floats:
        return by_seat[watched_seat(self.games, self.variant.seats), self.games]

    @cached_property
    def shares(self) -> Floats:
        """Seats by games: its side's share of the win. Rivals share a game that nobody wins."""
        won = seats_that_won(self.rows, self.variant.seats)
        winning, sides = count_sides(self.rows, self.variant.seats)
        return np.where(winning > 0, won / np.maximum(winning, 1), (sides > 1) / sides)

    @cached_property
    def one_sided(self) -> bool:
        return bool((count_sides(self.rows, self.variant.seats)[1] == 1).all())

    @cached_property
    def scores(self) -> Floats:
        """Seats by games, signed so that more is better. NaN for a game without scores."""
        scored, scores = self.rows.select(BY_SCORE).to_series(), np.full(self.shares.shape, np.nan)
        if scored.any():
            rows = self.rows.filter(scored).select(SCORES, LOWEST_WINS)
            found, lowest_wins = scores_of(rows, self.variant.seats)
            scores[:, scored.to_numpy()] = np.where(lowest_wins, -found, found)
        return scores

    @cached_property
    def ways_of_winning(self) -> Counter[str]:
        """The games that somebody won, by their ending."""
        return Counter(self.rows.filter(HAS_WINNER)["ending"].cast(pl.String))

    @property
    def never_vary(self) -> bool:
        """Whether all that is stored of them is the same, seat by seat."""
        seat = watched_seat(pl.col("game"), self.variant.seats).alias("seat")
        choices = self.choices.select(seat, pl.exclude("game")).n_unique()
        return choices == self.variant.seats and not np.ptp(self.shares, axis=1).any()

    @cached_property
    def _by_name(self) -> dict[str, pl.DataFrame]:
        lists = ("names", "offers", "takes", "alone")
        offered = self.choices.select("game", *lists).filter(pl.col("names").list.len() > 0)
        parts = offered.explode(lists).partition_by("names", as_dict=True)
        return {name: rows for (name,), rows in parts.items()}

    @property
    def names(self) -> list[str]:
        return sorted(self._by_name)

    def counts(self, name: str, column: str) -> Floats:
        """By game: the `offers` or `takes` of a move, or its offers `alone`."""
        counts = np.zeros(len(self.games))
        if (rows := self._by_name.get(name)) is not None:
            counts[rows["game"].to_numpy()] = rows[column].to_numpy()
        return counts

    def reach(self, names: Iterable[str]) -> float:
        """The share of seats that ever have a choice between one of these moves and another."""
        choices = [self.counts(name, "offers") > self.counts(name, "alone") for name in names]
        return float(np.any(choices, axis=0).mean())

    def taken_a_game(self, name: str) -> float:
        return float(self.counts(name, "takes").mean())

    def offered(self, name: str, level: float) -> Estimate:
        ever = np.sign(self.counts(name, "offers"))
        luck = self.split.luck_of_ratio(self.games, ever, np.ones_like(ever))
        return Share(ever.sum(), len(ever), luck=luck).estimate(level)

    def taken(self, name: str, level: float) -> Estimate:
        """A game is the unit, as the offers in one are not independent."""
        takes, offers = self.counts(name, "takes"), self.counts(name, "offers")
        games, share = int(np.count_nonzero(offers)), takes.sum() / offers.sum()
        ratio = self.split.ratio(self.games, takes, offers, 0, 1)
        if ratio is None or not ratio.seen_error:
            return Share(share * games, games).estimate(level)
        worth = min(share * (1 - share) / ratio.seen_error**2, offers.sum())  # in lone offers
        wilson = Share(share * worth, max(round(worth), 1), luck=ratio.luck).estimate(level)
        return Estimate(share, min(wilson.low or 0.0, share), max(wilson.high or 0.0, share))


@dataclass(frozen=True)
class Yardstick:
    """How results are measured under one set of rules, as its free games decide."""

    free: Records

    @cached_property
    def measure(self) -> Measure:
        """Where all play for one score, and always win or always lose, only that tells."""
        free = self.free
        all_alike = free.one_sided and not np.ptp(free.shares)
        return "score" if all_alike and np.isfinite(free.scores).all() else "wins"

    def results(self, records: Records) -> Floats:
        """Seats by games. A game without a score gets the worst that has been seen."""
        if self.measure == "wins":
            return records.shares
        worst = np.nanmin(np.append(records.scores, self.free.scores))
        return np.nan_to_num(records.scores, nan=worst)

    @cached_property
    def par(self) -> float:
        """What the average seat gets."""
        return float(self.results(self.free).mean())

    @cached_property
    def much(self) -> float:
        """A fifth of a seat's wins, but at most 10 points. Of a score, a fifth of its spread."""
        if self.measure == "wins":
            return min(self.par, 0.5) / 5
        return float(self.results(self.free).std() / 5) or abs(self.par) / 20 or 1.0

    def change(self, treated: Records) -> Change:
        """Against the free games."""
        free = self.results(self.free)
        fortunes = self.free.watched(free) - free.mean(axis=0)
        par_is_exact = not self.free.one_sided and np.allclose(free.mean(axis=0), self.par)
        bounds = (-self.par, 1 - self.par) if par_is_exact else None
        return self._paired(treated, self.free, treated.games, fortunes, bounds)

    def slip(self, slipped: Records, steady: Records) -> Change | None:
        """In the games that had a choice to make then, if any did."""
        games = slipped.games[slipped.choices["slipped"].to_numpy()]
        fortunes = np.zeros(len(slipped.games))
        return self._paired(slipped, steady, games, fortunes, None) if len(games) else None

    def _paired(
        self, treated: Records, control: Records, games: Any, fortunes: Floats, bounds: Any
    ) -> Change:
        ours, theirs = (each.watched(self.results(each))[games] for each in (treated, control))
        every = np.concatenate([ours, theirs, self.results(self.free)[0]])
        step = float(np.ptp(every)) if self.measure == "score" else 1.0
        return paired_change(
            *(games, ours - theirs, fortunes[games], step, bounds or (-step, step)),
            *(self.free.split, self.free.variant.stream_key),
        )
