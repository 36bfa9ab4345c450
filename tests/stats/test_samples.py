"""Intervals against SciPy's, against the truth over many seeds, and with too little to go on."""

import numpy as np
import pytest
from scipy import stats

from sim.stats.estimate import Estimate
from sim.stats.means import Moments, ratio_of_sums
from sim.stats.samples import Share, quantile


def mean_of(values):
    return Moments().add(np.asarray(values, dtype=float)).mean()


def quantile_of(values, q):
    distinct, counts = np.unique(values, return_counts=True)
    return quantile(distinct.astype(float), counts.astype(float), q)


def coverage(draw, truth, level=0.95, seeds=1000):
    rng = np.random.default_rng(1)
    estimates = [draw(rng).estimate(level) for _ in range(seeds)]
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


@pytest.mark.parametrize(("hits", "games"), [(0, 1), (6, 6), (3, 10), (1, 5000), (4000, 10**7)])
@pytest.mark.parametrize("level", [0.95, 0.999])
def test_a_share_has_wilsons_interval(hits, games, level):
    expected = stats.binomtest(hits, games).proportion_ci(level, "wilson")
    assert Share(hits, games).estimate(level).bounds == pytest.approx(tuple(expected))


def test_a_mean_has_students_interval_also_when_it_comes_in_batches():
    values = np.random.default_rng(1).normal(1e6, 1, 25)
    moments = Moments().add(values[:3]).add(values[3:3]).add(values[3:])
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.9)
    assert moments.mean().estimate(0.9).bounds == pytest.approx(tuple(expected), abs=1e-7)


@pytest.mark.parametrize("q", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("games", [40, 41, 1000])
def test_a_quantile_has_the_interval_of_order_statistics(q, games):
    rng = np.random.default_rng(games)
    for values in rng.normal(size=games), rng.poisson(5, games):
        estimate = quantile_of(values, q).estimate()
        assert estimate.value == pytest.approx(np.quantile(values, q))
        assert estimate.bounds == tuple(stats.quantile_test(values, p=q).confidence_interval())


def clustered(rng):
    """Steps of one game share a quirk, so that they are far from independent."""
    steps = rng.integers(1, 40, 150).astype(float)
    return ratio_of_sums(steps * (0.3 + rng.normal(size=150)), steps)


@pytest.mark.parametrize(
    ("draw", "truth"),
    [
        (lambda rng: Share(rng.binomial(200, 0.3), 200), 0.3),
        (lambda rng: Share(rng.binomial(1000, 0.005), 1000), 0.005),
        (lambda rng: mean_of(rng.normal(3, 1, 4)), 3),
        (lambda rng: mean_of(rng.geometric(0.05, 300)), 20),
        (lambda rng: quantile_of(rng.exponential(size=300), 0.5), np.log(2)),
        (lambda rng: quantile_of(rng.exponential(size=300), 0.9), np.log(10)),
        (clustered, 0.3),
    ],
)
def test_intervals_cover_the_truth_95_times_in_100(draw, truth):
    assert 0.93 <= coverage(draw, truth) <= 0.975


def test_other_levels_cover_as_they_say():
    assert 0.77 <= coverage(clustered, 0.3, level=0.8) <= 0.83


def test_a_tied_quantile_is_covered_at_least_as_often():
    assert coverage(lambda rng: quantile_of(rng.poisson(4.67, 200), 0.5), 4) >= 0.95


def test_too_few_games_keep_the_value_and_give_no_bounds():
    assert mean_of([7]).estimate() == Estimate(7)
    assert mean_of([7] * 9).estimate() == Estimate(7)
    assert mean_of([0.1] * 3).estimate().bounds is None
    assert quantile_of(range(5), 0.5).estimate() == Estimate(2)
    assert quantile_of(range(6), 0.5).estimate() == Estimate(2.5, 0, 5)
    assert quantile_of(range(35), 0.9).estimate().bounds is None
    assert quantile_of(range(36), 0.9).estimate().bounds is not None
    assert ratio_of_sums(np.array([1.0, 0]), np.array([2.0, 0])).estimate() == Estimate(0.5)
    assert mean_of([7]).error == quantile_of([7], 0.5).error == np.inf


def test_a_value_that_never_varied_has_no_interval_around_it():
    for sample in mean_of([16] * 40), quantile_of([16] * 12, 0.95):
        assert (sample.never_varied, sample.estimate()) == (True, Estimate(16, 16, 16))
    assert mean_of([16] * 9).estimate() == Estimate(16)
    assert not mean_of([16] * 39 + [17]).never_varied


def test_what_has_not_happened_yet_may_still_happen():
    few, many = mean_of([0] * 20).estimate(), mean_of([0] * 20_000).estimate()
    assert 0 < many.high < 0.001 < 0.1 < few.high
    assert Share(0, 100).error > 0


def test_no_games_and_overflow_give_nothing():
    assert mean_of([]) is quantile_of([], 0.5) is mean_of([1e308, -1e308]) is None
    assert ratio_of_sums(np.zeros(3), np.zeros(3)) is None


def test_zeros_and_ones_are_a_share_unless_a_few_agree_that_might_be_counts():
    assert Moments().add(np.array([0.0, 1, 1])).sample(boolean=False) == Share(2, 3)
    assert Moments().add(np.zeros(50)).sample(boolean=False) == Share(0, 50)
    assert Moments().add(np.ones(3)).sample(boolean=True) == Share(3, 3)
    assert Moments().add(np.ones(3)).sample(boolean=False).estimate() == Estimate(1)
