import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.stats import standings as reading
from sim.stats.dead_time import FOLDS
from tests.stats import reference
from tests.stats.made_up import GAME, measured, race, table


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def stored(games, seats, **columns):
    return table(
        seats,
        standings=pl.Series([game[0] for game in games], dtype=pl.List(pl.List(pl.Float64))),
        winner=pl.Series([game[1] for game in games], dtype=pl.Int64),
        **columns,
    )


def knockout(rng, seats, lives):
    """A random seat loses a life in each step, until one is left."""
    left = [lives] * seats
    standings = [[float(lives)] * seats]
    while len(live := [seat for seat in range(seats) if left[seat]]) > 1:
        left[rng.choice(live)] -= 1
        standings.append([float(left[seat]) if seat in live else None for seat in range(seats)])
    return standings, live[0] + 1


@pytest.mark.parametrize("feedback", [0, 0.03, -0.05])
def test_snowball_is_the_feedback_of_a_race(feedback):
    snowball = measured(race(4000, feedback=feedback, steps=15)).sample("snowball").estimate()
    assert holds(snowball, feedback)
    assert snowball.high - snowball.low < 0.01


def test_an_urn_in_which_wins_breed_wins_snowballs():
    rng = np.random.default_rng(1)
    balls = np.ones((2000, 11, 2))
    for step in range(10):
        first = rng.random(2000) < balls[:, step, 0] / (step + 2)
        balls[:, step + 1] = balls[:, step] + np.column_stack([first, ~first])
    assert measured(table(standings=balls.tolist())).sample("snowball").estimate().low > 0.1


def test_seats_going_out_of_a_fair_game_make_no_snowball_though_leaders_win():
    rng = np.random.default_rng(1)
    games = measured(stored([knockout(rng, 4, 3) for _ in range(1500)], 4))
    assert holds(games.sample("snowball").estimate(), 0)
    assert games.sample("leader_wins.50").estimate().low > 0.4


@st.composite
def odd_games(draw):
    seats, games = draw(st.integers(1, 5)), []
    for _ in range(draw(st.integers(1, 5))):
        size = draw(st.integers(1, 7))
        lasts = [draw(st.integers(0, 9)) for _ in range(seats)]
        standings = [
            [draw(st.integers(-2, 2)) / 2 if at <= last else None for last in lasts]
            for at in range(size)
        ]
        games.append((standings, draw(st.none() | st.integers(1, seats))))
    return games, seats


@settings(derandomize=True, deadline=None, max_examples=150)
@given(odd_games())
def test_every_metric_agrees_with_the_reference(drawn):
    games = measured(stored(*drawn))
    for name, expected in reference.metrics(drawn[0]).items():
        sample = games.sample(name)
        assert (sample and sample.value) == pytest.approx(expected), name


@pytest.mark.parametrize("seats", [2, 4])
def test_snowball_agrees_with_the_reference(seats):
    rng = np.random.default_rng(seats)
    games = [knockout(rng, seats, 3) for _ in range(80)]
    found = measured(stored(games, seats)).sample("snowball").value
    assert found == pytest.approx(reference.snowball(games))


def test_reading_in_small_pieces_changes_nothing(monkeypatch):
    rng = np.random.default_rng(2)
    games = [knockout(rng, 3, 3) for _ in range(300)]
    monkeypatch.setattr(reading, "READ", 4000)
    monkeypatch.setattr(reading, "BLOCK", 1500)
    pieces = measured(stored(games, 3))
    assert holds(pieces.sample("snowball").estimate(), 0)  # its goes are compared piece by piece
    for name, expected in reference.metrics(games).items():
        assert pieces.sample(name).value == pytest.approx(expected), name
    assert pieces.sample("dead_time").value == pytest.approx(reference.dead_time(games, FOLDS))


@pytest.mark.parametrize(("seats", "lives"), [(2, 4), (3, 3), (4, 3)])
def test_dead_time_agrees_with_the_reference(seats, lives):
    rng = np.random.default_rng(seats)
    games = [knockout(rng, seats, lives) for _ in range(200)]
    games = [(s, winner if i % 50 else None) for i, (s, winner) in enumerate(games)]
    expected = reference.dead_time(games, FOLDS)
    assert expected > 0
    assert measured(stored(games, seats)).sample("dead_time").value == pytest.approx(expected)


def test_dead_time_of_five_coin_tosses_is_known():
    # Only 3-0 after three tosses, and 3-1 or 4-0 after four, are above 90%; 2-0 is 87.5%.
    dead = measured(race(20_000, steps=5)).sample("dead_time").estimate()
    assert holds(dead, 1 / 4 * 2 / 5 + 3 / 8 * 1 / 5)
    assert dead.high - dead.low < 0.01


