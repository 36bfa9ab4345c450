import math
import random
from contextlib import suppress

import pytest

from sim.inputs.errors import InputError
from sim.stats.catalogue import check_measures
from sim.stats.samples import Share
from sim.stats.sql.values import MeasureError
from sim.stats.summarise import summarise
from sim.sweep.manifest import Measure
from tests.stats.made_up import GAME, made_up_run, measured, table

GAMES = table(
    turns=[3, 6, 9, 2],
    winner=[1, 2, None, 1],
    margin=[1, 3, 0, None],
    points=[[2, 1], [1, 4], [4, 4], [2, 0]],
)


@pytest.mark.parametrize(
    ("expression", "where", "value", "games"),
    [
        ("turns >= 6", None, 0.5, 4),
        ("margin / turns", None, (1 / 3 + 1 / 2) / 3, 3),
        ("1.0 * margin / 3", None, 4 / 9, 3),
        ("turns / margin", None, 2.5, 2),
        ("1.0 / margin", None, 2 / 3, 2),
        ("points[1]", None, 2.25, 4),
        ("points[winner]", None, 8 / 3, 3),
        ("winner = 1", None, 2 / 3, 3),
        ("coalesce(winner = 1, false)", None, 0.5, 4),
        ("winner IS NULL", None, 0.25, 4),
        ("turns", "ending = 'ahead' AND points[2] > 0", 4.5, 2),
        ("turns", "winner = 1", 2.5, 2),
        ("CASE WHEN Turns BETWEEN 3 AND 6 THEN 10 ELSE 0 END", None, 5, 4),
        ("array_upper(points) - array_lower(points)", None, 1.5, 4),
        ("cast(turns AS float) / 3", "turns IN (2, 3)", 5 / 6, 2),
        ("bots[winner] = 'scripted'", None, 1, 3),
        ("3 < turns < 9", None, 0.25, 4),
        ("coalesce(winner > 0, false)", None, 0.75, 4),
        ("turns", "winner > 0", 11 / 3, 3),
        ("points[winner - 1]", "winner > 1", 1, 1),
        ("winner IN (1, 3)", None, 2 / 3, 3),
        ("turns < 10_000", None, 1, 4),
        ("2", None, 2, 4),
        ("(turns > 50) + (turns > 60) - 1", None, -1, 4),
        ("1 - ((turns > 0) + (turns > 1))", None, -1, 4),
        ("(winner = 1) - (winner = 2)", None, 1 / 3, 3),
        ("if(turns > 0, 100000, 0) * 100000", None, 1e10, 4),
        ("pow(2, turns * 10)", "turns = 6", 2**60, 1),
        ("pow(turns - 1, -1)", "turns - 7 % 4 * 2 > -1", (1 / 5 + 1 / 8) / 2, 2),
        ("points[-1] - -1", "turns BETWEEN -1 AND 4 - 1", 1.5, 2),
    ],
)
def test_a_measure_is_the_mean_over_the_games_that_have_a_value(expression, where, value, games):
    sample = measured(GAMES).sample(Measure(expression=expression, where=where))
    assert (sample.value, sample.games) == (pytest.approx(value, rel=1e-12), games)


def test_true_or_false_is_a_share_and_left_out_games_are_told():
    measures = {
        "long": Measure(expression="turns > 0"),
        "pace": Measure(expression="turns / margin"),
        "none": Measure(expression="turns", where="turns > 99"),
        "Odd": Measure(expression="array_get(points, cast(turns * 1e18 AS bigint) * 0 + 1)"),
    }
    check_measures(measures, GAME)
    run = made_up_run({"a": GAMES.vstack(table(turns=[50]))}, measures=measures)
    summary = summarise(run.manifest, run.scan)
    only = summary.variants[0]
    assert only.metrics["long"] == Share(5, 5).estimate()
    assert (summary.metrics["long"].unit, summary.metrics["pace"].unit) == ("share", "number")
    assert only.metrics["none"] is only.metrics["Odd"] is None
    assert [only.used[name] for name in measures] == [5, 2, 0, 0]
    assert "pace leaves out 1 of the games" in only.notes[0]
    assert "none has no value in any game" in only.notes[1]
    assert "Odd is missing" in only.notes[2] and "larger than 9.2e18" in only.notes[2]


@pytest.mark.parametrize(
    ("expression", "where", "games", "note"),
    [
        ("margin / margin > 0", None, 2, "leaves out 1 of"),
        ("turns % margin", None, 2, "leaves out 1 of"),
        ("points[margin]", None, 1, "leaves out 1 of"),
        ("turns", "sqrt(margin - 2) > 0", 1, "leaves out 2 of"),
        ("points[3]", None, 0, "no value in any game"),
        ("turns % margin", "margin > 0", 2, None),
        ("coalesce(turns % margin, 0)", None, 4, None),
    ],
)
def test_games_without_an_answer_are_left_out_and_told(expression, where, games, note):
    run = made_up_run({"a": GAMES}, measures={"mine": Measure(expression=expression, where=where)})
    only = summarise(run.manifest, run.scan).variants[0]
    notes = [each for each in only.notes if "mine" in each]
    assert only.used["mine"] == games
    assert [note in each for each in notes] == [True] * bool(note)


