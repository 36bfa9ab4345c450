"""`rulesweep claims`, from the file to the verdicts, on a game whose truth is known."""

import json
import shutil

import pytest

from sim.report.prose.claim_notes import cautions
from sim.studies.claims.conclusions import find
from sim.sweep.session import Session
from tests.commands import as_json, batch_files, refusal, rulesweep, stored_games
from tests.stats.made_up import race
from tests.studies.claims.made_up import COIN, claim, made_up_games, study, write

WINS = 'metric = "seat_wins.1"; '
TRUE = claim("true", 'metric = "turns"; rules = {length = 15}; versus = {}; lower_by = "10%"')
FALSE = claim("false", 'measure = "turns > 20"; at_least = "90%"')
OPEN = claim("open", WINS + "at_least = 0.5")
FUN = claim("fun", 'not_testable = "Bots have none."')
PLAIN = ("--workers", 1, "--no-report")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def by_id(*words):
    return {found["id"]: found for found in as_json("claims", *words, *PLAIN)["claims"]}


def only(tmp_path, keys, *words, **head):
    return by_id(write(tmp_path, claim("x", keys), **head), *words)["x"]


def test_each_verdict_is_reached_and_stored(tmp_path):
    found = by_id(write(tmp_path, TRUE, FALSE, OPEN, FUN))
    assert [(c["verdict"], c["firm"]) for c in found.values()] == [
        ("supported", True),
        ("refuted", True),
        ("inconclusive", False),
        ("not_testable", False),
    ]
    checks = found["true"]["checks"]
    assert [(check["bots"][0], check["reading"]) for check in checks] == [
        ("scripted", {}),
        ("clever", {}),
        ("scripted", {"side": "tails"}),
        ("scripted", {"width": 7}),
        ("scripted", {"width": 10}),
    ]
    assert checks[0]["estimate"]["low"] < -0.25 < checks[0]["estimate"]["high"] < -0.1
    assert (checks[0]["games"], found["open"]["checks"][0]["games"]) == (100, 800)
    assert "marks" in found["true"]["notes"][0]
    assert (found["fun"]["checks"], found["fun"]["reason"]) == ([], "Bots have none.")
    stored = json.loads((tmp_path / "runs/mine-claims/claims.json").read_text())
    assert stored["claims"] == list(found.values())


def test_a_verdict_says_what_it_depends_on(tmp_path):
    found = only(tmp_path, WINS + "rules = {chance = 0.1, skill = 0.8}; at_most = 0.5")
    assert (found["verdict"], found["firm"]) == ("supported", False)
    assert found["depends_on"] == (
        "It depends on the bots and how the rules are read: "
        "it is refuted with clever bots and side=tails."
    )


def test_a_check_without_enough_games_is_not_counted_as_agreeing(tmp_path):
    head = 'stronger_bots = "clever"; stronger_budget = 2'
    found = only(tmp_path, 'metric = "turns"; at_most = 21', head=head)
    assert found["firm"] and found["checks"][1]["verdict"] == "inconclusive"
    assert "3 of 4" in found["depends_on"] and "ran out" in found["depends_on"]


def test_a_claims_own_reading_stays_and_its_own_checks_are_made(tmp_path):
    keys = WINS + 'rules = {side = "tails", chance = 0.9}; at_most = 0.3; [[claim.check]]; '
    keys += 'name = "other seat"; rules = {side = "heads"}; metric = "seat_wins.2"'
    found = only(tmp_path, keys, head="stronger_bots = no; [readings]; width = []; marks = [2, 3]")
    assert [(check["name"], check["verdict"]) for check in found["checks"]] == [
        ("scripted bots", "supported"),
        ("other seat", "supported"),
        ("marks=[2,3]", "supported"),
    ]


