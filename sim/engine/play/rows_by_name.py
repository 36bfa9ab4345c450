"""In a replay, a sheet's row is shown by its name, and an object by its fields, not its address."""

from collections import deque
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

_DEEPEST = 6  # a state may refer to itself
_BRACKETS: dict[type, str] = {list: "[]", deque: "[]", tuple: "()", set: "{}", frozenset: "{}"}


def with_rows_by_name(value: Any, names: Mapping[int, str]) -> str:
    """As `str` gives it, but for the rows. `names` is from `row_names`."""
    return _shown(value, names, _DEEPEST) or str(value)


def _shown(value: Any, names: Mapping[int, str], depth: int) -> str | None:
    """None if there is no row in it, and nothing that `repr` would give by its address."""
    kind = type(value)
    if id(value) in names:
        return names[id(value)]
    if callable(value) and not is_dataclass(value):
        return getattr(value, "__name__", kind.__name__)
    if kind.__repr__ is object.__repr__:
        if kind.__str__ is not object.__str__:
            return str(value)
        held = getattr(value, "__dict__", {}).items() if depth > _DEEPEST - 4 else ()
        listed = (f"{key}={_shown(item, names, depth - 1) or repr(item)}" for key, item in held)
        return f"{kind.__name__}({', '.join(listed) or '…'})"
    if not depth:
        return None

    def each(items: Any) -> list[str]:
        pairs = [(item, _shown(item, names, depth - 1)) for item in items]
        has_rows = any(shown for _, shown in pairs)
        return [shown or repr(item) for item, shown in pairs] if has_rows else []

    if isinstance(value, dict):
        flat = each(part for pair in value.items() for part in pair)
        parts, ends = [f"{k}: {v}" for k, v in zip(flat[::2], flat[1::2], strict=True)], ["{", "}"]
    elif is_dataclass(value) or hasattr(value, "_fields"):
        keys = [f.name for f in fields(value) if f.repr] if is_dataclass(value) else value._fields
        shown = each(getattr(value, key, None) for key in keys)
        parts = [f"{key}={text}" for key, text in zip(keys, shown, strict=False)]
        ends = [f"{type(value).__name__}(", ")"]
    else:
        ends = list(_BRACKETS.get(type(value), ""))
        parts = each(value) if ends else []
    return ends[0] + ", ".join(parts) + ends[1] if parts else None
