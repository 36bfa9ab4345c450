"""How much a metric truly varies over the values of a rule, once sampling noise is taken out."""

from collections.abc import Sequence
from math import exp, isfinite, sqrt

import numpy as np
from scipy.special import chdtri

from sim.stats.estimate import Estimate, between
from sim.stats.luck import t_of
from sim.stats.samples import Floats, Mean, Quantile, Sample, Share, z_of

FEWEST_VALUES, MOST_VALUES = 10, 1_000


def _noise(sample: Sample) -> float:
    """An estimate of the sampling variance, unbiased for a share or a mean."""
    if sample.games < 2:
        return np.inf
    if sample.luck and not isinstance(sample, Quantile):
        return sample.luck.error**2
    if isinstance(sample, Share):
        return sample.spread**2 / (sample.games - 1)
    return (sample.seen_error if isinstance(sample, Mean) else sample.error) ** 2


def _variance_bounds(values: Floats, level: float) -> tuple[float, float]:
    """The wider of the chi-square interval and Bonett's, which allows for heavy tails."""
    count, variance, z = len(values), float(values.var(ddof=1)), z_of(level)
    tail, squares = (1 - level) / 2, (count - 1) * variance
    low, high = squares / chdtri(count - 1, tail), squares / chdtri(count - 1, 1 - tail)
    cut = int(count / (2 * sqrt(count - 4)))
    middle = np.sort(values)[cut : count - cut].mean()
    kurtosis = count * float((((values - middle) ** 2 / squares) ** 2).sum())
    inflation = count / (count - z)
    reach = exp(z * inflation * sqrt((kurtosis - (count - 3) / count) / (count - 1)))
    return min(low, inflation * variance / reach), max(high, inflation * variance * reach)


def spread(samples: Sequence[Sample], level: float) -> Estimate | None:
    """The standard deviation of the true values, of which these are a random sample.

    The variance between the samples is that of the true values plus the mean sampling variance.
    The errors of those two are related, so their reaches are added and not combined in quadrature.
    """
    values = np.array([sample.value for sample in samples])
    noises = np.array([_noise(sample) for sample in samples])
    variance, noise = float(values.var(ddof=1)), float(noises.mean())
    if not isfinite(noise):
        return None
    if np.ptp(values) == 0:
        return Estimate(0.0)
    low, high = _variance_bounds(values, level)
    high *= max(noise / variance, 1)  # values that agree by luck prove no more than noise would
    reach = t_of(level, len(noises) - 1) * noises.std(ddof=1) / sqrt(len(noises))
    parts = variance - noise, low - noise - reach, high - noise + reach
    return between(*(sqrt(max(part, 0)) for part in parts))