def test_a_measure_is_the_same_over_many_batches(monkeypatch):
    monkeypatch.setattr("sim.stats.tally.BATCH", 3)
    assert measured(GAMES).sample(Measure(expression="points[winner] > 2")) == Share(1, 3)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("margn > 1", "margn is not a column of the games; did you mean margin?"),
        ("turns >", "not a whole SQL expression"),
        ("turns margin", "not a whole SQL expression"),
        ("turns AS margin", "not a whole SQL expression"),
        ("turns) + (margin", "without its other half"),
        ("CASE WHEN turns > 1 THEN 1", "without its other half"),
        ("turns > 1,5", "write decimals with a point"),
        ("turns ^ 2", "pow"),
        ("  ", "empty"),
        ("avg(turns)", "works on many games"),
        ("turns - max(turns)", "greatest"),
        ("sqr(turns)", "did you mean sqrt?"),
        ("ending", "not a number"),
        ("points", "one seat's"),
        ("points > 2", "one seat's"),
        ("ending = 1", "cannot be computed"),
        ('ending = "ahead"', "single quotes"),
        ("ending = ‘ahead’", "curly"),
        ("ending = 'ahaed'", "did you mean ahead?"),
        ("ending IN ('level', 'ahaed')", "did you mean ahead?"),
        ("turns IN (SELECT 1)", "SELECT is not allowed"),
        ("read_csv('games.csv')", "not a function that a measure can use"),
        ("turns; turns", "one expression"),
        ("turns--1", "no comment"),
        ("*", "cannot be computed"),
        ("table_log", "not a column"),
        ("1" * 2001, "the limit is 2000"),
        ("1+" * 300 + "1", "the limit is 500"),
        ("(" * 21 + "1" + ")" * 21, "nested more than 20"),
    ],
)
def test_a_bad_expression_is_refused_with_its_cause(expression, message):
    with pytest.raises(InputError, match=r"^measure mine: ") as raised:
        check_measures({"mine": Measure(expression=expression)}, GAME)
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


def test_the_longest_expressions_allowed_work():
    for expression in "1-" * 249 + "turns", "abs(" * 20 + "turns" + ")" * 20:
        assert measured(GAMES).sample(Measure(expression=expression)).games == 4


@pytest.mark.parametrize(("where", "message"), [("turns", "true or false"), ("trns > 1", "turns?")])
def test_a_bad_where_is_refused(where, message):
    with pytest.raises(InputError, match="where") as raised:
        check_measures({"mine": Measure(expression="turns", where=where)}, GAME)
    assert message in str(raised.value)


@pytest.mark.parametrize("name", ["turns", "Dead-Time", "seat_wins.7", "counter.x", "", "a\nb"])
def test_a_name_must_be_free_and_printable(name):
    with pytest.raises(InputError, match="name"):
        check_measures({name: Measure(expression="turns")}, GAME)


def test_names_may_not_differ_only_in_spelling_or_be_too_many():
    with pytest.raises(InputError, match="another measure"):
        check_measures(dict.fromkeys(["a b", "A_B"], Measure(expression="1")), GAME)
    with pytest.raises(InputError, match="the limit is 100"):
        check_measures({f"m{i}": Measure(expression="1") for i in range(101)}, GAME)


def test_any_words_give_a_measure_or_a_clear_refusal():
    operands = "turns winner margin points bots ending 0 1 -1 2.5 1e308 9223372036854775807 NULL"
    operands = [*operands.split(), "'ahead'", "''", "true", '"turns"', "points[1]", "won(1)"]
    signs = "+ - * / // % = <> < >= AND OR NOT IN IS LIKE BETWEEN :: , ( ) [ ] ' \" . ; é ² CASE"
    signs = [*signs.split(), "WHEN", "END", "AS", "int", "if(", "cast(", "round(", "array_sum("]
    rng, games, accepted = random.Random(1), measured(GAMES), 0
    for _ in range(1500):
        words = [
            rng.choice(signs if (place % 2 == 1) != (rng.random() < 0.15) else operands)
            for place in range(rng.choice([1, 3, 3, 3, 4, 5, 7]))
        ]
        measures = {"mine": Measure(expression=rng.choice([" ", " ", ""]).join(words))}
        try:
            check_measures(measures, GAME)
        except InputError as error:
            assert str(error).isprintable() and 20 < len(str(error)) < 500, measures
            continue
        with suppress(MeasureError):  # a doubtful measure
            sample = games.sample(measures["mine"])
            assert sample is None or math.isfinite(sample.value), measures
            accepted += 1
    assert accepted > 60
