"""Each variant against its baseline, each seat against its fair share, line-up against line-up."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from sim.stats.contrast import difference, holm, p_against_fair, p_value, standardised
from sim.stats.estimate import ALPHA, Estimate
from sim.stats.samples import Sample, Share
from sim.stats.summary import Comparison, Effect, Flip, Interaction, MetricInfo, SeatEdge
from sim.sweep.manifest import BOTS_AXIS, Variant
from sim.sweep.results import UNFINISHED

Samples = Mapping[str, Mapping[str, Sample | None]]  # by variant, then by metric
Test = TypeVar("Test", bound=Comparison | Effect | Interaction)


def comparable(info: MetricInfo, variants: Iterable[Variant]) -> bool:
    """False where a difference would be mere arithmetic, or would repeat another metric's."""
    variants = list(variants)
    if info.by_seat and len({variant.seats for variant in variants}) > 1:
        return False
    if info.family == "bot_wins":
        return all(len(set(variant.bots)) > 1 for variant in variants)
    return info.name != f"ending.{UNFINISHED}"


def compare(
    variants: list[Variant], metrics: Mapping[str, MetricInfo], samples: Samples
) -> list[Comparison]:
    named = {variant.name: variant for variant in variants}
    found = []
    for variant in variants:
        if variant.baseline is None:
            continue
        baseline = named[variant.baseline]
        for name, info in metrics.items():
            a, b = samples[variant.name].get(name), samples[baseline.name].get(name)
            if a and b and comparable(info, (variant, baseline)):
                found.append(_comparison(variant, baseline, name, a, b))
    adjusted = iter(judged([each for each in found if not each.same_games]))
    return [each if each.same_games else next(adjusted) for each in found]


def judged(tests: list[Test], others: Iterable[float] = ()) -> list[Test]:
    """Tests whose `p_adjusted` is still raw, after Holm's method. `others` share their family."""
    adjusted = zip(tests, holm([*(each.p_adjusted for each in tests), *others]), strict=False)
    return [replace(each, p_adjusted=p, significant=p < ALPHA) for each, p in adjusted]


def _comparison(variant: Variant, baseline: Variant, name: str, a: Sample, b: Sample) -> Comparison:
    names = variant.name, baseline.name, name
    if variant.key == baseline.key:
        return Comparison(*names, Estimate(0.0, 0.0, 0.0), 1.0, 1.0, False, 0.0, same_games=True)
    p = p_value(a, b)
    return Comparison(*names, difference(a, b), p, p, False, standardised(a, b))


def seat_edges(variants: list[Variant], won_by: Mapping[str, list[int]]) -> list[SeatEdge]:
    """Exact binomial tests of each variant's wins by seat, adjusted together by Holm's method."""
    edges: list[tuple[Variant, int, Share, tuple[str, int, int]]] = []
    tests = {}
    for variant in variants:
        wins = won_by.get(variant.name, [])
        won, fair = sum(wins), 1 / variant.seats
        for seat, hits in enumerate(wins if won and variant.seats > 1 else [], start=1):
            # Two seats make one test, as do two variants with the same games.
            test = variant.key, won, seat if variant.seats > 2 else 1
            tests[test] = p_against_fair(hits, won, fair)
            edges.append((variant, seat, Share(hits, won, shift=-fair), test))
    adjusted = dict(zip(tests, holm(list(tests.values())), strict=True))
    return [
        SeatEdge(
            variant=variant.name,
            seat=seat,
            edge=edge.estimate(),
            p_adjusted=adjusted[test],
            significant=adjusted[test] < ALPHA,
            confounded=len(set(variant.bots)) > 1 and not variant.rotate,
        )
        for variant, seat, edge, test in edges
    ]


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
