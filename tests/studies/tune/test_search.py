"""The search, on made-up games whose truth is known."""

from math import exp

import numpy as np
import pytest

from sim.studies.tune.space import Axis, Space
from sim.studies.tune.targets import Target
from tests.studies.tune.made_up import FAIR, bowl, cube, needle, slopes, tuned

GRID = 1_000 * 2_401  # games for a grid to know each of its variants' edges to ± 0.02


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("truth", [bowl, needle])
def test_it_finds_the_one_setting_in_a_thousand_with_a_tenth_of_a_grids_games(truth, seed):
    (best, *others), searched, fresh = tuned(truth, cube(), GRID // 10, seed)
    assert (best.point, best.verdict) == ((7, 3, 8), "met")
    assert best.games >= GRID / 1_000
    assert searched.played + fresh.played <= GRID / 10
    assert all(other.verdict != "met" for other in others)


@pytest.mark.parametrize("seed", range(3))
def test_it_prefers_the_fewest_changes(seed):
    (best, *_), _, _ = tuned(slopes, cube(), 200_000, seed)
    assert (best.point, best.verdict) == ((2, 7, 2), "met")


def test_it_stops_early_when_the_defaults_will_do():
    (best, *_), searched, fresh = tuned(lambda *_: (25, 0), cube(), 1_000_000, 1)
    assert (best.point, best.verdict) == ((2, 2, 2), "met")
    assert searched.played + fresh.played < 500_000


def test_it_finds_two_rules_that_matter_among_billions_of_combinations():
    def truth(*dials):
        return 25 * exp(0.02 * (dials[0] - 30)), 0.004 * (dials[4] - 35)

    (best, *_), _, _ = tuned(truth, cube((50,) * 6, default=10), 200_000, 1)
    assert best.verdict == "met"
    assert [axis for axis, at in enumerate(best.point) if at != 10] == [0, 4]


def test_luck_in_the_search_does_not_flatter_the_finalists():
    """Every variant misses by a point, and some of so many look fair in the search."""
    runs = [tuned(lambda *_: (25, 0.03), cube((6, 6, 6)), 10_000, seed) for seed in range(10)]
    fresh = [finalist for finalists, _, _ in runs for finalist in finalists]
    searched = [source.totals[f.point] for finalists, source, _ in runs for f in finalists]
    assert np.mean([wins / games - 0.5 for games, _, wins in searched]) < 0.015
    assert np.mean([f.samples[1].value for f in fresh]) == pytest.approx(0.03, abs=0.008)
    assert all(finalist.verdict != "met" for finalist in fresh)


def test_when_nothing_will_do_it_gives_the_closest():
    (best, *_), _, _ = tuned(lambda a, b: (60 - 2 * a - b, 0), cube((10, 10)), 50_000, 1)
    assert (best.point, best.verdict) == ((9, 9), "missed")


def test_it_plays_no_refused_combination_and_avoids_those_that_lack_a_metric():
    def truth(a, b, c):
        return (25, None) if c < 5 else bowl(a, b, c)

    space = cube(allows=lambda setting: setting["rule0"] > setting["rule1"])
    (best, *_), searched, _ = tuned(truth, space, 100_000, 1)
    assert best.point == (7, 3, 8)
    assert all(a > b for a, b, _ in searched.totals)


def test_named_values_and_an_open_target():
    axes = [Axis("deal", ["open", "blind", "draft"], "open"), Axis("size", range(5, 40), 5)]
    space, targets = Space(axes, lambda _: True), (Target("turns", low=40), FAIR)
    finalists, _, _ = tuned(lambda d, n: (22 + 2 * n, 0.1 * (d != 2)), space, 200_000, 1, targets)
    assert finalists[0].verdict == "met"
    assert space.setting(finalists[0].point) in [{"deal": "draft", "size": n} for n in (15, 16)]


@pytest.mark.parametrize("budget", [100, 101, 777, 5_000])
@pytest.mark.parametrize("sizes", [(2,), (10, 10), (30,) * 5])
def test_the_budget_is_never_passed(budget, sizes):
    finalists, searched, fresh = tuned(lambda a, *_: (20 + a, 0), cube(sizes), budget, 1)
    assert finalists and all(finalist.games >= 1 for finalist in finalists)
    assert searched.played + fresh.played <= budget
