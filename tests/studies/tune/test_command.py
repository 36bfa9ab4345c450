import json
import shlex
from pathlib import Path

import polars as pl
import pytest

from tests.commands import as_json, batch_files, refusal, rulesweep, stored_games

DIALS = Path(__file__).with_name("dials.py")
QUIZ = Path(__file__).parent.parent / "quiz.py"
PLAY = ("--bots", "random", "--workers", 1, "--out", "run")
FAIR = ("--target", "first_player_edge=-2%..2%")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def said(*words):
    return " ".join(rulesweep("tune", *words).stdout.split())


def test_it_finds_the_setting_and_reports_only_fresh_games():
    dials = ("a=0..9", "b=0..9", "c=0..9")
    result = as_json("tune", DIALS, *dials, "--target=turns=24..26", *FAIR, "--budget=60k", *PLAY)
    best = result["best"][0]
    assert best["rules"] == {"a": 7, "b": 3, "c": 8} and best["meets_targets"] is True
    games = stored_games(Path("run"))
    assert len(games) == result["games_played"] <= 60_000
    name = "a=7 b=3 c=8 bots=random"
    searched = games.filter(variant=name)["turns"]
    fresh = games.filter(variant=f"{name} (confirmation)")["turns"]
    assert best["games"] == len(fresh)
    assert best["metrics"]["turns"]["value"] == pytest.approx(fresh.mean())
    assert (searched.head(100) == fresh.head(100)).mean() < 0.3
    assert best["metrics"]["minutes"] is not None


def test_a_resumed_run_and_one_among_other_games_give_the_same_result():
    words = ("tune", DIALS, "a=4..9", "c=6..9", "b=3", *FAIR, *PLAY)
    result = as_json(*words, "--budget", 3000)
    for file in batch_files(Path("run"))[::3]:
        file.unlink()
    assert as_json(*words, "--budget", 3000) == result
    as_json(*words, "--budget", 5000)
    assert as_json(*words, "--budget", 3000) == result
    assert json.loads(Path("run/summary.json").read_text()) == result
    command = shlex.split(json.loads(Path("run/run.json").read_text())["command"])
    assert as_json(*command[1:], "--workers", 2) == result


def test_it_says_when_nothing_meets_the_targets():
    text = said(DIALS, "a=0..9", "--target", "turns=50..", "--budget", 5000, *PLAY)
    assert "No variant was found that meets the targets. The closest is a=9" in text


def test_it_says_when_the_games_cannot_tell():
    words = (DIALS, "a=7", "b=3", "c=7,8", *FAIR, "--budget", 400, *PLAY)
    assert "for first_player_edge the games cannot tell. Raise --budget" in said(*words)
    assert not any(best["meets_targets"] for best in as_json("tune", *words)["best"])


def test_a_measure_can_be_a_target_and_the_suggested_sweep_runs():
    words = ("--measure", "long=turns > 25", "--target", "long=40%..50%", "--budget", "10k")
    lines = rulesweep("tune", DIALS, "a=0..9", "b=3", *words, *PLAY).stdout.splitlines()
    assert "The targets are met by a=7." in lines
    command = next(line for line in lines if "rulesweep sweep" in line).partition("rulesweep")[2]
    swept = as_json(*shlex.split(command), "--games", 10, "--no-report", "--workers", 1)
    assert [variant["name"] for variant in swept["variants"]] == ["a=2", "a=7"]


def test_median_minutes_are_those_of_the_default_rules():
    words = ("--pace", "median_minutes=21", "--target", "minutes_median=25..", "--budget", 5000)
    result = as_json("tune", DIALS, "a=8,9", *words, *PLAY)
    for best in result["best"]:
        turns = best["metrics"]["turns_median"]["value"]
        assert best["metrics"]["minutes_median"]["value"] == pytest.approx(turns, rel=0.1)
    assert len(stored_games(Path("run"))) == result["games_played"] <= 5000


def test_a_line_up_and_a_seat_that_only_some_variants_have():
    targets = ("--target", "seat_wins.3=10%..", "--target", "bot_wins.scripted=0.9..")
    words = ("players=1..3", "skill=0,1", "--bots", "scripted,low", *targets, "--budget", 2000)
    best = as_json("tune", QUIZ, *words, "--workers", 1, "--out", "run")["best"][0]
    assert best["changes"] == {"players": 3, "skill": 1} and best["meets_targets"]
    assert stored_games(Path("run")).select(pl.col("bots").list.len().min()).item() == 2


def test_a_metric_that_no_game_gives():
    text = said(QUIZ, "skill=0,1", "stalls=1", *FAIR, "--budget", 200, *PLAY)
    assert "first_player_edge cannot be measured" in text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a=3", *FAIR], "two or more values"),
        (["a=0..9"], "give 1 to 10 targets"),
        (["a=0..10", *FAIR], "a: 10 is too large"),
        (["a=0..1000000000", *FAIR], "past the limit of 10,000"),
        (["a=8,9", "b=9", "c=9", *FAIR], "the dials may add up to 24 at most"),
        (["a=0..9", *FAIR, "--budget", "99"], "budget: 99 is too small"),
        (["a=0..9", *FAIR, "--bots", "random", "--bots", "mcts:5"], "one line-up"),
        (["a=0..9", "--target", "snowball=..0"], "needs a standing"),
        (["a=0..9", "--target", "seat_wins.3=..0"], "is not a metric"),
        (["a=0..9", "--target", "x=..5", "--measure", "x=turns > 3"], "write 5% as"),
        (["a=0..9", "--target", "x=..5", "--measure", "x=turn"], "did you mean turns?"),
    ],
)
def test_bad_input_is_refused_before_any_game(words, message):
    assert message in refusal("tune", DIALS, *words)
    assert not Path("runs").exists()
