"""The ladder of a game with one side, co-operative or solo: each bot plays with its own kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isfinite
from typing import Any, Literal, NamedTuple

from sim.stats.contrast import difference, freedom_of, luck_of_sum, p_value
from sim.stats.estimate import Estimate
from sim.stats.json_data import json_data
from sim.stats.luck import Luck, welch
from sim.stats.samples import Mean, Sample, Share, by_games
from sim.studies.ladder.scores import MANY_UNDECIDED, Comparison, adjust
from sim.sweep.manifest import Manifest

Measure = Literal["win_rate", "score"]


@dataclass(frozen=True)
class Record:
    """The games of a table at which one bot holds every seat."""

    bot: str
    wins: int
    losses: int
    unfinished: int
    score: Mean | None = None  # over the games that have one
    lowest_wins: bool = False
    luck: Luck | None = None  # of the win rate, if the bot has learned

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.unfinished

    @property
    def win_rate(self) -> Share:
        return Share(self.wins, self.games, luck=self.luck)

    @property
    def many_unfinished(self) -> bool:
        return self.unfinished >= MANY_UNDECIDED * self.games

    def sample(self, measure: Measure) -> Sample:
        return self.score if measure == "score" and self.score else self.win_rate

    def to_json(self) -> dict[str, Any]:
        names = ("bot", "games", "wins", "losses", "unfinished")
        return {name: getattr(self, name) for name in names} | {
            "win_rate": json_data(self.win_rate.estimate()),
            "mean_score": json_data(self.score and self.score.estimate()),
        }


@dataclass
class Step:
    """From one bot to a higher one."""

    lower: Record
    upper: Record
    measure: Measure
    p_adjusted: float = 1.0  # against "the two bots are equally good"
    significant: bool = False

    @property
    def _samples(self) -> tuple[Sample, Sample]:
        """In the order that makes their difference a gain."""
        upper, lower = self.upper.sample(self.measure), self.lower.sample(self.measure)
        reverse = self.measure == "score" and self.upper.lowest_wins
        return (lower, upper) if reverse else (upper, lower)

    @property
    def gain(self) -> Estimate:
        return difference(*self._samples)

    @property
    def p_value(self) -> float:
        return p_value(*self._samples)

    @property
    def sample(self) -> Mean:
        """The gain, for comparing."""
        a, b = self._samples
        if not isfinite(a.error + b.error):
            return Mean(a.value - b.value, 0, 1, 0)
        error, freedom = welch(
            [by_games(a).error, by_games(b).error], [freedom_of(a), freedom_of(b)]
        )
        luck = luck_of_sum((1, a), (-1, b))
        return Mean(a.value - b.value, error, a.games + b.games, freedom, luck=luck)

    def to_json(self) -> dict[str, Any]:
        bots = {"stronger": self.upper.bot, "weaker": self.lower.bot}
        tested = {"p_adjusted": self.p_adjusted, "significant": self.significant}
        return bots | {"gain": json_data(self.gain)} | tested


class VariantRecords(NamedTuple):
    name: str
    rules: dict[str, Any]
    records: list[Record]  # the lowest bot's first
    notes: list[str]
    cautions: Sequence[str] = ()  # notes that a reader must not miss


@dataclass
class VariantSteps:
    name: str
    rules: dict[str, Any]
    records: list[Record]
    steps: list[Step]
    climb: Step  # from the lowest bot to the highest
    notes: list[str]
    cautions: Sequence[str]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "rules": self.rules,
            "bots": [record.to_json() for record in self.records],
            "rungs": [step.to_json() for step in self.steps],
            "climb": self.climb.to_json(),
            "notes": [*self.cautions, *self.notes],
        }


@dataclass
class OneSidedLadder:
    """What the games showed. The first variant is the baseline."""

    measure: Measure
    variants: list[VariantSteps]
    comparisons: list[Comparison]  # of gains; with no `stronger`, of the whole climb

    def to_json(self, manifest: Manifest) -> dict[str, Any]:
        return {
            "game": manifest.game.name,
            "seed": manifest.seed,
            "measure": self.measure,
            "variants": [variant.to_json() for variant in self.variants],
            "comparisons": json_data(self.comparisons),
        }


def measure_of(records: list[Record]) -> Measure:
    """A game is only about its score if it has one, and is either always won or never."""
    alike = not any(each.losses for each in records) or not any(each.wins for each in records)
    return "score" if alike and all(each.score for each in records) else "win_rate"


def judge_steps(played: list[VariantRecords]) -> OneSidedLadder:
    """Test each step against 0 and each variant's gains against the first's, as one family."""
    measure, variants = measure_of([record for each in played for record in each.records]), []
    for name, rules, records, notes, cautions in played:
        steps = [Step(*pair, measure) for pair in pairwise(records)]
        climb = Step(records[0], records[-1], measure) if len(steps) > 1 else steps[0]
        variants.append(VariantSteps(name, rules, records, steps, climb, notes, cautions))
    baseline, comparisons, p_values = variants[0], [], []
    for variant in variants[1:]:
        pairs = [(variant.climb, baseline.climb)]
        pairs += zip(variant.steps, baseline.steps, strict=True) if len(variant.steps) > 1 else []
        for a, b in pairs:
            upper, lower = (None, None) if a is variant.climb else (a.upper.bot, a.lower.bot)
            apart = difference(a.sample, b.sample)
            comparisons.append(Comparison(variant.name, baseline.name, upper, lower, apart, 1))
            p_values.append(p_value(a.sample, b.sample))
    # Small steps may add up to a clear climb, so that is tested too.
    own = [s for v in variants for s in [*v.steps, *[v.climb] * (len(v.steps) > 1)]]
    adjust([*comparisons, *own], p_values + [step.p_value for step in own])
    return OneSidedLadder(measure, variants, comparisons)
