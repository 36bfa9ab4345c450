"""Whether a counter that is a list has an item for each seat, or for each of some other things.

Its type does not tell: `[0] * 10` may be room for ten seats, or ten cards. So a few random games
are played, the same in every process. A list is by seat if they leave all past the seats unused.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from sim.engine.contract.breaches import Breach
from sim.engine.contract.chance import stream_start
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import MAX_SEATS, Counter
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game
from sim.inputs.errors import shorten

TRIAL_GAMES = 40  # under the default rules,
FEW_GAMES = 4  # under others, and where each list has exactly an item a seat
MOVES_A_GAME = 100  # slow games get fewer trials: this many moves for each, in all
LONGEST_TRIAL = 20_000  # moves
_STREAM = 0


@dataclass(frozen=True)
class ListShape:
    """How a list is stored under one set of rules: cut to the seats, or whole."""

    by_seat: bool
    length: int | None  # the longest that it was seen to be
    padding: tuple[Any, ...] = ()  # what its unused items may hold
    any_padding: bool = False  # whether several of them may also hold anything else, if all alike

    def fits(self, items: list[Any], seats: int) -> bool:
        """Whether nothing is lost if these items are cut to the seats."""
        spare = [None if item != item else item for item in items[seats:]]  # NaN is as None
        if not spare:
            return len(items) == seats
        if self.length not in (None, len(items)) or spare.count(spare[0]) < len(spare):
            return False
        return spare[0] in self.padding or (self.any_padding and len(spare) > 1)


ListShapes = dict[str, ListShape]
_known: WeakKeyDictionary[Game, dict[str, ListShapes]] = WeakKeyDictionary()


def items_of(value: Any) -> list[Any] | None:
    """A list's items, also from a tuple, an array, or a mapping from 0, 1, …. Otherwise None."""
    if isinstance(value, np.ndarray):
        return value.tolist() if value.ndim == 1 else None
    if isinstance(value, Mapping) and set(value) != set(range(len(value))):
        return None
    if not (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        return None
    return [value[place] for place in range(len(value))]


def not_by_seat(name: str, items: list[Any], seats: int) -> Breach:
    """For a game that shows what the trial games did not."""
    return Breach(
        f"the counter {name} was taken to have one item for each of the {seats} seats, but it is "
        f"{shorten(repr(items))}; to keep the whole list, declare it with by_seat=False",
        "State",
    )


def list_shapes(game: Game, rules: GameRules) -> ListShapes:
    """The shape of each of a game's counters and tags that is a list."""
    lists = {name: counter for name, counter in game.counters.items() if counter.is_list}
    if not lists:
        return {}
    known, key = _known.setdefault(game, {}), rules.model_dump_json()
    if key not in known:
        default = game.rules()
        usual = {} if key == default.model_dump_json() else list_shapes(game, default)
        for name, shape in usual.items():
            if not shape.by_seat:
                lists[name] = replace(lists[name], by_seat=False)
        known[key] = _shapes(game, rules, lists, FEW_GAMES if usual else TRIAL_GAMES)
    return known[key]


def _shapes(game: Game, rules: GameRules, lists: dict[str, Counter], games: int) -> ListShapes:
    players = game.rules_class.parameters().get("players")
    counts = [players.high, *players.choices] if players else []
    most = max((count for count in counts if isinstance(count, int)), default=None)
    unsure = [name for name, counter in lists.items() if _needs_trial(counter, rules.seats)]
    starts: dict[str, list[Any] | None] = {}
    ends: dict[str, list[list[Any]]] = {name: [] for name in lists}
    with suppress(Exception), np.errstate(all="ignore"):  # real play reports a game's faults
        for played, (start, end) in enumerate(_trials(game, rules, games) if unsure else (), 1):
            for name in unsure:
                starts[name] = items_of(getattr(start, name))
                if (items := items_of(getattr(end, name))) is not None:
                    ends[name].append(items)
            lengths = {len(items) for name in unsure for items in (starts[name] or [], *ends[name])}
            if played >= FEW_GAMES and lengths == {rules.seats}:
                break
    return {
        name: _shape(counter, starts.get(name) or [], ends[name], rules.seats, most)
        for name, counter in lists.items()
    }


def _needs_trial(counter: Counter, seats: int) -> bool:
    if counter.length is None:
        return not counter.by_seat
    # A compiled game says "by seat" with the shape (MAX_SEATS,). Only where a single item is spare
    # does it take a trial to know what that item holds when it is unused.
    in_doubt = seats < counter.length < MAX_SEATS or seats + 1 == counter.length == MAX_SEATS
    return counter.by_seat is None and in_doubt


def _trials(game: Game, rules: GameRules, games: int) -> Iterator[tuple[Any, Any]]:
    """The first and last states of random games, played as Python so that nothing is compiled."""
    slow, moves = game.in_python(), 0
    for index in range(games):
        table, rng = slow.table(rules, _STREAM, index), Dice(stream_start(_STREAM, index, 0))
        start = table.copy().state
        for legal in islice(iter(table.legal_moves, []), LONGEST_TRIAL):
            table.apply(rng.choice(legal))
            moves += 1
        if not table.over:
            return
        yield start, table.state
        if moves > games * MOVES_A_GAME:
            return


def _shape(
    counter: Counter, start: list[Any], ends: list[list[Any]], seats: int, most: Any
) -> ListShape:
    length = max(map(len, ends), default=counter.length)
    # Spare items that all hold the same, but not zero, are padding only in a list that is made for
    # the largest table. If play changed them, it must have been free to make them differ.
    free = not ends or any(items != ends[0] for items in ends) or ends[0][seats:] == start[seats:]
    any_padding = free and length in (None, MAX_SEATS, most)
    padding = (0, None, "", counter.missing, *(ends[0][-1:] if ends and any_padding else ()))
    shape = ListShape(True, length, padding, any_padding)
    if counter.by_seat is not None:
        return replace(shape, by_seat=counter.by_seat)
    possible = length is None or seats <= length <= MAX_SEATS
    fits = all(len(items) == length and shape.fits(items, seats) for items in ends)
    return replace(shape, by_seat=possible and fits)
