"""Classes with annotated fields, laid out as the fixed-size records that kernels work on."""

from collections.abc import Iterable
from functools import cache
from typing import Any, get_type_hints

import numpy as np

from sim.inputs.errors import InputError

Field = tuple[Any, ...]  # a name, a NumPy type, and for an array its shape
_SCALARS = {bool: "?", int: "i8", float: "f8"}
_CACHE_LINE = 128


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
    return np.dtype((np.record, np.dtype(listed, align=True)))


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
