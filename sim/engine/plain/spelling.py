"""Python values as text that is the same in every process, to compare and to order them by."""

from collections import deque
from collections.abc import Mapping, Set
from dataclasses import fields
from enum import Enum
from types import ModuleType, NoneType
from typing import Any

import numpy as np

from sim.engine.plain.copying import is_frozen

SIMPLE = frozenset({int, float, bool, str, bytes, NoneType})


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
    if type(value) in SIMPLE or callable(value) or isinstance(value, Enum | ModuleType | Set):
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


def spell(value: Any, seen: dict[int, tuple[int, Any]] | None = None) -> str:
    """Like `repr`, but with no addresses, and with sets and mappings in a fixed order."""
    kind = type(value)
    if kind in SIMPLE or (kind in (list, tuple) and SIMPLE.issuperset(map(type, value))):
        return repr(value)
    if isinstance(value, Enum):
        return f"{kind.__name__}.{value.name}"
    seen = {} if seen is None else seen
    if isinstance(value, Set):
        return f"{{{', '.join(sorted(spell(item, seen) for item in value))}}}"
    held = contents(value)
    if held is None:
        if isinstance(value, np.generic):
            return repr(value.item())
        nameless = kind.__repr__ is object.__repr__ or callable(value)
        return getattr(value, "__qualname__", kind.__name__) if nameless else repr(value)
    if not (isinstance(value, tuple) or is_frozen(kind)):
        if id(value) in seen:
            return f"<{kind.__name__} {seen[id(value)][0]} again>"
        seen[id(value)] = len(seen), value
    if isinstance(value, list | tuple):
        return f"{kind.__name__}({', '.join(spell(item, seen) for item in value)})"
    items = (f"{spell(key, seen)}: {spell(item, seen)}" for key, item in held.items())
    return f"{kind.__name__}({', '.join(sorted(items))})"
