"""Blanking what differs between the outlines of several states."""

from collections import Counter
from collections.abc import Hashable, Iterator

from sim.playtest.outline import LIST, SET, Node, Tree, by_key, leaves


def _pairwise(ours: tuple[Tree, ...], theirs: tuple[Tree, ...]) -> tuple[Tree, ...]:
    pairs = zip(ours, theirs, strict=True)
    return tuple([a if a is None or a == b else in_common(a, b) for a, b in pairs])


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
        return Node(known.kind, _pairwise(known.items, other.items))
    if known.keys == other.keys:
        return Node(known.kind, _pairwise(known.items, other.items), known.keys, known.more)
    theirs = by_key(other)
    pairs = [(k, item) for k, item in zip(known.keys, known.items, strict=True) if k in theirs]
    items = tuple([in_common(item, theirs[key]) for key, item in pairs])
    return Node(known.kind, items, tuple([key for key, _ in pairs]), more=True)


def _blanked(known: Tree, whole: Tree) -> Iterator[str]:
    if known is None or (isinstance(known, Node) and known.kind == SET and known != whole):
        yield from leaves(whole)
    elif isinstance(known, Node) and isinstance(whole, Node) and known != whole:
        if known.keys is None or whole.keys is None:
            for ours, theirs in zip(known.items, whole.items, strict=False):
                yield from _blanked(ours, theirs)
            return
        ours_by_key = by_key(known)
        for key, theirs in zip(whole.keys, whole.items, strict=True):
            yield from _blanked(ours_by_key.get(key), theirs)


def under_blanks(known: Tree, whole: Tree) -> Counter[str]:
    """The things of `whole` that lie where `known` has a blank."""
    return Counter(_blanked(known, whole))


def facts(tree: Tree, path: tuple[Hashable, ...] = ()) -> Iterator[Hashable]:
    """Each thing that is not blank, with where it is."""
    if isinstance(tree, Node):
        for key, item in zip(tree.keys or range(len(tree.items)), tree.items, strict=True):
            yield from facts(item, path if tree.kind == SET else (*path, key))
    elif tree is not None:
        yield path, tree


def has_blank(tree: Tree) -> bool:
    return tree is None or (
        isinstance(tree, Node) and (tree.more or any(map(has_blank, tree.items)))
    )


def borne_out(guessed: Tree, truth: Tree, seats: int, any_order: bool) -> Tree:
    """What all guesses agree on, without what is false.

    They can agree and be wrong, as when `redraw` empties a rival's board. A blank on just the wrong
    cells would point them out, so all of such a list is blanked, unless it is one by seat.
    `redraw` may also sort a hand, and with `any_order` that is still the same hand.
    """
    shared = in_common(guessed, truth)
    if shared == guessed or not (isinstance(shared, Node) and shared.kind != SET):
        return shared
    assert isinstance(guessed, Node) and isinstance(truth, Node)
    if shared.keys is not None:
        ours, theirs = by_key(guessed), by_key(truth)
        items = (borne_out(ours[key], theirs[key], seats, any_order) for key in shared.keys)
        return shared._replace(items=tuple(items))
    seen = Counter(item for item in guessed.items if not has_blank(item))
    whole_items = all(not has_blank(item) or not any(leaves(item)) for item in guessed.items)
    if any_order and guessed.kind == LIST and whole_items and not seen - Counter(truth.items):
        return guessed
    pairs = zip(guessed.items, truth.items, strict=True)
    parts = tuple(borne_out(ours, theirs, seats, any_order) for ours, theirs in pairs)
    if len(parts) == seats or parts == guessed.items:
        return guessed._replace(items=parts)
    return None
