"""Each variant against its baseline, and line-up against line-up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from sim.stats.contrast import difference, holm, p_value, standardised
from sim.stats.estimate import ALPHA, Estimate
from sim.stats.relevance import comparable
from sim.stats.samples import Sample
from sim.stats.summary import Comparison, Effect, Flip, Interaction, MetricInfo, VariantSummary
from sim.sweep.manifest import BOTS_AXIS, Variant

Samples = Mapping[str, Mapping[str, Sample | None]]  # by variant, then by metric
Test = TypeVar("Test", bound=Comparison | Effect | Interaction)


def compare(
    variants: list[VariantSummary], metrics: Mapping[str, MetricInfo], samples: Samples
) -> list[Comparison]:
    named = {each.name: each for each in variants}
    found = []
    for new in variants:
        if new.variant.baseline is None:
            continue
        old = named[new.variant.baseline]
        for name, info in metrics.items():
            a, b = samples[new.name].get(name), samples[old.name].get(name)
            if a and b and comparable(info, (new, old)):
                found.append(_comparison(new.variant, old.variant, name, a, b))
    adjusted = iter(judged([each for each in found if not each.same_games], metrics))
    return [each if each.same_games else next(adjusted) for each in found]


def judged(
    tests: list[Test], metrics: Mapping[str, MetricInfo], others: Sequence[Comparison] = ()
) -> list[Test]:
    """Tests whose `p_adjusted` is still raw, after Holm's method. `others` share their family."""
    p_values = [each.p_adjusted for each in tests] + [each.p for each in others]
    names = [each.metric for each in tests] + [each.metric for each in others]
    counters = [metrics[name].dict_counter for name in names]
    adjusted = zip(tests, holm(p_values, counters), strict=False)
    return [replace(each, p_adjusted=p, significant=p < ALPHA) for each, p in adjusted]


def _comparison(variant: Variant, baseline: Variant, name: str, a: Sample, b: Sample) -> Comparison:
    names = variant.name, baseline.name, name
    if variant.key == baseline.key:
        return Comparison(*names, Estimate(0.0, 0.0, 0.0), 1.0, 1.0, False, 0.0, same_games=True)
    p = p_value(a, b)
    return Comparison(*names, difference(a, b), p, p, False, standardised(a, b))


def flips(variants: list[Variant], comparisons: list[Comparison]) -> list[Flip]:
    """Findings that point opposite ways. Both survived Holm's method, so a flip has too."""
    rules = {
        variant.name: frozenset(item for item in variant.levels.items() if item[0] != BOTS_AXIS)
        for variant in variants
    }
    alike = defaultdict(list)
    for comparison in comparisons:
        if comparison.significant and rules[comparison.variant]:
            alike[rules[comparison.variant], comparison.metric].append(comparison)
    found = []
    for (_, metric), findings in alike.items():
        down, *_, up = sorted(findings * 2, key=lambda each: each.difference.value)
        if down.difference.value < 0 < up.difference.value:
            found.append(Flip(metric, up, down))
    return found
