"""A misspelt ending, tag, bot or variant in a measure never gives 0%."""

import json
import random

import polars as pl
import pytest

from sim.inputs.errors import InputError
from sim.stats.catalogue import check_measures, check_measuring, pick_metric
from sim.stats.samples import Share
from sim.stats.sql.columns import Context
from sim.stats.sql.values import MeasureError
from sim.stats.sql_measures import measure_expression
from sim.stats.summarise import summarise
from sim.sweep.manifest import Measure
from tests.commands import COIN, as_json, refusal
from tests.stats.made_up import made_up_run, measured, table
from tests.stats.sql_reference import TAGGED, random_games

CONTEXT = Context(bots=["random", "mcts:10"], variants=["long", "short"])
SPELLINGS = [  # a text, one of its values, and a slip
    ("side", "north", "nroth"),
    ("faction[winner]", "orcs", "orks"),
    ("array_get(array_reverse(faction), 1)", "orcs", "orks"),
    ("coalesce(faction[1], 'none')", "none", "orks"),
    ("if(turns > 3, side, ending)", "ahead", "ahaed"),
    ("upper(faction[1])", "ORCS", "ORKS"),
    ("left(lower(faction[1]), 3)", "dwa", "dwo"),
    ("ending", "level", "draw"),
    ("bots[1]", "random", "radnom"),
    ("variant", "short", "shrot"),
]
TESTS = [
    *("{} = '{}'", "'{1}' == {0}", "({}) <> ('{}')", "'{1}' != {0}", "{} IS DISTINCT FROM '{}'"),
    *("{} IN ('{}')", "{0} NOT IN ({0}, '{1}')", "'{1}' IN ({0})", "{} = ANY(['{}'])"),
    *("CASE {} WHEN '{}' THEN true END", "nullif({}, '{}') IS NULL", "array_contains([{}], '{}')"),
    *("{} LIKE '{}%'", "{} NOT ILIKE '%{}'", "{0} BETWEEN '{1}' AND '{1}'"),
    *("starts_with({}, '{}')", "ends_with({}, '{}')", "strpos({}, '{}') > 0"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), SPELLINGS)
def test_every_way_to_compare_takes_a_value_and_refuses_a_slip(text, right, wrong):
    for form in TESTS:
        check_measures({"m": Measure(expression=form.format(text, right))}, TAGGED, CONTEXT)
        slip = form.format(text, wrong)
        for measure in Measure(expression=slip), Measure(expression="turns", where=slip):
            with pytest.raises(InputError, match=f"it can be .*'{right}'"):
                check_measures({"m": measure}, TAGGED, CONTEXT)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("array_contains(faction, 'orc')", "did you mean orcs?"),
        ("faction = ['elves', 'orc']", "did you mean orcs?"),
        ("faction[1] = 2", "compared with a number; it can be 'elves', 'Dwarves', 'orcs'"),
        ("array_contains(faction, 2)", "compared with a number"),
        ("board = 'north'", "compared with a number"),
        ("faction[1] = bots[1]", "is never a bot"),
    ],
)
def test_other_tests_that_no_game_can_meet_are_refused(text, message):
    with pytest.raises(InputError) as raised:
        check_measures({"m": Measure(expression=text)}, TAGGED, CONTEXT)
    assert message in str(raised.value)


@pytest.mark.parametrize("text", ["'Orcs' = faction[1]", "upper(faction[1]) IN ('orcs')"])
def test_a_value_in_another_case_is_that_value(text):
    rows, games = random_games(random.Random(1), 30)
    found = games.select(measure_expression(Measure(expression=text), TAGGED)).to_series()
    assert found.sum() == sum(row["faction"][0] == "orcs" for row in rows) > 0


def two_variants(game=TAGGED, **measures):
    def games(side, bot):
        rows = table(turns=[1, 2], bots=[[bot] * 2] * 2).with_columns(gold=0.0)
        return rows.with_columns(side=pl.Series(["north", side]), faction=pl.lit(["orcs", None]))

    tables = {"a": games("north", "random"), "b": games("süd-ost", "mcts:10")}
    measures = {name: Measure(expression=text) for name, text in measures.items()}
    run = made_up_run(tables, game=game, measures=measures)
    return run.manifest, summarise(run.manifest, run.scan)


def shares(summary, name):
    return [each.metrics[name] and each.metrics[name].value for each in summary.variants]


def test_a_value_that_a_variant_never_has_is_a_true_zero():
    manifest, summary = two_variants(
        rare="faction[1] = 'elves'", bot="bots[1] = 'random'", name="variant = 'b'"
    )
    check_measuring(manifest)
    assert [shares(summary, name) for name in manifest.measures] == [[0, 0], [1, 0], [0, 1]]


DOUBTFUL = [
    *("winner > 0", "winner = 0", "winner = NULL", "winner = 1 OR 2", "(1 < turns) < 5"),
    *("faction[winner - 1] = 'orcs'", "faction[0] = 'orcs'", "substr(side, 0, 2) = 'no'"),
    *("turns BETWEEN 9 AND 2", "9 < turns < 2", "log(2, turns)", "variant = 'players=3'"),
    *("bots[winner] = 'mcts:5'", "array_contains(bots, 'my/bot.py:wise')"),
    *("bots[1] = 'auto'", "bots[1] = 'learned'", "bots[1] = 'learned:64'"),
    *("bots[1] LIKE 'mcts:5%'", "ends_with(bots[1], 'wise')", "upper(bots[1]) = 'MCTS:5'"),
]


def test_a_doubtful_measure_stops_no_sweep_and_is_null_with_a_note():
    manifest, summary = two_variants(**{f"m{n}": text for n, text in enumerate(DOUBTFUL)})
    check_measuring(manifest)
    for name in manifest.measures:
        assert shares(summary, name) == [None, None]
        assert f"{name} is missing" in str(summary.variants[0].notes)


