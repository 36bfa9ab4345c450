"""Any state can be read, and reads the same whatever was read before."""

from collections import Counter, deque, namedtuple
from dataclasses import dataclass, make_dataclass
from enum import Enum, IntEnum
from fractions import Fraction

import numpy as np
import pytest

from sim.learning.facts import FACT, INPUT, move_facts
from sim.learning.layout import BY_SEAT, Layout
from sim.learning.places import Path, Place, Viewpoint
from sim.learning.survey import survey
from sim.loading import load_game
from tests.commands import ROOT

Cell = namedtuple("Cell", "row column")
Suit, Level = Enum("Suit", "HEART CLUB"), IntEnum("Level", "LOW HIGH")


@dataclass(frozen=True)
class Card:
    name: str
    cost: int


@dataclass(frozen=True)
class Box:
    items: list


class Unit:
    def __init__(self, health):
        self.health, self.next = health, self


class Slotted:
    __slots__ = ("size",)

    def __init__(self, size):
        self.size = size


def new_place(seat=0, lists=()):
    return Place(Viewpoint(Layout(lists=lists), seat, 2), Path("x", "x", "x"))


def inputs(facts):
    found = Counter()
    for key, thing, amount in np.frombuffer(facts, FACT).tolist():
        found[key] += amount * (thing == INPUT)
    return {key: amount for key, amount in found.items() if amount}


PAIRS = [
    (1, 2),
    (0.25, 0.5),
    (2**40, 2**40 + 1),
    (10**400, 0),
    (float("nan"), 1.0),
    (Fraction(1, 3), Fraction(2, 3)),
    (None, "a"),
    (None, 0),
    ([0], []),
    (Suit.HEART, Suit.CLUB),
    ([Card("a", 1)], [Card("a", 2)]),
    ([Box([1])], [Box([2])]),
    ([Unit(1), 3], [Unit(2), 3]),
    ((1, [2]), (1, [3])),
    ((Unit(1),), (Unit(2),)),
    (Slotted(1), Slotted(2)),
    ({"a", "b"}, {"a", "c"}),
    (frozenset("ab"), frozenset("ac")),
    ({(0, 1): 0}, {(0, 1): 1}),
    ({(0, 1): 0}, {}),
    ({Unit(0): 1}, {Unit(0): 2}),
    ([{"hp": 1}], [{"hp": 2}]),
    (deque([1, 2]), deque([2, 1])),
    (np.array([[1, 2]]), np.array([[1, 3]])),
    (np.array([0.5, np.inf]), np.array([0.25, 0])),
    (bytearray(b"a"), bytearray(b"b")),
]


@pytest.mark.parametrize(("one", "other"), PAIRS, ids=range(len(PAIRS)))
def test_unlike_values_give_unlike_inputs(one, other):
    place = new_place()
    first, second = inputs(place.read(one)), inputs(place.read(other))
    assert first != second
    assert np.isfinite([*first.values(), *second.values()]).all()
    assert second == inputs(new_place().read(other))


@pytest.mark.parametrize(
    "equals", [(1, True, 1.0, np.int8(1), Level.LOW), (Cell(1, 2), (1, 2), (True, 2.0))]
)
def test_equal_values_read_alike_whichever_came_first(equals):
    assert len({new_place().read(value) for value in equals}) == 1


def test_moves_that_look_alike_stay_apart():
    """Or one of them could never be played."""
    kinds = [make_dataclass(name, [], frozen=True) for name in ("Pass", "Resign")]
    kinds += [namedtuple(name, []) for name in ("Wait", "Leave")]
    moves = [kind() for kind in kinds] + [("play", kind()) for kind in kinds[:2]]
    moves += [Suit.HEART, Enum("Trumps", "HEART").HEART, Level.LOW, IntEnum("Bid", "LOW").LOW]
    moves += [1, "1", None, "None", Cell(1, 2), (1, 2), 1000, 1001]
    assert len(set(map(move_facts, moves))) == len(moves)


def test_what_changes_in_place_is_read_again():
    place, unit, box = new_place(), Unit(1), Box([])
    before = place.read([unit]), place.read([box])
    unit.health = 2
    box.items.append(1)
    assert place.read([unit]) != before[0] and place.read([box]) != before[1]


def test_a_list_that_holds_itself():
    endless = [1]
    endless += [endless]
    assert inputs(new_place().read(endless))


def test_each_seat_sees_itself_first():
    first, second = (new_place(seat, [("x", BY_SEAT)]) for seat in range(2))
    assert inputs(first.read([7, 3])) == inputs(second.read([3, 7])) != inputs(second.read([7, 3]))


def test_the_survey_tells_lists_apart_and_finds_the_guesses():
    game = load_game(str(ROOT / "benchmarks/games/draft.py"))
    layout = survey(game, game.rules()).layout
    kinds = {name: layout.kinds[name] for name in ("hands", "hands[*]", "deck")}
    assert kinds == {"hands": "by seat", "hands[*]": "pile", "deck": "board"}
    assert "deck[*]" in layout.guesses
    assert not any(name.startswith(("hands[+0]", "table")) for name in layout.guesses)
    assert not layout.tactical
