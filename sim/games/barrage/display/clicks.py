"""What a player clicks: a cell for the mine and a button for the drift, then a cell to sail to."""

from sim.engine import Shape, move_clicks
from sim.games.barrage.board import COMPASS, NO_CELL, axial, written
from sim.games.barrage.display.picture import box_of, hexagon_at
from sim.games.barrage.display.text import ARROWS
from sim.games.barrage.rules import Rules
from sim.games.barrage.state import LAY, SAIL, State, mine_and_drift

WORDS, BUTTONS = 0.12, 0.15  # the heights of the two strips under the board, in picture widths


def _button(rules: Rules, first: int, span: int, text: str) -> Shape:
    """In a row of six places."""
    width, height = box_of(rules)
    gap, top = width / 150, height + WORDS * width
    left, right = width * first / 6 + gap, width * (first + span) / 6 - gap
    bottom = top + BUTTONS * width - gap
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    return Shape("polygon", corners, "#e9dff2", text=text)


def _cell(rules: Rules, cell: int, verb: str) -> Shape:
    return hexagon_at(rules, axial(cell), "none")._replace(text=f"{verb} {written(axial(cell))}")


@move_clicks
def cells_and_buttons(state: State, rules: Rules, move: int) -> list[Shape]:
    if state.stage == LAY:
        mine, way = mine_and_drift(int(move))
        drift = _button(rules, way, 1, f"{ARROWS[way]} {COMPASS[way]}")
        return [drift] if mine == NO_CELL else [_cell(rules, mine, "Mine"), drift]
    if state.stage == SAIL:
        return [_cell(rules, move, "Stay on" if move == state.ships[state.mover] else "Sail to")]
    if move == NO_CELL:
        return [_button(rules, 0, 6, "Drift the rest front first")]
    return [_cell(rules, move, "Drift early from")]
