"""Claims files as people write them, as they get them wrong, and as they are shipped."""

import pytest

from sim.loading import built_in_names, load_game
from sim.report.prose.claim_tests import threshold_words
from sim.studies.claims.request import own_claims
from sim.studies.claims.results import Target
from tests.commands import CONNECT_FOUR, ROOT, refusal
from tests.studies.claims.made_up import COIN, claim, study, write

TURNS, WINS = 'metric = "turns"; ', 'metric = "seat_wins.1"; '
GOOD = TURNS + "at_least = 1"
VERSUS = "rules = {length = 9}; versus = {}; "


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (GOOD + "; at_leest = 2", "at_leest is not a key of a claim; did you mean at_least?"),
        ('metric = "turn"; at_least = 1', "claim x: metric: turn is not a metric of coin; did you"),
        ('metric = "seat_wins.3"; at_least = 1', "seat_wins.3 is not a metric"),
        ('measure = "dealt >"; at_least = 1', "not a whole SQL expression"),
        ('distinct = "board"; at_least = 1', "board is not a column"),
        ("at_least = 1", "say what to measure"),
        ('metric = "turns"', "it has no threshold"),
        (GOOD + '; measure = "turns"', "both metric and measure"),
        (GOOD + '; where = "turns > 1"', "where goes with a measure"),
        (GOOD + "; between = [1, 2]", "both at_least and between"),
        (GOOD + "; versus = {length = 9}", "with versus, give one of"),
        (TURNS + "lower_by = 1", "lower_by needs versus"),
        (TURNS + "versus = {length = 20}; lower_by = 1", "the rules to compare are the same"),
        (TURNS + VERSUS + 'lower_by = "-5%"', "without a minus sign"),
        (TURNS + VERSUS + 'lower_by = "5,5%"', "write decimals as 0.5"),
        (TURNS + VERSUS + 'lower_by = "2 points"', "does not fit this metric"),
        (WINS + VERSUS + "lower_by = 2", 'write 0.02 or "2 points"'),
        (WINS + "at_least = 25", 'write 0.25 or "25%"'),
        (TURNS + 'at_least = "5%"', "does not fit this metric"),
        (TURNS + "at_least = true", "true is not a number"),
        (TURNS + "at_least = nan", "nan is not a number"),
        (TURNS + "between = [15, 8]", "swap them"),
        (TURNS + "between = [-inf, inf]", "it has no end"),
        (TURNS + "between = 8", "between takes two numbers"),
        (GOOD + "; rules = {lenght = 9}", "rules: lenght is not a rule of coin; did you mean"),
        (GOOD + "; rules = 3", "3 is not a table"),
        (GOOD + '; bots = "clevr"', "bots: clevr is not a bot of coin"),
        (GOOD + "; bots = false", "somebody has to play"),
        (GOOD + "; budget = 0", "budget: 0 is too small"),
        (GOOD + "; best_play = true", "a solver bounds only"),
        (GOOD + "; coin_toss = [1]", "each of the 2 seats"),
        (GOOD + "; coin_toss = [0, 0]", "cannot have these standings"),
        (GOOD + '; show = ["fun"]', "show: fun is not a metric"),
        (GOOD + '; spread_over = {board = "1..3"}', "at least 10 values"),
        (GOOD + '; spread_over = {board = "1..1000000000"}', "past the limit of 1,000"),
        (GOOD + "; [[claim.check]]; rules = {}", "check: name is missing"),
        (GOOD + '; [[claim.check]]; name = "a"; metric = "draws"', "same kind of thing"),
        ('metric = "bot_wins"; at_least = 0.5', "needs different bots"),
        ("not_testable = true", "give the reason"),
        ('not_testable = "No."; at_least = 1', "both not_testable and at_least"),
    ],
)
def test_a_faulty_claim_is_refused_before_any_game(tmp_path, keys, message):
    path = write(tmp_path, claim("fine", GOOD), claim("x", keys))
    said = refusal("claims", path, "--quick", "--out", tmp_path / "run")
    assert message in said and "mine.toml" in said and "claim x" in said
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("head", "claims", "message"),
    [
        ("", "", "it has no claims"),
        ("claim = 3", "", "claim number 1: 3 is not a table"),
        ("", '[[claim]]\nsays = "Yes."', "claim number 1: id is missing"),
        ("", claim("a", GOOD) + claim("A", GOOD), "another claim has this id"),
        ("", claim("a", GOOD) * 201, "the limit is 200"),
        ("budgte = 5", claim("a", GOOD), "line 2: budgte is not a key of a claims file"),
        ("[readings]; width = [7, 99]", claim("a", GOOD), "readings: width: 99 is too large"),
        ("[pace]; preset = fast", claim("a", GOOD), "fast is not a preset"),
        ('[measures]; a = "nope"', claim("a", GOOD), "nope is not a column"),
        ('stronger_bots = "mcts"', claim("a", GOOD), "as in mcts:1000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_file_is_refused(tmp_path, head, claims, message):
    assert message in refusal("claims", write(tmp_path, claims, head=head))


def test_faulty_arguments_are_refused(tmp_path):
    assert "there is no such file" in refusal("claims", tmp_path / "none.toml")
    assert "budget: lots is not a number" in refusal("claims", COIN, "--budget", "lots")


def test_what_a_game_lacks_is_refused(tmp_path):
    path = tmp_path / "four.toml"
    for keys, message in (
        ('metric = "snowball"; at_least = 0', "needs a standing"),
        (WINS + "at_least = 0.5; best_play = yes", "has no solver"),
        (WINS + "at_least = 0.5; coin_toss = [1, 1]", "defines no fair_chances"),
    ):
        path.write_text(f'game = "{CONNECT_FOUR.as_posix()}"\n' + claim("x", keys))
        assert message in refusal("claims", path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_be_written_as_people_write(tmp_path, encoding):
    lines = [f'Game = "{COIN.as_posix()}"', "Games = 10k", "Stronger-Bots = CLEVER", "[Claim]"]
    lines += ["ID = 1", "Says = “Короче.”", "Metric = Seat_Wins.1", "Implied = yes", "Show = Turns"]
    lines += ["Rules = { Max-Turns = 1_0, side = Tails }", "Versus = {}", "Lower-By = 5 %"]
    (tmp_path / "mine.toml").write_bytes("\r\n".join(lines).encode(encoding))
    (read,) = study(tmp_path / "mine.toml").claims
    assert (read.form.id, read.form.says, read.form.implied) == ("1", "Короче.", True)
    assert read.side_names == ["max_turns=10 side=tails", "default rules"]
    assert (read.threshold.scale, read.threshold.target) == ("change", Target(high=-0.05))
    assert (read.checks[0].budget, read.checks[1].name) == (10_000, "clever bots")


def test_a_file_about_a_built_in_game_gets_the_shipped_checks(tmp_path):
    (tmp_path / "mine.toml").write_text('game = "barrage"\n' + claim("x", GOOD))
    own, shipped = (
        study(target).claims[0].checks for target in (tmp_path / "mine.toml", "barrage")
    )
    assert [(c.name, c.budget) for c in own] == [(c.name, c.budget) for c in shipped]


@pytest.mark.parametrize("game", built_in_names())
def test_shipped_claims_are_visible_and_checked_under_every_reading(game):
    loaded = load_game(game)
    assert own_claims(loaded).samefile(ROOT / f"configs/claims/{game}.toml")
    readings = {p.name for p in loaded.rules_class.parameters().values() if p.kind == "reading"}
    for planned in study(game).claims:
        changed = {rule for c in planned.checks if c.kind == "reading" for rule in c.reading}
        assert changed == (readings if planned.checks else set())


def test_the_shipped_thresholds_stay_as_they_were_fixed():
    found = {
        c.form.id: c.threshold and threshold_words(c.threshold, c.checks[0].subject.unit)
        for game in ("barrage", "bluff", "yama")
        for c in study(game, quick=True).claims
    }
    fixes = ("no-wilds", "pool", "player-pool", "believe", "help")
    assert found == {
        "barrage-minutes": "between 8 and 15 minutes",
        "barrage-chain-shortens": "at least 5% lower",
        "barrage-range-dynamic": "at least 5% higher",
        "barrage-currents-dynamic": "at least 5% higher",
        "barrage-wind-agency": "at least 2 points higher",
        "barrage-currents-choice": "at least 2 points higher",
        "barrage-currents-hold": "at least 10% higher",
        "barrage-dozen-mines": "at least 25%",
        "barrage-puzzle": None,
        "bluff-no-wilds-shorter": "at least 5% lower",
        "bluff-no-wilds-quicker": None,
        "bluff-one-die-hopeless": "at most 2%",
        "bluff-pool-keeps-edge": "at most 5.25%",
        "bluff-pool-more-fun": None,
        "bluff-player-pool-helps": "at least 50% higher",
        "bluff-eating-19-to-1": "at least 99%",
        "bluff-two-losses": "at most 12.5%",
        "bluff-three-losses": "at most 12.5%",
        "bluff-loop": "at least 0.2% a step",
        **{f"bluff-fix-{fix}": "at least 50% lower" for fix in fixes},
        "bluff-eating-needs-belief": "at least 5% lower",
        "bluff-best-4-to-6": None,
        "yama-many-boards": "at least 10,000",
        "yama-fair-start": "between −5 and 5 points",
        "yama-wins-by-capture": "at least 10%",
        "yama-wins-by-fall": "at least 10%",
        "yama-boards-matter": "at least 2%",
    }
