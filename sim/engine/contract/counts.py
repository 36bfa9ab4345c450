"""The dict that a counter starts as, and the types that ask for one."""

from collections.abc import Mapping
from typing import Any, Self, get_args, get_origin


class Counts(dict[Any, Any]):
    """A key that it lacks reads as 0. Unlike in a `defaultdict`, reading does not add the key."""

    __slots__ = ()

    def __missing__(self, key: Any) -> int:
        return 0

    def copy(self) -> Self:
        return type(self)(self)


def is_a(hint: Any, kind: Any) -> bool:
    origin = get_origin(hint) or hint
    return isinstance(origin, type) and issubclass(origin, kind)


def has_dict(hint: Any) -> bool:
    return is_a(hint, Mapping) or any(map(has_dict, get_args(hint)))
