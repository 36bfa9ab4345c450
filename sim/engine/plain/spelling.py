"""Python values as text that is the same in every process, to compare and to order them by."""

from collections import deque
from collections.abc import Mapping, Set
from dataclasses import fields
from enum import Enum
from functools import partial
from types import ModuleType, NoneType
from typing import Any

import numpy as np

from sim.engine.contract.sheets import Sheet
from sim.engine.plain.copying import is_frozen
from sim.engine.plain.identities import MOST_REMEMBERED, identity

SIMPLE = frozenset({int, float, bool, str, bytes, NoneType})
_OPAQUE = (Enum, ModuleType, Set, Sheet)
_DEEPEST = 40


def is_value(value: Any) -> bool:
    """Whether it can never change, and equals its copies. Only such a thing can be a move."""
    if type(value) in SIMPLE or isinstance(value, Enum | int | str | np.number | np.bool_):
        return True
    if isinstance(value, tuple | frozenset):
        return all(map(is_value, value))
    if is_frozen(type(value)) and value.__dataclass_params__.eq:
        return all(is_value(getattr(value, field.name)) for field in fields(value))
    return False


def contents(value: Any) -> dict[Any, Any] | None:
    """What a list, a mapping, a record or an object holds, by key. None for anything else."""
    if type(value) in SIMPLE or callable(value) or isinstance(value, _OPAQUE):
        return None
    if isinstance(value, np.void) and value.dtype.names:
        return {name: value[name].tolist() for name in value.dtype.names}
    if isinstance(value, np.ndarray):
        return dict(enumerate(np.atleast_1d(value).tolist()))
    if isinstance(value, list | tuple | deque):
        return dict(enumerate(value))
    if isinstance(value, Mapping):
        return dict(value)
    slots = getattr(type(value), "__slots__", ())
    held = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    named = getattr(value, "__dict__", None)
    return held | (named if isinstance(named, dict) else {}) or None


def spell(value: Any) -> str:
    """Like `repr`, but with no addresses, and with sets and mappings in a fixed order."""
    if type(value) in SIMPLE:
        return repr(value)
    seen: dict[int, Any] = {}
    waiting: list[Any] = []  # what lies too deep to be spelt in its place
    text = _spell(value, seen, waiting, 0)
    for item in waiting:  # it grows meanwhile
        text += " " + _spell(item, seen, waiting, 0)
    return text


class MoveSpeller:
    """Spells moves, and each frozen dataclass among them only once."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[str, Any]] = {}  # with the move, which keeps its identity

    def spell(self, move: Any) -> str:
        if _is_flat(move):
            return repr(move)
        if known := self._known.get(identity(move)):
            return known[0]
        text = spell(move)
        if is_value(move):
            if len(self._known) >= MOST_REMEMBERED:
                self._known.clear()
            self._known[identity(move)] = text, move
        return text


def _is_flat(value: Any) -> bool:
    """Whether `repr` spells it."""
    if type(value) is not tuple and type(value) is not list:
        return type(value) in SIMPLE
    for item in value:  # noqa: SIM110  (a generator would take twice as long)
        if type(item) not in SIMPLE:
            return False
    return True


def _spell(value: Any, seen: dict[int, Any], waiting: list[Any], depth: int) -> str:
    kind = type(value)
    if _is_flat(value):
        return repr(value)
    if isinstance(value, Enum):
        return f"{kind.__name__}.{value.name}"
    if identity(value) in seen:
        return f"<the same {kind.__name__}>"
    if depth > _DEEPEST:
        waiting.append(value)
        return "..."
    if kind is list or kind is tuple:  # the usual case, which needs none of the tests below
        if kind is list:
            seen[identity(value)] = value
        parts = [repr(i) if _is_flat(i) else _spell(i, seen, waiting, depth + 1) for i in value]
        return f"{kind.__name__}({', '.join(parts)})"
    inner = partial(_spell, seen=seen, waiting=waiting, depth=depth + 1)
    if isinstance(value, Set):
        return f"{{{', '.join(sorted(map(inner, value)))}}}"
    held = contents(value)
    if held is None:
        if isinstance(value, np.generic):
            return repr(value.item())
        nameless = kind.__repr__ is object.__repr__ or callable(value)
        return getattr(value, "__qualname__", kind.__name__) if nameless else repr(value)
    if not (isinstance(value, tuple) or is_frozen(kind)):
        seen[identity(value)] = value
    if isinstance(value, list | tuple):
        return f"{kind.__name__}({', '.join(map(inner, value))})"
    items = (f"{inner(key)}: {inner(item)}" for key, item in held.items())
    return f"{kind.__name__}({', '.join(sorted(items))})"
