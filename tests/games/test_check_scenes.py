"""`check` on a game's scene, clicks and reveals."""

import pytest

from tests.games.files import PLAIN, edited, line_of, run_json, write

DOT, SPOT = (
    '[Shape("circle", ((5, 5),), "red", 2)]',
    '[Shape("circle", ((len(move), 1),), text=move[0])]',
)
SHOWN = f"""{edited(PLAIN)}
from sim.engine import Picture, Shape, move_clicks, reveals_all, scene

@scene
def view(state, rules, seat, before, move):
    return Picture(10, 10, {DOT})

@move_clicks
def spots(state, rules, move):
    return {SPOT}

@reveals_all
def shows(state, rules, move):
    return move == "hold"
"""
SEEN, CLICKED = "    return Picture(", f"    return {SPOT}"

# By name: the kind of problem, a piece of the line at fault, a piece of the message, and the edit.
FAULTS = {
    "no first position": ("crash", "before.turns", "None", (SEEN, f"    before.turns\n{SEEN}")),
    "a crash after a move": ("crash", "move.x", "x", (SEEN, f"    move and move.x\n{SEEN}")),
    "a crash for a seat": ("crash", "seat.x", "x", (SEEN, f"    seat and seat.x\n{SEEN}")),
    "a crash in a reveal": ("crash", "move.x", "x", ('return move == "hold"', "return move.x")),
    "a scene changes before": (
        "contract",
        "before.turns += 1",
        "view changes the state",
        (SEEN, f"    if before: before.turns += 1\n{SEEN}"),
    ),
    "clicks change the state": (
        "contract",
        "state.at_stake -= 7",
        "spots changes the state",
        (CLICKED, f"    state.at_stake -= 7\n{CLICKED}"),
    ),
    "no picture": ("contract", "@scene", "no Picture", (SEEN, "    return (")),
    "a bare point": ("contract", "@scene", "give one point", ("((5, 5),)", "(5, 5)")),
    "no such kind": ("contract", "@scene", "'box'", ('"circle", ((5', '"box", ((5')),
    "a bare shape": ("contract", "@move_clicks", "a list of Shapes", (SPOT, SPOT[1:-1])),
    "off the scene": ("contract", "@move_clicks", "outside the scene", ("len(move), 1", "11, 1")),
}


def checked(tmp_path, text, status):
    path = write(tmp_path / "shown.py", text)
    return run_json("check", path, "players=2", "--seconds", 0.1, status=status)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_at_its_line(tmp_path, name):
    kind, piece, message, edit = FAULTS[name]
    assert SHOWN.count(edit[0]) == 1
    text = SHOWN.replace(*edit)
    found = checked(tmp_path, text, 1)["problems"][0]
    line = line_of(text, piece) + piece.startswith("@")
    assert found["kind"] == kind and found["line"] == line and message in found["message"], found


def test_sound_parts_pass_and_shared_clicks_are_noted(tmp_path):
    assert "same clicks" not in str(checked(tmp_path, SHOWN, 0)["notes"])
    alike = SHOWN.replace("text=move[0]", 'text="go"')
    assert "same clicks" in str(checked(tmp_path, alike, 0)["notes"])
