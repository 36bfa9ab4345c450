"""Classes with annotated fields, laid out as the fixed-size records that kernels work on."""

from collections.abc import Iterable
from functools import cache
from typing import Any, get_type_hints

import numpy as np

from sim.inputs.errors import InputError

Field = tuple[Any, ...]  # a name, a NumPy type, and for an array its shape
_SCALARS = {bool: "?", int: "i8", float: "f8"}
_CACHE_LINE = 128
_RESERVED = frozenset(dir(np.record))
_own, _get, _put = np.void.__getattribute__, np.void.__getitem__, np.void.__setitem__


class FlatRecord(np.record):  # type: ignore[misc]  # NumPy itself extends `void` in this way
    """Four times as quick in Python as `np.record`, which catches an error for each field."""

    def __getattribute__(self, name: str) -> Any:
        try:
            return _own(self, name) if name in _RESERVED else _get(self, name)
        except (ValueError, LookupError):
            pass
        return super().__getattribute__(name)  # which words the error

    def __setattr__(self, name: str, value: Any) -> None:
        try:
            return _put(self, name, value)
        except (ValueError, LookupError):
            pass
        return super().__setattr__(name, value)


def scalar_type(hint: Any) -> str | None:
    """The NumPy type for `bool`, `int`, `float` or a Choice, and None for anything else."""
    matches = (code for kind, code in _SCALARS.items() if _is_a(hint, kind))
    return next(matches, None)


def _is_a(hint: Any, kind: type) -> bool:
    return isinstance(hint, type) and issubclass(hint, kind)


def record_type(fields: Iterable[Field], owner: str) -> np.dtype[Any]:
    """The record with these fields."""
    listed = list(fields) or [("unused", "i8")]
    for name, *_ in listed:
        if hasattr(np.record, name):
            raise InputError(f"{owner}.{name}: NumPy reserves this name; choose another")
    dtype = np.dtype(listed, align=True)
    is_nested = any(dtype[name].names for name, *_ in listed)
    return np.dtype((np.record if is_nested else FlatRecord, dtype))


@cache
def layout(cls: type) -> np.dtype[Any]:
    """The record for a class. An array is `Annotated[Ints, "i1", shape]`, with its NumPy type."""
    fields = []
    for name, hint in get_type_hints(cls, include_extras=True).items():
        details = getattr(hint, "__metadata__", None) or (scalar_type(hint),)
        if details[0] is None:
            raise InputError(
                f"{cls.__name__}.{name} must be an int, a float, a bool, "
                'or an array such as Annotated[Ints, "i1", (8, 8)]'
            )
        fields.append((name, *details))
    return record_type(fields, cls.__name__)


def zeroed(dtype: Any, count: int) -> Any:
    """An array that shares no cache line with another, so that threads do not slow each other."""
    margin = -(-_CACHE_LINE // np.dtype(dtype).itemsize)
    return np.zeros(count + 2 * margin, dtype)[margin : margin + count]


def new_record(cls: type) -> Any:
    """One zeroed record of a class."""
    return zeroed(layout(cls), 1)[0]
