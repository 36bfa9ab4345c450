"""A position as shapes, for the replay page."""

from functools import lru_cache
from math import pi, sin
from typing import NamedTuple

from sim.engine import SEAT_COLOURS, Picture, Shape
from sim.games.yama.grid import (
    ACTED,
    COLUMN,
    EMPTY,
    GROUND,
    HOLE,
    KINDS,
    LAVA,
    PIECE_SIGNS,
    PILLAR,
    ROW,
    SUCCUBUS,
    cell_at,
    kind_of,
    seat_of,
)
from sim.games.yama.rules import Rules
from sim.games.yama.state import State

CELL, MARGIN, KEY_HEIGHT, KEY_WIDTH = 40.0, 22.0, 66.0, 382.0
COLOURS = {GROUND: "#f3efe6", PILLAR: "#77808c", LAVA: "#ffcf70"}
SEAM, WAVE, PILLAR_TOP, INK = "#d6cfc0", "#e08a00", "#b9c0ca", "#4a4a4a"


def square(x: float, y: float, half: float, fill: str, stroke: str = "none") -> Shape:
    corners = ((-half, -half), (half, -half), (half, half), (-half, half))
    return Shape("polygon", tuple((x + dx, y + dy) for dx, dy in corners), fill, stroke=stroke)


def _wave(x: float, y: float, half: float) -> Shape:
    crest = [(x + half * (i / 4 - 1), y + 0.14 * half * sin(i * pi / 2)) for i in range(9)]
    outline = crest + [(px, py + 0.14 * half) for px, py in reversed(crest)]
    return Shape("polygon", tuple((round(px, 1), round(py, 1)) for px, py in outline), WAVE)


def label(x: float, y: float, text: str, size: float = 12.0, fill: str = INK) -> Shape:
    return Shape("text", ((x, y),), fill, size, text=text)


@lru_cache(maxsize=2048)
def _terrain(x: float, y: float, terrain: int, half: float) -> tuple[Shape, ...]:
    shapes = [square(x, y, half, COLOURS[terrain], SEAM)]
    if terrain == PILLAR:
        shapes.append(square(x, y - 0.05 * half, 0.8 * half, PILLAR_TOP))
    if terrain == LAVA:
        shapes += [_wave(x, y + half * dy, 0.8 * half) for dy in (-0.6, -0.05, 0.5)]
    return tuple(shapes)


def token(x: float, y: float, kind: int, fill: str, radius: float) -> list[Shape]:
    """A disc with a letter. The succubus, on which the game hangs, is a diamond."""
    body = Shape("circle", ((x, y),), fill, radius, "#ffffff")
    if kind == SUCCUBUS:
        tip = 1.35 * radius
        corners = ((x, y - tip), (x + tip, y), (x, y + tip), (x - tip, y))
        body = Shape("polygon", corners, fill, stroke="#ffffff")
    return [body, label(x, y, PIECE_SIGNS[0][kind], 1.2 * radius, "#ffffff")]


@lru_cache(maxsize=16)
def _key(left: float, top: float) -> tuple[Shape, ...]:
    xs, upper, lower = [left + 30 + 88 * place for place in range(4)], top + 20, top + 48
    shapes = [shape for kind, x in enumerate(xs) for shape in token(x, upper, kind, INK, 9)]
    shapes += _terrain(xs[0], lower, PILLAR, 9) + _terrain(xs[1], lower, LAVA, 9)
    shapes += [Shape("circle", ((xs[2 + seat], lower),), SEAT_COLOURS[seat], 9) for seat in (0, 1)]
    for y, names in ((upper, KINDS), (lower, ("pillar", "lava", "seat 1", "seat 2"))):
        shapes += [label(x + 17 + 3.1 * len(n), y, n) for x, n in zip(xs, names, strict=True)]
    return tuple(shapes)


class Frame(NamedTuple):
    """Where the board lies in the picture."""

    width: float  # of the picture
    left: float
    bottom: float

    def point(self, cell: int) -> tuple[float, float]:
        return self.left + CELL * (int(COLUMN[cell]) + 0.5), MARGIN + CELL * (int(ROW[cell]) + 0.5)


def frame_of(state: State) -> Frame:
    board_width, bottom = MARGIN + CELL * int(state.columns), MARGIN + CELL * int(state.rows)
    width = max(board_width, KEY_WIDTH) + 2
    return Frame(width, (width - board_width) / 2 + MARGIN, bottom)


def picture(state: State, rules: Rules) -> Picture:
    width, left, bottom = frame_of(state)
    xs = [left + CELL * (column + 0.5) for column in range(state.columns)]
    ys = [MARGIN + CELL * (row + 0.5) for row in range(state.rows)]
    shapes = [label(x, MARGIN / 2, str(column)) for column, x in enumerate(xs)]
    shapes += [label(left - MARGIN / 2, y, str(row)) for row, y in enumerate(ys)]
    shapes += _key((width - KEY_WIDTH) / 2, bottom)
    terrain, pieces = state.terrain.tolist(), state.piece.tolist()
    points = {cell_at(r, c): (x, y) for r, y in enumerate(ys) for c, x in enumerate(xs)}
    for cell, (x, y) in points.items():
        if terrain[cell] != HOLE:
            shapes += _terrain(x, y, terrain[cell], CELL / 2)
    for cell, (x, y) in points.items():
        if (piece := pieces[cell]) & ACTED:
            shapes.append(Shape("circle", ((x, y),), "#111111", 17))
        if piece != EMPTY:
            shapes += token(x, y, kind_of(piece), SEAT_COLOURS[seat_of(piece)], 13.5)
    return Picture(width, bottom + KEY_HEIGHT, shapes)
