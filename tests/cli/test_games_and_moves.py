import pytest

from tests.commands import GUESSING, ROOT, as_json, refusal, rulesweep

PUZZLE = ROOT / "configs" / "positions" / "barrage-puzzle.toml"


def test_games_lists_the_built_in_ones():
    assert [game["name"] for game in as_json("games")["games"]] == ["barrage", "bluff", "yama"]
    assert "Drifting Barrage" in rulesweep("games").stdout


def test_a_game_is_shown_in_full():
    details = as_json("games", GUESSING)
    assert details["parameters"][3] == {
        "name": "order",
        "default": "forward",
        "values": "forward, backward",
        "kind": "reading",
        "doc": "Which way play goes round.",
    }
    shown = rulesweep("games", GUESSING).stdout
    assert all(word in shown for word in ("max_turns", "mcts:N", "counter.hits", "snowball"))


@pytest.mark.parametrize("path", sorted(PUZZLE.parent.glob("*.toml")), ids=lambda path: path.name)
def test_a_shipped_position_lists_its_moves(path):
    moves = as_json("moves", path)["moves"]
    assert moves and all(set(move) == {"move", "after", "winner", "ending"} for move in moves)


def test_winning_moves_are_those_of_all_moves_that_win():
    wins = [move["after"] for move in as_json("moves", PUZZLE)["moves"] if move["winner"] == 1]
    listed = [move["after"] for move in as_json("moves", PUZZLE, "--winning")["moves"]]
    assert wins and sorted(map(str, listed)) == sorted(map(str, wins))
    assert "to win in this turn" in rulesweep("moves", PUZZLE, "--winning").stdout


TEAMED = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant(3, doc="How many play.")
class Position(Form):
    pass

def start(state, rules, rng):
    set_teams(state, ["a", "b", "a"])
    at_once(state, [0, 1])
def legal_moves(state, rules): return ["win"]
def apply(state, rules, move, rng): finish(state, state.mover if move == "win" else NOBODY)
def set_up(state, rules, position): state.mover = 2
def list_moves(table, winning):
    (trial := table.copy()).apply("win")
    return [Outcome(f"seats {trial.result.winners}", {}, trial.winner, trial.ending)]
"""


def test_a_position_may_be_an_ordinary_turn_in_which_a_team_wins(tmp_path):
    (tmp_path / "teamed.py").write_text(TEAMED)
    (file := tmp_path / "position.toml").write_text('game = "teamed.py"\n[position]\n')
    assert "seats (1, 3) → no seat wins alone" in rulesweep("moves", file).stdout


def test_a_fault_in_a_position_is_named_with_its_line(tmp_path):
    file = tmp_path / "position.toml"
    file.write_text('game = "barrage"\n[position]\nwnd = "N"\n')
    assert "position.toml: line 3: wnd is not" in refusal("moves", file)


@pytest.mark.parametrize(
    ("command", "file", "mend"),
    [
        ("claims", "bluff-players.toml", "sweep"),
        ("moves", "claims/bluff.toml", "claims"),
        ("sweep", "positions/yama-actions.toml", "moves"),
    ],
)
def test_a_file_for_another_command_names_that_command(command, file, mend):
    assert f"use `rulesweep {mend}`" in refusal(command, ROOT / "configs" / file)


def test_solve_gives_bounds_or_says_why_not():
    bounds = as_json("solve", "bluff", "start_dice=[1,1]", "faces=3")["seat_1_wins"]
    assert 0 < bounds["low"] <= bounds["high"] < bounds["low"] + 0.005
    assert "these have one: bluff" in refusal("solve", "yama")
    assert "one value" in refusal("solve", "bluff", "start_dice=1,4")


def test_a_narrow_terminal_gets_whole_words(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    shown, details = rulesweep("games", "bluff").stdout, as_json("games", "bluff")
    rows = details["parameters"] + details["metrics"]
    assert {word for row in rows for word in row["doc"].split()} <= set(shown.split())
    assert "players=4" in shown


def test_rules_of_the_set_up_play_no_part_in_a_position(tmp_path):
    file = tmp_path / "position.toml"
    position = 'game = "yama"\n[position]\nto_move = 1\nterrain = ".../..."\npieces = "S../..s"\n'
    file.write_text(position)
    plain = as_json("moves", file)
    file.write_text(position + "[rules]\nhome_depth = 1\nimps = 12")
    assert as_json("moves", file) == plain and len(plain["moves"]) == 3
    file.write_text(position + "[rules]\nimps = many")
    assert "imps: many is not a number" in refusal("moves", file)
