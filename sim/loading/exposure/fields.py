"""The fields of any state, however nested: to compare them, to name them and to replace them."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Set
from enum import Enum
from functools import cache
from typing import Any, NamedTuple, NoReturn

import numpy as np

from sim.engine.contract.state import MAX_SEATS, GameState, is_engines
from sim.engine.plain.copying import is_frozen
from sim.engine.plain.spelling import SIMPLE, contents, spell

Place = tuple[Any, ...]  # the attributes, keys and indices that lead to something
MISSING = object()
THE_TEAMS = "the teams"  # stands among the names of fields for what `set_teams` keeps
_DEEPEST = 10
_LONGEST_WORD = 11  # a longer text may be a deck, with a letter for each card
_MOST_NAMES = 8  # a dict with more words for keys is taken for a board or a table
_all_simple = SIMPLE.issuperset


class Named(dict[str, Any]):
    """In a snapshot: an object, a record, or a dict that is used like one."""


class Spot(NamedTuple):
    """A field, or one seat's share of it."""

    place: Place
    name: str  # such as players[].deck
    seat: int | None = None


@cache
def _family(kind: type) -> type | None:
    """How `snapshot` treats a type. None if its values never change, and so need no copy."""
    if kind in SIMPLE or issubclass(kind, Enum):
        return None
    if is_frozen(kind) and kind.__dataclass_params__.eq:  # type: ignore[attr-defined]
        return None
    families = (list, tuple, deque, np.void, np.ndarray, np.generic, Set, Mapping, object)
    return next(family for family in families if issubclass(kind, family))


def snapshot(value: Any, seen: dict[int, Any] | None = None, depth: int = 0) -> Any:
    """A copy made of lists, tuples, sets and dicts, which `==` compares by content."""
    family, seen = _family(type(value)), {} if seen is None else seen  # type: ignore[arg-type]
    if family is None:
        return value
    if depth > _DEEPEST:
        return None
    if family in (list, tuple, deque):
        if not _all_simple(map(type, value)):
            value = [snapshot(item, seen, depth + 1) for item in value]
        return tuple(value) if family is tuple else list(value)
    if family is np.void:
        return Named(contents(value) or {})
    if family in (np.ndarray, np.generic):
        return value.tolist()
    if family is Set:
        return frozenset(value if _all_simple(map(type, value)) else map(spell, value))
    if family is Mapping:
        held = {_key(key): snapshot(item, seen, depth + 1) for key, item in value.items()}
        named = len(value) <= _MOST_NAMES and all(type(key) is str for key in value)
        return Named(held) if named else held
    if id(value) in seen:  # cells that link to their neighbours would be gone through for ever
        return Named(seen[id(value)])
    fields = contents(value)
    if fields is None:
        return spell(value)
    simple = seen[id(value)] = {name: item for name, item in fields.items() if type(item) in SIMPLE}
    return Named(
        (name, item if name in simple else snapshot(item, seen, depth + 1))
        for name, item in fields.items()
    )


def _key(key: Any) -> Any:
    return key if type(key) in SIMPLE else spell(key)


def look_up(shot: Any, place: Place) -> Any:
    """What a snapshot has at a place, or MISSING."""
    try:
        for key in place:
            shot = shot[key]
    except (LookupError, TypeError):
        return MISSING
    return shot


def _is_indexed(holder: Any) -> bool:
    return isinstance(holder, list | tuple | deque | Mapping | np.ndarray | np.void)


def fetch(holder: Any, place: Place) -> Any:
    """What a state has at a place."""
    for key in place:
        holder = holder[key] if _is_indexed(holder) else getattr(holder, key)
    return holder


def put(holder: Any, place: Place, value: Any) -> Any:
    """Change a state or a snapshot at a place. Returns it, or a new one if it is a tuple."""
    key = place[0]
    if len(place) > 1:
        value = put(fetch(holder, (key,)), place[1:], value)
    if isinstance(holder, tuple):
        return tuple.__new__(type(holder), (*holder[:key], value, *holder[key + 1 :]))
    if _is_indexed(holder):
        holder[key] = value
    else:
        object.__setattr__(holder, key, value)
    return holder


