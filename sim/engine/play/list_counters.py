"""Whether a counter that is a list has an item for each seat, or for each of some other things.

Its type does not tell: `[0] * 10` may be room for ten seats, or ten cards. So a list that starts
with more items than seats is watched in trial games, and is by seat if they leave the rest unused.
"""

from collections.abc import Mapping, Sized
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.engine.contract.breaches import Breach
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import LONGEST_LIST, MAX_SEATS, Counter
from sim.engine.play.game import Game
from sim.engine.play.trials import first_state, once, trial_states
from sim.inputs.errors import shorten

Items = list[Any]


@dataclass(frozen=True)
class ListShape:
    """How a list is stored under one set of rules."""

    by_seat: bool
    length: int | None  # the longest that it was seen to be
    cut: bool = False  # to the seats; any other list is stored whole
    padding: tuple[Items, ...] = ()  # what the items past the seats may be
    any_alike: bool = False  # whether they may also be anything else, if all the same
    any_padding: bool = False  # or anything at all

    def fits(self, items: Items, seats: int) -> bool:
        """Whether nothing is lost if these items are cut to the seats."""
        spare = _comparable(items[seats:])
        if len(items) < seats or not spare or self.any_padding:
            return len(items) >= seats
        alike = self.any_alike and _alike(spare) and len(spare) > 1
        return len(items) == self.length and (spare in self.padding or alike)


def _comparable(items: Items) -> Items:
    return [None if item != item else item for item in items]  # NaN is as None


def _alike(items: Items) -> bool:
    return all(item == items[0] for item in items)


def items_of(value: Any) -> list[Any] | None:
    """A list's items, also from a tuple, an array, or a mapping from 0, 1, …. Otherwise None."""
    if isinstance(value, np.ndarray):
        return value.tolist() if value.ndim == 1 else None
    if isinstance(value, Mapping) and set(value) != set(range(len(value))):
        return None
    if not (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        return None
    return [value[place] for place in range(len(value))]


def is_too_long(value: Any) -> bool:
    """Whether it has more items than are stored of a counter."""
    if isinstance(value, np.ndarray):
        return value.size > LONGEST_LIST
    return isinstance(value, Sized) and len(value) > LONGEST_LIST


def not_by_seat(name: str, items: list[Any], seats: int) -> Breach:
    """For a game that shows what the trial games did not."""
    return Breach(
        f"the counter {name} was taken to have one item for each of the {seats} seats, but it is "
        f"{shorten(repr(items))}; to keep the whole list, declare it with by_seat=False",
        "State",
    )


def _lists_in(game: Game, state: Any) -> dict[str, Items]:
    names = (
        name for name, counter in game.counters.items() if counter.is_list and not counter.keyed
    )
    values = {name: getattr(state, name, None) for name in names}
    found = {name: items_of(value) for name, value in values.items() if not is_too_long(value)}
    return {name: _comparable(items) for name, items in found.items() if items is not None}


def _first_lengths(game: Game, rules: GameRules) -> dict[str, int]:
    return {name: len(items) for name, items in _lists_in(game, first_state(game, rules)).items()}


def _tried_shapes(game: Game, rules: GameRules) -> dict[str, ListShape]:
    players = game.rules_class.parameters().get("players")
    counts = [players.high, *players.choices] if players else []
    most = max((count for count in counts if isinstance(count, int)), default=None)
    trials = [(_lists_in(game, a), _lists_in(game, b)) for a, b in trial_states(game, rules)]
    shapes = {}
    for name, counter in game.counters.items():
        if counter.is_list and not counter.keyed:
            seen = [(start.get(name, []), end[name]) for start, end in trials if name in end]
            shapes[name] = _shape(counter, seen, rules.seats, most)
    return shapes


def _shape(
    counter: Counter, seen: list[tuple[Items, Items]], seats: int, most: int | None
) -> ListShape:
    """From a list's first and last items in each trial."""
    length = max((len(end) for _, end in seen), default=counter.length or seats)
    blanks = tuple([blank] * (length - seats) for blank in (0, None, "", counter.missing))
    shape = ListShape(True, length, True, blanks)
    if seen and length in (MAX_SEATS, most):  # made for the largest table, so it may hold more
        spare = seen[0][1][seats:]
        untouched = all(start[seats:] == end[seats:] for start, end in seen)
        in_play = any(start[:seats] != end[:seats] for start, end in seen)
        fixed = all(end[seats:] == spare for _, end in seen)
        # Spare items that play changes alike, as by an upkeep, must have been free to differ.
        free = any(end != seen[0][1] and not _alike(end) for _, end in seen)
        if untouched and fixed and (in_play or length == most or _alike(spare)):
            shape = replace(shape, padding=(*blanks, spare), any_alike=_alike(spare))
        elif untouched and in_play:
            shape = replace(shape, any_padding=True)
        elif free and _alike(spare):
            shape = replace(shape, padding=(*blanks, spare), any_alike=True)
    fits = all(len(end) == length and shape.fits(end, seats) for _, end in seen)
    return shape if fits and seats <= length <= MAX_SEATS else ListShape(False, length)


def tried_shape(game: Game, rules: GameRules, name: str) -> ListShape:
    """What trial games alone make of a list."""
    return once(_tried_shapes, game, rules)[name]


def list_shape(game: Game, rules: GameRules, name: str) -> ListShape:
    """The shape of a counter or tag that is a list. Trials are played only where it is in doubt."""
    counter, seats = game.counters[name], rules.seats
    if counter.by_seat or (counter.by_seat is None and counter.length == MAX_SEATS):
        return ListShape(True, counter.length, cut=True, any_padding=True)
    if counter.by_seat is False:
        return ListShape(False, counter.length or tried_shape(game, rules, name).length)
    length = counter.length or once(_first_lengths, game, rules).get(name, seats)
    if length == seats or (counter.length and not seats < length < MAX_SEATS):
        return ListShape(length == seats, length)
    return tried_shape(game, rules, name)


def has_more_than_seats(game: Game, rules: GameRules, name: str) -> bool:
    """Whether a list has items past the seats that are no padding, if only late in a game."""
    counter = game.counters.get(name)
    if counter is None or not counter.is_list or counter.by_seat or counter.keyed:
        return False
    tried = tried_shape(game, rules, name)
    padded = tried.cut and list_shape(game, rules, name).cut
    return not padded and (tried.length or 0) > rules.seats
