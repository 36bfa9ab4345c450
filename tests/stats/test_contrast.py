import numpy as np
import pytest
from scipy import stats

from sim.stats.contrast import difference, holm, p_value, ratio
from sim.stats.estimate import Estimate
from sim.stats.means import Moments
from sim.stats.samples import Share
from tests.stats.test_samples import mean_of, quantile_of


def test_shares_differ_by_newcombes_interval():
    # The first example in Newcombe (1998), Statistics in Medicine 17, 873-890.
    found = difference(Share(56, 70), Share(48, 80))
    assert found.bounds == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_means_differ_by_welchs_interval_and_test():
    rng = np.random.default_rng(1)
    a, b = rng.normal(2, 3, 12), rng.normal(0, 1, 30)
    expected = stats.ttest_ind(a, b, equal_var=False)
    found = difference(mean_of(a), mean_of(b), 0.99)
    assert found.bounds == pytest.approx(tuple(expected.confidence_interval(0.99)))
    assert p_value(mean_of(a), mean_of(b)) == pytest.approx(expected.pvalue)


@pytest.mark.parametrize(
    "counts", [(6, 6, 0, 6), (1, 9, 7, 11), (0, 50, 9, 10_000), (500_900, 10**6, 499_000, 10**6)]
)
def test_shares_are_tested_exactly(counts):
    a, n, b, m = counts
    tails = (stats.hypergeom.cdf(a, n + m, n, a + b), stats.hypergeom.sf(a - 1, n + m, n, a + b))
    assert p_value(Share(a, n), Share(b, m)) == pytest.approx(min(2 * min(tails), 1), rel=1e-5)


def rare(rng, games):
    return Moments().add(rng.poisson(0.01, games) * 3.0).sample(boolean=False)


def edge(rng, games, seats):
    return Share(rng.binomial(games, 1 / seats), games, shift=-1 / seats)


NO_DIFFERENCE = {
    "tiny and tied": lambda rng: [mean_of(rng.integers(5, 7, 4)) for _ in "ab"],
    "rare in unequal samples": lambda rng: [rare(rng, 60), rare(rng, 3000)],
    "skewed in unequal samples": lambda rng: [
        mean_of(rng.lognormal(0, 1.5, games)) for games in (15, 1000)
    ],
    "unequal variances": lambda rng: [mean_of(rng.normal(0, s, n)) for s, n in ((5, 8), (1, 200))],
    "medians on a knife's edge": lambda rng: [
        quantile_of(rng.choice([1, 2, 3], 300, p=p), 0.5)
        for p in ([0.499, 0.4, 0.101], [0.1, 0.401, 0.499])
    ],
    "fair seats among 2 and 10": lambda rng: [edge(rng, 2000, 2), edge(rng, 12, 10)],
}


@pytest.mark.parametrize("case", NO_DIFFERENCE)
def test_small_p_values_are_as_rare_as_they_say(case):
    rng = np.random.default_rng(1)
    p = np.array([p_value(*NO_DIFFERENCE[case](rng)) for _ in range(1500)])
    assert (p < 0.05).mean() <= 0.06
    assert (p < 0.002).mean() <= 0.004


def test_real_differences_are_found_by_every_test():
    rng = np.random.default_rng(1)
    short, long = rng.poisson(20, 500), rng.poisson(23, 500)
    assert p_value(mean_of(short), mean_of(long)) < 1e-10
    assert p_value(quantile_of(short, 0.5), quantile_of(long, 0.5)) < 1e-4
    assert p_value(Share(600, 1000, -1 / 2), Share(250, 1000, -1 / 4)) < 1e-5
    assert p_value(mean_of([9] * 500), mean_of([10] * 500)) < 1e-10


def test_a_few_games_prove_nothing():
    assert p_value(mean_of([5]), mean_of([50])) == 1
    assert p_value(mean_of([5, 5, 5]), mean_of([7, 7, 7])) == 1
    assert difference(mean_of([5]), mean_of([1, 2, 3])) == Estimate(3)


PAIRS = {
    "shares": (lambda rng, size: Share(rng.binomial(400, size / 10), 400), 0.1),
    "means": (lambda rng, size: mean_of(rng.exponential(size, 150)), 1),
    "negative means": (lambda rng, size: mean_of(rng.normal(-size, 2, 50)), -1),
    "medians": (lambda rng, size: quantile_of(rng.normal(size, 1, 200), 0.5), 1),
}


@pytest.mark.parametrize("kind", PAIRS)
def test_differences_and_ratios_cover_the_truth(kind):
    rng, (draw, unit) = np.random.default_rng(1), PAIRS[kind]
    covered = []
    for _ in range(600):
        a, b = draw(rng, 3), draw(rng, 2)
        found = (difference(a, b), unit), (difference(a, b, factor=1.5), 0), (ratio(a, b), 1.5)
        covered.append([each.low <= truth <= each.high for each, truth in found])
    most = 0.99 if kind == "medians" else 0.975  # Order statistics round outwards.
    assert all(0.93 <= share <= most for share in np.mean(covered, axis=0))


def test_a_ratios_bounds_are_the_factors_that_just_reach_no_difference():
    for a, b in (Share(30, 100), Share(3, 100)), (Share(45, 100, -0.5), Share(80, 100, -0.5)):
        low, high = ratio(a, b).bounds
        assert difference(a, b, factor=low).low == pytest.approx(0, abs=1e-9)
        assert difference(a, b, factor=high).high == pytest.approx(0, abs=1e-9)


def test_a_ratio_to_what_may_be_zero_has_no_bounds():
    assert ratio(Share(5, 10), Share(0, 10)) is None
    assert ratio(mean_of([3, 5]), mean_of([-1, 3])) == Estimate(4)
    assert ratio(Share(0, 10), Share(5, 10)).low == 0


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])
    assert holm([0.9, 0.8]) == [1, 1]
    assert holm([]) == []
