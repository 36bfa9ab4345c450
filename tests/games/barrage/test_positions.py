"""Position files and their lists of turns."""

import tomllib
from pathlib import Path

import pytest

from sim.engine import InputError
from sim.games.barrage.display import turns
from tests.games.barrage.reference import Reference
from tests.games.barrage.tables import GAME, listed, table_at

PUZZLE = Path(__file__).parents[3] / "configs" / "positions" / "barrage-puzzle.toml"


@pytest.mark.parametrize(("currents", "ways"), [(True, 2), (False, 0)])
def test_the_puzzle_needs_the_currents(currents, ways):
    position = tomllib.loads(PUZZLE.read_text())["position"]
    rules = GAME.rules({"currents": currents})
    wins = {t.result for t in Reference(rules.as_json(), position).turns() if t.winner == 1}
    assert len(wins) == ways
    assert set(listed(GAME.position(rules, position), winning=True)) == wins


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"mines": [(3, 3)]}, r"mines: \[3, 3\] is off the board"),
        ({"mines": [(0, 4)]}, "already holds a ship"),
        ({"mines": [(0, 0), (0, 0)]}, "already holds a mine"),
        ({"ships": [(0, 0), (0, 0)]}, "already holds a ship"),
        ({"ships": [(0, 0)]}, "ships: .* too short"),
        ({"wind": "W"}, "wind: W is not one of"),
        ({"to_move": 3}, "to_move: 3 is too large"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(InputError, match=message):
        table_at(**position)


def test_with_more_mines_than_the_supply_none_is_laid():
    table = table_at(mines=[(0, 0), (1, 0)], mine_supply=1)
    assert {len(mines) for _, mines, _, _ in listed(table)} == {2}


def test_too_long_a_list_is_refused_but_its_wins_are_still_given(monkeypatch):
    monkeypatch.setattr(turns, "MAX_TURNS_LISTED", 1000)
    position = tomllib.loads(PUZZLE.read_text())["position"]
    table = GAME.position(GAME.rules({"drift_order": "chosen"}), position)
    with pytest.raises(InputError, match=r"more than 1,000 turns.*--winning"):
        listed(table)
    assert len(listed(table, winning=True)) >= 2
