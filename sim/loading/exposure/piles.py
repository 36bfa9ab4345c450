"""Whether a collection that chance has filled behaves as a deck or as a hand."""

from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from sim.loading.exposure.courses import Course, Dealer, Outcome, Position
from sim.loading.exposure.fields import Spot, fetch, look_up

AHEAD = 80  # moves within which a pile has to be used
SOON = 20  # moves
LONG_ROW = 8  # items; from so many, random picks would not all take the one at the end
COURSES = 4  # games in which a deck has to be used in the same order
STAND_INS = 4  # other cards that are tried in one card's place, since some may do the same
CHANGES = 12  # of a pile, which are looked at to tell whether it is a hand
REDRAWS = 8  # of one move, to see whether chance picked the item that left a pile
DEPTHS = (0, 1, 2, 3, 4, 6, 10, 16, 26, 42)  # of the cards that are tried, from the top


def is_mixed(row: Any, other: Any, before: Any) -> bool:
    """Whether chance decided a row's order, and not only how much was taken off its ends."""
    if not isinstance(other, Sequence) or len(row) < 3:
        return False
    if isinstance(before, Sequence) and row in (before[: len(row)], before[-len(row) :]):
        return False
    return sum(ours != theirs for ours, theirs in zip(row, other, strict=False)) > 1


class Row:
    """A sequence in a position, whose items can be exchanged for others."""

    def __init__(self, position: Position, spot: Spot, other: Position) -> None:
        self.place, self.shots = spot.place, look_up(position.shot, spot.place)
        self.items = fetch(position.table.state, spot.place)
        theirs = zip(
            look_up(other.shot, spot.place), fetch(other.table.state, spot.place), strict=True
        )
        self.spares = [
            pair for pair, ours in zip(theirs, self.shots, strict=False) if pair[0] != ours
        ]

    def _stand_in(self, index: int, choice: int) -> Any:
        count = len(self.spares)
        spares = (self.spares[(index + choice + step) % count] for step in range(count))
        return next((item for shot, item in spares if shot != self.shots[index]), self.items[index])

    def what_if(
        self, course: Course, indices: Sequence[int], until: int, choice: int = 0
    ) -> Outcome:
        items = list(self.items)
        for index in indices:
            items[index] = self._stand_in(index, choice)
        kind = type(self.items)
        if kind is np.ndarray:
            row: Any = np.array(items, self.items.dtype)
        elif kind is str:
            row = "".join(items)
        else:
            row = kind(items) if kind in (tuple, deque) else items
        return course.what_if({self.place: row}, until=until)

    def first_use(self, course: Course, indices: Sequence[int], until: int = AHEAD) -> int | None:
        use = self.what_if(course, indices, until).use if indices else None
        return use.at if use else None

    def first_change(self, course: Course) -> Any:
        """What the row soon turns into, or None."""
        rows = (look_up(course.positions[at].shot, self.place) for at in course.steps(0, SOON))
        new = next((each for each in rows if each != self.shots), None)
        return new if isinstance(new, Sequence) else None

    def is_taken(self, course: Course, index: int, until: int) -> bool:
        """Whether this item is used by then, or has left the row."""
        outcomes = (self.what_if(course, [index], until, choice) for choice in range(STAND_INS))
        return any(outcome.use or outcome.gone is not None for outcome in outcomes)


def is_deck(dealer: Dealer, position: Position, spot: Spot, other: Position) -> bool:
    """Whether a row comes into play bit by bit, in an order that neither moves nor dice change."""
    row = Row(position, spot, other)
    courses = [Course(dealer, dealer.with_other_chance(position)) for _ in range(COURSES)]
    changed = [new for course in courses if (new := row.first_change(course)) is not None]
    if _is_picked_from(row.shots, changed):
        return False
    indices = range(len(row.shots))
    for course in courses:
        if (first := row.first_use(course, indices)) is not None:
            orders = (
                _from_the_top(row, course, order, first) for order in (indices[::-1], indices)
            )
            return _is_dealt_from(row.shots, changed) or any(
                _is_drawn_in(order, row, courses) or _is_timed(order, row, courses)
                for order in orders
            )
    return False


def _is_picked_from(old: Any, changed: list[Any]) -> bool:
    """Whether the first item to be taken out or replaced is not the same one in each game."""
    touched = []
    for new in changed:
        if len(new) == len(old):
            touched.append({index for index, item in enumerate(old) if item != new[index]})
        elif len(new) == len(old) - 1:
            touched.append({i for i in range(len(old)) if old[:i] + old[i + 1 :] == new})
    return len(touched) > 1 and not set.intersection(*touched)


def _is_dealt_from(old: Any, changed: list[Any]) -> bool:
    """Whether each game takes a few items off the same end of a long row."""
    if (
        len(old) < LONG_ROW
        or len(changed) < COURSES - 1
        or len(set(map(repr, old))) < LONG_ROW // 2
    ):
        return False
    if not all(len(old) / 2 < len(new) < len(old) for new in changed):
        return False
    return all(new == old[: len(new)] for new in changed) or all(
        new == old[-len(new) :] for new in changed
    )


