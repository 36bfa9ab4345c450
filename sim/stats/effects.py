"""In a grid: each rule's average effect, and the pairs of rules whose effects do not add up."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from math import prod
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from sim.stats.comparisons import Samples, judged
from sim.stats.contrast import freedom_of
from sim.stats.estimate import LEVEL, Estimate, between
from sim.stats.relevance import comparable, kind_of
from sim.stats.samples import Floats, Quantile, Sample, by_games
from sim.stats.summary import Comparison, Effect, Interaction, MetricInfo, VariantSummary
from sim.sweep.manifest import BOTS_AXIS, Manifest

FEWEST = 30  # games behind each value that goes into an effect


@dataclass(frozen=True)
class _Contrast:
    """A weighted sum of variants, one entry a metric. NaN where a metric has none."""

    value: Floats
    reach: Floats
    p: Floats

    def estimate(self, metric: int) -> Estimate:
        value, reach = self.value[metric], self.reach[metric]
        return between(value, value - reach, value + reach)


def _cell(sample: Sample | None) -> tuple[float, ...]:
    """The value and its games; then the variance and freedom between games, and trainings."""
    if not sample or sample.games < FEWEST or isinstance(sample, Quantile):
        return (np.nan,) * 6
    own = by_games(sample).error ** 2, freedom_of(sample)
    luck = (sample.luck.error**2, sample.luck.freedom) if sample.luck else own
    return sample.value, sample.games, *own, *luck


def _freedom(parts: Floats, freedoms: Floats) -> Floats:
    """Welch's, for the sum of these variances."""
    return 1 / ((parts / parts.sum(axis=0)) ** 2 / freedoms).sum(axis=0)


def _student(value: Floats, variance: Floats, freedom: Floats) -> Floats:
    """The reach of the interval, and the p-value."""
    error = np.sqrt(variance)
    p = 2 * stdtr(freedom, -np.abs(value) / error)
    return np.array([-stdtrit(freedom, (1 - LEVEL) / 2) * error, p])


class _Grid:
    """The variants of one line-up, as tables of variants by metrics."""

    def __init__(
        self, summaries: list[VariantSummary], metrics: Mapping[str, MetricInfo], samples: Samples
    ) -> None:
        variants = [each.variant for each in summaries]
        self.variants, self.metrics, self._summaries = variants, list(metrics), summaries
        rows = [[samples[variant.name].get(name) for name in metrics] for variant in variants]
        cells = [[_cell(sample) for sample in row] for row in rows]
        self._learned = any(variant.trainings > 1 for variant in variants)
        self._tables = np.moveaxis(np.array(cells, dtype=float), 2, 0)
        self._infos = list(metrics.values())
        kinds: dict[object, int] = {}
        self._kinds = np.array([kinds.setdefault(kind_of(each), len(kinds)) for each in summaries])
        self._allowed: dict[frozenset[int], list[bool]] = {}
        keys = [variant.key for variant in variants]
        _, first, same = np.unique(keys, return_index=True, return_inverse=True)
        self._first_alike = first[same]

    def sides(self, rule: str, base: str, level: str) -> Floats:
        """+1 for the variants at this level of the rule, −1 at its base, and otherwise 0."""
        at = np.array([variant.levels[rule] for variant in self.variants])
        return (at == level) * 1.0 - (at == base)

    def mean_difference(self, sides: Floats) -> Floats:
        values = self._tables[0]
        return values[sides > 0].mean(axis=0) - values[sides < 0].mean(axis=0)

    def contrast(self, weights: Floats) -> _Contrast:
        allowed = self._comparable(np.flatnonzero(weights))
        # Variants with the same games are one sample, so their weights are added first.
        weights = np.bincount(self._first_alike, weights, len(weights)).astype(float)
        used = np.flatnonzero(np.abs(weights) > 1e-12)
        values, games, variances, freedoms, lucks, luck_freedoms = self._tables[:, used]
        weights = weights[used, None]
        with np.errstate(all="ignore"):
            value = np.where(allowed, (weights * values).sum(axis=0), np.nan)
            parts = weights**2 * variances
            # With rare events, a small variant's own variance is too often too low.
            pooled = (variances * games**2).sum(axis=0) / games.sum(axis=0)
            variance = np.maximum(parts.sum(axis=0), pooled * (weights**2 / games).sum(axis=0))
            found = _student(value, variance, _freedom(parts, freedoms))
            if self._learned:  # other rules have other trainings, so these too are independent
                parts = weights**2 * lucks
                between_them = _student(value, parts.sum(axis=0), _freedom(parts, luck_freedoms))
                found = np.where(parts.any(axis=0), np.maximum(found, between_them), found)
        return _Contrast(value, *found)

    def _comparable(self, used: np.ndarray) -> list[bool]:
        kinds, first = np.unique(self._kinds[used], return_index=True)
        key = frozenset(kinds.tolist())
        if key not in self._allowed:
            variants = [self._summaries[i] for i in used[first]]
            self._allowed[key] = [comparable(info, variants) for info in self._infos]
        return self._allowed[key]


