"""Two samples of one metric: their difference, their ratio, and a test.

Their games are independent, but they may share the trainings of a bot.
"""

from collections import Counter
from collections.abc import Sequence
from math import ceil, exp, floor, hypot, inf, lgamma, sqrt

import numpy as np
from scipy.special import betaincinv, ndtr, stdtr

from sim.stats.estimate import LEVEL, Estimate, between
from sim.stats.luck import Luck, Source, added, t_of, welch
from sim.stats.samples import (
    Binomial,
    Floats,
    Mean,
    Quantile,
    Sample,
    Share,
    at_least,
    by_games,
    scaled_to,
)

GROUPS_PART = 0.2


def luck_of_sum(*terms: tuple[float, Sample]) -> Luck | None:
    """Of a weighted sum of samples. None if no bot has learned in any of them."""
    if not any(sample.luck for _, sample in terms):
        return None
    return added(
        (weight, each.luck or Luck((Source(None, (each.error,), freedom_of(each)),)))
        for weight, each in terms
    )


def difference(a: Sample, b: Sample, level: float = LEVEL, factor: float = 1.0) -> Estimate:
    """a − factor × b. For a positive b, "a is 5% higher" is this above 0 with factor 1.05.

    Welch's interval for two means. Otherwise the two intervals are combined in quadrature,
    which for shares is Newcombe's method. Welch's interval between trainings may widen that.
    """
    luck = luck_of_sum((1, a), (-factor, b))
    if luck is None or isinstance(a, Quantile) or isinstance(b, Quantile):
        return _difference(a, b, level, factor)
    found = _difference(by_games(a), by_games(b), level, factor)
    reach = luck.reach(level)
    if found.bounds is None or reach == inf:
        return Estimate(found.value)
    low, high = found.value - reach, found.value + reach
    if isinstance(a, Share) and isinstance(b, Share):
        least, most = sorted(a.shift - factor * (b.shift + end) for end in (0, 1))
        low, high = max(low, least), min(high, most + 1)
    return _holding(found, low, high)


def _holding(estimate: Estimate, low: float, high: float) -> Estimate:
    assert estimate.bounds is not None
    return between(estimate.value, min(low, estimate.bounds[0]), max(high, estimate.bounds[1]))


def _share_trainings(a: Sample, b: Sample) -> bool:
    return bool(a.luck and b.luck and a.luck.shares_trainings(b.luck))


def _difference(a: Sample, b: Sample, level: float, factor: float) -> Estimate:
    value = a.value - factor * b.value
    if isinstance(a, Mean) and isinstance(b, Mean) and _varied(a) and _varied(b):
        error, freedom = welch([a.error, factor * b.error], [a.freedom, b.freedom])
        reach = t_of(level, freedom) * error
        return between(value, value - reach, value + reach)
    first, second = a.estimate(level).bounds, b.estimate(level).bounds
    if first is None or second is None:
        return Estimate(value)
    least, most = sorted(factor * bound for bound in second)
    low = value - hypot(a.value - first[0], most - factor * b.value)
    high = value + hypot(first[1] - a.value, factor * b.value - least)
    if _share_trainings(a, b):  # a training that raises one of them may lower the other
        low, high = first[0] - most, first[1] - least
    if factor == 1 and _whole(a) and _whole(b):
        low, high = floor(low + 1e-9), ceil(high - 1e-9)
    return between(value, low, high)


def ratio(a: Sample, b: Sample, level: float = LEVEL) -> Estimate | None:
    """a / b by Fieller's method: None if b is 0, and without bounds while b may be 0."""
    if b.value == 0:
        return None
    value = a.value / b.value
    top, bottom = a.estimate(level).bounds, b.estimate(level).bounds
    if top is None or bottom is None or bottom[0] <= 0 <= bottom[1]:
        return Estimate(value)
    sign = 1 if b.value > 0 else -1
    least, most = sorted(sign * bound for bound in top)
    divisor = (abs(b.value), *sorted(abs(bound) for bound in bottom))
    low = _least_ratio(sign * a.value, least, *divisor)
    found = between(value, low, -_least_ratio(-sign * a.value, -most, *divisor))
    if not _share_trainings(a, b):
        return found
    # Fieller's bounds take the two to be independent.
    if (apart := difference(a, b, level, value).margin) is None:
        return Estimate(value)
    return _holding(found, value - apart / abs(b.value), value + apart / abs(b.value))


def _least_ratio(a: float, a_low: float, b: float, b_low: float, b_high: float) -> float:
    """The factor at which the interval of a − factor × b starts at 0."""
    da, db = a - a_low, b_high - b if a_low > 0 else b - b_low
    root = sqrt(max((a * db) ** 2 + (b * da) ** 2 - (da * db) ** 2, 0))
    return (a * a - da * da) / (a * b + root) if a_low > 0 else (a * b - root) / (b * b - db * db)


def p_value(a: Sample, b: Sample) -> float:
    """Two-sided, against "the metric is the same in both"; 1 when the games cannot tell."""
    if a.value == b.value:
        return 1.0
    if isinstance(a, Quantile) and isinstance(b, Quantile):
        return _quantiles_apart(a, b)
    if luck := luck_of_sum((1, a), (-1, b)):
        return max(p_value(by_games(a), by_games(b)), luck.p_value(a.value - b.value))
    if isinstance(a, Share) and isinstance(b, Share):
        return _fisher(a.as_binomial, b.as_binomial) if a.shift == b.shift else _shares_apart(a, b)
    return _means_apart(a, b)


