"""The first player is whoever moves first."""

from functools import cache

import polars as pl
import pytest

from sim.stats.summarise import summarise
from sim.stats.turn_order import FROM_LOGS, count_turn_order
from sim.sweep.tables import GOES, SCHEMAS
from tests.stats.made_up import made_up_run, table
from tests.stats.played import holds, played, races, written


@cache
def mover_wins(mine, theirs):
    """The exact chance, with so many squares left to go."""
    return (
        sum(1 if roll >= mine else 1 - mover_wins(theirs, mine - roll) for roll in range(1, 7)) / 6
    )


def without_goes(games):
    """As in a run of release 1."""
    return count_turn_order(games.rows, SCHEMAS[GOES].to_frame().lazy(), games.outcomes, 2)


@pytest.mark.parametrize("goal", [6, 30])
def test_a_start_player_that_is_drawn_has_the_exact_edge(goal):
    games, truth = played(races(), 20_000, goal=goal, random_start=True), mover_wins(goal, goal)
    assert holds(games.sample("first_player_edge"), truth - 0.5)
    assert holds(games.sample("order_wins.2"), 1 - truth)
    assert holds(games.sample("seat_wins.1"), 0.5)
    old = without_goes(games)
    assert (old.edge().games, old.notes) == (200, [FROM_LOGS])
    assert holds(old.edge(), truth - 0.5)


def test_places_are_counted_round_the_table_from_the_first_mover():
    games = table(3, winner=[3, 1, 2, None] * 30).with_columns(
        first_mover=pl.Series([2, 3, 2, 1] * 30)
    )
    run = made_up_run({"only": games})
    summary = summarise(run.manifest, run.scan)
    (only,) = summary.variants
    assert [only.value(f"order_wins.{place}") for place in (1, 2, 3)] == [0.25, 0.5, 0]
    assert only.value("first_player_edge") == pytest.approx(0)
    assert only.starters == {1: 30, 2: 60, 3: 30}
    assert [edge.significant for edge in summary.order_edges] == [False, True, True]


@pytest.mark.parametrize(
    "after_set_up", ["end_turn(state)", "state.turns += state.mover == 1"], ids=["goes", "rounds"]
)
@pytest.mark.parametrize("set_up", [False, True])
def test_the_set_up_does_not_count(tmp_path, set_up, after_set_up):
    game = f"""
        def start(state, rules, rng): state.setting_up, state.mover = {set_up}, 1 - {set_up}
        def legal_moves(state, rules): return ["go"]
        def apply(state, rules, move, rng):
            state.mover = 1 - state.mover
            if not state.setting_up:
                {after_set_up}
            state.setting_up = False
            if state.turns == 4:
                finish(state, 1)
    """
    games = played(written(tmp_path, game), 300, ["random"])
    assert games.turn_order.starters == {2: 300}
    assert games.sample("first_player_edge").value == 0.5
    old = without_goes(games)
    assert old.starters == {2: 300} or old.notes == [FROM_LOGS]


def test_a_game_for_one_has_no_first_player():
    games = played(races(), 20, players=1)
    assert games.sample("first_player_edge") is games.sample("order_wins.1") is None