class _Unreadable:
    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("it was read")

    __eq__ = __hash__ = __bool__ = _refuse


def unreadable(value: Any) -> Any:
    """A value of the same shape, on which a game fails as soon as it looks at an item."""
    if type(value) in (list, tuple):
        return type(value)(map(unreadable, value))
    if type(value) is dict:
        return {key: unreadable(item) for key, item in value.items()}
    return _Unreadable()


def _is_by_seat(shot: Any, seats: int) -> bool:
    """Whether it has an item for each seat. An array may have room for more seats."""
    if isinstance(shot, dict):
        return shot.keys() == set(range(seats))
    if not (isinstance(shot, list | tuple) and seats <= len(shot) <= MAX_SEATS):
        return False
    return all(map(_is_blank, shot[seats:]))


def _is_blank(shot: Any) -> bool:
    return all(map(_is_blank, shot)) if isinstance(shot, list) else shot == 0


def _within(spot: Spot, key: Any) -> Spot:
    if not isinstance(key, str):
        return Spot((*spot.place, key), spot.name, spot.seat)
    indices = next((n for n, k in enumerate(reversed(spot.place)) if isinstance(k, str)), 0)
    name = f"{spot.name}{'[]' * indices}.{key}" if spot.place else key
    return Spot((*spot.place, key), name, spot.seat)


def _differences(one: Any, other: Any, seats: int, spot: Spot) -> Iterator[Spot]:
    if one == other:
        return
    if isinstance(one, Named) and isinstance(other, Named):
        if one.keys() == other.keys() or not spot.place:
            for key in (key for key in one if key in other):
                yield from _differences(one[key], other[key], seats, _within(spot, key))
            return
    elif spot.seat is None and _is_by_seat(one, seats) and _is_by_seat(other, seats):
        for seat in range(seats):
            share = _within(spot, seat)._replace(seat=seat)
            yield from _differences(one[seat], other[seat], seats, share)
        return
    yield spot


def differences(one: Any, other: Any, seats: int) -> dict[str, list[Spot]]:
    """Where two snapshots differ, by name. The fields that every state has are left out."""
    found: dict[str, list[Spot]] = {}
    for spot in _differences(one, other, seats, Spot((), "")):
        if spot.name not in GameState.__annotations__ and not is_engines(spot.name):
            found.setdefault(spot.name, []).append(spot)
    return found


def _keys(shot: Any) -> Iterable[Any]:
    if isinstance(shot, dict):
        return shot
    return range(len(shot)) if isinstance(shot, list | tuple) else ()


def unlike_leaves(one: Any, other: Any, place: Place) -> Iterator[Place]:
    """The innermost places, at or within this one, where two snapshots differ."""
    ours, theirs = look_up(one, place), look_up(other, place)
    if ours == theirs:
        return
    alike = isinstance(ours, list | tuple | dict) and type(ours) is type(theirs)
    if not alike:
        yield place
    for key in dict.fromkeys([*_keys(ours), *_keys(theirs)]) if alike else ():
        yield from unlike_leaves(one, other, (*place, key))


def values_in(shot: Any, apart: Set[Place], place: Place = ()) -> Iterator[str]:
    """Each number or word in a snapshot, but for those at the places `apart`."""
    if place in apart:
        return
    if not isinstance(shot, list | tuple | dict):
        yield from map(spell, shot if isinstance(shot, frozenset) else [shot])
    for key in _keys(shot):
        yield from values_in(shot[key], apart, (*place, key))


def rows_in(shot: Any, spot: Spot, depth: int = 2) -> Iterator[Spot]:
    """A spot, if it holds a sequence, and then the lists inside it, such as one of three decks."""
    value = look_up(shot, spot.place)
    if isinstance(value, list | tuple) or (isinstance(value, str) and len(value) > _LONGEST_WORD):
        yield spot
    if depth and isinstance(value, list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, list | Named):
                inner = _within(spot, key)
                yield from rows_in(
                    shot,
                    inner._replace(name=spot.name) if type(value) is dict else inner,
                    depth - 1,
                )


def changed_fields(before: Any, after: Any, seats: int) -> set[str]:
    """The names of the fields in which two states differ."""
    return set(differences(snapshot(before), snapshot(after), seats))
