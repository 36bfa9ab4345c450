"""Shares in which a game may count as a part of a win."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import multinomial

from sim.stats.contrast import difference, p_against_fair, p_value
from sim.stats.samples import Share, share_of_parts

CHANCES = {
    "a partner": {0: 0.5, 1 / 2: 0.5},
    "a rare win": {0: 0.97, 1 / 2: 0.03},
    "an easy co-operative game": {0: 0.05, 1 / 4: 0.95},
    "ties": {0: 0.6, 1 / 2: 0.15, 1: 0.25},
    "one against three": {0: 0.5, 1 / 3: 0.4, 1: 0.1},
}


def test_whole_wins_are_the_plain_share():
    assert share_of_parts({0.0: 5, 1.0: 3}, 10, -0.5) == Share(3, 10, -0.5)
    assert Share(3, 10).as_binomial == (3, 10)


def test_the_spread_is_that_of_the_parts():
    parts = [0, 0, 1, 1 / 2, 1 / 2, 1 / 3]
    found = share_of_parts(Counter(parts), 6)
    assert (found.value, found.spread) == pytest.approx((np.mean(parts), np.std(parts)))


def test_a_partners_interval_is_half_of_its_teams():
    seat, team = share_of_parts({0.5: 3000}, 10_000), Share(3000, 10_000)
    assert np.multiply(seat.estimate().bounds, 2) == pytest.approx(team.estimate().bounds, abs=1e-4)


@pytest.mark.parametrize("kind", CHANCES)
@pytest.mark.parametrize("games", [12, 60])
def test_every_possible_run_is_covered_and_rarely_found_unfair(kind, games):
    parts, chances = zip(*CHANCES[kind].items(), strict=True)
    truth = np.dot(parts, chances)
    runs = [(*c, games - sum(c)) for c in product(range(games + 1), repeat=len(parts) - 1)]
    runs = [counts for counts in runs if counts[-1] >= 0]
    covered = unfair = 0
    for counts, chance in zip(runs, multinomial.pmf(runs, games, chances), strict=True):
        found = share_of_parts(dict(zip(parts, counts, strict=True)), games)
        low, high = found.estimate().bounds
        covered += chance * (low <= truth <= high)
        unfair += chance * (p_against_fair(*found.as_binomial, truth) < 0.05)
    assert covered > 0.94 and unfair < 0.05


def test_equal_means_with_unequal_spreads_differ_as_often_as_they_should():
    rng, apart, covered = np.random.default_rng(1), [], []
    for _ in range(1500):
        halves = share_of_parts({0.5: rng.binomial(2000, 0.5)}, 2000)
        whole = Share(rng.binomial(800, 0.25), 800)
        low, high = difference(halves, whole).bounds
        apart.append(p_value(halves, whole) < 0.05)
        covered.append(low <= 0 <= high)
    assert 0.03 < np.mean(apart) < 0.06 and 0.935 < np.mean(covered) < 0.965
