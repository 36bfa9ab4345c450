"""Telling objects apart by identity, which is quicker than to hash or inspect them again."""

from collections.abc import Callable, Iterable
from typing import Any

# Like `id`, this differs for any two objects that are alive. But `id` announces each call to the
# audit hooks by which the loader sees what files a game reads, and so takes five times as long.
identity: Callable[[Any], int] = object.__hash__
MOST_REMEMBERED = 8_192


class Identities(set[int]):
    """The `identity` of some objects. It keeps those alive, so that no other one gets the same."""

    def __init__(self) -> None:
        self._alive: list[Any] = []

    def including(self, value: Any) -> "Identities":
        """This set with one more, or a new one if it is full: another thread may be reading it."""
        known = self if len(self._alive) < MOST_REMEMBERED else Identities()
        known._alive.append(value)
        known.add(identity(value))
        return known

    def has_all(self, values: Iterable[Any]) -> bool:
        return self.issuperset(map(identity, values))
