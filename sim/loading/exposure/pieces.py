"""Whether a collection that chance has filled behaves as pieces that lie face down."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.engine.plain.copying import copy_of
from sim.loading.exposure.courses import Course, Dealer, Position, Use
from sim.loading.exposure.fields import MISSING, Place, Spot, fetch, put, snapshot
from sim.loading.exposure.piles import AHEAD

FEWEST = 3  # moves that each have to bring a piece into play
MOST_AT_ONCE = 3  # pieces that one move may bring into play
REPLAYS = 4  # of the same moves with other chance, to see whether chance picks the pieces
_ROWS = (list, tuple, np.ndarray)


class Piece(NamedTuple):
    holder: Place  # within the field
    key: Any  # an index, a dict's key, or a member of a set
    stand_in: Any  # what other chance put there, or MISSING


def _pieces(ours: Any, theirs: Any, place: Place = ()) -> Iterator[Piece]:
    """Those that other chance would have changed. A tuple inside a field is one piece."""
    pairs: list[tuple[Any, Any]] = []
    if isinstance(ours, set | frozenset) and isinstance(theirs, set | frozenset):
        yield from (Piece(place, member, MISSING) for member in sorted(ours - theirs, key=repr))
    elif isinstance(ours, Mapping) and isinstance(theirs, Mapping):
        pairs = [(key, theirs.get(key, MISSING)) for key in ours]
    elif isinstance(ours, _ROWS) and isinstance(theirs, _ROWS):
        pairs = list(enumerate(theirs[: len(ours)]))
    for key, item in pairs:
        if isinstance(item, list | set | np.ndarray) and len(place) < 2:
            yield from _pieces(ours[key], item, (*place, key))
        elif item is MISSING or snapshot(ours[key]) != snapshot(item):
            yield Piece(place, key, item)


def _exchanged(field: Any, pieces: Sequence[Piece]) -> Any:
    box = [copy_of(field)]
    for holder, key, stand_in in pieces:
        held = fetch(box, (0, *holder))
        if isinstance(held, set | frozenset):
            put(box, (0, *holder), held - {key})
        elif stand_in is MISSING:
            del held[key]
        else:
            put(box, (0, *holder, key), stand_in)
    return box[0]


def _is_gone(piece: Piece, before: Any, after: Any) -> bool:
    """Whether a piece has left the field, or has been written over."""
    try:
        old, new = fetch(before, piece.holder), fetch(after, piece.holder)
        if isinstance(old, set | frozenset):
            return piece.key not in new
        if isinstance(old, list | tuple) and len(new) != len(old):
            return snapshot(old[piece.key]) not in snapshot(new)
        return bool(snapshot(old[piece.key]) != snapshot(new[piece.key]))
    except (LookupError, TypeError, AttributeError):
        return True


def _first_touch(course: Course, spot: Spot, pieces: Sequence[Piece], until: int) -> Use | None:
    """Where one of these pieces first makes a difference or, in a seat's share, is hit."""
    field = fetch(course.positions[0].table.state, spot.place)
    hit = None
    if spot.seat is not None:
        for at in course.steps(0, until):
            now = fetch(course.positions[at].table.state, spot.place)
            if any(_is_gone(piece, field, now) for piece in pieces):
                hit, until = Use(at), at
                break
    return course.what_if({spot.place: _exchanged(field, pieces)}, until=until).use or hit


def _touches(course: Course, spot: Spot, pieces: list[Piece]) -> Iterator[tuple[Use, Piece]]:
    """The pieces in the order in which they come into play."""
    while pieces and (use := _first_touch(course, spot, pieces, AHEAD)):

        def is_among(last: int, until: int = use.at) -> bool:
            return _first_touch(course, spot, pieces[: last + 1], until) is not None

        yield use, pieces.pop(bisect_left(range(len(pieces) - 1), True, key=is_among))


def _is_picked_by_chance(course: Course, spot: Spot, piece: Piece, at: int) -> bool:
    dealer, first = course.dealer, course.positions[0]
    if not any(map(course.drew_chance, range(1, at + 1))):
        return False
    replays = (
        Course(dealer, dealer.with_other_chance(first), course.moves) for _ in range(REPLAYS)
    )
    return any(_first_touch(replay, spot, [piece], at) != Use(at) for replay in replays)


def is_turned_up(dealer: Dealer, position: Position, spot: Spot, other: Position) -> bool:
    """Whether a field's pieces come into play one at a time, and chance does not pick them.

    They must not decide which moves are legal. A seat's own pieces count only if its rivals pick
    them, as in Battleships. Of others there must be more than seats, or each might be a faction.
    """
    ours, theirs = (fetch(each.table.state, spot.place) for each in (position, other))
    pieces = list(_pieces(ours, theirs))
    needed = max(FEWEST, dealer.rules.seats + 1) if spot.seat is None else FEWEST - 1
    if len(pieces) < needed:
        return False
    course = Course(dealer, dealer.with_other_chance(position))
    times: list[int] = []
    for use, piece in _touches(course, spot, pieces):
        if use.in_moves or not use.at or spot.seat in course.positions[use.at - 1].movers:
            return False
        if not times and _is_picked_by_chance(course, spot, piece, use.at):
            return False
        times.append(use.at)
        if times.count(use.at) > MOST_AT_ONCE:
            return False
        if len(set(times)) >= needed and use.at > course.end_of_go():
            return True
    return False
