"""`rulesweep play --terminal`."""

import pytest
from typer.testing import CliRunner

from sim.cli.app import app
from tests.commands import ROOT, refusal

NOUGHTS = ROOT / "configs" / "games" / "tic_tac_toe.py"
MANY = """
from sim.engine import *
TITLE = "Red\\x1b[31m"
def start(state, rules, rng): pass
def legal_moves(state, rules): return [(verb, n) for verb in ("build", "burn") for n in range(60)]
def apply(state, rules, move, rng): finish(state, 0 if move[1] else 1 / 0)
def describe(state, rules, move): return f"{move[0]}s hut {move[1]}\\x07"
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "many.py").write_text(MANY)


def play(game, typed, *options, status=0):
    words = ["play", str(game), "--terminal", "--seed", "1", *options]
    result = CliRunner().invoke(app, words, input=typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout if status == 0 else result.stderr


def test_numbers_play_a_whole_game_and_the_same_one_again():
    printed = play(NOUGHTS, "1\n" * 20, "--out", "a")
    assert "You lose." in printed and "rulesweep replay a --game 0" in printed
    assert printed.replace("--game 0", "--game 1") == play(NOUGHTS, "1\n" * 20, "--out", "a")


def test_lines_as_people_type_them():
    printed = play(NOUGHTS, "\ufeff0\r\n-1\n99\n\nnonsense\nundo\nHINT\n 2. \r\nu\nq\n")
    assert printed.count("The moves are numbered from 1 to 9.") == 3
    assert "No move has those words" in printed and "nothing to undo" in printed
    assert printed.count("Hint from") == 1 and printed.count("Your move.") == 3
    assert "left unfinished" in printed


def test_people_at_one_screen_take_a_line_each():
    printed = play(NOUGHTS, "1\n3\n1\n2\n1\nrematch\n", "--seat", "1", "--seat", "2")
    assert "Seat 1 wins after 5 turns" in printed and printed.count("Seat 1, your move.") == 4


def test_many_moves_are_summed_up_and_searched():
    printed = play("many.py", "burn 59\n120\n")
    assert "burns hut … (60 moves: 61 to 120)" in printed and " 120  burns hut 59" in printed
    assert "hut 58" not in printed and "You win." in printed
    assert "\x1b" not in printed and "\x07" not in printed


def test_an_error_in_the_game_ends_with_its_line():
    assert "1 / 0" in play("many.py", "1\n", status=1)


@pytest.mark.parametrize("port", ["-1", "65536", "http"])
def test_a_bad_port_is_refused(port):
    assert "--port" in refusal("play", NOUGHTS, "--port", port)
