"""Tries `@scene`, `@move_clicks` and `@reveals_all` as a replay and `rulesweep play` call them."""

from collections.abc import Callable
from functools import partial
from math import isfinite
from numbers import Real
from typing import Any

from sim.check.findings import Findings, Found
from sim.check.leaves import snapshot
from sim.check.tracing import line_that_changes
from sim.engine.contract.breaches import Kind
from sim.engine.contract.presentation import Picture, Shape
from sim.engine.contract.scenes import MOVE_CLICKS, REVEALS_ALL, SCENE, marked
from sim.engine.play.game import Table
from sim.inputs.errors import shorten
from sim.loading.blame import defined_at

MOST_CLICKED = 60  # moves of one position
_POINTS = {"polygon": "three or more points", "arrow": "two points"}


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and isfinite(value)


def _has_its_points(shape: Shape) -> bool:
    try:
        count = len(shape.points)
        proper = all(len(point) == 2 and all(map(_is_number, point)) for point in shape.points)
    except TypeError:
        return False
    return proper and {"polygon": count >= 3, "arrow": count == 2}.get(shape.kind, count == 1)


def _flaw(shapes: Any, kinds: tuple[str, ...]) -> str:
    """What keeps this from being a list of shapes of these kinds, if anything."""
    if not isinstance(shapes, list | tuple) or isinstance(shapes, Shape):
        return f"{shorten(repr(shapes))} where a list of Shapes belongs"
    for shape in shapes:
        if not isinstance(shape, Shape):
            return f"{shorten(repr(shape))} where a Shape belongs"
        if shape.kind not in kinds:
            return f"a Shape of the kind {shape.kind!r}; the kinds here are {', '.join(kinds)}"
        if not _has_its_points(shape):
            wanted = _POINTS.get(shape.kind, "one point, as in ((x, y),)")
            return f"a {shape.kind!r} with the points {shorten(repr(shape.points))}; give {wanted}"
        words = shape.fill, shape.stroke, shape.text
        if not (_is_number(shape.size) and all(isinstance(each, str) for each in words)):
            return "a Shape whose size is no number, or whose fill, stroke or text is no str"
    return ""


def _refuse(function: Callable[..., Any], flaw: str) -> None:
    if flaw:
        raise Found(Kind.CONTRACT, f"{function.__name__} returns {flaw}", defined_at(function))


def _looking(function: Callable[..., Any], tables: list[Table], *arguments: Any) -> Any:
    """What it returns. A first call may fill a cache in a state, but a second must not."""

    def read() -> str:
        return repr([*map(snapshot, tables)])

    call = partial(function, tables[0].state, tables[0].rules, *arguments)
    answer, before = call(), read()
    call()
    if read() != before:
        message = f"{function.__name__} changes the state, which it may only look at"
        raise Found(Kind.CONTRACT, message, line_that_changes(read, call) or defined_at(function))
    return answer


def _picture(table: Table, seat: int | None, before: Table | None, move: Any) -> Picture | None:
    if not (draw := marked(table.game.module, SCENE)):
        return None
    tables = [table, before] if before else [table]
    picture = _looking(draw, tables, seat, before and before.state, move)
    if not isinstance(picture, Picture):
        _refuse(draw, f"{shorten(repr(picture))}, which is no Picture")
    if not all(_is_number(side) and side > 0 for side in picture[:2]):
        _refuse(draw, "a Picture whose width or height is not a number above 0")
    _refuse(draw, _flaw(picture.shapes, ("polygon", "circle", "arrow", "text")))
    return picture


def _lies_on(picture: Picture, spot: Shape) -> bool:
    x, y = (sum(axis) / len(axis) for axis in zip(*spot.points, strict=True))
    return 0 <= x <= picture.width and 0 <= y <= picture.height


def _clicks(table: Table, moves: list[Any], picture: Picture | None, findings: Findings) -> None:
    if not (clicks_for := marked(table.game.module, MOVE_CLICKS)):
        return
    if not (picture or table.game.part("picture")):
        findings.note("@move_clicks has no effect, as there is no @scene or picture to click on.")
    made_by: dict[str, Any] = {}
    for move in moves:
        watched = move is moves[0] or move is moves[-1]  # reading a whole state is slow
        arguments = (table.state, table.rules, move)
        spots = _looking(clicks_for, [table], move) if watched else clicks_for(*arguments)
        _refuse(clicks_for, _flaw(spots or [], ("polygon", "circle")))
        if picture and not all(_lies_on(picture, spot) for spot in spots or []):
            _refuse(clicks_for, f"a Shape outside the scene, for {shorten(table.describe(move))!r}")
        other = made_by.setdefault(repr(spots), move) if spots else move
        if other is not move and table.describe(other) != table.describe(move):
            findings.note(
                f"{clicks_for.__name__} gives different moves the same clicks, so a player has to "
                "pick among those in the list of moves."
            )


def try_scenes(table: Table, seed: int, findings: Findings) -> None:
    """In this position, and after two of its moves. Raises Found, or what the game raises."""
    module = table.game.module
    if not any(marked(module, role) for role in (SCENE, MOVE_CLICKS, REVEALS_ALL)):
        return
    table, moves, reveals = table.copy(), table.legal_moves(), marked(module, REVEALS_ALL)
    seat = seed % table.rules.seats
    _picture(table, None, None, None)
    picture = _picture(table, int(table.state.mover) if moves else seat, None, None)
    if not moves:
        return
    sample = [*moves[:-1][:: len(moves) // MOST_CLICKED + 1], moves[-1]]
    _clicks(table, sample, picture, findings)
    for move in (moves[seed % len(moves)], moves[-1]):
        shown = _looking(reveals, [table], move) if reveals else False
        after = table.copy()
        after.apply(move)
        _picture(after, None, table, move)
        if shown or not table.game.part("redraw"):
            _picture(after, seat, table, move)
