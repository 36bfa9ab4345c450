"""Ladders of games with teams, shared wins or one side, and mixed line-ups in a sweep of them."""

from itertools import permutations
from math import comb
from pathlib import Path

import numpy as np
import pytest

from sim.engine.contract.result import Result
from sim.report.prose.ladder import warnings
from sim.studies.ladder.scores import VariantRungs, judge
from sim.studies.ladder.sides import rung_of
from sim.studies.ladder.together import Record, VariantRecords, judge_steps
from sim.sweep.request import read_request
from tests.commands import as_json, refusal, rulesweep, stored_games

TUG = Path(__file__).with_name("sides.py")
QUICK = ("--workers", 1, "--no-report")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def won_by(winners, teams):
    seats = tuple(seat for seat, team in enumerate(teams, 1) if team in winners)
    return Result(seats, "finished", tuple(teams))


def places_of(teams):
    return [won_by(team, teams).winners for team in dict.fromkeys(teams)]


def drawn(rng, teams, odds, skill, games):
    """With chance `skill` the stronger bot's team wins, and otherwise each team by its `odds`."""
    names, tally = list(dict.fromkeys(teams)), {}
    for place in range(len(names)):
        chances = (1 - skill) * np.array(odds) + skill * np.eye(len(names))[place]
        for name, count in zip(names, rng.multinomial(games // len(names), chances), strict=True):
            tally[place, won_by(name, teams)] = count
    return rung_of("b", "a", places_of(teams), {kind: n for kind, n in tally.items() if n})


@pytest.mark.parametrize(
    ("teams", "odds", "skill", "games"),
    [
        ("abab", (0.5, 0.5), 0, 40),
        ("abbb", (0.9, 0.1), 0, 200),
        ("abbb", (0.99, 0.01), 0.02, 200),
        ("aabb", (0.7, 0.3), 0.9, 60),
        ("abcabc", (0.8, 0.15, 0.05), 0, 120),
        ("abcabc", (0.4, 0.3, 0.3), 0.4, 120),
    ],
)
def test_the_interval_covers_and_equal_bots_seldom_differ(teams, odds, skill, games):
    rng, sides = np.random.default_rng(1), len(odds)
    rungs = [drawn(rng, teams, odds, skill, games) for _ in range(500)]
    share = skill + (1 - skill) / sides
    truth = share / (share + (1 - share) / (sides - 1))
    assert np.mean([rung.score.low <= truth <= rung.score.high for rung in rungs]) > 0.93
    found = np.mean([rung.p_value < 0.05 for rung in rungs])
    assert found <= 0.05 if not skill else found > 0.95 or skill < 0.1


def test_the_test_of_two_teams_is_close_to_fishers():
    a, b = won_by("a", "abbb"), won_by("b", "abbb")
    rung = rung_of("b", "a", places_of("abbb"), {(0, a): 25, (0, b): 75, (1, a): 12, (1, b): 88})
    assert rung.score.value == pytest.approx((0.25 + 0.88) / 2)
    tail = sum(comb(100, wins) * comb(100, 37 - wins) for wins in range(25, 38)) / comb(200, 37)
    assert rung.p_value == pytest.approx(2 * tail, rel=0.05)


def test_a_shared_win_counts_at_its_share():
    tally = {(0, Result((1, 2), "end")): 6, (1, Result((2,), "end")): 6, (2, Result((), "end")): 6}
    rung = rung_of("b", "a", [(1,), (2,), (3,)], tally)
    share = (1 / 2 + 1 + 1 / 3) / 3
    assert rung.score.value == pytest.approx(share / (share + (1 - share) / 2))
    assert (rung.wins, rung.shared_wins, rung.draws, rung.games) == (6, 6, 6, 18)


def test_teams_that_are_dealt_leave_equal_bots_even_however_unequal_they_are():
    deals = set(permutations("abbb"))
    tally = {
        (seat, won_by(winner, deal)): games
        for seat in range(4)
        for deal in deals
        for winner, games in (("a", 9), ("b", 1))
    }
    rung = rung_of("b", "a", [(1,), (2,), (3,), (4,)], tally)
    assert (rung.score.value, rung.p_value, rung.seating) == (pytest.approx(0.5), 1, "dealt")


def test_it_says_if_the_teams_were_not_always_the_planned_ones():
    tally = {(0, won_by("a", "abab")): 9, (0, won_by("a", "aabb")): 1, (1, won_by("a", "abab")): 10}
    rung = rung_of("b", "a", places_of("abab"), tally)
    assert "In 1 game of 20" in warnings(judge([VariantRungs("default", {}, [rung])]))[0]


def test_the_stronger_bot_holds_each_whole_team_equally_often():
    words = ("teams=abab,aabb,abcabc,abbb", "skill=1", "--rungs", "low,middle", "--games", 11)
    result = as_json("ladder", TUG, *words, "--out", "run", *QUICK)
    rungs = [variant["rungs"][0] for variant in result["variants"]]
    assert {(r["score"]["value"], r["games"], r["seating"]) for r in rungs} == {(1, 12, "teams")}
    held = [
        ("".join(teams), "".join(t for t, bot in zip(teams, bots, strict=True) if bot == "middle"))
        for teams, bots in stored_games(Path("run")).select("result.teams", "bots").rows()
    ]
    for teams in ("abab", "aabb", "abcabc", "abbb"):
        assert {held.count((teams, t * teams.count(t))) for t in teams} == {12 // len(set(teams))}


def test_a_side_that_always_wins_is_not_taken_for_skill():
    words = ("teams=abab,aabb,abcabc,abbb", "skill=0", "tilt=1", "--rungs", "low,middle")
    for variant in as_json("ladder", TUG, *words, "--games", 12, *QUICK)["variants"]:
        rung = variant["rungs"][0]
        assert (rung["score"]["value"], rung["p_adjusted"]) == (pytest.approx(0.5), 1)


def test_with_dealt_teams_the_stronger_bot_has_one_seat_and_the_reader_is_told():
    words = ("ladder", TUG, "dealt=false,true", "skill=1", "--rungs", "low,middle", "--games", 40)
    result = as_json(*words, *QUICK)
    rung = result["variants"][1]["rungs"][0]
    assert (rung["wins"], rung["seating"], result["comparisons"]) == (40, "dealt", [])
    assert rung["score"]["value"] == pytest.approx((1 / 2) / (1 / 2 + 1 / 6))
    text = " ".join(rulesweep(*words, *QUICK).stdout.split())
    assert "cannot be given a team" in text and "is not compared with dealt=true" in text


def test_in_a_cooperative_game_each_bot_has_a_win_rate():
    words = ("teams=aaa", "skill=0.8,0", "tilt=0.1", "--rungs", "low,middle,scripted,twin")
    result = as_json("ladder", TUG, *words, "--out", "run", "--workers", 1)
    skilled, lucky = result["variants"]
    rates = [bot["win_rate"]["value"] for bot in skilled["bots"]]
    assert result["measure"] == "win_rate"
    assert rates == pytest.approx([0.1, 0.5, 0.9, 0.9], abs=0.08)
    assert [rung["significant"] for rung in skilled["rungs"]] == [True, True, False]
    assert not any(rung["significant"] for rung in [*lucky["rungs"], lucky["climb"]])
    page = Path("run/report.md").read_text()
    assert "**skill=0.0** rewards skill less than **skill=0.8**: the gain in win rate" in page
    assert "50%" not in page.partition("How to read")[2]


@pytest.mark.parametrize(("teams", "points"), [("aa", 1), ("A", -1)])
def test_a_game_that_is_only_about_its_score_has_a_mean_score(teams, points):
    words = (f"teams={teams}", f"points={points}", "--rungs", "low,middle", "--games", 100)
    result = as_json("ladder", TUG, *words, *QUICK)
    (variant,) = result["variants"]
    means = [bot["mean_score"]["value"] for bot in variant["bots"]]
    assert result["measure"] == "score"
    assert means == pytest.approx([3.5 * points, 8.5 * points], abs=0.6)
    assert variant["rungs"][0]["gain"]["low"] < 5 < variant["rungs"][0]["gain"]["high"]


def test_equal_bots_on_one_side_seldom_give_any_finding():
    rng, false = np.random.default_rng(3), 0
    for _ in range(600):
        wins = rng.binomial(60, [[0.5], [0.1], [0.9]], (3, 3)).tolist()
        tables = [[Record(str(b), n, 60 - n, 0) for b, n in enumerate(row)] for row in wins]
        ladder = judge_steps([VariantRecords(str(i), {}, t, []) for i, t in enumerate(tables)])
        steps = [step for variant in ladder.variants for step in [*variant.steps, variant.climb]]
        false += any(test.significant for test in [*ladder.comparisons, *steps])
    assert false <= 0.05 * 600


def test_a_cooperative_variant_cannot_share_a_ladder_with_a_competitive_one():
    assert "run a ladder for each" in refusal("ladder", TUG, "teams=abab,aaaa")


def notes(bots, fixed_seats=False, **rules):
    options = {"rules": rules, "bots": bots, "fixed_seats": fixed_seats}
    variants = read_request(str(TUG), options).manifest.variants
    return [note for variant in variants for note in variant.notes if "bot" in note]


@pytest.mark.parametrize(
    ("teams", "lineups", "fixed"),
    [
        ("abab", ["low,middle,low,middle"], False),
        ("abcabc", ["low,middle,middle,low,middle,middle"], False),
        ("aabb", ["low,low,middle,middle", "middle,middle,low,low"], True),
        ("abbb", ["low,middle,middle,middle", "middle,low,low,low"], True),
    ],
)
def test_a_sweep_tells_of_mixed_partners_and_how_to_avoid_them(teams, lineups, fixed):
    (note,) = notes(["low,middle"], teams=teams)
    often = "75% of the games" if teams == "abbb" else "every game"
    assert f"makes low and middle partners in {often}" in note
    assert f"give --bots {' --bots '.join(lineups)}{' --fixed-seats' * fixed}, or" in note
    assert notes(lineups, fixed, teams=teams) == []


def test_other_line_ups_and_tables_get_the_note_that_fits():
    assert "50% of the games" in notes(["low,low,middle"], teams="aabb")[0]
    assert "any of the bots may be partners" in notes(["low,middle"], dealt=True)[0]
    assert "win together" in notes(["low,middle"], teams="aaa")[0]
    assert notes(["low,middle"], teams="ABC") == notes(["low"]) == []
