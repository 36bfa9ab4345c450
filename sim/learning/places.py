"""Reading any state: each place in it turns the value that it holds into facts."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.engine.contract.rules import GameRules
from sim.engine.plain.copying import is_frozen
from sim.engine.plain.identities import identity
from sim.engine.plain.spelling import contents, is_value
from sim.learning.facts import (
    FACT,
    LARGE,
    NUMBER,
    Trait,
    fact,
    key_of,
    like_numbers,
    number_in,
    readings,
    traits,
    words,
)
from sim.learning.layout import BOARD, BY_SEAT, LONGEST_ROW, PILE, ROW, Layout

MOST_ITEMS = 2048  # of one list or mapping
_DEEPEST = 8
_BYTES = range(0, 64, 8)
_MEMORABLE = 6  # a list up to this long is remembered whole


class Viewpoint:
    """What all the places that one seat reads have in common."""

    def __init__(self, layout: Layout, seat: int, seats: int) -> None:
        self.layout, self.seat, self.seats = layout, seat, seats
        self.guesses = set(layout.guesses)
        self.remembered = 0
        self.lengths: dict[str, set[int]] | None = None  # during a survey: of each list,
        self.sources: dict[int, str] | None = None  # and where each input comes from

    def knows(self, source: str, name: str) -> bool:
        if self.sources is not None:
            self.sources[key_of(name)] = source
        return source not in self.guesses


@dataclass(frozen=True)
class Path:
    """The names of a place. For seat 1, `hands[2]` is "hands[+1]"."""

    exact: str
    general: str  # with a * for each key, but not for a seat
    address: str  # with a * for each key and each seat
    keys: tuple[Any, ...] = ()  # as a move would name it
    pools: tuple[str, ...] = ()  # the piles that it also counts towards, such as all rivals' hands
    classes: tuple[type, ...] = ()  # of the objects that it lies in
    alone: bool = True  # whether it is one thing, and not one of many alike
    optional: bool = False  # whether another position may lack it, as it may a key of a dict
    depth: int = 0

    def to(self, exact: str, general: str, address: str, **changes: Any) -> "Path":
        changes |= {"exact": self.exact + exact, "general": self.general + general}
        return replace(self, address=self.address + address, depth=self.depth + 1, **changes)


class _Made(dict[Any, Any]):
    def __init__(self, make: Callable[[Any], Any]) -> None:
        self.make = make

    def __missing__(self, key: Any) -> Any:
        made = self[key] = self.make(key)
        return made


class Place(dict[Any, bytes]):
    """A field, or an item of one. As a dict, it remembers the facts of each value."""

    def __init__(self, view: Viewpoint, path: Path, in_pile: bool = False) -> None:
        self.view, self.path, self.in_pile = view, path, in_pile
        self.shape = view.layout.kinds.get(path.address, PILE)
        self.parts: dict[Any, Any] = _Made(lambda made_by: made_by[0](self, *made_by[1:]))
        self.by_key: dict[Any, Place] = _Made(self._at_key)
        self._cells: list[Place] = []
        self._short: dict[tuple[Any, ...], bytes] | None = {}
        self._cards: dict[int, bytes] = {}  # by identity, as a dataclass is slow to hash
        self._held: list[Any] = []  # those cards, so that no other object takes their identity
        self._flat = True  # whether its lists have held only what can be looked up

    def read(self, value: Any) -> bytes:
        """The facts of any value that stands here."""
        kind = type(value)
        if kind is list:
            return self._list(value)
        if kind.__hash__ is None:
            return self._changeable(value)
        try:
            return self[value]
        except TypeError:  # such as a tuple with a list in it
            return self._changeable(value)

    def __missing__(self, value: Any) -> bytes:
        if not is_value(value):
            return self._changeable(value)
        facts, number = b"".join(self._facts(value)), number_in(value)
        if isinstance(number, int) and abs(number) >= LARGE:
            facts += b"".join([self.parts[Place._byte, at, number >> at & 255] for at in _BYTES])
        elif not isinstance(number, float):  # few of those come twice
            self[value] = facts
            self.view.remembered += 1
        return facts

    # The facts of a value that cannot change.

    def _facts(self, value: Any) -> Iterable[bytes]:
        for trait in traits(value):
            yield from self._inputs(trait)
            yield from self._links(trait)

    def _byte(self, first: int, byte: int) -> bytes:
        """A large number may be a set of bits, such as a board."""
        bits = (first + bit for bit in range(8) if byte >> bit & 1)
        names = (f"{self.path.exact} bit {bit}" for bit in bits)
        return b"".join(fact(n, 1.0) for n in names if self.view.knows(self.path.general, n))

    def _inputs(self, trait: Trait) -> Iterable[bytes]:
        path, knows = self.path, self.view.knows
        pools = path.pools if self.in_pile else ()
        # Where a thing may be missing, that it is there has to be said of a 0 and a 1 as well.
        counted = (self.in_pile or path.optional) and bool(trait.thing) and trait.size in (0, 1)
        for exact, general in ((path.exact, path.general), *zip(pools, pools, strict=True)):
            for tail, amount in (*readings(trait), *[(f"={trait.thing}", 1.0)] * counted):
                if knows(general, name := exact + trait.column + tail):
                    yield fact(name, amount)

    def _links(self, trait: Trait) -> Iterable[bytes]:
        path, view = self.path, self.view
        names = (path.general, *(path.pools if self.in_pile else ()))
        known = [name for name in names if name not in view.guesses]
        if trait.thing is not None and (path.alone or self.in_pile or trait.size is None):
            yield from (fact(f"{name}{trait.column} is", 1.0, trait.thing) for name in known)
        if path.general not in known:
            return
        if trait.size is not None and path.alone and not self.in_pile:
            kind = like_numbers(trait.column) if trait.in_row else NUMBER
            yield fact(path.exact + trait.column, trait.size, kind)
        if path.keys and not self.in_pile:
            key = words(path.keys[0] if len(path.keys) == 1 else path.keys)
            name = path.address + trait.column
            yield from (fact(name + tail, amount, key) for tail, amount in readings(trait))
            if (
                trait.thing and trait.size is not None and 0 <= trait.size < view.seats
            ):  # it may be a seat
                yield fact(f"{name} seat {(int(trait.size) - view.seat) % view.seats}", 1.0, key)

    # The places inside this one.

    def _inside(self, path: Path, in_pile: bool | None = None) -> "Place":
        return Place(self.view, path, self.in_pile if in_pile is None else in_pile)

    def _at_key(self, key: Any, optional: bool = True) -> "Place":
        path = self.path
        if not is_value(key):
            return self._inside(path.to("[?]", "[*]", "[*]", alone=False))
        step, keys = f"[{words(key)}]", (*path.keys, key)
        return self._inside(path.to(step, "[*]", "[*]", keys=keys, alone=False, optional=optional))

    def _at_seat(self, seat: int) -> "Place":
        path, later = self.path, (seat - self.view.seat) % self.view.seats
        step = f"[+{later}]"
        pools = (f"{path.address} of rivals",) if later and self.view.seats > 2 else ()
        alone = path.alone and not later
        keys = (*path.keys, seat)
        return self._inside(path.to(step, step, "[*]", keys=keys, pools=pools, alone=alone))

    def _at_end(self, index: int) -> "Place":
        step = f"[{index}]"
        return self._inside(self.path.to(step, step, "[*]", optional=True))

    def _in_pile(self) -> "Place":
        return self._inside(self.path.to("[]", "[]", "[*]", alone=False), in_pile=True)

    def _length(self) -> "Place":
        return self._inside(self.path.to(" length", " length", " length", alone=False))

    def _field(self, name: str, kind: type) -> "Place":
        path, step = self.path, f".{name}"
        pools = path.pools if self.in_pile else (f"{path.exact} in all",)
        return self._inside(path.to(step, step, step, pools=pools, classes=(*path.classes, kind)))

    # The facts of what can change.

    def _changeable(self, value: Any) -> bytes:
        if self.path.depth > _DEEPEST:
            return b""
        if isinstance(value, Mapping):
            places, items = self.by_key, list(value.items())[:MOST_ITEMS]
            return b"".join(sorted([places[key].read(item) for key, item in items]))
        if isinstance(value, Set):  # sorted, as its order differs between processes
            pile = self.parts[Place._in_pile,]
            return b"".join(sorted(map(pile.read, value))) + self.parts[Place._length,][len(value)]
        if isinstance(value, np.ndarray):
            return self._tensor(value) if value.dtype.kind == "f" else self.read(value.tolist())
        if isinstance(value, list | tuple | deque | bytearray):
            return self._list(list(value))
        kind, parts = type(value), self.parts
        if kind in self.path.classes or isinstance(value, GameRules):  # a way back, or onward
            return b""
        fields = (contents(value) or {}).items()
        return b"".join([parts[Place._field, name, kind].read(item) for name, item in fields])

    def _tensor(self, values: Any) -> bytes:
        """An array of floats is taken as it is, an input for each number."""
        flat = np.nan_to_num(values.ravel(), nan=0.0, posinf=0.0, neginf=0.0)
        (filled,) = flat.nonzero()
        facts = np.zeros(len(filled), FACT)
        facts["key"], facts["amount"] = key_of(self.path.exact) ^ filled << 3, flat[filled]
        return facts.tobytes()

    def _list(self, items: list[Any]) -> bytes:
        if self.view.lengths is not None:
            self.view.lengths.setdefault(self.path.address, set()).add(len(items))
        elif self._short is not None and self.shape != PILE and len(items) <= _MEMORABLE:
            try:
                return self._short[whole := tuple(items)]
            except TypeError:
                self._short = None
            except KeyError:
                facts = self._items(items)
                if self._short is not None and len(self._short) < 4096 and is_value(whole):
                    self._short[whole] = facts
                    self.view.remembered += 1
                else:
                    self._short = None
                return facts
        return self._items(items[:MOST_ITEMS])

    def _items(self, items: list[Any]) -> bytes:
        if self.path.depth > _DEEPEST:
            return b""
        shape, parts, facts = self.shape, self.parts, []
        if shape in (BY_SEAT, BOARD):
            cells = self._cells
            for index in range(len(cells), len(items)):
                is_seat = shape == BY_SEAT and index < self.view.seats
                cells.append(self._at_seat(index) if is_seat else self._at_key(index, False))
            facts = self._each(cells, items)
            if shape == BY_SEAT or len(items) > 2 * _MEMORABLE:
                return b"".join(facts)
        elif items:
            last = range(-len(items), 1) if shape == ROW and len(items) <= LONGEST_ROW else (-1,)
            facts = [parts[Place._at_end, index].read(items[index]) for index in last]
            facts.append(parts[Place._length,][len(items)])
        pile = parts[Place._in_pile,]
        if items and is_frozen(type(items[0])):
            return b"".join(facts + pile._each_card(items))
        return b"".join(facts + self._each([pile] * len(items), items))

    def _each_card(self, items: list[Any]) -> list[bytes]:
        facts: list[Any] = list(map(self._cards.get, map(identity, items)))
        for place, item in enumerate(items if None in facts else ()):
            if facts[place] is None:
                facts[place] = self.read(item)
                if len(self._held) < MOST_ITEMS and is_value(item):
                    self._cards[identity(item)] = facts[place]
                    self._held.append(item)
        return facts

    def _each(self, places: list["Place"], items: list[Any]) -> list[bytes]:
        if self._flat:
            try:
                return list(map(dict.__getitem__, places, items))
            except TypeError:
                self._flat = False
        return list(map(Place.read, places, items))
