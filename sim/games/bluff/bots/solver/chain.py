"""From bounds on each round to bounds on the game.

All dice are rolled afresh each round, so all that carries over is a `Stage`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from sim.engine import Bounds

ONE = 1 << 50  # chances are whole numbers out of this, rounded outwards, and exact as floats


@dataclass(frozen=True)
class Match:
    """The rules that bear on a two-player game's value."""

    dice: tuple[int, int]
    faces: int = 6
    wild_ones: bool = True
    face_up: int = 0  # dice in the pool
    face_down: int = 0
    eating: bool = False
    help: bool = False
    winner_opens: bool = True
    max_rounds: int = 5000


class Stage(NamedTuple):
    """The start of a round. Seats count from 0."""

    dice: tuple[int, int]  # by seat
    opener: int

    @property
    def in_order(self) -> tuple[int, int]:
        """The opener's dice, then the other's."""
        return self.dice[self.opener], self.dice[1 - self.opener]


def stages(match: Match) -> list[Stage]:
    """Every stage at which a round can be played."""
    found = {Stage(match.dice, 0): 1}  # the earliest round
    queue = list(found)
    for stage in queue:
        ways = [(winner, giver) for winner in (0, 1) for giver in (0, 1)]
        for later in (s for winner, giver in ways for s in _after(match, stage, winner, giver)):
            if found[stage] < match.max_rounds and 0 not in later.dice and later not in found:
                found[later] = found[stage] + 1
                queue.append(later)
    return queue


def _after(match: Match, stage: Stage, winner: int, giver: int) -> Iterator[Stage]:
    """Where a round can lead, if only `giver` might make a gift."""
    dice = list(stage.dice)
    dice[1 - winner] -= 1
    dice[winner] += match.eating
    opener = winner if match.winner_opens else 1 - winner
    yield Stage((dice[0], dice[1]), opener)
    if match.help and dice[giver] > 1 and dice[1 - giver] > 0:
        dice[giver] -= 1
        dice[1 - giver] += 1
        yield Stage((dice[0], dice[1]), opener)


def chain(match: Match, secured: Mapping[tuple[int, int], tuple[Fraction, Fraction]]) -> Bounds:
    """Bound seat 1's chance of winning the game.

    `secured` has, by `Stage.in_order`, the chances of winning that round that the opener and the
    other player can each make sure of.
    """
    return Bounds(_bound(match, secured, 0) / ONE, _bound(match, secured, 1) / ONE)


def _bound(
    match: Match, secured: Mapping[tuple[int, int], tuple[Fraction, Fraction]], seat: int
) -> int:
    """Seat 1's chance if `seat` keeps to its plans and gives nothing, at the worst for `seat`.

    Pass k finds that chance with k rounds left; an unfinished game is no win. The passes only
    ever raise it, so they settle, and from then on further rounds change nothing.
    """
    worst, outwards = (min, floor) if seat == 0 else (max, ceil)
    sure = {s: secured[s.in_order][seat != s.opener] for s in stages(match)}
    chance = dict.fromkeys(sure, 0)

    def after(stage: Stage, winner: int) -> int:
        laters = _after(match, stage, winner, 1 - seat)
        return worst(ONE if later.dice[1] == 0 else chance.get(later, 0) for later in laters)

    def before(stage: Stage) -> int:
        won, lost = after(stage, seat), after(stage, 1 - seat)
        # The rival may also throw the round, should that suit it better.
        return worst(outwards(lost + sure[stage] * (won - lost)), won)

    for _ in range(match.max_rounds):
        previous, chance = chance, {stage: before(stage) for stage in chance}
        if chance == previous:
            break
    return chance[Stage(match.dice, 0)]
