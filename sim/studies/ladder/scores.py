"""Scores for a ladder's rungs, and the tests on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import hypot, sqrt
from statistics import fmean
from typing import Any, Literal, Protocol

from sim.stats.contrast import (
    difference,
    holm,
    luck_of_sum,
    p_against_fair,
    p_between_trainings,
    p_value,
)
from sim.stats.estimate import ALPHA, LEVEL, Estimate, between
from sim.stats.json_data import json_data
from sim.stats.luck import Luck
from sim.stats.samples import Mean, by_games, widened, wilson
from sim.sweep.manifest import Manifest

MANY_UNDECIDED = 0.1  # of a rung's games
# What the stronger bot holds: a seat, a whole team, or one seat of a team that changes.
Seating = Literal["seats", "teams", "dealt"]


@dataclass
class Rung:
    """One stronger bot's games against weaker ones in all the other seats."""

    stronger: str
    weaker: str
    seats: int
    wins: int
    losses: int
    draws: int
    unfinished: int
    p_adjusted: float = 1.0  # against "the two bots are equally good"
    significant: bool = False
    # Only a rung with teams or shared wins has other values of these.
    shared_wins: int = 0
    seating: Seating = "seats"
    partnered: int = 0  # games in which the stronger bot had a weaker one on its team
    luck: Luck | None = None  # of `share`, if either bot has learned

    @property
    def games(self) -> int:
        return self.wins + self.shared_wins + self.losses + self.draws + self.unfinished

    def _share(self, added: int = 0) -> tuple[float, float]:
        """The stronger bot's mean part of a win, and its spread, with some wins and losses added.

        A game without a winner is shared equally among the seats.
        """
        games, shared = self.games + 2 * added, self.draws + self.unfinished
        share = (self.wins + added + shared / self.seats) / games
        square = (self.wins + added + shared / self.seats**2) / games
        return share, sqrt(max(square - share**2, 0))

    def _head_to_head(self, share: float) -> float:
        """The stronger bot's wins, as a share of its own and one weaker bot's."""
        return share / (share + (1 - share) / (self.seats - 1))

    @property
    def share(self) -> float:
        return self._share()[0]

    def _bounds(self, level: float) -> tuple[float, float]:
        return wilson(*self._share(), self.games, level)

    def share_bounds(self, level: float = LEVEL) -> tuple[float, float]:
        return widened(self.share, self._bounds(level), self.luck, level)

    @property
    def score(self) -> Estimate:
        return between(*(self._head_to_head(part) for part in (self.share, *self.share_bounds())))

    @property
    def sample(self) -> Mean:
        """The score, for comparing. As for any share, two wins and two losses widen its error."""
        share, spread = self._share(added=2)
        slope = (self.seats - 1) / (1 + (self.seats - 2) * share) ** 2
        error, luck = slope * spread / sqrt(self.games), self.luck and self.luck.times(slope)
        return Mean(self.score.value, error, self.games, max(self.games - 1, 1), 0, 1, luck=luck)

    @property
    def p_value(self) -> float:
        return max(self._p_of_games, p_between_trainings(self.share, 1 / self.seats, self.luck))

    @property
    def _p_of_games(self) -> float:
        """If the bots are equal, the stronger takes each won game with a chance of 1 / seats."""
        return p_against_fair(self.wins, self.wins + self.losses, 1 / self.seats)

    def are_many(self, undecided: int) -> bool:
        """Whether so many games without a winner pull the score towards 50%."""
        return undecided >= MANY_UNDECIDED * self.games

    def to_json(self) -> dict[str, Any]:
        names = ("games", "wins", "losses", "draws", "unfinished", "p_adjusted", "significant")
        bots = {"stronger": self.stronger, "weaker": self.weaker}
        return bots | {"score": json_data(self.score)} | {n: getattr(self, n) for n in names}


@dataclass
class VariantRungs:
    """One variant's rungs, the lowest first."""

    name: str
    rules: dict[str, Any]
    rungs: list[Rung]
    notes: list[str] = field(default_factory=list)
    cautions: Sequence[str] = ()  # notes that a reader must not miss

    @property
    def sample(self) -> Mean:
        """The mean of the rungs' scores."""
        samples = [rung.sample for rung in self.rungs]
        error = hypot(*(by_games(sample).error for sample in samples)) / len(samples)
        games, freedom = sum(s.games for s in samples), sum(s.freedom for s in samples)
        luck = luck_of_sum(*((1 / len(samples), sample) for sample in samples))
        return Mean(fmean(each.value for each in samples), error, games, freedom, 0, 1, luck=luck)

    @property
    def dealt(self) -> bool:
        """Whether the stronger bot had weaker partners, which holds its score down."""
        return any(rung.seating == "dealt" for rung in self.rungs)

    @property
    def mean_score(self) -> Estimate:
        return self.sample.estimate() if len(self.rungs) > 1 else self.rungs[0].score

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "rules": self.rules,
            "rungs": [rung.to_json() for rung in self.rungs],
            "mean_score": json_data(self.mean_score),
            "notes": [*self.cautions, *self.notes],
        }


@dataclass
class Comparison:
    """A variant's score minus the baseline's: on one rung, or with no `stronger` on the mean."""

    variant: str
    baseline: str
    stronger: str | None
    weaker: str | None
    difference: Estimate
    p_adjusted: float
    significant: bool = False


@dataclass
class Ladder:
    """What the games showed. The first variant is the baseline."""

    variants: list[VariantRungs]
    comparisons: list[Comparison]

    def to_json(self, manifest: Manifest) -> dict[str, Any]:
        return {
            "game": manifest.game.name,
            "seed": manifest.seed,
            "variants": [variant.to_json() for variant in self.variants],
            "comparisons": json_data(self.comparisons),
        }


class Tested(Protocol):
    p_adjusted: float
    significant: bool


def adjust(tests: Sequence[Tested], p_values: Sequence[float]) -> None:
    """Mark those of a family of tests that survive Holm's adjustment."""
    for test, p in zip(tests, holm(p_values), strict=True):
        test.p_adjusted, test.significant = p, p < ALPHA


def judge(variants: list[VariantRungs]) -> Ladder:
    """Test each rung against 50% and each variant against the first, as one family of tests."""
    baseline, comparisons, p_values = variants[0], [], []
    for variant in (each for each in variants[1:] if each.dealt == baseline.dealt):
        pairs: list[tuple[str | None, str | None, Mean, Mean]] = [
            (None, None, variant.sample, baseline.sample)
        ]
        if len(variant.rungs) > 1:
            rungs = zip(variant.rungs, baseline.rungs, strict=True)
            pairs += [(a.stronger, a.weaker, a.sample, b.sample) for a, b in rungs]
        for stronger, weaker, a, b in pairs:
            apart = difference(a, b)
            comparisons.append(Comparison(variant.name, baseline.name, stronger, weaker, apart, 1))
            p_values.append(p_value(a, b))
    every_rung = [rung for variant in variants for rung in variant.rungs]
    adjust([*comparisons, *every_rung], p_values + [rung.p_value for rung in every_rung])
    return Ladder(variants, comparisons)
