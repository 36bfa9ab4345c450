import json
import shlex
from pathlib import Path

import pytest

from tests.commands import as_json, batch_files, refusal, rulesweep
from tests.studies.impact.small_games import KEYS, written

STALL = Path(__file__).with_name("stall.py")
QUICK = ("--bots", "greedy", "--games", 100, "--workers", 1)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_resumes_and_gives_the_same_on_any_number_of_workers():
    typed = ("impact", STALL, "stall=planted", "--bots", "random", "--games", 100, "--no-report")
    first = as_json(*typed, "--workers", 1, "--out", "run")
    assert first == json.loads(Path("run/summary.json").read_text())
    files = batch_files(Path("run"))
    files[3].unlink()
    next(Path("run/choices").iterdir()).unlink()
    assert as_json(*shlex.split(first["command"])[1:], "--no-report", "--out", "run") == first
    assert as_json(*typed, "--workers", 2, "--out", "other") == first


def test_another_bot_or_size_in_the_same_folder_is_not_mixed_with_the_first():
    typed = ("impact", STALL, "stall=odd", "--workers", 1, "--no-report")
    as_json(*typed, "--bots", "last", "--games", 200, "--out", "run")
    for more in (("--bots", "greedy", "--games", 60), ("--bots", "last", "--games", 30)):
        assert as_json(*typed, *more, "--out", "run") == as_json(
            *typed, *more, "--out", "new", "--fresh"
        )


def test_the_page_keeps_names_as_text_and_its_replay_shows_the_ban():
    printed = rulesweep("impact", STALL, "stall=odd", *QUICK, "--out", "run").stdout
    assert "“<b>$x$ & [red]” is a must" in printed
    page, markdown = (Path(f"run/report.{kind}").read_text() for kind in ("html", "md"))
    assert (
        "<b>$x$" not in page + markdown.partition("```")[0] and "&lt;b&gt;$x$ &amp; [red]" in page
    )
    assert page.count('<img src="data:image/png') == 3 == len(list(Path("run/figures").iterdir()))
    command = next(line for line in markdown.splitlines() if line.startswith("rulesweep replay"))
    shown = rulesweep(*(word.replace("RUN", "run") for word in shlex.split(command)[1:])).stdout
    assert shown.count("=1,2") == shown.count("[red]', cost") == 3


def test_an_adapted_game_replays_also_when_its_trainings_are_lost(tmp_path):
    typed = ("impact", written(tmp_path, KEYS), "--bots", "learned:200", "--trainings", 2)
    as_json(*typed, "--games", 40, "--moves", "door", "--workers", 1, "--no-report", "--out", "run")
    names = [each["name"] for each in json.loads(Path("run/run.json").read_text())["variants"]]
    replay = (
        "replay",
        "run",
        "--variant",
        next(n for n in names if "door, adapted" in n),
        "--game",
        1,
    )
    shown = rulesweep(*replay).stdout
    for file in Path("run/learned").iterdir():
        file.unlink()
    assert rulesweep(*replay).stdout == shown and ": door" not in shown


def test_a_fault_that_only_a_forced_move_shows_can_be_seen_again(tmp_path):
    text = KEYS.replace("    end_turn", '    assert move != "wall"\n    end_turn')
    game = written(tmp_path, text + 'BOTS = {"first": lambda moves: moves[0]}')
    said = rulesweep("impact", game, "--bots", "first", "--workers", 1, status=1).stderr
    again = said.partition("To see it again: rulesweep ")[2].splitlines()[0]
    assert 'assert move != "wall"' in rulesweep(*shlex.split(again), status=1).stderr


def test_a_move_with_a_comma_can_be_named():
    found = as_json("impact", STALL, "stall=odd", *QUICK, "--no-report", "--moves", "=1,2")
    assert [move["name"] for move in found["variants"][0]["moves"]] == ["=1,2"]


@pytest.mark.parametrize(
    "typed, message",
    [
        (["--bots", "greedy,random"], "every seat the same bot"),
        (["--bots", "greedy", "--moves", "Z"], "--moves: Z is not a move"),
        (["--bots", "greedy", "--against", "cots"], "did you mean cost?"),
        (["--games", "2000000"], "past impact's limit"),
        (["gem=1..21"], "21 variants are past"),
    ],
)
def test_bad_input_is_named(typed, message):
    assert message in refusal("impact", STALL, "--workers", 1, *typed)