@pytest.mark.parametrize(
    ("rules", "verdict", "kind"),
    [("best = 0.1", "refuted", "proof"), ("best = 0.5", "supported", "main")],
)
def test_proven_bounds_outrank_the_bots_where_they_decide(tmp_path, rules, verdict, kind):
    keys = f'metric = "seat_wins.2"; rules = {{chance = 0.9, {rules}}}; at_most = 0.5; '
    found = only(tmp_path, keys + "best_play = true")
    assert found["checks"][0]["verdict"] == "supported"
    assert (found["verdict"], found["checks"][found["decided_by"]]["kind"]) == (verdict, kind)
    assert "no bounds for best play, width=7: that width is too large; try 8." in str(
        found["notes"]
    )
    quick = only(tmp_path, keys + "best_play = true", "--quick")
    assert quick["verdict"] == "supported" and "--quick leaves them out" in quick["notes"][0]


def test_the_first_bots_wins_are_compared_under_two_rules(tmp_path):
    keys = 'metric = "bot_wins"; rules = {skill = 0.5}; versus = {}; higher_by = "10 points"; '
    (main,) = only(tmp_path, keys + 'bots = "clever,scripted"', "--quick")["checks"]
    assert main["estimate"]["low"] < 0.25 < main["estimate"]["high"]
    assert (main["verdict"], main["scale"], main["notes"]) == ("supported", "difference", [])
    (main,) = only(tmp_path, keys + 'bots = "scripted,clever"', "--quick")["checks"]
    assert main["notes"] == ["These games do not show that scripted is the stronger bot."]


@pytest.mark.parametrize(
    ("bar", "verdict"),
    [("at_least = 30", "supported"), ("at_least = 31", "inconclusive"), ("at_most = 9", "refuted")],
)
def test_a_count_of_distinct_values_is_only_a_lower_bound(tmp_path, bar, verdict):
    keys = f'distinct = "dealt"; where = "dealt > 10"; rules = {{boards = 40}}; {bar}'
    (main,) = only(tmp_path, keys, "--quick")["checks"]
    assert main["verdict"] == verdict and main["estimate"]["high"] is None
    assert 25 < main["estimate"]["low"] <= 30


@pytest.mark.parametrize(("tilt", "verdict"), [(0.3, "supported"), (0.0, "refuted")])
def test_a_spread_over_boards_leaves_out_the_noise(tmp_path, tilt, verdict):
    keys = WINS + f'rules = {{tilt = {tilt}}}; spread_over = {{board = "1..20"}}; at_least = 0.15'
    (main,) = only(tmp_path, keys, "--quick", "--budget", "1k")["checks"]
    assert (main["verdict"], main["games"]) == (verdict, 50)
    assert main["estimate"]["low"] <= tilt <= main["estimate"]["high"]


@pytest.mark.parametrize(
    ("keys", "warned"),
    [
        ('metric = "turns"; rules = {max_turns = 22}; at_most = 25', True),
        ('metric = "turns"; rules = {max_turns = 22}; at_least = 25', True),
        ('metric = "turns"; rules = {max_turns = 22}; at_least = 15', False),
        ('metric = "turns_median"; rules = {max_turns = 15}; at_most = 18', True),
        ('metric = "turns_p10"; rules = {length = 10, max_turns = 14}; at_most = 18', False),
        ('metric = "turns"; rules = {max_turns = 17}; versus = {}; lower_by = "5%"', True),
        ('metric = "turns"; rules = {length = 9}; versus = {max_turns = 17}; lower_by = 2', False),
        (WINS + "rules = {max_turns = 17}; at_most = 0.3", True),
        (WINS + "rules = {max_turns = 23}; at_most = 0.9", False),
        ('metric = "unfinished"; rules = {max_turns = 17}; at_least = 0.3', False),
    ],
)
def test_a_verdict_that_unfinished_games_could_overturn_says_so(tmp_path, keys, warned):
    (main,) = only(tmp_path, keys, "--quick")["checks"]
    assert main["verdict"] != "inconclusive"
    assert any("could overturn" in note for note in main["notes"]) == warned