def p_against_fair(wins: float, games: float, fair: float) -> float:
    """The exact binomial test, twice the smaller tail, against a `fair` chance of winning."""
    tails = at_least(wins, games, fair), at_least(games - wins, games, 1 - fair)
    return min(2 * float(min(tails)), 1.0)


def p_between_trainings(share: float, fair: float, luck: Luck | None) -> float:
    """What the trainings say against a `fair` share: 0 if there are none, or if they all agree."""
    return luck.p_value(float(scaled_to(fair, share))) if luck and luck.error else 0.0


def standardised(a: Sample, b: Sample) -> float:
    """The size of the difference in standard deviations of both samples' games together."""
    apart = abs(a.value - b.value)
    return apart / hypot(a.spread / sqrt(2), b.spread / sqrt(2), apart / 2) if apart else 0.0


def holm(p_values: Sequence[float], groups: Sequence[str] = ()) -> list[float]:
    """Adjusted so that the level they are held to bounds the chance of any false finding.

    `groups` may name a group for each test, or "" for none. However many tests the groups have,
    they get at most GROUPS_PART of that level, in equal parts, by Holm's weighted method. So two
    hundred cards leave the other tests nearly all their power.
    """
    weights = np.ones(len(p_values))
    sizes = Counter(groups)
    if (others := sizes.pop("", 0)) and sizes:
        each = others * GROUPS_PART / (1 - GROUPS_PART) / len(sizes)
        weights = np.array([min(each / sizes[group], 1) if group else 1 for group in groups])
    p = np.asarray(p_values, dtype=float) / weights
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * weights[order][::-1].cumsum()[::-1])
    return np.minimum(adjusted, 1).tolist()


def _varied(mean: Mean) -> bool:
    return mean.seen_error > 0 and mean.freedom >= 1


def _whole(sample: Sample) -> bool:
    return isinstance(sample, Quantile) and not (sample.values % 1).any()


def _means_apart(a: Sample, b: Sample) -> float:
    """The more doubtful of Welch's test and the normal form of the permutation test.

    Welch's test alone is too eager for tied values in a few games, and for rare events in
    samples of unequal size. The permutation test alone is too eager for unequal variances.
    """
    errors = [sample.error for sample in (a, b)]
    if not 0 < max(errors) < np.inf:
        return 1.0
    apart, games = abs(a.value - b.value), a.games + b.games
    error, freedom = welch(errors, [freedom_of(a), freedom_of(b)])
    weight = a.games * b.games / games
    scatter = hypot(sqrt(a.games) * a.spread, sqrt(b.games) * b.spread, sqrt(weight) * apart)
    shuffled = scatter / sqrt((games - 1) * weight)
    return 2 * float(max(stdtr(freedom, -apart / error), ndtr(-apart / shuffled)))


def freedom_of(sample: Sample) -> float:
    return max(sample.freedom if isinstance(sample, Mean) else sample.games - 1, 1)


def _quantiles_apart(a: Quantile, b: Quantile) -> float:
    """One minus the highest level at which the two intervals share no value.

    With tied values, tests that compare the shares on each side of a pooled quantile find
    differences between samples whose quantiles are equal. This one does not.
    """
    lower, upper = sorted((a, b), key=lambda sample: sample.value)
    cuts = np.union1d(a.values, b.values)
    return min(2 * float(np.maximum(lower.tails(cuts)[0], upper.tails(cuts)[1]).min()), 1.0)


def _fisher(a: Binomial, b: Binomial) -> float:
    """Fisher's exact test: twice the smaller tail.

    SciPy has it only in `scipy.stats`, whose import would add 0.9 s to every sweep. There a test
    of 2,000 games a side takes 250 µs (`hypergeom.sf`) or 320 µs (`fisher_exact`), and here 50 µs;
    a sweep of 2,000 variants makes about 18,000 of them.
    """
    a, b = sorted((a, b), key=lambda sample: -sample.hits / sample.games)
    hits = a.hits + b.hits
    first = _ways(a.games, a.hits) + _ways(b.games, b.hits) - _ways(a.games + b.games, hits)
    # Terms further out than this add nothing that a float can hold.
    more: Floats = np.arange(min(a.games - a.hits, b.hits, 10 * sqrt(hits) + 30), dtype=float)
    steps = (a.games - a.hits - more) * (b.hits - more)
    steps /= (a.hits + more + 1) * (b.games - b.hits + more + 1)
    return min(2 * exp(first) * (1 + float(np.cumprod(steps).sum())), 1.0)


def _ways(games: float, hits: float) -> float:
    return lgamma(games + 1) - lgamma(hits + 1) - lgamma(games - hits + 1)


def _shares_apart(a: Share, b: Share) -> float:
    """For shares that are measured from different marks: the level at which their exact
    (Clopper–Pearson) intervals, combined in quadrature, reach a difference of 0."""
    a, b = sorted((a, b), key=lambda sample: -sample.value)
    (hits, games), lower = a.as_binomial, b.as_binomial
    low, high = 0.0, 20.0
    for _ in range(20):
        z = (low + high) / 2
        falls = _exact_reach(hits, games, z)
        rises = _exact_reach(lower.games - lower.hits, lower.games, z)
        low, high = (z, high) if hypot(falls, rises) < a.value - b.value else (low, z)
    return 2 * float(ndtr(-low))


def _exact_reach(hits: float, games: float, z: float) -> float:
    return hits / games - float(betaincinv(hits, games - hits + 1, ndtr(-z))) if hits else 0.0