def _from_the_top(row: Row, course: Course, order: range, first: int) -> range:
    """Without the items before the first that is used: those already drawn, or an array's spare."""

    def is_used(last: int) -> bool:
        return row.first_use(course, order[: last + 1], first) is not None

    return order if is_used(0) else order[bisect_left(range(len(order)), True, key=is_used) :]


def _is_drawn_in(order: range, row: Row, courses: list[Course]) -> bool:
    """No card is used before one above it, and deeper ones are used in a later go.

    There must be more cards than seats, or else each might be one seat's own, such as its faction.
    """
    seats, later = courses[0].dealer.rules.seats, False
    for course in courses:
        top = None
        for depth in DEPTHS:
            if (at := row.first_use(course, order[depth:])) is None:
                break
            if not row.is_taken(course, order[depth], at):
                return False
            top = at if top is None else top
            if depth >= seats and at > max(top, course.end_of_go()):
                if row.is_taken(course, order[depth], top):  # it was only by luck of no use then
                    return False
                later = True
                if depth >= 4:
                    break
    return later


def _is_timed(order: range, row: Row, courses: list[Course]) -> bool:
    """Whether each item has its own moment, as a turn's event has, though it may pass unused."""
    seats, moments = courses[0].dealer.rules.seats, [-1]
    for depth, index in enumerate(order[: seats + 5]):
        uses = (row.first_use(course, [index], max(moments) + SOON // 2) for course in courses)
        times = [at for at in uses if at is not None]
        if len(set(times)) > 1 or any(at <= moments[-1] for at in times):
            return False
        moments += times[:1] if len(times) > 1 else []
        if depth >= len(moments) + 2:
            return False
    return len(moments) - 1 > max(seats, 3) and moments[-1] > courses[0].end_of_go()


def _items(pile: Any) -> Counter[str] | None:
    if isinstance(pile, dict):  # how many of each card
        counts = all(isinstance(count, int) for count in pile.values())
        return Counter({repr(card): count for card, count in pile.items()}) if counts else None
    return Counter(map(repr, pile)) if isinstance(pile, list | tuple | frozenset) else None


class Change(NamedTuple):
    """Of a pile, by one move."""

    at: int  # the position that the move leads to
    movers: tuple[int, ...]
    old: Counter[str]
    new: Counter[str]


def _changes(course: Course, since: int, spot: Spot) -> Iterator[Change]:
    for at in course.steps(since, since + AHEAD):
        before, after = course.positions[at - 1 : at + 1]
        old, new = (_items(look_up(position.shot, spot.place)) for position in (before, after))
        if old is not None and new is not None and old != new:
            if len(before.movers) > 1 and spot.seat is not None and new - old:
                # A hand may be played from and passed on, all in the one move.
                places = ((*spot.place[:-1], seat) for seat in before.movers)
                piles = (_items(look_up(after.shot, place)) for place in places)
                new = next((pile for pile in piles if pile and pile < old), new)
            yield Change(at, before.movers, old, new)


def _is_play(course: Course, spot: Spot, change: Change, dealt: bool, refilled: bool) -> bool:
    """Not a piece that goes to another square, a pile that is swept up, or a draw from a bag."""
    at, _, old, new = change
    if not new.keys() <= old.keys():
        return dealt and (refilled or course.drew_chance(at))
    if not new:
        return old.total() == 1 and not course.drew_chance(at)
    if new - old and old.total() == new.total() and refilled:
        return True
    others = (course.with_other_chance(at) for _ in range(REDRAWS * course.drew_chance(at)))
    return all(_items(look_up(other.shot, spot.place)) == new for other in others if other)


def is_hand(course: Course, since: int, spot: Spot, other: Position, refilled: bool) -> bool:
    """Whether one seat holds a pile while others move, and then plays from it.

    If the game has a deck, the pile may be `refilled`, and so never get smaller.
    """
    if _items(look_up(course.positions[since].shot, spot.place)) is None:
        return False
    changes, owner = list(islice(_changes(course, since, spot), CHANGES)), spot.seat
    if owner is None:
        if len(changes) < 3 or len({change.movers for change in changes}) > 1:
            return False
        if len(changes[0].movers) > 1:
            return False
        (owner,) = changes[0].movers
    losses = [change for change in changes if owner in change.movers and change.old - change.new]
    plays = [loss.at for loss in losses if _is_play(course, spot, loss, since == 0, refilled)]
    if 2 * len(plays) <= len(losses):
        return False
    waiting = (at for at in range(since, plays[-1]) if course.positions[at].mover != owner)
    if (at := next(waiting, None)) is None or not look_up(course.positions[at].shot, spot.place):
        return False
    value = fetch(other.table.state, spot.place)
    return course.what_if({spot.place: value}, at, at + AHEAD).use is not None
