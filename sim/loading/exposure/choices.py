"""Finds the fields in which a seat's move waits unseen while another seat chooses.

A search tells its lines of play apart by the moves made, so in its plans every later seat has seen
that move. The seat that chooses first then plays as if it were found out, and the others do not.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from sim.engine.contract.state import GameState
from sim.loading.exposure.courses import Course, Dealer, Position, Spent
from sim.loading.exposure.fields import (
    MISSING,
    Place,
    Spot,
    differences,
    fetch,
    look_up,
    unlike_leaves,
    unreadable,
    values_in,
)

GAMES = 8  # at the most; long ones use up the probe's moves sooner
TRIES = 4  # of one field in one game
OTHER_MOVES = 3  # that a move is compared with
LONGEST_GO = 30  # moves, by which another seat has to have a choice
VIEWS = 10  # redraws that all leave a place alone, before the seat is taken to see it
FEW, SURE = 4, 30  # redraws for a first look, and before bad luck is ruled out
STARTS = 6  # in which a field is the same, before its value is taken to mean "nothing yet"
LINES = 3  # of play, in which a hidden choice may take effect
_NOTHING = (MISSING, None, -1, "")


class Go(NamedTuple):
    """All the moves from one seat's choice to the next that another seat has."""

    moves: list[Any]
    end: Position


class Views:
    """A position as a seat's bot gets it, redrawn only as often as is needed."""

    def __init__(self, dealer: Dealer, position: Position, seat: int) -> None:
        self.dealer, self.position, self.seat = dealer, position, seat
        self._made: list[Position | None] = []

    def first(self, count: int) -> Iterator[Position]:
        """Every position has the same seeds, so equal sets of views tend to come out equal."""
        for seed in range(count):
            if seed == len(self._made):
                self._made.append(self.dealer.redrawn(self.position, self.seat, seed))
            if view := self._made[seed]:
                yield view

    def replace(self, place: Place, count: int = VIEWS) -> bool:
        true = look_up(self.position.shot, place)
        return any(look_up(view.shot, place) != true for view in self.first(count))


