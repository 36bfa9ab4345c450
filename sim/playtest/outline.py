"""A value as a tree of text, from which what differs between several values can be blanked."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Set
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from sim.engine.plain.copying import is_frozen
from sim.engine.plain.spelling import SIMPLE, contents, spell

LIST, TUPLE, SET, DICT = "list", "tuple", "set", "dict"
BLANK = "?"
_DEEPEST = 12


class Node(NamedTuple):
    kind: str  # one of the four above, or the name of an object's class
    items: tuple["Tree", ...]
    keys: tuple[str, ...] | None = None  # of a dict or an object
    more: bool = False  # whether a set or a dict may hold other things besides


Tree = Node | str | None  # None is a blank


def natural_order(text: str) -> list[Any]:
    """A key by which "card 9" comes before "card 10"."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text)]


class Outliner:
    """`rows` has the names of a sheet's rows, by their `id`."""

    def __init__(self, rows: Mapping[int, str]) -> None:
        self._rows = rows
        self._frozen: dict[int, tuple[str, Any]] = {}  # with the value, which keeps its `id`

    def of(self, value: Any, within: tuple[int, ...] = ()) -> Tree:
        kind = type(value)
        if kind in SIMPLE:
            return str(value)
        if name := self._rows.get(id(value)):
            return name
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.names:
            return self.of(value.tolist(), within)
        if isinstance(value, Enum):
            return str(value.name).lower()
        if id(value) in within or len(within) > _DEEPEST:
            return "…"
        within = (*within, id(value))
        if isinstance(value, list | tuple | deque) and not hasattr(value, "_fields"):
            items = [str(i) if type(i) in SIMPLE else self.of(i, within) for i in value]
            return Node(TUPLE if kind is tuple else LIST, tuple(items))
        if isinstance(value, Set):
            members = (in_words(self.of(member, within)) for member in value)
            return Node(SET, tuple(sorted(members, key=natural_order)))
        if is_frozen(kind) or isinstance(value, tuple):
            return self._whole(value, within)
        return self._by_key(value, within)

    def _whole(self, value: Any, within: tuple[int, ...]) -> str:
        """A card or the like, which is seen either whole or not at all."""
        if id(value) not in self._frozen:
            own = type(value).__str__ is not object.__str__
            words = str(value) if own else in_words(self._by_key(value, within))
            self._frozen[id(value)] = words, value
        return self._frozen[id(value)][0]

    def _by_key(self, value: Any, within: tuple[int, ...]) -> Tree:
        held = value._asdict() if hasattr(value, "_asdict") else contents(value)
        if held is None:
            return spell(value)
        named = {
            key if type(key) is str else in_words(self.of(key, within)): item
            for key, item in held.items()
        }
        # The order in which a dict was filled may tell a secret.
        is_dict = isinstance(value, Mapping)
        keys = tuple(sorted(named, key=natural_order) if is_dict else named)
        items = tuple([self.of(named[key], within) for key in keys])
        return Node(DICT if is_dict else type(value).__name__, items, keys)


def in_common(known: Tree, other: Tree) -> Tree:
    """`known`, with a blank wherever `other` differs."""
    if known is None or known == other:
        return known
    if not (isinstance(known, Node) and isinstance(other, Node) and known.kind == other.kind):
        return None
    if known.kind == SET:
        shared = tuple(member for member in known.items if member in other.items)
        more = known.more or len(known.items) != len(other.items)
        return Node(
            SET, shared + (None,) * (len(known.items) - len(shared)) * (not more), None, more
        )
    if known.keys is None or other.keys is None:
        if len(known.items) != len(other.items):
            return None
        return Node(known.kind, tuple(map(in_common, known.items, other.items)))
    theirs = dict(zip(other.keys, other.items, strict=True))
    pairs = [(k, item) for k, item in zip(known.keys, known.items, strict=True) if k in theirs]
    items = tuple([in_common(item, theirs[key]) for key, item in pairs])
    more = known.more or known.keys != other.keys
    return Node(known.kind, items, tuple([key for key, _ in pairs]), more)


def _leaves(tree: Tree) -> Iterator[str]:
    if isinstance(tree, Node):
        for item in tree.items:
            yield from (item,) if type(item) is str else _leaves(item)
    elif tree is not None:
        yield tree


def _blanked(known: Tree, whole: Tree) -> Iterator[str]:
    if known is None or (isinstance(known, Node) and known.kind == SET and known != whole):
        yield from _leaves(whole)
    elif isinstance(known, Node) and isinstance(whole, Node) and known != whole:
        if known.keys is None or whole.keys is None:
            for ours, theirs in zip(known.items, whole.items, strict=False):
                yield from _blanked(ours, theirs)
            return
        ours_by_key = dict(zip(known.keys, known.items, strict=True))
        for key, theirs in zip(whole.keys, whole.items, strict=True):
            yield from _blanked(ours_by_key.get(key), theirs)


def under_blanks(known: Tree, whole: Tree) -> Counter[str]:
    """The things of `whole` that lie where `known` has a blank."""
    return Counter(_blanked(known, whole))


def has_blank(tree: Tree) -> bool:
    return tree is None or (
        isinstance(tree, Node) and (tree.more or any(map(has_blank, tree.items)))
    )


def in_words(tree: Tree, outermost: bool = False) -> str:
    """On one line. The outermost list or dict needs no brackets."""
    if not isinstance(tree, Node):
        return BLANK if tree is None else tree
    is_object = tree.kind not in (LIST, TUPLE, SET, DICT)
    if tree.items and all(item is None for item in tree.items):
        if is_object:
            return BLANK
        if tree.keys is None and len(tree.items) > 6:
            return f"{len(tree.items)} × {BLANK}" if outermost else f"[{len(tree.items)} × {BLANK}]"
    parts = [in_words(item) for item in tree.items]
    if tree.keys is not None:
        parts = [f"{key}: {part}" for key, part in zip(tree.keys, parts, strict=True)]
    inside = ", ".join(parts + [BLANK] * tree.more)
    if outermost:
        return inside or "(empty)"
    if is_object or tree.kind == TUPLE:
        return f"{tree.kind * is_object}({inside})"
    return f"[{inside}]" if tree.kind == LIST else f"{{{inside}}}"
