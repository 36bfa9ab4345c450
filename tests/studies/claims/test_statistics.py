"""How often a verdict is wrong, and what a percentage of a baseline means."""

from collections import Counter
from math import inf

import numpy as np
import pytest

from sim.stats.estimate import Estimate
from sim.stats.samples import Mean, Share
from sim.studies.claims.comparing import compare, compare_bounds
from sim.studies.claims.judging import judge
from sim.studies.claims.results import Target, Threshold
from sim.studies.claims.sequential_tests import interim_tests
from sim.studies.claims.spread import spread
from tests.studies.claims.made_up import TossedGames, claim, manifest_of, study, write

HALVED = Threshold("change", Target(high=-0.5))
RAISED = Threshold("change", Target(low=0.5))
ALIKE = Threshold("change", Target(-0.5, 0.5))
WINS = 'metric = "seat_wins.1"; '


def verdicts(tmp_path, keys, seeds):
    planned = study(write(tmp_path, claim("x", keys), head="budget = 1600"), quick=True)
    manifest = manifest_of(planned)
    runs = (judge(planned.claims, TossedGames(manifest, seed)) for seed in range(seeds))
    return Counter(result.verdict for results in runs for result in results.values())


@pytest.mark.parametrize(
    "keys",
    [
        WINS + "at_least = 0.5",
        WINS + 'rules = {chance = 0.02}; at_most = "2%"',
        'metric = "turns"; between = [10, 20]',
        'metric = "turns"; rules = {length = 19}; versus = {}; lower_by = "5%"',
        WINS + 'rules = {chance = 0.03}; versus = {chance = 0.02}; higher_by = "50%"',
        WINS + "rules = {chance = 0.6}; versus = {}; same_within = 0.1",
    ],
)
def test_a_claim_right_at_its_threshold_is_seldom_decided_either_way(tmp_path, keys):
    seeds = 500
    found = verdicts(tmp_path, keys, seeds)
    assert 0 < found["supported"] <= 0.05 * seeds
    assert 0 < found["refuted"] <= 0.05 * seeds


@pytest.mark.parametrize(("chance", "verdict"), [(0.56, "supported"), (0.44, "refuted")])
def test_a_claim_well_clear_of_its_threshold_is_decided(tmp_path, chance, verdict):
    found = verdicts(tmp_path, WINS + f"rules = {{chance = {chance}}}; at_least = 0.5", 100)
    assert found[verdict] >= 97


@pytest.mark.parametrize("budget", [1, 199, 200, 801, 10**9])
def test_the_looks_end_at_the_budget_and_spend_five_percent(budget):
    sizes = [look.games for look in interim_tests(budget)]
    assert sizes == sorted(set(sizes)) and sizes[-1] == budget
    assert sum(1 - look.level for look in interim_tests(budget)) == pytest.approx(0.05)


def mean(value, error=0.01):
    return Mean(value, error, 1000, 999)


@pytest.mark.parametrize(
    ("a", "b", "threshold", "scale", "value", "verdict"),
    [
        (0.4, 1, HALVED, "change", -0.6, "supported"),
        (-1, 1, HALVED, "margin", -1.5, "supported"),
        (-0.4, -1, HALVED, "change", 0.6, "refuted"),  # nearer to zero, but higher
        (-1.2, -1, HALVED, "change", -0.2, "refuted"),
        (-2, -1, HALVED, "change", -1, "supported"),
        (-0.4, -1, RAISED, "change", 0.6, "supported"),
        (-1.2, -1, ALIKE, "change", -0.2, "supported"),
        (-1, 0, HALVED, "margin", -1, "supported"),
        (1, 0.01, HALVED, "margin", 0.995, "refuted"),
        (1, -0.01, HALVED, "margin", 1.015, "refuted"),
        (0, 0, HALVED, "margin", 0, "inconclusive"),
        (1, 0.01, RAISED, "margin", 0.985, "supported"),
        (-1, 0.01, ALIKE, "margin", 1.005, "refuted"),
        (0, 0, ALIKE, "margin", 0, "inconclusive"),
    ],
)
def test_a_percentage_is_of_the_baselines_size(a, b, threshold, scale, value, verdict):
    found = compare(mean(a), mean(b), threshold, 0.95)
    assert (found.scale, found.target.verdict(found.estimate)) == (scale, verdict)
    assert found.estimate.value == pytest.approx(value)


@pytest.mark.parametrize("base", [-3, -1, 0, 1, 3])
def test_a_baseline_near_zero_keeps_the_error_rate(base):
    draws = np.random.default_rng(1).normal([base - abs(base) / 2, base], 1, (1500, 2))
    evidence = (compare(mean(a, 1), mean(b, 1), HALVED, 0.95) for a, b in draws)
    found = Counter(target.verdict(estimate) for _, target, estimate in evidence)
    assert max(found["supported"], found["refuted"]) <= 0.05 * len(draws)


def test_proven_bounds_are_compared_at_their_extremes():
    a, b = Estimate(0.31, 0.30, 0.32), Estimate(0.15, 0.10, 0.20)
    assert compare_bounds(a, b, RAISED).estimate.bounds == pytest.approx((0.5, 2.2))
    apart = Threshold("difference", Target(0, inf))
    assert compare_bounds(a, b, apart).estimate.bounds == pytest.approx((0.10, 0.22))
    near_zero = compare_bounds(a, Estimate(0.05, 0.0, 0.1), RAISED)
    assert near_zero.scale == "margin" and near_zero.estimate.low == pytest.approx(0.15)


@pytest.mark.parametrize(
    ("shape", "true", "games"),
    [("normal", 0.02, 200), ("normal", 0.1, 4), ("laplace", 0.06, 200), ("normal", 0.0, 50)],
)
def test_a_spread_covers_the_truth_allowing_for_both_kinds_of_sampling(shape, true, games):
    rng, seeds = np.random.default_rng(1), 400
    width = true / 2**0.5 if shape == "laplace" else true
    wins = rng.binomial(games, np.clip(getattr(rng, shape)(0.5, width, (seeds, 40)), 0, 1))
    found = [spread([Share(int(hits), games) for hits in row], 0.95) for row in wins]
    assert sum(estimate.low > true for estimate in found) <= 0.04 * seeds
    assert sum(estimate.high < true for estimate in found) <= 0.05 * seeds
    if games == 200:
        assert np.mean([e.value**2 for e in found]) ** 0.5 == pytest.approx(true, rel=0.1)


def test_a_spread_needs_games_that_vary():
    assert spread([Share(1, 1), Share(0, 1)] * 5, 0.95) is None
    assert spread([Share(0, 50)] * 10, 0.95) == Estimate(0.0)
