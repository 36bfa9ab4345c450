from math import inf

import pytest

from sim.inputs.errors import InputError
from sim.report.prose.tune import wanted
from sim.stats.catalogue import pick_metric
from sim.stats.samples import Mean, Share
from sim.studies.tune.targets import Target, read_targets, verdict
from sim.sweep.manifest import GameInfo

GAME = GameInfo(name="g", source="g", title="g", code="", standing=None, endings={}, counters=[])


def read(*typed):
    return read_targets(typed, lambda name: pick_metric(name, GAME, 2))


@pytest.mark.parametrize(
    ("typed", "low", "high", "words"),
    [
        ("turns=20..30", 20, 30, "20 to 30"),
        (" Turns = 20.5 .. 1k", 20.5, 1000, "20.5 to 1000"),
        ("turns=20..", 20, inf, "at least 20"),
        ("turns>=20", 20, inf, "at least 20"),
        ("draws=..5%", -inf, 0.05, "at most 5%"),
        ("draws<0.07", -inf, 0.07, "at most 7%"),
        ("seat_wins.1=45..55 %", 0.45, 0.55, "45% to 55%"),
        ("first-player-edge=−2%..+2%", -0.02, 0.02, "−2 to 2 points"),
    ],
)
def test_targets_as_people_write_them(typed, low, high, words):
    (target,) = read(typed)
    assert (target.low, target.high, wanted(target)) == (low, high, words)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ([], "give 1 to 10 targets"),
        (["turns"], "METRIC=LOW..HIGH"),
        (["turns=25"], "a range with two dots"),
        (["turns=20-30"], "a range with two dots"),
        (["turns=0...5"], "a range with two dots"),
        (["turns=.."], "a range with two dots"),
        (["turns<"], "no number follows"),
        (["turns=30..20"], "swap them"),
        (["turns=-inf..inf"], "it has no end"),
        (["turns=nan..3"], "not a number"),
        (["turns=..5%"], "not in percent"),
        (["turns=..-1"], "never below 0"),
        (["draws=0,1..0,2"], "write decimals as 0.5"),
        (["seat_wins.1=45..55"], "write 5% as"),
        (["turn=1..2"], "did you mean turns?"),
        (["turns>3", "turns<9"], "has a target already"),
    ],
)
def test_a_bad_target_is_explained(typed, message):
    with pytest.raises(InputError, match=message):
        read(*typed)


@pytest.mark.parametrize(
    ("low", "high", "sample", "expected"),
    [
        (20, 30, Mean(25, 1, 100, 99), "met"),
        (20, 30, Mean(29, 1, 100, 99), "likely"),
        (20, 30, Mean(31, 1, 100, 99), "doubtful"),
        (20, 30, Mean(33, 1, 100, 99), "missed"),
        (20, 30, Mean(25, 0, 1, 0), "likely"),
        (20, 30, None, "unmeasured"),
        (20, 20, Mean(20, 0, 500, 499), "met"),
        (20, 20, Mean(20, 0, 50, 49), "likely"),
        (0, 0, Share(0, 500), "met"),
        (0, 0, Share(1, 500), "missed"),
        (0, 0.001, Share(0, 500), "likely"),
        (0, 0.001, Share(0, 5000), "met"),
    ],
)
def test_a_target_is_met_only_by_the_whole_interval(low, high, sample, expected):
    assert Target("m", low, high).verdict(sample) == expected


def test_the_worst_target_decides():
    samples = [Mean(25, 1, 100, 99), Mean(29, 1, 100, 99)]
    assert verdict([Target("a", 20, 30), Target("b", 20, 30)], samples) == "likely"
