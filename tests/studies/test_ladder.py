import json
import shlex
from pathlib import Path

import numpy as np
import pytest

from sim.report.prose.ladder import findings
from sim.report.prose.text import unmarked
from sim.stats.samples import wilson
from sim.studies.ladder.scores import Rung, VariantRungs, judge
from tests.commands import as_json, batch_files, refusal, rulesweep
from tests.report.browser import PHONE, browser, visit  # noqa: F401

QUIZ = Path(__file__).with_name("quiz.py")
QUICK = ("--workers", 1, "--no-report")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def played(rng, games, score, seats=2, undecided=0.0):
    """A rung whose stronger bot wins score / (1 - score) times as often as a weaker one."""
    wins = score / (score + (1 - score) * (seats - 1))
    chances = [(1 - undecided) * wins, (1 - undecided) * (1 - wins), undecided]
    return Rung("b", "a", seats, *rng.multinomial(games, chances).tolist(), 0)


def test_with_two_players_a_game_without_a_winner_is_half_a_win():
    score = Rung("b", "a", 2, 50, 20, 18, 12).score
    spread = np.std([1] * 50 + [0] * 20 + [0.5] * 30)
    assert score.value == pytest.approx(0.65)
    assert score.bounds == pytest.approx(wilson(0.65, spread, 100, 0.95))
    assert Rung("b", "a", 2, 0, 0, 100, 0).score.bounds == pytest.approx((0.4815, 0.5185), abs=1e-4)


@pytest.mark.parametrize("seats", [2, 3, 10])
def test_a_fair_share_scores_a_half_for_any_number_of_players(seats):
    rung = Rung("b", "a", seats, 40, 40 * (seats - 1), 7, 30)
    assert rung.score.value == pytest.approx(0.5)
    assert rung.p_value == 1


@pytest.mark.parametrize(("seats", "score"), [(2, 0.6), (2, 0.97), (4, 0.5), (6, 0.75)])
def test_the_interval_covers_the_true_score(seats, score):
    rng = np.random.default_rng(1)
    bounds = [played(rng, 120, score, seats).score.bounds for _ in range(2000)]
    assert 0.93 < np.mean([low <= score <= high for low, high in bounds]) < 0.985


@pytest.mark.parametrize(("games", "undecided"), [(12, 0), (200, 0), (200, 0.6)])
def test_equal_bots_seldom_give_any_finding(games, undecided):
    rng, false = np.random.default_rng(2), 0
    for _ in range(300):
        rungs = [[played(rng, games, 0.5, n, undecided) for _ in range(3)] for n in (2, 2, 3, 6)]
        ladder = judge([VariantRungs(str(i), {}, listed) for i, listed in enumerate(rungs)])
        tests = [*ladder.comparisons, *(rung for listed in rungs for rung in listed)]
        false += any(test.significant for test in tests)
    assert false <= 0.05 * 300


def test_the_words_tell_apart_wins_losses_and_doubt():
    counts = {("b", "a"): (90, 10), ("c", "b"): (20, 80), ("d", "c"): (53, 47)}
    rungs = [Rung(*bots, 2, *won, 0, 0) for bots, won in counts.items()]
    assert [unmarked(line) for line in findings(judge([VariantRungs("default", {}, rungs)]))] == [
        "Skill counts: b beats a. The ladder is out of order where c loses to b. "
        "These games cannot tell d from c."
    ]


def test_it_finds_the_rule_that_rewards_skill():
    words = ("ladder", QUIZ, "skill=0.4,0,0.9,0.41", "--rungs", "low,middle,scripted", *QUICK)
    result = as_json(*words, "--games", 600)
    for variant in result["variants"]:
        pairs = [(rung["stronger"], rung["weaker"]) for rung in variant["rungs"]]
        assert pairs == [("middle", "low"), ("scripted", "middle")]
        truth = 0.5 + variant["rules"]["skill"] / 2
        assert variant["mean_score"]["value"] == pytest.approx(truth, abs=0.045)
    text = " ".join(rulesweep(*words, "--games", 600).stdout.split())
    assert "skill=0.0 rewards skill less than skill=0.4" in text
    assert "skill=0.9 rewards skill more than skill=0.4" in text
    assert "found between skill=0.41 and skill=0.4; the stronger bot's mean score may diff" in text
    assert "With skill=0.0, no bot is shown to beat the one below it." in text


