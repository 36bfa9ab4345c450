"""What the operators and functions of a measure mean."""

import math
import random
import re

import pytest

from sim.inputs.errors import InputError
from sim.stats.sql.functions import CASTS, FUNCTIONS
from sim.stats.sql_measures import measure_expression
from sim.sweep.manifest import Measure
from tests.commands import ROOT
from tests.stats.sql_reference import TAGGED, Maker, random_games

ROWS, GAMES = random_games(random.Random(1), 40)
MANUAL = (ROOT / "docs" / "measures.md").read_text("utf-8")


def values(text, games=GAMES):
    expression = measure_expression(Measure(expression=text), TAGGED)
    return games.select(expression).to_series().to_list()


def counted(value):
    """As a mean takes it."""
    return float(value) if value is not None and math.isfinite(value) else None


def test_random_expressions_agree_with_the_reference():
    maker, refused = Maker(random.Random(2)), 0
    for _ in range(250):
        term = maker.one(lambda: maker.number(3), lambda: maker.condition(3))
        try:
            found = values(term.text)
        except InputError as error:
            assert re.search(
                "never meets|nothing is above|count from 1|whole number, not", str(error)
            )
            refused += 1
            continue
        wanted = [counted(term.of(row)) for row in ROWS]
        assert list(map(counted, found)) == pytest.approx(wanted), term.text
    assert refused < 30


@pytest.mark.parametrize(
    "truth",
    [
        *("log(100) = 2", "log(8, 2) = 3", "log2(8) = 3", "floor(log10(1000)) = 3"),
        *("ln(exp(2)) = 2", "log1p(exp(1) - 1) = 1", "sqrt(2) * sqrt(2) = 2"),
        *("power(2, -1) = 0.5", "pow(-2, 3) = -8", "pow(2, 70) > 1e21", "ceiling(0.1 * 30) = 3"),
        *("0.1 + 0.2 = 0.3", "0.3 - 0.1 - 0.2 = 0", "floor(0.29 * 100) = 29", "0.3 % 0.1 = 0"),
        *("round(1.005, 2) = 1.01", "trunc(1.99, 1) = 1.9", "1.000000001 > 1", "1e-20 > 0"),
        *("9007199254740993 % 2 = 1", "9007199254740993 > 9007199254740992", "1e15 + 1 > 1e15"),
        *("2147483647 + 1 > 0", "cast(1e10 AS int) = 1e10", "1 / (0 * -1.5) > 0"),
        *(
            "try_cast('12' AS int) = 12",
            "try_cast('a' AS int) IS NULL",
            "try_cast(1e30 AS int) IS NULL",
        ),
        *("cast(12 AS varchar(5)) = '12'", "cast(-3 AS boolean)", "cast(2 > 1 AS int) = 1"),
        *("turns > 0 = true", "turns > 0 = 1", "(turns < 0) = (turns < -1)", "NOT turns - turns"),
        *("turns AND turns + 1", "turns IS TRUE", "6 & 3 = 2", "6 | 3 = 7", "(1 > 0) & (2 > 0)"),
        *("winner <=> winner", "winner IS DISTINCT FROM 1 OR winner = 1", "turns NOT NULL"),
        *("[10, 20][2] = 20", "2 = ANY([1, 2])", "[1, 2] = array_reverse([2, 1])"),
        *("array_sum([1, 2] + [3, 4]) = 10", "array_sum([-7, 7] % 4) = 0", "array_sum(-[1]) = -1"),
        *("array_sum([2, 0]::boolean[]) = 1", "array_contains([1, NULL], NULL)"),
        *("array_sum([0.1, 0.2, -0.3]) = 0", "(array_mean([1, 0] / [1, 0]) > 0) IS NULL"),
        *(
            "'a' + 'b' = 'ab'",
            "'abc' ~ 'b.'",
            "'a.c' NOT LIKE '...'",
            "substr('abc' FROM 2) = 'bc'",
        ),
        *("strpos('süd', 'd') = 3", "length('select -- 0.5') = 13", '"Turns" = TURNS'),
    ],
)
def test_what_a_person_expects_is_true(truth):
    assert set(values(truth)) == {True}


def test_the_manual_names_every_function_and_its_examples_are_right():
    assert [name for name in [*FUNCTIONS, *CASTS] if not re.search(rf"`{name}\b", MANUAL)] == []
    examples = re.findall(r"`([^`]+)` is (−?\d+(?:\.\d+)?|true)\b", MANUAL)
    assert len(examples) > 10
    for text, said in examples:
        assert set(values(text)) == {said == "true" or float(said.replace("−", "-"))}, text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(10 < turns) < 20", "true or false is compared with 20"),
        ("10 < turns > 20", "two comparisons"),
        ("points[1] = points[2] = points[3]", "two comparisons"),
        ("turns > 5 = margin > 0", "two comparisons"),
        ("0 < turns IN (1, 2)", "two comparisons"),
        ("winner IS NULL = margin IS NULL", "two comparisons"),
        ("20 < turns < 10", "nothing is above 20 and below 10"),
        ("turns BETWEEN 20 AND 10", "nothing is above 20 and below 10"),
        ("turns > 5 & margin > 0", "AND or OR"),
        ("turns > margin | gold > 0", "AND or OR"),
        ("turns > margin & turns > 0", "join them with AND"),
        ("winner = 1 | 2", "AND or OR"),
        ("winner = 1 OR 2", "a whole condition on each side"),
        ("winner = margin OR turns", "a whole condition on each side"),
        ("NULL = winner", "IS NULL"),
        ("winner NOT IN (1, NULL)", "IS NULL"),
        ("CASE winner WHEN NULL THEN 1 ELSE 0 END", "IS NULL"),
        ("winner = 0", "seats count from 1"),
        ("1 > winner", "seats count from 1"),
        ("winner IN (-1, 1)", "seats count from 1"),
        ("winner > 0", "every winner meets this test"),
        ("points[winner - 1] > 2", "write name[winner]"),
        ("array_get(points, 0)", "count from 1"),
        ("standings[1][1 - 1]", "count from 1"),
        ("points[1.5]", "whole number"),
        ("substr(side, 0, 2) = 'n'", "counts from 1"),
        ("log(2, turns)", "base last"),
        ("round(gold, turns)", "fixed whole number"),
        ("ceil(gold, 1)", "too many arguments"),
        ("if(turns > 1, 2)", "too few arguments"),
        ("2 <> ANY(points)", "= ANY"),
        ("2 IN (points)", "array_contains"),
        ("array_sum(standings)", "list of lists"),
        ("greatest(points)", "array_upper"),
        ("9223372036854775807 + 1", "larger than 9.2e18"),
        ("cast(side AS int)", "try_cast"),
        ("side ~ '('", "pattern is not valid"),
        ("side = north", "single quotes"),
        ("side = 'north", "no closing quote"),
        ("turns ** 2", "pow"),
        ("gold > 5%", "0.05"),
        ("turns > 5 5", "5 is out of place"),
        ("NOT " * 200 + "true", "nested too deep"),
    ],
)
def test_what_would_mislead_is_refused(text, message):
    with pytest.raises(InputError) as raised:
        values(text)
    assert message in str(raised.value)