class Choices:
    """The evidence from random games under one set of rules."""

    def __init__(self, dealer: Dealer) -> None:
        self.dealer, self.seats = dealer, dealer.rules.seats
        self.found: set[str] = set()

    def hidden(self) -> list[str]:
        return sorted(self.found)

    def gather(self) -> None:
        with suppress(Spent):
            for _ in range(GAMES):
                if not self.found and (first := self.dealer.start()):
                    self._examine(Course(self.dealer, first))

    @cached_property
    def _starts(self) -> list[Position]:
        return [start for _ in range(STARTS) if (start := self.dealer.start())]

    def _examine(self, course: Course) -> None:
        tries: Counter[str] = Counter()
        for at in course.steps():
            before, move = course.positions[at - 1], course.moves[at - 1]
            alone = len(before.movers) == 1
            if not (alone and _has_choice(before)) or len(set(before.table.teams)) == 1:
                continue
            if not (real := _go_in(course, at - 1)):
                continue
            names = self._newly_hidden(before, real.end) - self.found
            if any(tries[name] < TRIES for name in names):
                tries.update(names)
                others = [each for each in dict.fromkeys(before.moves) if each != move]
                for other in self.dealer.rng.sample(others, min(OTHER_MOVES, len(others))):
                    if not names <= self.found and (
                        instead := self._go(before, [other, *real.moves[1:]])
                    ):
                        self.found |= self._compare(before, [real, instead], names)

    def _newly_hidden(self, before: Position, after: Position) -> set[str]:
        """A cheap first look: the fields in which a go seems to have left something unseen."""
        view = self.dealer.redrawn(after, after.mover, self.dealer.rng.getrandbits(32))
        earlier = Views(self.dealer, before, after.mover)
        return {
            spot.name
            for spot in self._spots(before, after)
            for place in unlike_leaves(before.shot, after.shot, spot.place)
            if view
            and look_up(view.shot, place) != look_up(after.shot, place)
            and self._was_free(spot, place, earlier, after, FEW)
        }

    def _spots(self, one: Position, other: Position) -> list[Spot]:
        fields = differences(one.shot, other.shot, self.seats)
        return [spot for spots in fields.values() for spot in spots]

    def _was_free(
        self, spot: Spot, place: Place, earlier: Views, after: Position, count: int
    ) -> bool:
        """Whether a place held no secret before the go. A hand that has lost a card did."""
        before = earlier.position.shot
        for end in range(1, len(place)):
            old, new = look_up(before, place[:end]), look_up(after.shot, place[:end])
            if isinstance(old, list) and isinstance(new, list) and len(new) < len(old):
                return False
        value = look_up(before, place)
        starts = [start.shot for start in self._starts]
        dealt = any(look_up(s, spot.place) != look_up(starts[0], spot.place) for s in starts)
        as_at_start = not dealt and all(look_up(start, place) == value for start in starts)
        return value in _NOTHING or as_at_start or not earlier.replace(place, count)

    def _go(self, before: Position, wanted: Sequence[Any]) -> Go | None:
        """Make these moves, as far as they are legal, until another seat has a choice."""
        position: Position | None = before
        made: list[Any] = []
        while position and position.moves and len(made) < LONGEST_GO:
            if position.mover != before.mover and _has_choice(position):
                return Go(made, position)
            legal = [move for move in wanted[len(made) :][:1] if move in position.moves]
            made.append(self.dealer.rng.choice(legal or position.moves))
            position = self.dealer.after(position.table.copy(), made[-1])
        return None

    def _compare(self, before: Position, goes: list[Go], names: set[str]) -> set[str]:
        """Those of these fields that keep from the next seat which of two goes was made."""
        one, other = (go.end for go in goes)
        if one.mover != other.mover or set(one.moves) != set(other.moves):
            return set()
        earlier, *views = (Views(self.dealer, each, one.mover) for each in (before, one, other))
        spots = self._spots(one, other)

        def places(spot: Spot) -> Iterator[Place]:
            return unlike_leaves(one.shot, other.shot, spot.place)

        def is_record(spot: Spot, place: Place, count: int) -> bool:
            return (
                all(each.replace(place) for each in views)
                and self._was_free(spot, place, earlier, one, count)
                and self._is_chosen(place, before, goes, count)
            )

        def holds_it(spot: Spot, count: int) -> bool:
            return spot.name in names and any(is_record(spot, p, count) for p in places(spot))

        if not (kept := [spot for spot in spots if holds_it(spot, FEW)]):
            return set()
        seen = [s for s in spots if not all(v.replace(p) for p in places(s) for v in views)]
        hidden = (
            all(spot not in kept and self._is_oversight(spot, before, one, other) for spot in seen)
            and not _hold_other_pieces(views, seen)
            and self._takes_effect(one, _values(other, kept))
            and all(holds_it(spot, SURE) for spot in kept)
        )
        return {spot.name for spot in kept} if hidden else set()

    def _is_chosen(self, place: Place, before: Position, goes: list[Go], count: int) -> bool:
        """Whether the mover knows what it puts there, as it does not when it draws or rolls."""
        for view in Views(self.dealer, before, before.mover).first(count):
            for moves, end in goes:
                again = self._go(view, moves)
                if again and look_up(again.end.shot, place) != look_up(end.shot, place):
                    return False
        return True

    def _is_oversight(self, spot: Spot, before: Position, one: Position, other: Position) -> bool:
        """Whether `redraw` may leave this trace of a move, though the move is meant to be hidden.

        It is a counter, or what the mover has paid, or a record that the rules never read.
        """
        old, *new = (look_up(each.shot, spot.place) for each in (before, one, other))
        paid = spot.seat == before.mover and all(_is_no_more(value, old) for value in new)
        if paid or spot.place[0] in self.dealer.game.counters:
            return True
        blinded = {place: unreadable(value) for place, value in _values(one, [spot]).items()}
        return not Course(self.dealer, one).what_if(blinded).use

    def _takes_effect(self, position: Position, values: dict[Place, Any]) -> bool:
        """Whether these values change anything, and only after the next seat has chosen."""
        uses = (Course(self.dealer, position).what_if(values).use for _ in range(LINES))
        return any(use and use.at > 0 for use in uses)


def _has_choice(position: Position) -> bool:
    return any(move != position.moves[0] for move in position.moves)


def _go_in(course: Course, since: int) -> Go | None:
    for at in course.steps(since, since + LONGEST_GO):
        end = course.positions[at]
        if end.mover != course.positions[since].mover and _has_choice(end):
            return Go(course.moves[since:at], end)
    return None


def _values(position: Position, spots: list[Spot]) -> dict[Place, Any]:
    return {spot.place: fetch(position.table.state, spot.place) for spot in spots}


def _is_no_more(new: Any, old: Any) -> bool:
    if isinstance(new, dict) and isinstance(old, dict):
        return all(_is_no_more(item, old.get(key)) for key, item in new.items())
    if isinstance(new, list | tuple) and isinstance(old, list | tuple):
        return all(map(_is_no_more, new, old)) if len(new) == len(old) else len(new) < len(old)
    ordered = any(isinstance(new, k) and isinstance(old, k) for k in (int | float, frozenset))
    return bool(new <= old if ordered else new == old)


def _hold_other_pieces(views: list[Views], seen: list[Spot]) -> bool:
    """Whether all views of one position have more of some piece than all views of the other.

    So it is when a card is bought openly, and `redraw` only mixes it with its owner's others.
    """
    apart = {spot.place for spot in seen} | {(name,) for name in GameState.__annotations__}
    ours, theirs = (
        [Counter(values_in(view.shot, apart)) for view in each.first(VIEWS)] for each in views
    )
    for piece in {piece for counts in ours[:1] + theirs[:1] for piece in counts}:
        here, there = ({counts[piece] for counts in each} for each in (ours, theirs))
        if len(here) == len(there) == 1 and here != there:
            return True
    return False
