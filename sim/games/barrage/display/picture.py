"""A position as a picture: the sea with its currents, the ships, the mines and a compass."""

from collections.abc import Iterator
from functools import lru_cache
from math import cos, pi, sin, sqrt

from sim.engine import OVER, SEAT_COLOURS, Picture, Shape
from sim.games.barrage.board import COMPASS, NO_CELL, Axial, axial, hexagon, places_in
from sim.games.barrage.rules import Rules
from sim.games.barrage.state import LAY, State

Point = tuple[float, float]

SEA, CURRENT, FLOW = "#e3f0f8", "#bcdcef", "#5b96bd"
INK, SOFT, FAINT, BUOY = "#1f2933", "#56616d", "#c9cfd6", "#f0c419"
CELL = 20.0  # from a cell's centre to its corners
_HULL = ((-0.8, -0.36), (0.35, -0.36), (0.88, 0.0), (0.35, 0.36), (-0.8, 0.36))


def centre_of(place: Axial, size: float = 1.0) -> Point:
    """Where a cell lies from the board's middle, with y growing southwards."""
    q, r = place
    return 1.5 * size * q, sqrt(3) * size * (r + q / 2)


def towards(centre: Point, sixths: float, distance: float) -> Point:
    """The point at this distance, so many sixths of a circle clockwise from north."""
    angle = sixths * pi / 3
    return round(centre[0] + distance * sin(angle), 1), round(centre[1] - distance * cos(angle), 1)


@lru_cache(maxsize=2048)
def corners(centre: Point, size: float) -> tuple[Point, ...]:
    return tuple(towards(centre, corner + 0.5, size) for corner in range(6))


@lru_cache(maxsize=2048)
def _star(centre: Point, spikes: int, outer: float, inner: float, fill: str) -> Shape:
    tips = (towards(centre, 3 * i / spikes, inner if i % 2 else outer) for i in range(2 * spikes))
    return Shape("polygon", tuple(tips), fill)


def _mine(centre: Point, new: bool) -> Iterator[Shape]:
    if new:
        yield Shape("circle", (centre,), BUOY, 0.74 * CELL)
    yield _star(centre, 8, 0.6 * CELL, 0.28 * CELL, INK)
    yield Shape("circle", (centre,), INK, 0.4 * CELL)


def _ship(centre: Point, seat: int, sunk: bool) -> Iterator[Shape]:
    if sunk:
        yield _star(centre, 10, 1.25 * CELL, 0.72 * CELL, INK)
        yield _star(centre, 10, 1.05 * CELL, 0.6 * CELL, BUOY)
    (x, y), bow = centre, -1 if seat else 1
    hull = tuple((round(x + bow * dx * CELL, 1), round(y + 1.2 * dy * CELL, 1)) for dx, dy in _HULL)
    yield Shape("polygon", hull, SEAT_COLOURS[seat], stroke="#ffffff")
    yield Shape("text", ((x - 2 * bow, y),), "#ffffff", 0.72 * CELL, text=str(seat + 1))


def _compass(centre: Point, size: float, title: str, way: int, allowed: int) -> Iterator[Shape]:
    """A needle among six dots, of which the directions in `allowed` are dark."""
    for dot in range(6):
        colour = SOFT if allowed >> dot & 1 else FAINT
        yield Shape("circle", (towards(centre, dot, size),), colour, 0.13 * size)
    needle = towards(centre, way, -0.65 * size), towards(centre, way, 0.75 * size)
    yield Shape("arrow", needle, INK, 0.14 * size)
    label = towards(centre, 3, 1.7 * size)
    yield Shape("text", (label,), INK, 0.62 * size, text=f"{title} {COMPASS[way]}")


def _compasses(state: State, rules: Rules, width: float) -> Iterator[Shape]:
    size = width / 15
    if state.mover != OVER:
        allowed = rules.drifts_under[state.wind]
        yield from _compass((1.7 * size, 1.3 * size), size, "wind", state.wind, allowed)
    if state.stage != LAY or state.turns:
        title = "drifted" if state.stage == LAY else "drift"
        yield from _compass((width - 1.9 * size, 1.3 * size), size, title, state.drift, 0)


def box_of(rules: Rules) -> Point:
    """The picture's width and height, with room for the compasses above the board."""
    width = CELL * (3 * rules.radius + 3)
    return width, CELL * (sqrt(3) * (2 * rules.radius + 1) + 1) + width / 12


def point_of(rules: Rules, place: Axial) -> Point:
    """The middle of a cell in the picture."""
    (x, y), (width, height) = centre_of(place, CELL), box_of(rules)
    return round(x + width / 2, 1), round(y + (height + width / 12) / 2, 1)


def hexagon_at(rules: Rules, place: Axial, fill: str) -> Shape:
    return Shape("polygon", corners(point_of(rules, place), CELL - 0.8), fill)


def sea(rules: Rules, tinted: dict[Axial, str]) -> list[Shape]:
    """The cells, some in colours of their own, and the currents."""
    flows = rules.flows()
    fills = dict.fromkeys(hexagon(rules.radius), SEA) | dict.fromkeys(flows, CURRENT) | tinted
    shapes = [hexagon_at(rules, place, fill) for place, fill in fills.items()]
    for place, way in flows.items():
        flow = tuple(towards(point_of(rules, place), way, end * CELL) for end in (-0.45, 0.45))
        shapes.append(Shape("arrow", flow, FLOW, 0.1 * CELL))
    return shapes


def pieces(state: State, rules: Rules) -> list[Shape]:
    """The mines, the ships and the compasses."""
    mines, shapes = places_in(state.minefield), list[Shape]()
    new = axial(state.new_mine) if state.new_mine != NO_CELL else None
    for place in sorted({*mines, new} if new else mines):
        shapes += _mine(point_of(rules, place), place == new)
    for seat, place in enumerate(map(axial, state.ships)):
        shapes += _ship(point_of(rules, place), seat, place in mines)
    return [*shapes, *_compasses(state, rules, box_of(rules)[0])]


def picture(state: State, rules: Rules) -> Picture:
    width, height = box_of(rules)
    return Picture(width, round(height, 1), sea(rules, {}) + pieces(state, rules))
