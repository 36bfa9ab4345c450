"""Users' measures in games with teams, shared wins and scores."""

import polars as pl
import pytest

from sim.inputs.errors import InputError
from sim.stats.sql.values import MeasureError
from sim.stats.sql_measures import read_measure
from sim.stats.summarise import summarise
from sim.sweep.manifest import CounterInfo, Measure
from sim.sweep.schema import SCORES, TEAMS, WINNERS
from tests.stats.made_up import GAME, made_up_run, measured, table

NORTH_TWICE, EAST_TWICE = ["north", "east", "north"], ["east", "east", "north"]
GAMES = table(
    3,
    turns=[1, 2, 3, 4, 5],
    winner=[None, 2, None, 3, None],
    ending=["ahead", "ahead", "level", "ahead", "unfinished"],
    points=[[5, 1, 2], [0, 4, 1], [2, 2, 2], [1, 1, 9], [0, 0, 0]],
    **{
        WINNERS: [[1, 3], [2], [], [3], []],
        TEAMS: [NORTH_TWICE, NORTH_TWICE, NORTH_TWICE, EAST_TWICE, EAST_TWICE],
        SCORES: [[7, 1, 7], [1, 4, 1], [2, 2, 2], [2, 2, 9], None],
    },
)
SIMPLE = table(winner=[1, 2, None, 1], points=[[2, 1], [1, 4], [4, 4], [3, 0]])
ALONE = "array_length(winners) = 1"


def mean(games, expression, where=None, **manifest):
    found = measured(games, **manifest).sample(Measure(expression=expression, where=where))
    return found and (pytest.approx(found.value), found.games)


@pytest.mark.parametrize(
    ("expression", "where", "value", "games"),
    [
        ("won(3)", None, 2 / 5, 5),
        ("won(1)", "won()", 1 / 3, 3),
        ("won('north')", None, 2 / 5, 5),
        ("won(teams[1])", None, 1 / 5, 5),
        ("won(turns)", None, 2 / 3, 3),
        ("NOT won()", "ending <> 'unfinished'", 1 / 4, 4),
        ("winners = [1, 3]", None, 1 / 5, 5),
        ("winning_teams[1] = 'east'", None, 1 / 3, 3),
        ("array_length(winning_teams)", None, 3 / 5, 5),
        ("teams[1] = teams[2]", None, 2 / 5, 5),
        ("scores[1]", None, 3, 4),
        ("array_mean(points[winners])", None, (3.5 + 4 + 9) / 3, 3),
        ("array_sum(points[winners])", None, (7 + 4 + 9) / 3, 3),
        ("points[winner]", ALONE, 6.5, 2),
        ("turns", f"{ALONE} AND winner = 3", 4, 1),
    ],
)
def test_a_measure_can_say_who_won(expression, where, value, games):
    assert mean(GAMES, expression, where) == (value, games)


def test_they_work_in_a_simple_game_too():
    assert mean(SIMPLE, "won(1)") == (2 / 4, 4)
    assert mean(SIMPLE, "array_mean(points[winners])") == (3, 3)
    assert mean(SIMPLE, "won(3)") is mean(SIMPLE, "scores[1]") is None


@pytest.mark.parametrize(
    ("expression", "where"),
    [
        ("winner = 1", None),
        ("winner IS NULL", None),
        ("points[winner]", "won()"),
        ("turns", "winner IS NOT NULL"),
        ("turns", "won() AND winner = 1"),
    ],
)
def test_winner_is_refused_where_several_seats_won(expression, where):
    with pytest.raises(MeasureError, match=r"several seats won .* won\(1\)"):
        mean(GAMES, expression, where)


def test_only_the_variant_with_teams_loses_a_measure_of_the_winner():
    measures = {"first": Measure(expression="winner = 1"), "n": Measure(expression="won('north')")}
    run = made_up_run({"alone": SIMPLE, "teams": GAMES}, measures=measures)
    alone, teams = summarise(run.manifest, run.scan).variants
    assert (alone.value("first"), alone.metrics["n"]) == (2 / 3, None)
    assert (teams.metrics["first"], teams.value("n")) == (None, 2 / 5)
    assert any("first is missing" in note and "won(1)" in note for note in teams.notes)


@pytest.mark.parametrize(
    "text", ["won('nroth')", "teams[1] = 'nroth'", "array_contains(teams[winners], 'nroth')"]
)
def test_a_misspelt_team_gives_no_number(text):
    with pytest.raises(MeasureError, match=r"not a team .* \(did you mean north\?\)"):
        mean(GAMES, text)
    with pytest.raises(MeasureError, match="not a team"):
        mean(SIMPLE, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("won(0)", "seats count from 1"),
        ("won(1.5)", "is no seat"),
        ("0 = ANY(winners)", "seats count from 1"),
        ("won(1, 3)", "won(1) OR won(2)"),
        ("won(turns > 1)", "a seat's number or a team's name"),
        ("won", "needs brackets"),
        ("winners = 1", "write won(1)"),
        ("winners IS NULL", "NOT won()"),
    ],
)
def test_slips_are_refused(text, message):
    with pytest.raises(InputError) as raised:
        read_measure(Measure(expression=text), GAME)
    assert message in str(raised.value)


@pytest.mark.parametrize("name", ["winners", "Teams", "scores", "won", "schema"])
def test_a_counter_keeps_its_name(name):
    game = GAME.model_copy(update={"counters": [*GAME.counters, CounterInfo(name=name, doc="")]})
    games = GAMES.with_columns(pl.lit(40).alias(name))
    assert mean(games, name.lower(), game=game) == (40, 5)
    assert mean(games, "won('north')", game=game) == (2 / 5, 5)
    assert mean(games, '"result.scores"[1]', game=game) == (3, 4)
