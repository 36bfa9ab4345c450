"""The scores of the games that end by `finish_by_score`, in memory that does not grow with them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from sim.stats.luck import ROUNDING
from sim.stats.means import Moments
from sim.stats.samples import Floats, Quantile, Sample
from sim.sweep.results import BY_SCORE, count_sides, scores_of, seats_that_won

MEAN, WINNER, MARGIN = "mean", "winner", "margin"  # the other keys are the seats, from 1
MOST_VALUES = 1_000  # that a histogram tells apart


@dataclass
class Histogram:
    """How often each value came up. With too many values, how often each bin of `width` did."""

    counts: dict[float, int] = field(default_factory=dict)  # in rising order; a bin's lower end
    width: float = 0.0  # 0 while the values are exact, and then a power of 2

    def add(self, values: Floats) -> None:
        # Or 0.3 − 0.1 and 0.2 would be two values.
        tidy = np.where(np.abs(values) < 1e6, np.clip(values, -1e6, 1e6).round(9), values)
        new, times = np.unique(tidy, return_counts=True)
        keys = np.append(list(self.counts), self._binned(new))
        order = np.argsort(keys, kind="stable")
        keys, times = keys[order], np.append(list(self.counts.values()), times)[order]
        while np.count_nonzero(gaps := np.diff(keys)) >= MOST_VALUES:
            self.width = 2 * self.width or float(2 ** np.floor(np.log2(gaps[gaps > 0].min())))
            keys = self._binned(keys)
        keys, starts = np.unique(keys, return_index=True)
        sums = np.add.reduceat(times, starts).astype(int)
        self.counts = dict(zip((keys + 0.0).tolist(), sums.tolist(), strict=True))

    def _binned(self, values: Floats) -> Floats:
        return values - np.mod(values, self.width) if self.width else values

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    def quantile(self, q: float) -> float:
        """Of a histogram that is not empty. A bin stands for its middle."""
        values, counts = np.array(list(self.counts.items())).T
        return Quantile(values + self.width / 2, counts, q, self.total).value


@dataclass
class Scores:
    """Of the finished games that have scores."""

    moments: dict[str, Moments] = field(default_factory=lambda: defaultdict(Moments))
    every: Histogram = field(default_factory=Histogram)  # a score for each seat of each game
    winning: Histogram = field(default_factory=Histogram)
    margins: Histogram = field(default_factory=Histogram)
    level: int = 0  # games with a margin of 0
    upsets: int = 0  # games that a side won although another had a better score
    won_by_lowest: int = 0  # games in which the lowest score was the best

    @property
    def games(self) -> int:
        return self.moments[MEAN].games

    @property
    def lowest_wins(self) -> bool:
        return 2 * self.won_by_lowest > self.games

    @property
    def zero_sum(self) -> bool:
        mean = self.moments[MEAN]
        return not (mean.total or mean.squares) and any(self.every.counts)

    def sample(self, key: str) -> Sample | None:
        """A score that is always 0, or always 1, is as fixed as one that is always 5."""
        if key not in self.moments:
            return None
        mean = self.moments[key].mean()
        if mean and not mean.seen_error:
            return replace(mean, zero_is_plain=True)
        return self.moments[key].sample(boolean=False)

    def add(self, games: pl.DataFrame, seats: int) -> None:
        """More games, with the RESULT_COLUMNS and the SCORE_COLUMNS."""
        games = games.filter(BY_SCORE)
        if games.is_empty():
            return
        (scores, lowest), won = scores_of(games, seats), seats_that_won(games, seats)
        means = scores.mean(axis=0)
        # Scores that cancel must not leave a trace of rounding, which a test could find.
        means[np.abs(means) < ROUNDING * np.abs(scores).mean(axis=0)] = 0
        winning = (scores * won).sum(axis=0)[won.any(axis=0)] / won.sum(axis=0)[won.any(axis=0)]
        margins = _margins(np.where(lowest, -scores, scores), won, *count_sides(games, seats))
        by_seat = {str(seat): row for seat, row in enumerate(scores, start=1)}
        for key, values in ({MEAN: means, WINNER: winning, MARGIN: margins} | by_seat).items():
            self.moments[key].add(values)
        self.every.add(scores.ravel())
        self.winning.add(winning)
        self.margins.add(margins)
        self.level += int((margins == 0).sum())
        self.upsets += int((margins < 0).sum())
        self.won_by_lowest += int(lowest.sum())

    def notes(self, games: int) -> list[str]:
        """What a reader must know, if the variant has so many games in all."""
        notes = []
        if 0 < self.games < games:
            notes.append(
                f"The scores are those of the {self.games:,} of {games:,} games that were finished "
                "by score. The others are left out, and might have scored differently."
            )
        if self.upsets:
            notes.append(
                f"In {self.upsets:,} of the games the winner did not have the best score, so its "
                "margin counts as less than 0."
            )
        if 0 < self.won_by_lowest < self.games:
            notes.append(
                "The lowest score wins some games, and the highest wins others. The mean scores "
                "mix the two."
            )
        return notes


def _margins(merits: Floats, won: np.ndarray, winners: np.ndarray, sides: np.ndarray) -> Floats:
    """From scores of which the highest is the best, and how many sides won, of how many.

    A draw counts if all scores are level: for two sides, that is what a shared win is.
    """
    best_of = [np.where(seats, merits, -np.inf).max(axis=0) for seats in (won, ~won)]
    margins = np.where(winners == 1, best_of[0] - best_of[1], 0.0)
    level_draw = (winners == 0) & (np.ptp(merits, axis=0) == 0)
    return margins[(sides > 1) & ((winners > 0) | level_draw)]


def sum_scores(batches: Iterable[pl.DataFrame], seats: int) -> Scores:
    scores = Scores()
    for batch in batches:
        scores.add(batch, seats)
    return scores
