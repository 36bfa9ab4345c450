"""The interval that decides a comparison, on the scale of its threshold."""

from collections.abc import Callable, Iterable
from math import inf
from typing import NamedTuple

from sim.stats.contrast import difference, ratio
from sim.stats.estimate import Estimate, between
from sim.stats.samples import Mean, Sample, Share
from sim.studies.claims.results import Scale, Target, Threshold

Less = Callable[[float], Estimate]  # a − factor × b, for any factor
# A value so many times its baseline dwarfs it. One that can be negative has no natural size.
DWARFS, DWARFS_IF_SIGNED = 10, 2


class Evidence(NamedTuple):
    scale: Scale
    target: Target
    estimate: Estimate | None


def _each(choose: Callable[[Iterable[float]], float], *estimates: Estimate) -> Estimate:
    """The least or the greatest of several uncertain numbers."""
    value = choose(estimate.value for estimate in estimates)
    bounds = [estimate.bounds for estimate in estimates if estimate.bounds]
    if len(bounds) < len(estimates):
        return Estimate(value)
    return between(value, *map(choose, zip(*bounds, strict=True)))


def _flipped(estimate: Estimate) -> Estimate:
    if estimate.bounds is None:
        return Estimate(-estimate.value)
    return between(-estimate.value, -estimate.bounds[1], -estimate.bounds[0])


def margin(less: Less, target: Target) -> Evidence:
    """How far a lies above the limit b ± share × |b|, which needs no division and no sign of b."""
    share = abs(target.ends[0])
    both = less(1 + share), less(1 - share)
    above_upper, above_lower = _each(min, *both), _each(max, *both)
    if target.high == inf:
        return Evidence("margin", Target(low=0.0), above_upper)
    if target.low == -inf:
        return Evidence("margin", Target(high=0.0), above_lower)
    return Evidence("margin", Target(high=0.0), _each(max, above_upper, _flipped(above_lower)))


def _suits_a_percentage(a: float, b: Estimate, signed: bool) -> bool:
    """A percentage of a baseline near zero, or of a change across zero, tells nobody anything."""
    if b.margin is None or a * b.value < 0 or b.margin >= abs(b.value) / 2:
        return False
    return abs(a) <= abs(b.value) * (DWARFS_IF_SIGNED if signed else DWARFS)


def _is_signed(sample: Sample) -> bool:
    if isinstance(sample, Share):
        return sample.shift < 0
    return isinstance(sample, Mean) and sample.floor < 0


def compare(a: Sample, b: Sample, threshold: Threshold, level: float) -> Evidence:
    """A relative change is (a − b) / |b|, so that "lower" means lower also when b is negative."""
    if threshold.scale == "difference":
        return Evidence("difference", threshold.target, difference(a, b, level))
    suits = _suits_a_percentage(a.value, b.estimate(level), _is_signed(a) or _is_signed(b))
    times = ratio(a, b, level) if suits else None
    if times is None or times.bounds is None:
        return margin(lambda factor: difference(a, b, level, factor), threshold.target)
    change = between(times.value - 1, *(bound - 1 for bound in times.bounds))
    return Evidence("change", threshold.target, change if b.value > 0 else _flipped(change))


def compare_bounds(a: Estimate, b: Estimate, threshold: Threshold) -> Evidence:
    """The same for proven bounds: the extremes over all the values that they allow."""

    def extremes(function: Callable[[float, float], float]) -> Estimate:
        corners = [function(x, y) for x in a.bounds or () for y in b.bounds or ()]
        return between(function(a.value, b.value), min(corners), max(corners))

    def less(factor: float) -> Estimate:
        return extremes(lambda x, y: x - factor * y)

    if threshold.scale == "difference":
        return Evidence("difference", threshold.target, less(1))
    if not _suits_a_percentage(a.value, b, signed=min(a.value, b.value) < 0):
        return margin(less, threshold.target)
    return Evidence("change", threshold.target, extremes(lambda x, y: (x - y) / abs(y)))
