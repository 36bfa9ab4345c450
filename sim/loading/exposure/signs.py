"""Finds the fields that keep chance for later: decks, hands, and things that lie face down."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from sim.loading.exposure.courses import LONGEST_GO, Course, Dealer, Position, Spent, Use
from sim.loading.exposure.fields import (
    THE_TEAMS,
    Place,
    Spot,
    differences,
    fetch,
    look_up,
    rows_in,
    unreadable,
)
from sim.loading.exposure.pieces import is_turned_up
from sim.loading.exposure.piles import is_deck, is_hand, is_mixed

FEWEST_GAMES, MOST_GAMES = 4, 40  # more are played only while some field is in doubt
OTHER_STARTS = 3  # that each game's start is compared with
TRIES = 3  # of one field as a deck, and as a hand
LOOKS = 6  # at the go after a draw, before a field is taken to be unused in it
MOST_LOOKS = 18  # after which a field that was never used is given up
OPENINGS = 8  # moves that are tried in each such look
LAYOUTS = 6  # of one field, which are tried as face-down pieces
Draw = tuple[str, bool]  # a field, and whether it was filled at the start or in play


class Signs:
    """The evidence from random games under one set of rules."""

    def __init__(self, dealer: Dealer) -> None:
        self.dealer, self.seats = dealer, dealer.rules.seats
        self.decks: set[str] = set()
        self.hands: set[str] = set()
        self.pieces: set[str] = set()
        self.hides_teams = False
        self.layouts: dict[Draw, list[tuple[Position, Spot, Position]]] = {}
        self.open: set[str] = set()  # running totals, a seat's traits, and what decides moves
        self.used_at_once: set[Draw] = set()
        self.used_later: Counter[Draw] = Counter()
        self.carried: Counter[Draw] = Counter()
        self.looks: Counter[Draw] = Counter()
        self.tries: Counter[tuple[str, str]] = Counter()

    def gather(self) -> None:
        """The search for face-down pieces has moves of its own, so that it starves no other."""
        moves = self.dealer.left
        self._play()
        self.dealer.left = moves / 2
        with suppress(Spent):
            self._try_as_pieces()

    def _try_as_pieces(self) -> None:
        """Each field has its first try before any has its second."""
        named = self.hidden()
        for turn in range(LAYOUTS):
            for (name, _), layouts in self.layouts.items():
                known = name in self.pieces or any(f"{n}.".startswith(f"{name}.") for n in named)
                if not known and layouts[turn:] and is_turned_up(self.dealer, *layouts[turn]):
                    self.pieces.add(name)

    def _play(self) -> None:
        with suppress(Spent):
            for game in range(MOST_GAMES):
                if game >= FEWEST_GAMES and not any(map(self._in_doubt, self.looks)):
                    return
                if first := self.dealer.start():
                    self._examine(Course(self.dealer, first))

    def hidden(self) -> list[str]:
        piles = self.decks | self.hands
        mostly = self.used_later - self.carried
        late = {name for name, _ in mostly.keys() - self.used_at_once} - self.open
        return sorted(piles | late | self.pieces) + [THE_TEAMS] * self.hides_teams

    def _is_settled(self, draw: Draw) -> bool:
        return draw in self.used_at_once or draw[0] in self.open | self.decks | self.hands

    def _in_doubt(self, draw: Draw) -> bool:
        confirmed = self.used_later[draw] > self.carried[draw] and self.looks[draw] >= LOOKS
        return not (confirmed or self.looks[draw] >= MOST_LOOKS or self._is_settled(draw))

    def _draws(self, course: Course) -> Iterator[tuple[int, Position]]:
        """Each position that chance had a part in, with what other chance would have made of it.

        The same seat is to move in both, so all that merely follows from the start player is equal.
        """
        starts = (self.dealer.start() for _ in range(OTHER_STARTS * self.seats))
        alike = (other for other in starts if other and other.mover == course.positions[0].mover)
        yield from ((0, other) for other in islice(alike, OTHER_STARTS))
        for at in filter(course.drew_chance, course.steps()):
            other = course.with_other_chance(at)
            if other and other.moves and other.mover == course.positions[at].mover:
                yield at, other

    def _examine(self, course: Course) -> None:
        seen: Counter[Draw] = Counter()
        tried: set[tuple[str, str]] = set()
        for at, other in self._draws(course):
            self.hides_teams |= _are_dealt_roles(course.positions[at], other)
            fields = differences(course.positions[at].shot, other.shot, self.seats)
            fields = {
                n: spots
                for n, spots in fields.items()
                if not _is_order_of_play(course, at, spots[0])
            }
            for spots in fields.values():
                self._try_as_deck(course, at, spots, other, tried)
            for name, spots in fields.items():
                self._try_as_hand(course, at, spots, other, tried)
                seen[name, at == 0] += 1
                if seen[name, at == 0] <= 2:
                    layouts = self.layouts.setdefault((name, at == 0), [])
                    spot = spots[len(layouts) % len(spots)]
                    layouts.append((course.positions[at], spot, other))
                if seen[name, at == 0] <= OTHER_STARTS and self._in_doubt((name, at == 0)):
                    self._try_as_face_down(course, at, spots, other)

    def _may_try(self, name: str, kind: str, tried: set[tuple[str, str]]) -> bool:
        """Once in a game, and a few times in all."""
        key = (name, kind)
        if name in self.decks | self.hands or key in tried or self.tries[key] >= TRIES:
            return False
        tried.add(key)
        self.tries[key] += 1
        return True

    def _try_as_deck(
        self, course: Course, at: int, spots: list[Spot], other: Position, tried: set[Any]
    ) -> None:
        position, before = course.positions[at], course.positions[at - 1].shot if at else None
        for spot in spots:
            for row in islice(rows_in(position.shot, spot), 6):
                shots = (look_up(shot, row.place) for shot in (position.shot, other.shot, before))
                kind = f"deck {len(row.place)} {at == 0}"
                mixed = is_mixed(*shots) and self._may_try(row.name, kind, tried)
                if mixed and is_deck(self.dealer, position, row, other):
                    self.decks.add(row.name)

    def _try_as_hand(
        self, course: Course, at: int, spots: list[Spot], other: Position, tried: set[Any]
    ) -> None:
        name = spots[0].name
        may_try = self.seats > 1 and self._may_try(name, f"hand {at == 0}", tried)
        if may_try and any(is_hand(course, at, s, other, bool(self.decks)) for s in spots[:2]):
            self.hands.add(name)

    def _try_as_face_down(
        self, course: Course, at: int, spots: list[Spot], other: Position
    ) -> None:
        """Whether no move of the next go has any use for a field, and a later one has."""
        values = {spot.place: fetch(other.table.state, spot.place) for spot in spots}
        draw = name, at_start = spots[0].name, at == 0
        self.looks[draw] += 1
        if self.looks[draw] <= LOOKS and self._is_used_at_once(course.positions[at], values):
            self.used_at_once.add(draw)
            return
        use, _, carried = course.what_if(values, at, stop_if_carried=True)
        if carried:
            self.carried[draw] += 1
            # What was laid out at the start may only seem so: a tile goes that is the same in both.
            if not at_start or self.carried[draw] >= LOOKS // 2 + self.used_later[draw]:
                self.open.add(name)
            return
        soon = course.end_of_go(course.end_of_set_up(at))
        if use and use.at <= soon:
            self.used_at_once.add(draw)
            return
        if not use:  # a random bid is mostly lost whatever the dice, but they are still looked at
            values = {place: unreadable(value) for place, value in values.items()}
            use = course.what_if(values, at).use
        if use and use.at > soon:
            self.used_later[draw] += 1
            if use.in_moves or (
                spots[0].seat is not None and _is_used_again(course, at, use, values)
            ):
                self.open.add(name)

    def _is_used_at_once(self, position: Position, values: dict[Place, Any]) -> bool:
        dealer = self.dealer
        moves = dealer.rng.sample(position.moves, min(OPENINGS, len(position.moves)))
        goes = (Course(dealer, dealer.with_other_chance(position), [move]) for move in moves)
        return any(go.what_if(values, until=go.end_of_go()).use for go in goes)


def _are_dealt_roles(position: Position, other: Position) -> bool:
    """Whether chance makes unequal teams, as with a traitor. Equal ones may just be partners."""
    teams = position.table.teams
    return teams != other.table.teams and len(set(Counter(teams).values())) > 1


def _is_used_again(course: Course, since: int, use: Use, values: dict[Place, Any]) -> bool:
    """Whether a field stays as it is and goes on being used, as a faction does."""
    then, now = course.positions[since], course.positions[use.at]
    stays = all(look_up(then.shot, place) == look_up(now.shot, place) for place in values)
    return stays and bool(now.moves) and course.what_if(values, use.at).use is not None


def _is_order_of_play(course: Course, at: int, spot: Spot) -> bool:
    """Whether a field lists the seats, or those after the mover, in the order that they move in."""
    position, seats = course.positions[at], course.dealer.rules.seats
    value = look_up(position.shot, spot.place if spot.seat is None else spot.place[:-1])
    if not (isinstance(value, list | tuple) and 1 < len(value) <= seats):
        return False
    if not all(type(seat) is int and 0 <= seat < seats for seat in value):
        return False
    later = (course.positions[each].mover for each in course.steps(at, at + LONGEST_GO * seats))
    order = list(dict.fromkeys([position.mover, *later]))[:seats]
    return list(value) in (order, order[1:], order[::-1], order[:0:-1])
