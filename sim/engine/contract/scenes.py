"""`@scene`, `@move_clicks` and `@reveals_all`, by which a game shows its moves to people."""

from collections.abc import Callable
from inspect import isfunction, signature
from types import ModuleType
from typing import Any

from sim.engine.contract.kernels import Function
from sim.inputs.errors import InputError

SCENE, MOVE_CLICKS, REVEALS_ALL = "scene", "move_clicks", "reveals_all"
ARGUMENTS = {
    SCENE: ("state", "rules", "seat", "before", "move"),
    MOVE_CLICKS: ("state", "rules", "move"),
    REVEALS_ALL: ("state", "rules", "move"),
}
_MARK = "__rulesweep_shows__"


def _mark(role: str, function: Function) -> Function:
    wanted = ARGUMENTS[role]
    if not isfunction(function):
        raise InputError(f"write @{role} above a plain Python function, which is never a kernel")
    try:
        signature(function).bind(*wanted)
    except TypeError:
        raise InputError(
            f"{function.__name__} is marked @{role}, so it must take ({', '.join(wanted)})"
        ) from None
    setattr(function, _MARK, role)
    return function


def scene(function: Function) -> Function:
    """Mark a function that returns a `Picture` of `state`, as `move` has made it from `before`.

    `seat` is who looks, or None in a replay. `before` and `move` are None at the start, and for a
    seat from which they may hold secrets.
    """
    return _mark(SCENE, function)


def move_clicks(function: Function) -> Function:
    """Mark a function that returns the `Shape`s to click, in order, to make a legal move.

    Each is a polygon or a circle on the picture, and its `text` names it. One with a `fill` is
    drawn as a button that bears that text. One without only marks a part of the picture.
    """
    return _mark(MOVE_CLICKS, function)


def reveals_all(function: Function) -> Function:
    """Mark a function that says whether a move, about to be made, shows everyone the position."""
    return _mark(REVEALS_ALL, function)


def marked(module: ModuleType, role: str) -> Callable[..., Any] | None:
    """The game's function with this mark. Of several, the last one counts."""
    found = [f for f in vars(module).values() if isfunction(f) and vars(f).get(_MARK) == role]
    return found[-1] if found else None
