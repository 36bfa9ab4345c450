"""Claims and tuning on `settled` and on the order of play, in a race whose truth is known."""

import shutil
from pathlib import Path

import polars as pl
import pytest

from sim.stats.settled import fair_race
from tests.commands import as_json, rulesweep
from tests.studies.claims.made_up import SPRINT, claim, write

PLAY = ("--workers", 1, "--out", "run")
DEALT = "rules = {gift = 99}; "
OPEN = claim("open", 'metric = "settled.0"; at_most = "20%"')


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def judged(*claims, rounds=3):
    path = write(Path(), *claims, head=f"[rules]; rounds = {rounds}", game=SPRINT)
    found = as_json("claims", path, "--quick", "--no-report", *PLAY)["claims"]
    return {each["id"]: each for each in found}


def twinned():
    """Games with twins, by the key of their variant."""
    counts = {}
    for file in Path("run/twins").glob("*.parquet"):
        key = file.name.partition("-")[0]
        counts[key] = counts.get(key, 0) + pl.read_parquet(file)["game"].n_unique()
    return sorted(counts.values())


def test_the_deal_decides_nothing_of_a_fair_race_and_all_of_a_gifted_one():
    found = judged(
        OPEN,
        claim("gifted", DEALT + 'metric = "settled.0"; at_most = "20%"'),
        claim("more", DEALT + 'metric = "settled.50"; versus = {}; higher_by = "30 points"'),
        claim("no twins", 'metric = "snowball"; rules = {stride = 2}; at_most = 1'),
    )
    assert [c["verdict"] for c in found.values()] == ["supported", "refuted", *["supported"] * 2]
    fair, gifted = (found[id]["checks"][0] for id in ("open", "gifted"))
    assert fair["estimate"]["low"] < 0 < fair["estimate"]["high"]
    assert gifted["estimate"]["value"] == pytest.approx(1)
    more = found["more"]["checks"][0]
    assert more["sides"][1]["low"] < fair_race(50) < more["sides"][1]["high"]
    assert twinned() == sorted(max(each["games"], more["games"]) for each in (fair, gifted))


def test_twins_are_added_to_stored_games_and_resumed():
    judged(claim("turns", 'metric = "seat_wins.1"; at_least = 0.34'))
    assert twinned() == []
    among_others = judged(OPEN)
    min(Path("run/twins").iterdir()).unlink()
    assert judged(OPEN) == among_others
    shutil.rmtree("run")
    assert judged(OPEN) == among_others


def test_a_snowball_is_doubted_where_its_table_shows_that_the_deal_decides():
    keys = 'metric = "snowball"; at_most = 1; show = ["settled.0", "turns_p95"]'
    found = judged(claim("fair", keys), claim("gifted", DEALT + keys))
    assert [round(c["shown"][0]["metrics"]["settled.0"]["value"]) for c in found.values()] == [0, 1]
    said = ["The deal decides" in str(c["checks"][0]["notes"]) for c in found.values()]
    assert said == [False, True]


def test_the_first_player_is_whoever_starts():
    lots = "rules = {lots = true}; "
    found = judged(
        claim("edge", lots + 'metric = "first_player_edge"; between = [-0.03, 0.03]'),
        claim("order", lots + 'metric = "order_wins.1"; at_least = 0.6'),
        claim("seat", lots + 'metric = "seat_wins.1"; at_least = 0.6'),
        rounds=1,
    )
    assert [c["verdict"] for c in found.values()] == ["refuted", "supported", "refuted"]
    edge = found["edge"]["checks"][0]["estimate"]
    assert edge["low"] < 0.25 < edge["high"]


def test_a_solvers_bounds_on_seat_1_prove_nothing_about_another_first_player():
    keys = 'metric = "first_player_edge"; rules = {lots = true, rounds = 1}; at_most = 0.1; '
    keys += "best_play = true"
    path = write(Path(), claim("x", keys), head="stronger_bots = no", game=SPRINT)
    (found,) = as_json("claims", path, "--no-report", *PLAY)["claims"]
    assert found["verdict"] == "refuted" and "does not always start" in str(found["notes"])


def test_a_length_that_never_varied_is_shown_as_that():
    keys = 'metric = "turns"; at_most = 16; show = "turns"'
    path = write(Path(), claim("x", keys), head="", game=SPRINT)
    said = rulesweep("claims", path, "--quick", "--no-report", "--budget", 30, *PLAY).stdout
    assert "x: supported" in said and "Found: 16 turns (never varied)." in said
    assert "16 (never varied)" in said and " to 16" not in said


def tuned(*words):
    return ("tune", SPRINT, "rounds=3", *words, "--bots", "random", "--budget", 300, *PLAY)


def test_tuning_finds_the_rules_under_which_the_deal_decides():
    best = as_json(*tuned("gift=0,99", "--target", "settled.0=70%.."))["best"][0]
    assert (best["changes"], best["verdict"], best["poor_standing"]) == ({"gift": 99}, "met", None)


def test_tuning_says_when_it_aimed_by_a_poor_standing():
    words = tuned("shown=points,misses", "--target=comebacks=50%..", "--target=turns=5..7")
    found = as_json(*words)["best"]
    assert [(best["rules"]["shown"], best["poor_standing"]) for best in found] == [
        ("misses", "upside_down"),
        ("points", None),
    ]
    said = " ".join(rulesweep(*words).stdout.split())
    assert "But comebacks rests on a standing that predicts the winner upside down" in said
    assert "6 (never varied)" in said and twinned() == []
