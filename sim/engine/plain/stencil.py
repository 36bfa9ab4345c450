"""Many copies of one state, which is inspected only once."""

from functools import cached_property
from typing import Any

from sim.engine.plain.copying import DICTS, assign, copy_of, is_ordinary_object, is_shared
from sim.engine.plain.identities import identity


def _is_fixed(value: Any) -> bool:
    return is_shared(value) or (type(value) is tuple and all(map(_is_fixed, value)))


class Stencil:
    """Copies a state that does not change, as `assign` does, but several times faster.

    It lists the state's lists, dicts and objects, and which holds which. A state with anything
    else that can change is left to `assign`.
    """

    def __init__(self, source: Any) -> None:
        self.source = source
        self._parts: list[Any] = []  # lists and dicts; of an object, its fields
        self._classes: list[tuple[int, type]] = []  # of the parts that are objects, but the first
        self._links: list[tuple[int, Any, int]] = []  # a part, a place in it, and the part there

    @cached_property
    def _fits(self) -> bool:
        """Worked out for the first copy, so the state may change until then."""
        return is_ordinary_object(self.source) and self._trace(copy_of(self.source))

    def _trace(self, state: Any) -> bool:
        found, numbers = [state], {identity(state): 0}
        for number, part in enumerate(found):  # it grows meanwhile
            if is_ordinary_object(part):
                self._classes += [(number, type(part))] if number else []
                part = part.__dict__
            elif not (type(part) is list or (type(part) in DICTS and all(map(_is_fixed, part)))):
                return False
            self._parts.append(part)
            for place, item in enumerate(part) if type(part) is list else part.items():
                if not _is_fixed(item):
                    if identity(item) not in numbers:
                        numbers[identity(item)] = len(found)
                        found.append(item)
                    self._links.append((number, place, numbers[identity(item)]))
        return True

    def assign_to(self, target: Any) -> None:
        if not self._fits:
            return assign(target, self.source)
        parts = [part.copy() for part in self._parts]
        wholes = parts.copy()
        wholes[0], target.__dict__ = target, parts[0]
        for number, kind in self._classes:
            wholes[number] = object.__new__(kind)
            wholes[number].__dict__ = parts[number]
        for number, place, held in self._links:
            parts[number][place] = wholes[held]
        return None