@pytest.mark.parametrize("steps", [10, 1000])
def test_a_game_that_is_settled_in_its_first_step_is_dead_after_it(steps):
    games = [([[0, 0]] + [[i % 2, 1 - i % 2]] * steps, 2 - i % 2) for i in range(60)]
    settled = measured(stored(games, 2))
    assert settled.sample("dead_time").value == pytest.approx(1 - 1 / steps)
    assert settled.snowballing.prediction.skill.value == 1


def test_a_standing_that_is_noise_is_weak_and_shows_no_dead_time():
    rng = np.random.default_rng(1)
    noise = rng.normal(size=(1000, 12, 2)).tolist()
    games = measured(table(standings=noise, winner=rng.integers(1, 3, 1000)))
    assert games.snowballing.prediction.weak
    assert holds(games.snowballing.prediction.skill, 0)
    assert games.sample("dead_time").value < 0.005
    assert not measured(race(1000)).snowballing.prediction.weak


@pytest.mark.parametrize("seats", [2, 5])
def test_a_standing_of_which_the_lowest_wins_is_upside_down_and_not_weak(seats):
    games = race(300, seats)
    turned = pl.col("standings").list.eval(pl.element() * -1)
    found = measured(games.with_columns(turned)).snowballing.prediction
    assert (found.upside_down, found.weak, found.sound) == (True, False, False)
    assert measured(games).snowballing.prediction.sound


def test_noise_is_never_upside_down():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        games = table(standings=rng.normal(size=(20, 6, 2)).tolist(), winner=rng.integers(1, 3, 20))
        assert not measured(games).snowballing.prediction.upside_down


def test_a_game_is_not_judged_by_a_fit_to_itself():
    level = [([[0, 0], [0, 0], [0, 0]], 1)] * 60
    runaway = ([[9, 0], [9, 0], [9, 0]], 1)
    assert measured(stored([*level, runaway], 2)).sample("dead_time").value == 0
    assert measured(stored([*level, runaway, runaway], 2)).sample("dead_time").value == 2 / 62


def test_unfinished_games_do_not_count_against_a_leader_but_draws_do():
    games = [([[1, 0], [1, 0]], 1)] * 60 + [([[1, 0], [1, 0]], None)] * 60
    for ending, dead in ("unfinished", 1), ("level", 0):
        rows = stored(games, 2, ending=["ahead"] * 60 + [ending] * 60)
        assert measured(rows).sample("dead_time").value == dead


def test_level_standings_have_no_snowball_whatever_the_rounding():
    games = measured(table(3, standings=[[[0.1] * 3, [0.7] * 3, [0.3] * 3]] * 20))
    assert games.sample("snowball") is None
    assert games.sample("volatility").value == 0


def test_a_game_without_a_standing_has_none_of_these():
    silent = GAME.model_copy(update={"standing": None})
    for games in measured(table(winner=[1, 2])), measured(race(60), game=silent):
        names = [name for name, info in games.metrics.items() if info.group == "snowballing"]
        assert [games.sample(name) for name in names] == [None] * 8


def test_only_the_kept_standings_are_read(monkeypatch):
    monkeypatch.setattr(reading, "STANDINGS_KEPT", 70)
    assert measured(race(100)).sample("lead_changes").games == 70
    assert measured(race(100)[30:]).sample("lead_changes").games == 40


def test_the_curves_show_the_known_chances_and_slope():
    fair = measured(race(8000, steps=5)).snowballing.chance_curve
    halfway = {point.lead: point.chance for point in fair if point.phase == 50}
    assert halfway.keys() == {-1, 0, 1}
    assert all(holds(halfway[lead], p) for lead, p in {-1: 1 / 8, 0: 1 / 2, 1: 7 / 8}.items())
    curve = measured(race(4000, steps=12, feedback=0.05)).snowballing.change_curve
    assert len(curve) > 8
    assert np.mean([holds(point.change, 0.05 * point.lead) for point in curve]) > 0.8
    assert curve[0].change.high < 0 < curve[-1].change.low


def test_the_chance_rises_with_the_lead_when_length_depends_on_play():
    rng = np.random.default_rng(1)
    curve = measured(stored([knockout(rng, 4, 5) for _ in range(1000)], 4)).snowballing.chance_curve
    halfway = [point.chance.value for point in curve if point.phase == 50 and point.games > 100]
    assert len(halfway) >= 5
    assert halfway == sorted(halfway)
