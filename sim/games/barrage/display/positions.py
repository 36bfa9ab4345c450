"""Position files: the `[position]` table, and how it is checked and put on the board."""

from pydantic import Field

from sim.engine import Form, InputError
from sim.games.barrage.board import (
    COMPASS,
    MAX_CELLS,
    Axial,
    Compass,
    axial,
    cell_at,
    words_of,
    written,
)
from sim.games.barrage.play import put_ship
from sim.games.barrage.rules import Rules
from sim.games.barrage.state import State


class Position(Form):
    to_move: int = Field(1, ge=1, le=2)
    wind: Compass
    ships: list[tuple[int, int]] | None = Field(None, min_length=2, max_length=2)
    mines: list[tuple[int, int]] = Field([], max_length=MAX_CELLS)


def set_up(state: State, rules: Rules, position: Position) -> None:
    ships = position.ships or [axial(cell) for cell in rules.harbours]
    taken: dict[Axial, str] = {}
    for key, piece, places in (("ships", "ship", ships), ("mines", "mine", position.mines)):
        for place in places:
            rules.check_on_board(key, place)
            if place in taken:
                raise InputError(
                    f"{key}: {written(place)} already holds a {taken[place]}; "
                    "a cell takes one piece"
                )
            taken[place] = piece
    state.mover, state.wind = position.to_move - 1, COMPASS.index(position.wind)
    state.minefield[:], state.mines = words_of(position.mines), len(position.mines)
    for seat, place in enumerate(ships):
        put_ship(state, seat, cell_at(*place))
