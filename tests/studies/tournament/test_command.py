import json
import shlex
import shutil
from pathlib import Path

import pytest

import sim
from tests.commands import ROOT, as_json, batch_files, refusal, rulesweep, stored_games
from tests.pages import blocks, words

HANDS = Path(__file__).with_name("hands.py")
SIDES, QUIZ = (HANDS.parent.with_name(name) for name in ("sides.py", "quiz.py"))
QUICK = ("--workers", 1, "--no-report")
THREE = ("--bots", "rock,paper,scissors")
NO_CHANCE = """
from sim.engine import GameState, end_turn, finish

class State(GameState):
    left: int = 10

def start(state, rules, rng): pass
def legal_moves(state, rules): return [1, 2]
def apply(state, rules, move, rng):
    state.left -= move
    end_turn(state)
    if state.left <= 0:
        finish(state, state.mover)
    else:
        state.mover = 1 - state.mover

BOTS = {"one": lambda: 1, "two": lambda: 2, "either": lambda rng: rng.choice([1, 2])}
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def first(*typed):
    return as_json("tournament", *typed, *QUICK)["variants"][0]


def scores(variant):
    return {(pair["bot"], pair["rival"]): pair["score"]["value"] for pair in variant["pairs"]}


def test_a_planted_cycle_is_found_and_so_is_the_rule_that_breaks_it():
    found = as_json("tournament", HANDS, "blunt=no,yes", *THREE, "--games", 200, *QUICK)
    cycle, broken = found["variants"]
    assert (cycle["cycles"], cycle["dominant"]) == ([["rock", "scissors", "paper"]], None)
    assert all(0.1 < r["low"] < 1 / 3 < r["high"] < 0.6 for r in cycle["mix_ranges"].values())
    assert scores(cycle)["paper", "rock"] == pytest.approx(0.8, abs=0.07)
    assert scores(cycle)["rock", "paper"] == pytest.approx(1 - scores(cycle)["paper", "rock"])
    assert (broken["cycles"], broken["dominant"], broken["mix"]) == ([], "paper", {"paper": 1.0})
    assert [each["bot"] for each in broken["ranking"]] == ["paper", "rock", "scissors"]
    moved = {c["bot"] for c in found["comparisons"] if c["significant"] and not c["rival"]}
    assert moved == {"paper", "scissors"} and len(found["mix_changes"]) == 3


@pytest.mark.parametrize("players", [2, 3])
def test_among_identical_bots_nothing_is_found(players):
    own = first(HANDS, f"players={players}", "--bots", "rock,stone,flint", "--games", 120)
    assert (own["cycles"], own["dominant"]) == ([], None)
    assert {(r["low"], r["high"]) for r in own["mix_ranges"].values()} == {(0, 1)}
    assert not any(pair["significant"] or pair["repeats"] for pair in own["pairs"])


def test_with_four_seats_each_bot_is_the_one_alone_in_turn():
    typed = (HANDS, "players=4", "crowding=-5,5", "skill=1", "--bots", "rock,paper", "--games", 40)
    apart, together = as_json("tournament", *typed, *QUICK)["variants"]
    assert [*scores(apart).values()] == [1, 1] and [*scores(together).values()] == [0, 0]
    assert all(0.3 < r["low"] < r["high"] < 0.7 for r in apart["mix_ranges"].values())
    assert all((r["low"], r["high"]) == (0, 1) for r in together["mix_ranges"].values())
    assert apart["dominant"] is together["dominant"] is None
    assert first(HANDS, "players=4", "--bots", "rock,paper", "--games", 80)["dominant"] == "paper"


@pytest.mark.parametrize("rule", ["teams=abab", "teams=abbb", "teams=ABC"])
def test_a_pair_has_the_score_of_the_same_rung(rule):
    size = ("--games", 60, *QUICK)
    rung = as_json("ladder", SIDES, rule, "--rungs", "middle,low", *size)["variants"][0]["rungs"][0]
    own = as_json("tournament", SIDES, rule, "--bots", "low,middle", *size)["variants"][0]
    assert own["pairs"][0]["score"] == rung["score"] and own["dominant"] == "middle"


@pytest.mark.parametrize(("rule", "measure"), [("points=0", "win_rate"), ("points=-1", "score")])
def test_with_one_side_each_bot_has_a_table_of_its_own(rule, measure):
    typed = ("tournament", SIDES, "teams=aa", rule, "--games", 150, *QUICK)
    found = as_json(*typed)
    own = found["variants"][0]
    assert found["measure"] == measure and found["bots"] == ["low", "middle", "scripted", "twin"]
    assert [each["bot"] for each in own["ranking"]][2:] == ["middle", "low"]
    assert (own["dominant"], own["mix"]) == (None, {"scripted": 0.5, "twin": 0.5})
    assert scores(own)["twin", "low"] == -scores(own)["low", "twin"] > 0
    assert "low does worse than every other bot" in words(rulesweep(*typed).stdout)


def test_one_game_played_over_and_over_is_called_that():
    Path("nim.py").write_text(NO_CHANCE)
    repeated = {
        (p["bot"], p["rival"]) for p in first("nim.py", "--games", 40)["pairs"] if p["repeats"]
    }
    assert repeated == {("one", "two"), ("two", "one")}
    text = words(rulesweep("tournament", "nim.py", "--games", 40, *QUICK).stdout)
    assert (
        "one game for each seating, repeated: one against two." in text
        and "), never varied" in text
    )


def test_it_plays_only_what_is_missing_whatever_the_order_of_the_bots():
    two = first(HANDS, "--bots", "rock,paper", "--games", 20, "--out", "run")
    files = batch_files(Path("run"))
    three = first(
        HANDS, "--bots", "scissors,paper", "--bots", "rock", "--games", 20, "--out", "run"
    )
    assert scores(two).items() < scores(three).items()
    assert set(files) < set(batch_files(Path("run"))) and len(stored_games(Path("run"))) == 60
    command = json.loads(Path("run/run.json").read_text())["command"]
    assert as_json(*shlex.split(command)[1:], *QUICK)["variants"][0] == three


def test_a_folder_replays_and_reports_even_without_its_game():
    shutil.copy(HANDS, "mine.py")
    rulesweep("tournament", "mine.py", *THREE, "--games", 60, "--out", "run", *QUICK)
    typed = ("tournament", "mine.py", "--bots", "rock,paper", "--games", 30, "--out", "run")
    found = as_json(*typed, *QUICK)
    match = found["variants"][0]["pairs"][0]["matches"][0]
    assert as_json("replay", "run", "--variant", match, "--game", 3)["matches_stored"]
    Path("mine.py").unlink()
    assert as_json("report", "run") == found == json.loads(Path("run/summary.json").read_text())
    page, markdown = (Path(f"run/report.{kind}").read_text("utf-8") for kind in ("html", "md"))
    assert "Hands &lt;b&gt;up" in page and page.count("<img") == 2 and "left out" not in page
    assert "**paper** is dominant" in markdown and Path("run/figures/pairs-1.png").exists()
    assert "for a sweep" in refusal("report", "run", "--pace", "slow")
    for file in batch_files(Path("run")):
        file.unlink()
    assert "lacks some of its games" in refusal("report", "run")


def test_the_python_api_gives_what_the_command_does():
    study = sim.run_tournament(
        HANDS, {"skill": [0.5, 1]}, bots=["rock", "paper"], games=20, workers=1, report=False
    )
    typed = (HANDS, "skill=0.5,1", "--bots", "rock,paper", "--games", 20, *QUICK)
    assert study.summary == as_json("tournament", *typed)
    assert study.path == Path("runs/hands-tournament-skill").absolute()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ((HANDS, "--bots", "rock"), "give 2 to 20 bots"),
        ((HANDS, "--bots", "rock,Rock"), "rock is in the tournament twice"),
        ((HANDS, "--bots", "rock,papr"), "did you mean paper?"),
        ((HANDS, "crowding=1..201"), "past the limit of 2,000"),
        ((QUIZ, "players=1,2"), "run a tournament for each"),
    ],
)
def test_bad_input_is_refused_before_any_game(typed, message):
    assert message in refusal("tournament", *typed)
    assert not Path("runs").exists()


def test_the_examples_of_the_manual_print_what_it_says():
    printed = ""
    for language, text in blocks("tournament.md"):
        if language == "sh":
            _, command, game, *rest = shlex.split(text)
            printed = rulesweep(command, ROOT / game, *rest, *QUICK).stdout
        else:
            assert words(text) in words(printed)
