"""The board with the latest move and its dead marked, and with what is to be done next."""

from collections.abc import Iterator
from math import dist

from sim.engine import OVER, SEAT_COLOURS, UNFINISHED, Picture, Shape, scene
from sim.games.yama.display.clicks import BUTTONS, WORDS
from sim.games.yama.display.picture import (
    CELL,
    MARGIN,
    Frame,
    frame_of,
    label,
    picture,
    square,
    token,
)
from sim.games.yama.display.text import the_dead
from sim.games.yama.grid import EDGES, END_TURN, KINDS, NOWHERE, cells_of, kind_of, seat_of
from sim.games.yama.play import kind_to_place
from sim.games.yama.rules import Rules
from sim.games.yama.state import Ending, State

MOVED, HAULED, DEAD = "#1f2933", "#8e3fb5", "#c4161c"
FADED = ("#8cbfdc", "#ecb68c")  # the seats' colours, for their dead


def _arrow(frame: Frame, start: int, end: int, colour: str, aside: float) -> Shape:
    """It ends at the rim of a piece. `aside` keeps it off another arrow along the same line."""
    (x1, y1), (x2, y2) = tail, head = frame.point(start), frame.point(end)
    dx, dy = (x2 - x1) / dist(tail, head), (y2 - y1) / dist(tail, head)
    ends = (x1, y1), (x2 - 12 * dx, y2 - 12 * dy)
    points = tuple((round(x - aside * dy, 1), round(y + aside * dx, 1)) for x, y in ends)
    return Shape("arrow", points, colour, 3.5)


def _outline(frame: Frame, cell: int, colour: str) -> Iterator[Shape]:
    """A stroke is a hairline, so several make a frame."""
    return (square(*frame.point(cell), CELL / 2 - inset, "none", colour) for inset in (0.5, 1, 1.6))


def _grave(frame: Frame, cell: int, piece: int) -> Iterator[Shape]:
    x, y = frame.point(cell)
    yield from token(x, y, kind_of(piece), FADED[seat_of(piece)], 13.5)
    for slope in (1, -1):
        bar = (-16, -14), (-14, -16), (16, 14), (14, 16)
        yield Shape("polygon", tuple((x + dx, y + slope * dy) for dx, dy in bar), DEAD)


def _marks(frame: Frame, state: State, before: State, move: int) -> Iterator[Shape]:
    if before.setting_up:
        yield from () if before.choosing_edge else _outline(frame, move, MOVED)
    elif move != END_TURN:
        origin, landing, load, drop = cells_of(move)
        yield from _outline(frame, landing, MOVED)
        for cell, end in the_dead(before, state, move).items():
            yield from _grave(frame, end, int(before.piece[cell]))
        aside = 6 * (load != NOWHERE and landing != origin)
        if landing != origin:
            yield _arrow(frame, origin, landing, MOVED, -aside)
        if load != NOWHERE:
            yield _arrow(frame, load, drop, HAULED, aside)


def _edges(frame: Frame, state: State) -> Iterator[Shape]:
    """A bar in each seat's colour along its edge."""
    left, top, bottom = frame.left, MARGIN, frame.bottom
    right = left + CELL * int(state.columns)
    bars = {
        "bottom": (left, bottom - 1, right, bottom + 2),
        "top": (left, top - 2, right, top + 1),
        "left": (left - 2, top, left + 1, bottom),
        "right": (right - 2, top, right + 1, bottom),
    }
    for seat in () if state.choosing_edge else (0, 1):
        x1, y1, x2, y2 = bars[EDGES[state.edge ^ seat]]
        yield Shape("polygon", ((x1, y1), (x2, y1), (x2, y2), (x1, y2)), SEAT_COLOURS[seat])


def _task(state: State, rules: Rules) -> str:
    if state.choosing_edge:
        return "is to take an edge"
    if state.setting_up:
        kind = KINDS[kind_to_place(state, rules)]
        return f"is to place {'an' if kind == 'imp' else 'a'} {kind}"
    return f"has {state.actions_left} action{'s' * int(state.actions_left > 1)} left"


def _lines(state: State, rules: Rules, marks: list[Shape]) -> tuple[str, str]:
    if state.mover == OVER and state.ending == UNFINISHED:
        return "The game is stopped at its limit of turns.", ""
    if state.mover == OVER:
        return f"Seat {state.winner + 1} wins.", list(Ending)[state.ending].doc
    fills = {shape.fill for shape in marks}
    key = ["Purple: pushed or carried."] * (HAULED in fills) + ["Cross: killed."] * (DEAD in fills)
    key += ["Ring: has acted."] * bool(state.has_acted)
    return f"Seat {state.mover + 1} {_task(state, rules)}.", " ".join(key)


@scene
def board_scene(
    state: State, rules: Rules, seat: int | None, before: State | None, move: int
) -> Picture:
    """Two lines of words lie under the key, and under those a seat has room for its buttons."""
    frame, (width, height, shapes) = frame_of(state), picture(state, rules)
    marks = [] if before is None else list(_marks(frame, state, before, int(move)))
    first, second = _lines(state, rules, marks)
    shapes += [*_edges(frame, state), *marks]
    shapes.append(label(width / 2, height + 0.027 * width, first, width / 25, MOVED))
    shapes += [label(width / 2, height + 0.078 * width, second, width / 31)] * bool(second)
    has_buttons = seat is not None and state.mover != OVER
    return Picture(width, height + width * (WORDS + BUTTONS * has_buttons), shapes)