@pytest.mark.parametrize(
    ("loop", "said"), [(-0.05, "is below zero, so it has no feedback loop"), (0, "may be zero")]
)
def test_a_baseline_without_a_loop_is_named(tmp_path, loop, said):
    keys = 'metric = "snowball"; rules = {length = 9}; versus = {}; lower_by = "50%"'
    planned = study(write(tmp_path, claim("x", keys)), quick=True)
    tables = {9: race(800, feedback=-0.2, logs=False), 20: race(800, feedback=loop, logs=False)}
    games = made_up_games(planned, lambda variant: tables[variant.rules["length"]])
    (found,) = find(planned, games).claims
    assert found.verdict == "supported" and said in cautions(found)[0]


def test_what_is_shown_beside_a_claim(tmp_path):
    tabled = 'not_testable = "No."; show = ["turns", "long"]; show_over = {length = "10..30:10"}'
    timed = 'metric = "minutes_median"; between = [1, 2]'
    tossed = WINS + "at_most = 0.9; coin_toss = [1, 3]"
    head = '[measures]; long = "turns > 25"; [pace]; median_minutes = 10'
    path = write(tmp_path, claim("a", tabled), claim("b", timed), claim("c", tossed), head=head)
    found = by_id(path, "--quick")
    rows = {row["name"]: row["metrics"] for row in found["a"]["shown"]}
    assert [round(row["turns"]["value"], -1) for row in rows.values()] == [10, 20, 30]
    assert [row["long"]["value"] for row in rows.values()] == [0, 0, 1]
    assert found["b"]["checks"][0]["estimate"]["value"] == pytest.approx(10, rel=0.15)
    numbers = [float(word) for word in found["b"]["notes"][0].split() if word[0].isdigit()]
    minutes = found["b"]["checks"][0]["estimate"]["value"]
    assert numbers[1:] == pytest.approx([numbers[0] / minutes, 2 * numbers[0] / minutes], abs=0.1)
    assert "a seat with 1 against 3 would win 25.00%" in found["c"]["notes"][0]


@pytest.mark.parametrize(
    ("pace", "words"), [("", "an assumed pace"), ("timed_moves = 90", "a partly measured pace")]
)
def test_a_claim_on_minutes_says_what_its_pace_rests_on(tmp_path, pace, words):
    timed = claim("a", 'metric = "minutes_median"; at_most = 100')
    path = write(tmp_path, timed, head=f"[pace]; {pace}")
    assert f"Minutes rest on {words}," in by_id(path, "--quick")["a"]["notes"][0]
    rulesweep("claims", path, "--quick", "--workers", 1, "--out", tmp_path / "run")
    assert f"at {words}" in (tmp_path / "run" / "report.md").read_text("utf-8")


def test_strict_fails_unless_every_testable_claim_is_supported(tmp_path):
    rulesweep("claims", write(tmp_path, TRUE, FUN), "--strict", "--quick", *PLAIN)
    for other, named in ((FALSE, "false (refuted)"), (OPEN, "open (inconclusive)")):
        path = write(tmp_path, TRUE, other)
        rulesweep("claims", path, "--quick", *PLAIN)
        failed = rulesweep("claims", path, "--strict", "--quick", "--json", *PLAIN, status=1)
        assert named in failed.stderr and len(json.loads(failed.stdout)["claims"]) == 2


def test_the_budget_caps_every_check_and_raises_them_in_proportion(tmp_path):
    path = write(tmp_path, OPEN, head='stronger_bots = "clever"; stronger_budget = 40')
    budgets = {
        limit: [check.budget for check in study(path, budget=limit).claims[0].checks][:3]
        for limit in (None, 30, 100, 1600)
    }
    assert budgets == {
        None: [800, 40, 200],
        30: [30] * 3,
        100: [100, 40, 100],
        1600: [1600, 80, 400],
    }
    assert len(by_id(path, "--budget", 1)["open"]["checks"]) == 5