def grid_effects(
    manifest: Manifest,
    summaries: list[VariantSummary],
    metrics: Mapping[str, MetricInfo],
    samples: Samples,
    comparisons: list[Comparison],
) -> tuple[list[Effect], list[Interaction]]:
    """Adjusted by Holm's method in one family with the comparisons, which they partly repeat."""
    rules = {r: levels for r, levels in manifest.axes.items() if r != BOTS_AXIS and len(levels) > 1}
    if not manifest.grid or len(rules) < 2:
        return [], []
    effects: list[Effect] = []
    interactions: list[Interaction] = []
    for bots in dict.fromkeys(variant.levels.get(BOTS_AXIS) for variant in manifest.variants):
        variants = [each for each in summaries if each.variant.levels.get(BOTS_AXIS) == bots]
        if len(variants) == prod(map(len, rules.values())):
            grid = _Grid(variants, metrics, samples)
            effects += _effects(grid, rules, bots)
            interactions += _interactions(grid, rules, bots)
    tests: list[Any] = [*effects, *interactions]
    tests = judged(tests, metrics, [each for each in comparisons if not each.same_games])
    return tests[: len(effects)], tests[len(effects) :]


def _effects(grid: _Grid, rules: Mapping[str, list[str]], bots: str | None) -> Iterator[Effect]:
    for rule, (base, *levels) in rules.items():
        for level in levels:
            sides = grid.sides(rule, base, level)
            found = grid.contrast(sides / (sides > 0).sum())
            for i in np.flatnonzero(np.isfinite(found.p)).tolist():
                metric, p = grid.metrics[i], float(found.p[i])
                yield Effect(rule, level, base, bots, metric, found.estimate(i), p, False)


def _interactions(
    grid: _Grid, rules: Mapping[str, list[str]], bots: str | None
) -> Iterator[Interaction]:
    """For each pair of rules and metric, the clearest difference of differences (Bonferroni)."""
    sides = {
        rule: {level: grid.sides(rule, base, level) for level in levels}
        for rule, (base, *levels) in rules.items()
    }
    for rule, other in combinations(rules, 2):
        pairs = list(product(sides[rule], sides[other]))
        signs = (sides[rule][a] * sides[other][b] for a, b in pairs)
        found = [grid.contrast(2 * sign / (sign > 0).sum()) for sign in signs]
        p = np.array([contrast.p for contrast in found])
        tests = np.isfinite(p).sum(axis=0)
        for i in np.flatnonzero(tests).tolist():
            best = int(np.nanargmin(p[:, i]))
            level, other_level = pairs[best]
            own, others = sides[rule][level], sides[other][other_level]
            alone = float(grid.mean_difference(own * (others < 0))[i])
            difference = found[best].estimate(i)
            yield Interaction(
                *(rule, level, other, other_level, bots, grid.metrics[i]),
                alone=alone,
                together=alone + difference.value,
                difference=difference,
                p_adjusted=min(float(p[best, i] * tests[i]), 1.0),
                significant=False,
            )
