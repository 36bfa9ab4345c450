"""Noughts and crosses, as an example of a plain Python game with a picture."""

from sim.engine import (
    NOBODY,
    SEAT_COLOURS,
    Choice,
    GameRules,
    GameState,
    Picture,
    Shape,
    end_turn,
    finish,
    variant,
)

TITLE = "Noughts and crosses"
DEFAULT_GAMES = 500
MARKS = "XO"


class Rules(GameRules):
    side: int = variant(3, ge=3, le=5, doc="The board's side, and the length of a winning line.")
    misere: bool = variant(False, doc="Whether making a line loses.")


class Ending(Choice):
    LINE = "A player made a line."
    FULL = "The board is full."


class State(GameState):
    owners: dict[tuple[int, int], int]  # the seat that holds each marked cell


def cells(rules):
    return [(row, column) for row in range(rules.side) for column in range(rules.side)]


def start(state, rules, rng):
    """The board starts empty, as every list and dict of a new state does."""


def legal_moves(state, rules):
    return [cell for cell in cells(rules) if cell not in state.owners]


def lines_through(cell, side):
    row, column = cell
    yield [(row, i) for i in range(side)]
    yield [(i, column) for i in range(side)]
    if row == column:
        yield [(i, i) for i in range(side)]
    if row + column == side - 1:
        yield [(i, side - 1 - i) for i in range(side)]


def apply(state, rules, cell, rng):
    mover = state.owners[cell] = state.mover
    end_turn(state)
    lines = lines_through(cell, rules.side)
    if any(all(state.owners.get(other) == mover for other in line) for line in lines):
        finish(state, 1 - mover if rules.misere else mover, Ending.LINE)
    elif len(state.owners) == rules.side**2:
        finish(state, NOBODY, Ending.FULL)
    else:
        state.mover = 1 - mover


def describe(state, rules, cell):
    return f"marks row {cell[0] + 1}, column {cell[1] + 1}"


def draw(state, rules):
    marks = [MARKS[state.owners[cell]] if cell in state.owners else "." for cell in cells(rules)]
    return "\n".join(" ".join(marks[i : i + rules.side]) for i in range(0, len(marks), rules.side))


def picture(state, rules):
    shapes = []
    for y, x in cells(rules):
        corners = ((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1))
        shapes.append(Shape("polygon", corners, fill="#ffffff", stroke="#999999"))
    for (y, x), seat in state.owners.items():
        middle = ((x + 0.5, y + 0.5),)
        shapes.append(Shape("text", middle, SEAT_COLOURS[seat], size=0.7, text=MARKS[seat]))
    return Picture(rules.side, rules.side, shapes)