def test_claims_share_games_and_no_result_depends_on_what_else_is_stored(tmp_path):
    alone = by_id(write(tmp_path, TRUE), "--quick", "--out", "alone")
    path = write(tmp_path, OPEN, FALSE, TRUE)
    assert by_id(path, "--quick", "--out", "all")["true"] == alone["true"]
    assert len(stored_games(tmp_path / "all")) == 800 + 100
    files = batch_files(tmp_path / "all")
    assert by_id(write(tmp_path, TRUE), "--quick", "--out", "all") == alone
    assert batch_files(tmp_path / "all") == files
    assert by_id(path, "--quick", "--seed", 2)["true"]["checks"] != alone["true"]["checks"]


def test_a_broken_off_run_goes_on_to_the_same_end(tmp_path, monkeypatch):
    path, play = write(tmp_path, TRUE, OPEN), Session.play
    unbroken = by_id(path, "--out", "unbroken")

    def fail_after_a_look(session, variants):
        play(session, variants)
        raise OSError(28, "No space left")

    with monkeypatch.context() as patch:
        patch.setattr(Session, "play", fail_after_a_look)
        rulesweep("claims", path, "--out", "broken", *PLAIN, status=1)
    assert by_id(path, "--out", "broken") == unbroken
    assert stored_games(tmp_path / "broken").equals(stored_games(tmp_path / "unbroken"))


def test_a_users_game_has_its_claims_beside_it_or_named(tmp_path):
    shutil.copy(COIN, "toss.py")
    assert "no toss.claims.toml or claims.toml" in refusal("claims", "toss.py")
    (tmp_path / "other.toml").write_text(FALSE)
    assert list(by_id("toss.py", "other.toml", "--quick")) == ["false"]
    assert "other.toml: game is missing" in refusal("claims", "other.toml")
    write(tmp_path, FALSE, name="claims.toml")
    assert "is about coin, not toss" in refusal("claims", "toss.py")
    (tmp_path / "toss.claims.toml").write_text(TRUE)
    assert list(by_id("toss.py", "--quick")) == ["true"]


def test_files_about_one_game_share_a_folder_and_other_games_get_their_own(tmp_path):
    shutil.copy(COIN, "toss.py")
    (tmp_path / "c.toml").write_text('game = "toss.py"\n' + TRUE)
    a, b = write(tmp_path, FALSE, name="a.toml"), write(tmp_path, TRUE, name="b.toml")
    found = as_json("claims", a, "c.toml", b, a, "--quick", "--out", "out", *PLAIN)["claims"]
    assert [(c["game"], c["id"]) for c in found] == [
        ("coin", "false"),
        ("coin", "true"),
        ("toss", "true"),
    ]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["coin", "toss"]
    (tmp_path / "c.toml").write_text('game = "toss.py"\n' + claim("x", "metric = 3"))
    refusal("claims", a, "c.toml", "--out", "never")
    assert not (tmp_path / "never").exists()


def test_a_users_own_bot_lies_beside_the_claims_file(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/bot.py").write_text("def sly(state):\n    return 'clever'\n")
    keys = 'metric = "counter.clever"; at_least = 0.5'
    found = only(tmp_path / "deep", keys, head='stronger_bots = "bot.py:sly"')
    assert [check["verdict"] for check in found["checks"][:2]] == ["refuted", "supported"]


def test_many_unfinished_games_put_a_caution_on_a_mean_over_steps(tmp_path):
    planned = study(write(tmp_path, claim("x", 'metric = "volatility"; at_most = 9')), quick=True)
    for limit, notes in ((None, 0), (20, 1)):
        table = race(100, limit=limit, logs=False)
        games = made_up_games(planned, lambda _, table=table: table)
        assert len(find(planned, games).claims[0].checks[0].notes) == notes