@pytest.mark.parametrize("text", DOUBTFUL)
def test_a_doubt_hides_no_slip(text):
    slip = Measure(expression=f"if(({text}) IS NULL, 'north', side) = 'nroth'")
    with pytest.raises(InputError, match="did you mean north"):
        check_measures({"m": slip}, TAGGED, CONTEXT)


def test_a_claim_or_a_target_cannot_use_a_doubtful_measure():
    with pytest.raises(InputError, match=r"measure m: .*every winner"):
        pick_metric("m", TAGGED, 2, ["random"], {"m": Measure(expression="winner > 0")})


def test_a_bot_that_sits_out_may_be_one_of_several_choices():
    _, summary = two_variants(
        among="bots[1] IN ('mcts:5', 'random')", either="bots[1] = 'mcts:5' OR bots[1] = 'random'"
    )
    assert shares(summary, "among") == shares(summary, "either") == [1, 0]


def test_a_run_that_lists_no_names_goes_by_the_games_of_all_its_variants():
    counters = [counter.model_copy(update={"names": []}) for counter in TAGGED.counters]
    _, summary = two_variants(
        TAGGED.model_copy(update={"counters": counters}),
        south="side = 'süd-ost'",
        orcs="faction[1] = 'orcs'",
        slip="faction[1] = 'Orcs'",
    )
    assert [shares(summary, name) for name in ("south", "orcs")] == [[0, 0.5], [1, 1]]
    assert shares(summary, "slip") == [None, None]
    assert "'Orcs' is not a stored value of faction" in summary.variants[0].notes[0]


def test_a_stored_measure_that_is_now_refused_is_null_with_a_note():
    manifest, summary = two_variants(drawn="winner = 0", bot="bots[1] = 'mcts'")
    check_measuring(manifest, stored=manifest.measures)
    with pytest.raises(InputError, match="measure bot: "):
        check_measuring(manifest, stored={"drawn": manifest.measures["drawn"]})
    assert shares(summary, "drawn") == shares(summary, "bot") == [None, None]
    assert "drawn is missing" in json.dumps(summary.to_json())


def test_a_variant_has_its_present_name_whatever_its_files_say():
    games = measured(table(turns=[1, 2]))
    games.rows = games.rows.with_columns(variant=pl.lit("earlier"))
    assert games.sample(Measure(expression="variant = 'only'")) == Share(2, 2)


def test_a_study_needs_the_bot_in_the_line_up_that_it_measures():
    games = measured(table(turns=[1]), kind="claims")
    other = games.variant.model_copy(update={"name": "other", "bots": ["random"] * 2})
    games.manifest.variants.append(other)
    with pytest.raises(MeasureError, match="'random' is not a bot"):
        games.sample(Measure(expression="bots[1] = 'random'"))


def test_a_file_for_more_seats_or_other_bots_still_runs(tmp_path):
    measures = ("--measure", "fifth=winner = 5", "--measure", "idle=bots[1] = 'random'")
    asked = ("--games", 10, "--bots", "mcts:2", "--no-report", "--out", tmp_path)
    metrics = as_json("sweep", COIN, *asked, *measures)["variants"][0]["metrics"]
    assert metrics["fifth"]["value"] == metrics["idle"]["value"] == 0


def test_a_doubtful_measure_that_is_no_target_does_not_stop_a_tune(tmp_path):
    asked = ("--target", "turns=1..99", "--measure", "m=winner > 0", "--bots", "random")
    found = as_json("tune", COIN, "boards=1..2", *asked, "--budget", 1000, "--out", tmp_path)
    assert found["best"][0]["metrics"]["m"] is None


def test_commands_refuse_a_slip_before_they_play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    slip = "bots[1] = 'radnom'"
    lines = [f"game = {json.dumps(str(COIN))}", 'bots = "random"', "[measures]", f'm = "{slip}"']
    lines += ["[[claim]]", 'id = "a"', 'says = "It is so."', 'metric = "m"', 'at_least = "5%"']
    (tmp_path / "claims.toml").write_text("\n".join(lines))
    measure = ("--bots", "random", "--measure", f"m={slip}")
    for words in (
        ("sweep", COIN, *measure),
        ("tune", COIN, "boards=1..9", "--target", "m=40%..50%", *measure),
        ("claims", "claims.toml"),
    ):
        assert "did you mean random?" in " ".join(refusal(*words).split())
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize("subject", ['measure = "true"', 'distinct = "turns"'])
def test_a_claims_own_where_is_checked_before_play(subject, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [f"game = {json.dumps(str(COIN))}", 'bots = "random"', "[[claim]]", 'id = "a"']
    lines += ['says = "It is so."', subject, """where = "bots[1] = 'radnom'\"""", "at_least = 1"]
    (tmp_path / "claims.toml").write_text("\n".join(lines))
    assert "did you mean random?" in " ".join(refusal("claims", "claims.toml").split())


def test_a_run_with_a_measure_that_is_now_refused_is_still_reported(tmp_path):
    as_json("sweep", COIN, "--games", 20, "--bots", "random", "--no-report", "--out", tmp_path)
    stored = json.loads((tmp_path / "run.json").read_text())
    stored["measures"] = {"drawn": {"expression": "winner = 0"}}
    (tmp_path / "run.json").write_text(json.dumps(stored))
    only = as_json("report", tmp_path, "--no-report")["variants"][0]
    assert only["metrics"]["drawn"] is None and "drawn is missing" in str(only["notes"])
    assert "not a column" in refusal("report", tmp_path, "--measure", "new=winer = 1")
