"""Targets on teams, scores and tags, and on every member of a family."""

import json
from pathlib import Path

import numpy as np
import pytest

from sim.stats.samples import Share
from sim.studies.tune.finalists import confirm
from sim.studies.tune.search import Search, opening
from sim.studies.tune.targets import Target
from tests.commands import as_json, refusal, rulesweep
from tests.studies.tune.made_up import cube

TUG, HATS = (Path(__file__).parent.with_name(name) for name in ("sides.py", "hats.py"))
QUICK = ("--bots", "random", "--workers", 1)
EVEN = Target("wins.*", 0.45, 0.55)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def members(rng, chances, games):
    return {f"wins.{i}": Share(int(n), games) for i, n in enumerate(rng.binomial(games, chances))}


def test_a_family_is_as_good_as_its_worst_member():
    found = {"a": Share(5000, 10_000), "b": Share(3000, 10_000), "c": Share(56, 100), "d": None}
    judged = EVEN.each(found)
    assert [(j.metric, j.verdict) for j in judged] == [
        ("b", "missed"),
        ("c", "doubtful"),
        ("a", "met"),
    ]
    assert judged[0].level == pytest.approx(1 - 0.05 / 3)
    assert EVEN.each({"d": None})[0].verdict == "unmeasured"


@pytest.mark.parametrize(("chances", "wrong"), [([0.55] * 12, "missed"), ([0.551, 0.5], "met")])
def test_members_at_the_very_end_seldom_give_a_wrong_verdict(chances, wrong):
    rng = np.random.default_rng(1)
    found = [EVEN.each(members(rng, chances, 5000))[0].verdict for _ in range(600)]
    assert found.count(wrong) <= 0.04 * 600


def test_the_search_balances_members_of_which_some_settings_have_fewer():
    def source(wanted):
        """Only (6, 1, 0) and (6, 1, 1) are even: with the last rule at 2, a fourth member is in."""
        chances = {
            (a, b, c): [0.5 + (a - 6) / 14, 0.5 + (b - 1) / 14, 0.5, 0.8][: 3 + (c == 2)]
            for a, b, c in wanted
        }
        return {point: [members(rng, chances[point], games)] for point, games in wanted.items()}

    rng, space = np.random.default_rng(0), cube((7, 3, 3))
    search = Search(space, [EVEN], source, 15_000, rng)
    search.run(opening(space, rng))
    best = confirm(search, source, 20_000)[0]
    assert (best.point[:2], best.verdict) == ((6, 1), "met") and best.point[2] < 2


def test_it_finds_the_difficulty_that_is_won_as_often_as_wanted():
    words = ("teams=aaa", "skill=0", "tilt=0.2,0.6,0.9", "--budget", 1500, *QUICK)
    targets = ("--target", "team_wins.a=0.5..0.7", "--target", "losses=..50%")
    best = as_json("tune", TUG, *words, *targets)["best"][0]
    assert (best["changes"], best["verdict"]) == ({"tilt": 0.6}, "met")


def test_it_finds_the_bonus_that_leaves_every_hat_at_par():
    targets = ("--target", "tag_edge.hat.*=-0.1..0.1", "--target", "score.margin=1.5..2.8")
    words = ("tune", HATS, "bonus=-4,0,4", *targets, "--budget", 1500, *QUICK)
    text = " ".join(rulesweep(*words, "--out", "run").stdout.split())
    best, *others = json.loads(Path("run/summary.json").read_text())["best"]
    family = best["families"]["tag_edge.hat.*"]
    assert (best["name"], best["verdict"], family["absent"]) == (
        "default",
        "met",
        ["tag_edge.hat.green"],
    )
    assert best["metrics"]["tag_edge.hat.*"] == family["members"][0]["estimate"]
    for other in others:
        worst = other["families"]["tag_edge.hat.*"]["members"][0]
        assert (worst["metric"], worst["verdict"]) == ("tag_edge.hat.red", "missed")
    assert "hold together with 95% confidence" in text and "no value of tag_edge.hat.green" in text


def test_a_target_that_says_nothing_about_the_game_is_refused_or_unmeasured():
    words = ("tune", TUG, "--target", "draws=..5%", "--budget", 400, *QUICK)
    assert "no game is a draw" in refusal(*words, "teams=aa,aaa")
    found = {
        best["rules"]["teams"]: best["verdict"] for best in as_json(*words, "teams=aa,ab")["best"]
    }
    assert found["aa"] == "unmeasured" != found["ab"]
