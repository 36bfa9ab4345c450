"""What a player clicks: a piece, then any piece that it pushes or lifts, then where they go.

A load is a taken cell and a landing a free one, so no action's clicks are the start of another's.
"""

from sim.engine import Shape, move_clicks
from sim.games.yama.display.picture import CELL, KEY_HEIGHT, Frame, frame_of, square
from sim.games.yama.display.text import name_cell
from sim.games.yama.grid import EDGES, END_TURN, KINDS, NOWHERE, cells_of, kind_of
from sim.games.yama.rules import Carry, Rules
from sim.games.yama.state import State

WORDS, BUTTONS = 0.115, 0.14  # the heights of the two strips under the key, in picture widths
_EDGE_PLACES = {"left": 0, "top": 1, "bottom": 2, "right": 3}


def _button(frame: Frame, first: int, span: int, text: str) -> list[Shape]:
    """In a row of four places."""
    top = frame.bottom + KEY_HEIGHT + WORDS * frame.width
    left, right = frame.width * first / 4 + 3, frame.width * (first + span) / 4 - 3
    bottom = top + BUTTONS * frame.width - 3
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    return [Shape("polygon", corners, "#dcebf7", text=text)]


@move_clicks
def cells_and_buttons(state: State, rules: Rules, move: int) -> list[Shape]:
    frame = frame_of(state)

    def spot(words: str, cell: int) -> Shape:
        outline = square(*frame.point(cell), CELL / 2, "none")
        return outline._replace(text=f"{words} {name_cell(cell)}")

    def piece_on(cell: int) -> str:
        return f"{KINDS[kind_of(state.piece[cell])]} on"

    if state.choosing_edge:
        return _button(frame, _EDGE_PLACES[EDGES[move]], 1, f"{EDGES[move].title()} edge")
    if state.setting_up:
        return [spot("Place on", move)]
    if move == END_TURN:
        return _button(frame, 1, 2, "End the turn" if state.has_acted else "Pass")
    origin, landing, load, drop = cells_of(int(move))
    actor = spot(f"The {piece_on(origin)}", origin)
    if load == NOWHERE:
        return [actor, spot("Go to", landing)]
    if landing == origin:
        return [actor, spot(f"Push the {piece_on(load)}", load)]
    flight = [actor, spot(f"Lift the {piece_on(load)}", load), spot("Land on", landing)]
    return [*flight, spot("Drop it on", drop)] if rules.carry == Carry.LINE else flight
