"""In which metrics a bot's trainings differ from each other, and what that cost in precision."""

from collections.abc import Mapping
from math import inf

from scipy.special import chdtrc

from sim.stats.contrast import holm
from sim.stats.samples import Quantile, Sample, by_games
from sim.stats.summary import MetricInfo

CLEARLY = 0.01  # the chance of saying that a variant's trainings differ when they do not


def widened_by(sample: Sample) -> float:
    """How many times as wide the trainings make its interval; 1 if that cannot be told."""
    if sample.luck is None:
        return 1.0
    wide, narrow = sample.estimate().bounds, by_games(sample).estimate().bounds
    if wide is None or narrow is None or narrow[0] == narrow[1]:
        return 1.0
    return (wide[1] - wide[0]) / (narrow[1] - narrow[0])


def p_of_no_luck(sample: Sample) -> float:
    """Against "the trainings differ only by the luck of their games". A quantile is not tested."""
    luck = sample.luck
    if luck is None or isinstance(sample, Quantile) or not 0 < luck.error < inf:
        return 1.0
    return float(chdtrc(luck.freedom, luck.freedom * (luck.error / by_games(sample).error) ** 2))


def widening(samples: Mapping[str, Sample | None]) -> dict[str, float]:
    return {name: widened_by(each) for name, each in samples.items() if each and each.luck}


def clearly_differing(
    samples: Mapping[str, Sample | None],
    widened: Mapping[str, float],
    metrics: Mapping[str, MetricInfo],
) -> dict[str, float]:
    """Those of `widened` in which the trainings clearly differ, the most widened first."""
    p_values = {name: p_of_no_luck(each) for name, each in samples.items() if each and each.luck}
    counters = [metrics[name].dict_counter for name in p_values]
    adjusted = zip(p_values, holm([*p_values.values()], counters), strict=True)
    names = [name for name, p in adjusted if p < CLEARLY]
    return {name: widened[name] for name in sorted(names, key=lambda name: -widened[name])}
