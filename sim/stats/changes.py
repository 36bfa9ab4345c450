"""Changes of rules, and what each did to every metric.

A change is a variant against its baseline or, in a grid, one value of a rule against its first.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot, sqrt
from statistics import fmean

from sim.stats.estimate import Estimate
from sim.stats.summary import Comparison, Effect, MetricInfo, Summary, VariantSummary
from sim.sweep.manifest import BOTS_AXIS, NAMED_AXIS
from sim.sweep.results import UNFINISHED

OFTEN = 0.1  # the share of unfinished games above which a length says little
Side = Sequence[VariantSummary]


@dataclass(frozen=True)
class Shift:
    """What a change did to one metric."""

    info: MetricInfo
    new: float
    old: float
    difference: Estimate
    significant: bool
    size: float  # in standard deviations between games


@dataclass(frozen=True)
class Change:
    axes: tuple[str, ...]  # what was changed
    name: str
    against: str
    bots: str | None  # the line-up, if the run has several
    averaged_over: tuple[str, ...]
    new: Side
    old: Side
    shifts: dict[str, Shift]
    same_games: bool = False
    alone: "Change | None" = None  # of a rule's average: the same change to the baseline only
    in_grid: bool = False  # whether this is such a change

    @property
    def seats(self) -> int:
        return max(each.variant.seats for each in self.both)

    @property
    def both(self) -> Side:
        return [*self.new, *self.old]

    def reach(self, metric: str) -> float | None:
        """The largest difference still allowed. Games that were often stopped allow any length."""
        stopped = often_stopped(self.new) or often_stopped(self.old)
        if metric not in self.shifts or (metric == "turns" and stopped):
            return None
        return self.shifts[metric].difference.farthest


def level_name(axis: str, level: str) -> str:
    return level if axis == NAMED_AXIS else f"{axis}={level}"


def variant_changes(summary: Summary) -> list[Change]:
    """Each variant against its baseline."""
    comparisons: dict[str, list[Comparison]] = defaultdict(list)
    for comparison in summary.comparisons:
        comparisons[comparison.variant].append(comparison)
    by_name = {each.name: each for each in summary.variants}
    return [
        _variant_change(summary, each, by_name[each.variant.baseline], comparisons[each.name])
        for each in summary.variants
        if each.variant.baseline is not None
    ]


def rule_changes(summary: Summary) -> list[Change]:
    """In a grid, each value of each rule against the rule's first. Otherwise nothing."""
    effects: dict[tuple[str, str, str | None], list[Effect]] = defaultdict(list)
    for effect in summary.effects:
        effects[effect.rule, effect.level, effect.bots].append(effect)
    changes = [_rule_change(summary, alike) for alike in effects.values()]
    alone = {
        (each.axes, each.name, each.bots): replace(each, in_grid=True)
        for each in (variant_changes(summary) if changes else ())
    }
    return [replace(each, alone=alone.get((each.axes, each.name, each.bots))) for each in changes]


def main_changes(summary: Summary) -> list[Change]:
    """What to tell the reader about. A line-up whose grid is incomplete has no averages."""
    by_rule = rule_changes(summary)
    averaged = {change.bots for change in by_rule}
    return by_rule + [each for each in variant_changes(summary) if each.bots not in averaged]


def at_level(summary: Summary, levels: dict[str, str | None]) -> Side:
    return [
        each
        for each in summary.variants
        if all(each.variant.levels.get(axis) == level for axis, level in levels.items())
    ]


def mean_of(side: Side, metric: str) -> float | None:
    """The plain mean over variants, or None if any of them lacks the metric."""
    values = [estimate.value for each in side if (estimate := each.metrics.get(metric))]
    return fmean(values) if values and len(values) == len(side) else None


def often_stopped(side: Side) -> bool:
    return (mean_of(side, UNFINISHED) or 0) > OFTEN


def standardised(difference: float, side: Side, metric: str) -> float:
    """A difference on the scale of `Comparison.size`, from the widths of the intervals."""
    spreads = [
        (estimate.margin or 0) / each.widened.get(metric, 1) / 1.96 * sqrt(each.used[metric])
        for each in side
        if (estimate := each.metrics.get(metric))
    ]
    return abs(difference) / hypot(fmean(spreads), difference / 2) if difference else 0.0


def _variant_change(
    summary: Summary, new: VariantSummary, old: VariantSummary, comparisons: list[Comparison]
) -> Change:
    levels = new.variant.levels
    axes = tuple(axis for axis, level in levels.items() if old.variant.levels.get(axis) != level)
    name, against = (
        " ".join(level_name(axis, each.variant.levels.get(axis, "")) for axis in axes) or each.name
        for each in (new, old)
    )
    shifts = {
        each.metric: Shift(
            summary.metrics[each.metric],
            new=new.value(each.metric),
            old=old.value(each.metric),
            difference=each.difference,
            significant=each.significant,
            size=each.size,
        )
        for each in comparisons
    }
    same = new.variant.key == old.variant.key
    return Change(axes, name, against, levels.get(BOTS_AXIS), (), [new], [old], shifts, same)


def _rule_change(summary: Summary, effects: list[Effect]) -> Change:
    first = effects[0]
    rule, level, base, bots = first.rule, first.level, first.baseline, first.bots
    new, old = (at_level(summary, {rule: at, BOTS_AXIS: bots}) for at in (level, base))
    shifts = {}
    for effect in effects:
        metric, difference = effect.metric, effect.difference
        after, before = mean_of(new, metric), mean_of(old, metric)
        if after is not None and before is not None:
            size = standardised(difference.value, [*new, *old], metric)
            info = summary.metrics[metric]
            shifts[metric] = Shift(info, after, before, difference, effect.significant, size)
    axes = summary.manifest.axes
    others = tuple(axis for axis in axes if axis not in (rule, BOTS_AXIS) and len(axes[axis]) > 1)
    names = level_name(rule, level), level_name(rule, base)
    return Change((rule,), *names, bots, others, new, old, shifts)
