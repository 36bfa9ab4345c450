"""One round between two players, reduced to what its value depends on.

Player 0 opens. Faces count from 0 here, so the wild ones are face 0.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import NamedTuple

import numpy as np

Dice = tuple[int, ...]


class Rung(NamedTuple):
    """A bid, by how many of the unseen dice must match its face. A sure bid needs none."""

    need: int
    face: int


SURE = Rung(0, 0)


@dataclass(frozen=True)
class Round:
    """The players' numbers of dice, a face-down pool, and the ladder of bids, lowest first."""

    dice: tuple[int, int]
    faces: int
    wild_ones: bool
    face_down: int
    ladder: tuple[Rung, ...]


class Layout(NamedTuple):
    """How the bids and faces at a real table correspond to those of a `Round`."""

    round: Round
    label: tuple[int, ...]  # by real face: its face in the round
    rung_of: dict[tuple[int, int], int]  # by real (count, face), for the bids that can hold


def lay_out(
    dice: tuple[int, int], faces: int, wild_ones: bool, face_down: int = 0, face_up: Dice = ()
) -> Layout:
    """Reduce a round in three ways that keep its value.

    A bid that cannot hold is dropped, a run of bids that are sure to hold becomes one, and faces
    are renamed in the order in which they first need an unseen die.
    """
    unseen = sum(dice) + face_down
    named = range(int(wild_ones), faces)
    shown = {face: matches(face_up, face, wild_ones) for face in named}
    order = [0] * wild_ones + sorted(named, key=shown.__getitem__)
    label = tuple(order.index(face) for face in range(faces))
    ladder: list[Rung] = []
    rung_of = {}
    for count in range(1, unseen + len(face_up) + 1):
        for face in named:
            need = count - shown[face]
            if need > unseen:
                continue
            rung = Rung(need, label[face]) if need > 0 else SURE
            if ladder[-1:] != [rung]:
                ladder.append(rung)
            rung_of[count, face] = len(ladder) - 1
    return Layout(Round(dice, faces, wild_ones, face_down, tuple(ladder)), label, rung_of)


def matches(dice: Dice, face: int, wild_ones: bool) -> int:
    return sum(die == face or (wild_ones and die == 0) for die in dice)


def count_rolls(dice: int, faces: int) -> int:
    return comb(dice + faces - 1, dice)


@cache
def rolls(dice: int, faces: int) -> dict[Dice, int]:
    """Each sorted roll and the number of ways to throw it, in lexicographic order."""
    return {
        roll: factorial(dice) // prod(map(factorial, Counter(roll).values()))
        for roll in combinations_with_replacement(range(faces), dice)
    }


class Counts(NamedTuple):
    """A round as arrays of whole numbers, for compiled code."""

    dice: np.ndarray  # [player]
    hands: np.ndarray  # [player]: how many hands there are
    ways: np.ndarray  # [player, hand]: the ways to throw it
    matches: np.ndarray  # [player, face, hand]
    face: np.ndarray  # [rung]
    holds: np.ndarray  # [rung, matches in both hands]: face-down pools that make the bid hold
    pools: int  # all face-down pools


def counts_of(round_: Round) -> Counts:
    ways, matching = _hands(round_.dice, round_.faces, round_.wild_ones)
    held = range(sum(round_.dice) + 1)
    holds = [[_pools_with(need - both, round_) for both in held] for need, _ in round_.ladder]
    return Counts(
        np.array(round_.dice, np.int64),
        np.array([count_rolls(dice, round_.faces) for dice in round_.dice], np.int64),
        ways,
        matching,
        np.array([face for _, face in round_.ladder], np.int64),
        np.array(holds, np.int64),
        round_.faces**round_.face_down,
    )


@cache
def _hands(dice: tuple[int, int], faces: int, wild_ones: bool) -> tuple[np.ndarray, np.ndarray]:
    width = count_rolls(max(dice), faces)
    ways = np.zeros((2, width), np.int64)
    matching = np.zeros((2, faces, width), np.uint8)
    for player in (0, 1):
        for hand, (roll, count) in enumerate(rolls(dice[player], faces).items()):
            ways[player, hand] = count
            matching[player, :, hand] = [matches(roll, face, wild_ones) for face in range(faces)]
    return ways, matching


def _pools_with(least: int, round_: Round) -> int:
    """How many throws of the face-down pool match a bid's face at least so often."""
    dice, hit = round_.face_down, 1 + round_.wild_ones
    miss = round_.faces - hit
    return sum(comb(dice, k) * hit**k * miss ** (dice - k) for k in range(max(least, 0), dice + 1))
