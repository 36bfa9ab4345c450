"""The rules, from set positions."""

import pytest

from sim.engine import InputError
from sim.engine.play.batch import Batch
from tests.games.barrage.tables import GAME, listed, table_at

ROW = [(0, 0), (0, 1)]
NO_LAYING = {"ship_range": 0, "wind_choices": 1}


def drifted(mines, wind="N", **rules):
    """Each set of mines that can follow, when the ship lies still and has no mine to lay."""
    table = table_at(wind, mines, mine_supply=len(mines), **NO_LAYING, **rules)
    return sorted(sorted(mines) for _, mines, _, _ in listed(table))


@pytest.mark.parametrize(
    ("mines", "wind", "after"),
    [
        ([(0, 0)], "NE", [(1, -1)]),
        ([(-2, 1)], "N", [(-2, -1)]),  # with the current
        ([(-2, 1)], "S", [(-2, 1)]),  # against it
        ([(-2, 1)], "NE", [(-1, 0)]),  # across it
        ([(-2, -1)], "N", [(-2, -2)]),  # the edge stops the second step
        ([(-2, -2), (-2, 0)], "N", [(-2, -2), (-2, -1)]),  # and so does a mine
        ([(3, 0), (4, 0)], "SE", [(3, 0), (4, 0)]),
    ],
)
def test_how_far_a_mine_drifts(mines, wind, after):
    assert drifted(mines, wind) == [after]


def test_a_mine_that_a_current_holds_holds_the_next():
    assert drifted(ROW, current_cells=[[0, 0, "s"]]) == [ROW]
    assert drifted(ROW, current_cells=[[0, 0, "s"]], currents=False) == [[(0, -1), (0, 0)]]


def test_the_order_decides_whether_a_row_moves_whole():
    whole, torn = [(0, -1), (0, 0)], [(0, -1), (0, 1)]
    assert drifted(ROW, drift_order="front_first") == [whole]
    assert drifted(ROW, drift_order="back_first") == [torn]
    assert drifted(ROW, drift_order="chosen") == [whole, torn]


def test_a_mine_stops_on_a_ship_in_its_way():
    table = table_at("N", [(-2, 1)], [(0, 4), (-2, 0)], mine_supply=1, **NO_LAYING)
    assert listed(table) == [(((0, 4), (-2, 0)), {(-2, 0)}, 1, "sunk")]


@pytest.mark.parametrize(
    ("rule", "winner"), [("mover_loses", 2), ("mover_wins", 1), ("draw", None)]
)
def test_a_double_hit(rule, winner):
    mines, ships = [(0, 1), (1, 1)], [(0, 0), (1, 0)]
    table = table_at("N", mines, ships, mine_supply=2, double_hit=rule, **NO_LAYING)
    assert [result[2:] for result in listed(table)] == [(winner, "both_sunk")]


def test_a_corner_lies_on_both_of_its_sides():
    shore = [(-2, 2), (-2, 1), (-2, 0), (-1, -1), (0, -2)]
    for chain_win, ending in (True, "chain"), (False, None):
        rules = {"board_side": 3, "mine_supply": 5, "chain_win": chain_win, **NO_LAYING}
        assert listed(table_at("NW", shore, [(2, 0), (1, 1)], **rules))[0][3] == ending


def test_a_ship_with_no_empty_neighbour_lays_no_mine():
    table = table_at("N", [(0, 3), (1, 3), (-1, 4)], wind_choices=1)
    assert listed(table) == [(((0, 4), (0, -4)), {(0, 2), (1, 2), (-1, 3)}, None, None)]


def test_a_ship_cannot_pass_its_new_mine_but_can_lay_it_behind():
    def ends(**rules):
        turns = listed(table_at(wind_choices=1, ship_path="straight", **rules))
        return {ships[0] for ships, mines, _, _ in turns if mines == {(0, 2)}}

    assert ends(ship_range=2) == {(0, 3)}
    assert ends(ship_range=3) == {(0, 3), (0, 1)}


def test_a_game_stops_at_its_limit_with_every_standing_taken():
    batch = Batch(GAME.rules({"max_turns": 4}), ("scripted",) * 2, standings_until=1, logs_until=1)
    played = GAME.play(batch)
    assert (played.rows["turns"][0], list(GAME.endings)[played.rows["ending"][0]]) == (
        4,
        "unfinished",
    )
    assert played.standings[0].tolist() == [15, 15]
    assert len(played.standings) == 5
    assert played.log["rolled"].sum() == 3
    assert played.log["moved"][::2].tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"wind_choices": 2}, "1, 3, 6"),
        ({"current_cells": [[5, 0, "N"]]}, r"\[5, 0\] is off the board"),
        ({"current_cells": [[0, 0, "N"], [0, 0, "S"]]}, "flows both N and S"),
        ({"current_cells": [[0, 0, "E"]]}, "E is not one of"),
    ],
)
def test_impossible_rules_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        GAME.rules(rules)


def test_a_supply_too_small_for_a_chain_is_noted():
    assert "can never make one" in GAME.rules({"mine_supply": 8}).notes()[-1]
    assert "never" not in "".join(GAME.rules({"mine_supply": 9}).notes())
