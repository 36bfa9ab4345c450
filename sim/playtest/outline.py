"""A value as a tree of text, in which parts can be blank."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Set
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sim.engine.plain.copying import is_frozen
from sim.engine.plain.spelling import SIMPLE, contents, is_value, spell

LIST, TUPLE, SET, DICT = "list", "tuple", "set", "dict"
BLANK = "?"
_DEEPEST, _MOST_REMEMBERED = 12, 100_000
_MOST_FIELDS = 5_000  # that are remembered by their bytes
_SEQUENCES = (list, tuple, deque)


class Node(NamedTuple):
    kind: str  # one of the four above, or the name of an object's class
    items: tuple["Tree", ...]
    keys: tuple[str, ...] | None = None  # of a dict or an object
    more: bool = False  # whether a set or a dict may hold other things besides


Tree = Node | str | None  # None is a blank
T = TypeVar("T", bound=Tree)


def by_key(node: Node) -> dict[str, Tree]:
    return dict(zip(node.keys or (), node.items, strict=False))


class Named(str):
    """A card or the like in full, which people may know by its `name` alone."""

    name: str
    details: str


@lru_cache(maxsize=1024)
def _in_order(texts: tuple[str, ...]) -> tuple[str, ...]:
    """ "card 9" comes before "card 10"."""
    return tuple(sorted(texts, key=lambda text: re.sub(r"\d+", lambda n: n[0].zfill(20), text)))


@lru_cache(maxsize=8)
def _spans(record: Any) -> list[tuple[str, slice]]:
    """Where each field lies among the bytes of a record of this dtype."""
    places = ((name, *record.fields[name][:2]) for name in record.names)
    return [(name, slice(start, start + kind.itemsize)) for name, kind, start in places]


class Outliner:
    """`rows` has the names of a sheet's rows, by their `id`."""

    def __init__(self, rows: Mapping[int, str]) -> None:
        self._rows = rows
        self._words: dict[int, Tree] = dict(rows)  # by `id`, also of all that is in `_frozen`
        self._frozen: list[Any] = []  # which keeps them from giving up their `id`
        self._by_bytes: dict[tuple[str, bytes], Tree] = {}  # a compiled state's fields

    def fields(self, state: Any, is_seen: Callable[[str], bool]) -> dict[str, Tree]:
        """Of a plain state or a compiled one, whose fields mostly have the same bytes as before."""
        if not isinstance(state, np.void):
            return {name: self.of(value) for name, value in vars(state).items() if is_seen(name)}
        if len(self._by_bytes) > _MOST_FIELDS:
            self._by_bytes = {}
        whole, found = state.tobytes(), {}
        for name, span in _spans(state.dtype):
            if is_seen(name):
                if (key := (name, whole[span])) not in self._by_bytes:
                    self._by_bytes[key] = self.of(state[name].tolist())
                found[name] = self._by_bytes[key]
        return found

    def of(self, value: Any, within: tuple[int, ...] = ()) -> Tree:
        kind = type(value)
        if kind in SIMPLE:
            return str(value)
        if words := self._words.get(id(value)):
            return words
        if id(value) in within or len(within) > _DEEPEST:
            return "…"
        within = (*within, id(value))
        if kind is list or (isinstance(value, _SEQUENCES) and not hasattr(value, "_fields")):
            if SIMPLE.issuperset(map(type, value)):
                items: Any = map(str, value)
                if kind is tuple:  # such as a cell, which all copies of the state share
                    return self._remembered(value, Node(TUPLE, tuple(items)))
            elif None in (items := [*map(self._words.get, map(id, value))]):
                items = [self.of(item, within) for item in value]
            return Node(TUPLE if kind is tuple else LIST, tuple(items))
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.names:
            return self.of(value.tolist(), within)
        if isinstance(value, Enum):
            return str(value.name).lower()
        if isinstance(value, Set):
            return Node(SET, _in_order(tuple(in_words(self.of(each, within)) for each in value)))
        if is_frozen(kind) or isinstance(value, tuple):
            return self._whole(value, within)
        return self._by_key(value, within)

    def _whole(self, value: Any, within: tuple[int, ...]) -> str:
        """What cannot change is seen either whole or not at all."""
        tree, name = self._by_key(value, within), getattr(value, "name", None)
        if type(value).__str__ is not object.__str__:
            words = str(value)
        elif isinstance(name, str) and name and isinstance(tree, Node):
            pairs = by_key(tree).items()
            details = ", ".join(f"{key} {in_words(item)}" for key, item in pairs if key != "name")
            words = Named(name + f" ({details})" * bool(details))
            words.name, words.details = name, details
        else:
            words = in_words(tree)
        return self._remembered(value, words) if is_value(value) else words

    def _remembered(self, value: Any, tree: T) -> T:
        if len(self._frozen) > _MOST_REMEMBERED:
            self._words, self._frozen = dict(self._rows), []
        self._words[id(value)] = tree
        self._frozen.append(value)
        return tree

    def _key(self, key: Any, within: tuple[int, ...]) -> str:
        tree = self.of(key, within)
        return tree if isinstance(tree, str) else _key_words(tree)

    def _by_key(self, value: Any, within: tuple[int, ...]) -> Tree:
        held = value._asdict() if hasattr(value, "_asdict") else contents(value)
        if held is None:
            return spell(value)
        if not {str}.issuperset(map(type, held)):
            held = {self._key(key, within): item for key, item in held.items()}
        # The order in which a dict was filled may tell a secret.
        is_dict = isinstance(value, dict | Mapping)
        keys = _in_order(tuple(held)) if is_dict else tuple(held)
        items = [str(i) if type(i) in SIMPLE else self.of(i, within) for i in map(held.get, keys)]
        return Node(DICT if is_dict else type(value).__name__, tuple(items), keys)


def in_words(tree: Tree, outermost: bool = False) -> str:
    """On one line. The outermost list or dict needs no brackets."""
    if not isinstance(tree, Node):
        return BLANK if tree is None else tree
    is_object = tree.kind not in (LIST, TUPLE, SET, DICT)
    parts = [in_words(item) for item in tree.items]
    if set(parts) == {BLANK}:
        if is_object or (tree.kind == TUPLE and not outermost):
            return BLANK
        if tree.keys is None and len(tree.items) > 6:
            return f"{len(tree.items)} × {BLANK}" if outermost else f"[{len(tree.items)} × {BLANK}]"
    if tree.keys is not None:
        parts = [f"{key}: {part}" for key, part in zip(tree.keys, parts, strict=True)]
    inside = ", ".join(parts + [BLANK] * tree.more)
    if outermost:
        return inside or "(empty)"
    if is_object or tree.kind == TUPLE:
        return f"{tree.kind * is_object}({inside})"
    return f"[{inside}]" if tree.kind == LIST else f"{{{inside}}}"


_key_words = lru_cache(maxsize=4096)(in_words)


def leaves(tree: Tree) -> Iterator[str]:
    if isinstance(tree, Node):
        for item in tree.items:
            yield from (item,) if isinstance(item, str) else leaves(item)
    elif tree is not None:
        yield tree