def test_a_seats_advantage_is_not_taken_for_skill():
    words = ("players=2,3,4", "first_wins=true", "--rungs", "low,scripted", "--games", 25)
    rungs = [variant["rungs"][0] for variant in as_json("ladder", QUIZ, *words, *QUICK)["variants"]]
    assert [rung["games"] for rung in rungs] == [26, 27, 28]
    assert [rung["score"]["value"] for rung in rungs] == pytest.approx([0.5] * 3)


def test_many_unfinished_games_are_pointed_out():
    text = rulesweep("ladder", QUIZ, "stalls=1", "--rungs", "low,middle", "--games", 20, *QUICK)
    assert "unfinished, which pulls scores to 50%: 100% of" in " ".join(text.stdout.split())


def test_a_longer_ladder_reuses_the_games_and_its_command_repeats_it():
    words = ("ladder", QUIZ, "--games", 30, "--out", "run", *QUICK)
    short, files = as_json(*words, "--rungs", "low,middle"), batch_files(Path("run"))
    long = as_json(*words, "--rungs", "low,middle,scripted")
    assert long["variants"][0]["rungs"][0]["score"] == short["variants"][0]["rungs"][0]["score"]
    assert set(files) < set(batch_files(Path("run")))
    assert json.loads(Path("run/summary.json").read_text()) == long
    command = shlex.split(json.loads(Path("run/run.json").read_text())["command"])
    assert as_json(*command[1:], *QUICK) == long


@pytest.mark.parametrize(
    ("added", "bots"),
    [
        ("", ["random", "scripted", "mcts:10", "mcts:40", "mcts:160"]),
        ("BOTS = {}", ["random", "mcts:10", "mcts:40", "mcts:160"]),
        ('LADDER = ("low", "MCTS:5")', ["low", "mcts:5"]),
    ],
)
def test_the_default_rungs_suit_the_game(added, bots):
    Path("own.py").write_text(QUIZ.read_text() + added)
    rungs = as_json("ladder", "own.py", "--games", 2, *QUICK)["variants"][0]["rungs"]
    assert [rungs[0]["weaker"], *(rung["stronger"] for rung in rungs)] == bots


def test_a_game_that_no_search_may_play_says_so():
    pytest.importorskip("pyspiel")
    assert "no bot to set against random" in refusal("ladder", "openspiel:liars_dice")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["players=2,1"], "players=2 sets two or more players against each other"),
        (["skil=1"], "did you mean skill?"),
        (["--rungs", "low"], "--rungs: give 2 to 20 bots"),
        (["--rungs", "low,midle"], "did you mean middle?"),
        (["--rungs", "low,middle,LOW"], "low is on the ladder twice"),
        (["--games", "0"], "the least is 1"),
        (["skill=0..1:0.001"], "past the limit of 2,000"),
    ],
)
def test_bad_input_is_refused_before_any_game(words, message):
    assert message in refusal("ladder", QUIZ, *words)
    assert not Path("runs").exists()


def test_the_page_fits_a_phone_and_keeps_text_as_text(visit):  # noqa: F811
    words = ("skill=0,1", "--rungs", "low,middle,scripted", "--games", 40, "--workers", 1)
    rulesweep("ladder", QUIZ, *words, "--out", "run")
    opened = visit(Path("run/report.html"), width=PHONE)
    assert opened.problems == [] and opened.overflowing() == []
    assert opened.page.inner_text("h1").startswith("Quiz <b>night</b>")
    assert opened.page.evaluate("document.images[0].naturalWidth") > 0
    assert "**skill=1.0** rewards skill more than" in Path("run/report.md").read_text()
