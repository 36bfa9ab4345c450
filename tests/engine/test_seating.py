"""Who sits where, and who is out."""

import json
from math import factorial

import numpy as np
import pytest

import sim
from sim.engine.play.seating import seatings
from sim.inputs.errors import InputError
from tests.stats.played import played, written

FEEDING = """
    class Rules(GameRules):
        players: int = variant(3, doc="How many play.")
    class State(GameState):
        gifts: list[int] = counter("Gifts received.")
    def start(state, rules, rng): pass
    def legal_moves(state, rules): return ["keep", "give"]
    def apply(state, rules, move, rng):
        state.mover = (state.mover + 1) % 3
        state.gifts[state.mover] += move == "give"
        end_turn(state)
        if state.mover == 0:
            finish(state, state.gifts.index(1))
    BOTS = {"giver": lambda: "give", "one": lambda: "keep", "other": lambda: "keep"}
"""

PASSING = """
    class Rules(GameRules):
        players: int = variant(3, doc="How many play.")
        marked: bool = variant(False, doc="A seat without chips is out until it gets one.")
    class State(GameState):
        chips: list[int]
    def start(state, rules, rng): state.chips = [2, 2, 2]
    def legal_moves(state, rules): return ["pass"]
    def apply(state, rules, move, rng):
        state.chips[state.mover] -= 1
        state.chips[(state.mover + 1) % 3] += rng.random() < 0.7
        end_turn(state)
        holders = [s % 3 for s in range(state.mover + 1, state.mover + 4) if state.chips[s % 3]]
        state.mover = rng.choice(holders)
        if len(holders) == 1:
            finish(state, holders[0])
    def standing(state, rules, seat): return state.chips[seat]
    def is_out(state, rules, seat): return rules.marked and not state.chips[seat]
"""


@pytest.mark.parametrize("seats", range(1, 7))
def test_a_cycle_holds_every_seating_once_and_starts_as_the_line_up_is_given(seats):
    cycle = seatings(np.arange(factorial(seats)), seats, True, True)
    assert len(np.unique(cycle, axis=0)) == len(cycle)
    assert (np.sort(cycle) == np.arange(seats)).all()
    assert (cycle[:seats] == seatings(np.arange(seats), seats, True, False)).all()


def test_a_part_of_a_long_cycle_favours_no_order():
    order, follows = seatings(np.arange(0, 90_000, 10), 10, True, True), np.zeros((10, 10))
    np.add.at(follows, (order, np.roll(order, -1, axis=1)), 1)
    assert np.abs(follows[~np.eye(10, dtype=bool)] - 1000).max() < 4 * np.sqrt(1000)


def test_equal_bots_win_equally_whoever_feeds_the_next_seat(tmp_path):
    games = played(written(tmp_path, FEEDING), 60, ["giver", "one", "other"])
    assert games.sample("bot_wins.one").value == games.sample("bot_wins.other").value == 0.5


def test_a_run_in_which_the_order_never_changed_says_so_and_is_not_added_to(tmp_path):
    path = written(tmp_path, FEEDING).source
    asked = {"bots": "giver,one,other", "games": 3, "workers": 1, "report": False}
    manifest = sim.run_sweep(path, out=tmp_path / "run", **asked).path / "run.json"
    stored = json.loads(manifest.read_text())
    del stored["variants"][0]["reorder"], stored["rulesweep_code"]
    manifest.write_text(json.dumps(stored))
    notes = sim.open_run(manifest).summary["variants"][0]["notes"]
    assert any("always followed" in note for note in notes)
    with pytest.raises(InputError, match="always followed"):
        sim.run_sweep(path, out=tmp_path / "run", **asked)


def test_a_seat_that_comes_back_in_has_its_standing_again(tmp_path):
    game = written(tmp_path, PASSING)
    always, marked = (played(game, 300, ["random"], marked=each) for each in (False, True))
    assert marked.sample("lead_changes").value == always.sample("lead_changes").value > 0.5
    rows = marked.rows.collect().rows(named=True)
    assert all(row["standings"][-1][row["winner"] - 1] > 0 for row in rows)
    assert any(None in checkpoint for row in rows for checkpoint in row["standings"])
