"""`auto` in each command, on a game whose best bot is known. Its allowance is cut to be quick."""

import json
from pathlib import Path

import pytest

import sim
from sim.loading import load_game
from sim.studies.auto import entrants
from sim.sweep.plan import seat_pick
from sim.sweep.request import read_request
from sim.sweep.run import read_manifest
from sim.sweep.session import Options
from sim.workflows.auto import default_pick
from tests.commands import as_json, refusal, rulesweep
from tests.games.hidden_choices import SEALED
from tests.pages import words

PICKS = Path(__file__).with_name("picks.py").read_text("utf-8")
QUICK = ("--workers", 1, "--no-report")
WITHOUT_BOTS = "BOTS = {}\n"
OPTED_IN = 'from sim.engine import default_bot\nState = default_bot("auto")(State)\n'


@pytest.fixture(autouse=True)
def small(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(entrants, "MOST_EFFORT", 40_000)
    monkeypatch.setattr(entrants, "LEAST_EFFORT", 10_000)
    monkeypatch.setattr(entrants, "MOST_TRIAL_EFFORT", 10_000)


def game(more=""):
    Path("picks.py").write_text(PICKS + more, "utf-8")
    return "picks.py"


def sweep(more="", rules=None, **options):
    options = {"bots": "auto", "workers": 1, "report": False, "twins": 0} | options
    return sim.run_sweep(game(more), rules, **options)


def pick(run):
    return read_manifest(run.path).auto


def printed(run):
    return words(rulesweep("report", run.path, "--no-report").stdout)


def test_the_best_bot_plays_and_the_report_says_why():
    run = sweep(report=True)
    assert (pick(run).bot, {bout.rival for bout in pick(run).bouts if bout.low > 0.5}) == (
        "five",
        {"middling", "random"},
    )
    assert {each.bot: each.reason for each in pick(run).left_out} == {
        "mcts:50": "too_dear",
        "learned": "too_dear",
    }
    assert run.games()["bots"][0].to_list() == ["auto", "auto"]
    assert run.games()["result.scores"].explode().min() >= 12  # only a 5 is ever picked
    said = printed(run)
    assert "played by auto (five) bots" in said and "random play" not in said
    assert "auto picked “five”, which beat every other bot in its trial." in said
    assert "“mcts:50” and “learned” were left out as too slow for this run." in said
    for page in ("report.md", "report.html"):
        assert "which beat every other bot" in (run.path / page).read_text("utf-8")


def test_the_pick_depends_on_no_worker_and_outlasts_a_larger_sweep():
    first = sweep(out="one")
    assert default_pick("picks.py", Options(workers=2)).bouts == pick(first).bouts
    before = pick(first)
    larger = sweep(rules={"worth": [1, -1]}, out="one")
    assert pick(larger) == before.model_copy(update={"kept": True})


def test_a_pick_that_was_made_for_another_sweep_is_not_promised_again():
    def told(**options):
        run = sweep(OPTED_IN, out="run", **{"bots": None} | options)
        return "has kept the pick that it made for an earlier sweep" in printed(run)

    assert not told() and not told(measures={"long": "turns > 3"})
    assert told(games=50) and not told() and told(bots="auto", report=True)
    assert "repeats the run, if auto picks **five** again:" in Path("run/report.md").read_text()
    assert not told(bots="auto", fresh=True)


def test_the_trials_rules_have_the_names_of_the_sweeps_variants():
    run = sweep(rules={"top": [5, 6], "worth": [1, 2]}, bots=["auto", "five"])
    assert pick(run).tried_under == ["top=5 worth=1", "top=6 worth=1", "top=6 worth=2"]
    named = sweep(variants={"plain": {}, "short": {"top": 4}}, out="named")
    assert [each.under for each in pick(named).left_out if each.bot == "five"] == ["short"]
    assert pick(sweep(rules={"top": 6}, out="one")).tried_under == ["top=6"]


def test_a_bot_that_fails_under_any_variant_is_left_out():
    run = sweep(rules={"top": [5, 4, 6, 7, 8]})
    assert pick(run).bot == "middling"
    assert "left out “five”: a game with it failed under top=4." in printed(run)
    assert "illegal move 5" in printed(run)


def test_a_bot_that_fails_only_against_another_is_left_out_alone():
    fussy = (
        "BOTS['fussy'] = lambda state: 5 // (state.points[1 - state.mover] not in range(1, 6))\n"
    )
    found = pick(sweep(fussy))
    assert found.bot == "five"
    assert [each.bot for each in found.left_out if each.reason == "failed"] == ["fussy"]


def test_a_fault_that_stops_every_bot_is_an_error():
    with pytest.raises(sim.RulesweepError, match="ZeroDivisionError"):
        sweep(WITHOUT_BOTS + "def redraw(state, rules, seat, rng):\n    1 / 0\n")


def test_a_bot_that_is_good_only_under_the_baseline_is_not_taken_on_trust():
    run = sweep(rules={"worth": [1, -1, -2]})
    assert pick(run).bot != "five"
    assert f"“five” beat “{pick(run).bot}” under worth=1. One bot plays" in printed(run)


def test_where_choices_do_nothing_the_report_says_so():
    assert "is not shown to beat random play" in printed(sweep(rules={"worth": 0}))
    drawn = sweep("def finish_by_score(state, scores):\n    finish(state, NOBODY)\n", out="drawn")
    assert pick(drawn).bot == "middling" and "No game of the trial had a winner" in printed(drawn)


@pytest.mark.parametrize(
    ("rules", "measure"),
    [
        ({"goal": 28}, "win_rate"),
        ({"players": 1}, "score"),
        ({"players": 4, "partners": True}, "head_to_head"),
        ({"players": [1, 3]}, "head_to_head"),
    ],
)
def test_each_kind_of_game_has_its_own_measure(rules, measure):
    found = pick(sweep(rules=rules))
    assert (found.bot, found.measure, found.beats("random")) == ("five", measure, True)


def test_less_time_gets_a_smaller_search_but_not_random_play(monkeypatch):
    monkeypatch.setattr(entrants, "MOST_EFFORT", 300_000)
    monkeypatch.setattr(entrants, "MOST_TRIAL_EFFORT", 150_000)
    monkeypatch.setattr(entrants, "LEARNERS", ("learned:1000000",))
    assert pick(sweep(WITHOUT_BOTS, games=10)).bot == "mcts:25"
    monkeypatch.setattr(entrants, "MOST_EFFORT", 1_000)  # too little for any
    assert pick(sweep(WITHOUT_BOTS, games=10, fresh=True)).bot == "mcts:10"


def test_a_bot_that_only_the_trial_cannot_afford_is_not_called_slow_for_the_run():
    few, many = (sweep(games=games, out=str(games)) for games in (2, 900))
    assert [pick(run).left_out[0].in_trial for run in (few, many)] == [True, False]
    assert "trying “mcts:50” would take about" in printed(few)
    assert "times the time that the trial has, and “learned”" in printed(few)
    assert "trying" not in printed(many)


def test_a_learner_is_picked_and_trained_as_often_as_asked(monkeypatch):
    monkeypatch.setattr(entrants, "MOST_EFFORT", 100_000)
    monkeypatch.setattr(entrants, "MOST_TRIAL_EFFORT", 20_000)
    monkeypatch.setattr(entrants, "LEARNERS", ("learned:1000000", "learned:400"))
    run = sweep(WITHOUT_BOTS, trainings=2)
    (variant,) = read_manifest(run.path).variants
    assert (variant.players[0], variant.trainings) == ("learned:400", 2)
    assert "“learned:400” was trained 2 times, on 400 games against itself." in printed(run)
    assert "random play" not in printed(run)


def test_a_game_can_make_auto_its_default_which_then_spends_less():
    run = sweep(OPTED_IN, bots=None)
    assert (pick(run).bot, pick(run).quick) == ("five", True)
    assert "Name auto as the bot, with --fresh" in printed(run)
    assert "no scripted bot" not in printed(run)
    assert not pick(sweep(OPTED_IN, fresh=True)).quick


def test_a_default_bot_is_checked_and_scripted_keeps_its_meaning():
    loaded = load_game(game(OPTED_IN + "BOTS['scripted'] = five\n"))
    assert (loaded.default_bot, loaded.bot_name("scripted")) == ("auto", "scripted")
    assert "did you mean five" in refusal("games", game(OPTED_IN.replace('"auto"', '"fiv"')))
    assert "with the name of a bot" in refusal("games", game(OPTED_IN.replace('("auto")', "")))


def test_a_games_own_auto_wins_and_any_other_game_is_pointed_to_ours():
    assert pick(sweep("BOTS['auto'] = middling\n")) is None
    (variant,) = read_request(game(), {}).manifest.variants
    assert variant.bots[0] == "mcts:50" and "The bot auto finds the strongest" in variant.notes[0]


def test_where_only_random_may_play_the_others_are_left_out():
    pytest.importorskip("pyspiel")
    run = sim.run_sweep("openspiel:liars_dice", bots="auto", games=4, workers=1, report=False)
    assert (pick(run).bot, {each.reason for each in pick(run).left_out}) == ("random", {"refused"})
    assert "“mcts:50” and “learned” cannot play this game." in printed(run)


def test_the_notes_on_a_variant_go_by_the_bot_that_was_picked():
    Path("sealed.py").write_text(SEALED, "utf-8")
    for bot, biased in (("mcts:10", True), ("learned", False)):
        request = read_request("sealed.py", {"bots": "auto"})
        (variant,) = request.manifest.variants
        for _ in range(2):
            seat_pick(request.game, variant, bot)
        assert sum("may favour a seat" in note for note in variant.notes) == biased
        assert (bool(variant.hidden_choices), variant.trainings) == (biased, 1 if biased else 8)


def test_trainings_are_in_a_key_only_where_they_can_matter():
    def key(bots, **options):
        return read_request(game(), {"bots": bots} | options).manifest.variants[0].key

    assert key("five", trainings=3) == key("five")
    for bots in ("auto", "five,learned:50"):
        assert key(bots, trainings=3) != key(bots) == key(bots, trainings=8)
    assert "trainings" in refusal("sweep", game(), "--trainings", 1)
    assert "type it as --trainings" in refusal("sweep", game(), "trainings=3")


def test_a_rule_may_be_called_trainings():
    source = game("class Rules(Rules):\n    trainings: int = variant(1, doc='Drills.')\n")
    manifest = read_request(source, {"sweep": {"trainings": "1,2"}, "trainings": 3}).manifest
    assert [variant.rules["trainings"] for variant in manifest.variants] == [1, 2]
    assert "trainings=1,2 --games 40 --trainings 3" in manifest.command


def test_a_ladder_tells_that_auto_is_one_of_its_other_rungs():
    ladder = ("ladder", game(), "--games", 20, "--workers", 1, "--out", "run", "--rungs")
    found = as_json(*ladder, "random,five,auto")
    assert found["auto"]["bot"] == "five"
    assert "are the very same bot" in Path("run/report.md").read_text("utf-8")
    assert "auto" not in as_json(*ladder, "random,five", "--no-report")


@pytest.mark.parametrize(
    ("bots", "stronger", "checks", "note"),
    [
        ("middling", "auto", 2, None),
        ("five", "auto", 1, "auto picked five, so the same bot would have played both"),
        ("auto", "middling", 1, "middling would have played it, and is no stronger"),
        ("mcts:2", "auto", 2, "That five plays better is assumed"),
    ],
)
def test_a_stronger_check_does_not_pretend(bots, stronger, checks, note):
    lines = [f"bots = '{bots}'", f"stronger_bots = '{stronger}'", "budget = 30", "[[claim]]"]
    lines += ["id = 'short'", "says = 'It is short.'", "metric = 'turns'", "at_most = 9"]
    Path("picks.claims.toml").write_text("\n".join(lines), "utf-8")
    (claim,) = as_json("claims", game(), *QUICK)["claims"]
    assert len(claim["checks"]) == checks
    assert [note in each for each in claim["notes"]] == [True] * bool(note)


def test_tune_gives_all_its_variants_the_one_pick():
    tune = ("tune", game(), "top=5..7", "--target", "turns=..9", "--budget", 200, "--out", "run")
    assert "auto picked five" in words(rulesweep(*tune, "--bots", "auto", *QUICK).stdout)
    assert {each.players for each in read_manifest(Path("run")).variants} == {("five", "five")}
    assert json.loads(Path("run/summary.json").read_text("utf-8"))["auto"]["bot"] == "five"
