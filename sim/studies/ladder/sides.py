"""A rung of a game with teams or shared wins, where a bot may take any part of a win.

The table is cut into *places*: teams that always have the same seats, or else single seats. The
stronger bot holds each place for as many games. As the parts of all places add up to 1 in every
game, a bot that is no better gets 1 / places, however much the rules favour one of them.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

import numpy as np
from scipy.special import ndtr

from sim.engine.contract.result import Result
from sim.stats.samples import Floats, z_of
from sim.studies.ladder.scores import Rung

Places = Sequence[tuple[int, ...]]  # the seats of each, from 1
Tally = Mapping[tuple[int, Result], int]  # games, by the stronger bot's place and their result


def _sides(result: Result, seats: int) -> Sequence[object]:
    return result.teams or range(seats)


def _parts(result: Result, places: Places) -> list[float]:
    """Each place's part of a game. Sides share equally, and all of them do if nobody has won."""
    sides = _sides(result, sum(map(len, places)))
    sharing = {sides[seat - 1] for seat in result.winners} or set(sides)
    sizes = Counter(sides)
    by_seat = [(side in sharing) / len(sharing) / sizes[side] for side in sides]
    return [sum(by_seat[seat - 1] for seat in place) for place in places]


def _outcome(result: Result, held: tuple[int, ...]) -> str:
    if not result.winners:
        return "draws" if result.finished else "unfinished"
    if set(held).isdisjoint(result.winners):
        return "losses"
    return "wins" if result.winning_sides == 1 else "shared_wins"


def _has_weaker_partner(result: Result, held: tuple[int, ...]) -> bool:
    own = {result.teams[seat - 1] for seat in held if result.teams}
    return sum(team in own for team in result.teams) > len(held)


@dataclass
class SidesRung(Rung):
    """Its `seats` are the places, and its `wins` those that the stronger bot's side had alone."""

    # For each kind of game: the stronger bot's place, every place's part, and how many there were.
    held: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    parts: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    counts: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def _own(self) -> Floats:
        return self.parts[np.arange(len(self.held)), self.held]

    def _by_place(self, values: Floats | float) -> Floats:
        return np.bincount(self.held, self.counts * values, self.seats).astype(float)

    def _share(self, added: int = 0) -> tuple[float, float]:
        """The spread is that within a place, as the gap between places is no matter of luck."""
        each = added / self.seats
        games = self._by_place(1) + 2 * each
        shares, squares = ((self._by_place(self._own**n) + each) / games for n in (1, 2))
        return float(shares.mean()), sqrt(max((squares - shares**2).mean(), 0))

    def _bounds(self, level: float) -> tuple[float, float]:
        """Price and Bonett's interval: two wins and two losses are spread over the places."""
        centre, spread = self._share(added=2)
        reach = z_of(level) * spread / sqrt(self.games + 4)
        return max(centre - reach, 0), min(centre + reach, 1)

    @property
    def _p_of_games(self) -> float:
        """If the bots are equal, any game could as well have had the stronger one in another place.

        This is the normal form of that permutation test, with Hoeffding's variance. It gives away
        the largest step that an exchange of two games can make, halved, for continuity.
        """
        weights = self._by_place(1) / self.games
        apart = self.parts - np.average(self.parts, axis=0, weights=self.counts)
        apart -= (apart @ weights)[:, None]
        variance = self.counts @ apart**2 @ weights * self.games / max(self.games - 1, 1)
        excess = abs(self.counts @ apart[np.arange(len(self.held)), self.held])
        excess -= np.ptp(self.parts, axis=0).max()
        return 2 * float(ndtr(-excess / sqrt(variance))) if excess > 1e-9 else 1.0

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"shared_wins": self.shared_wins, "seating": self.seating}


def rung_of(stronger: str, weaker: str, places: Places, tally: Tally) -> Rung:
    """Where no game had teams or a shared win, the plain rung has an exact test."""
    counted, partnered = Counter[str](), 0
    for (place, result), games in tally.items():
        counted[_outcome(result, places[place])] += games
        partnered += games * _has_weaker_partner(result, places[place])
    counts = counted["wins"], counted["losses"], counted["draws"], counted["unfinished"]
    plain = (stronger, weaker, len(places), *counts)
    by_team = max(map(len, places)) > 1
    if not (by_team or any(result.teams or result.winning_sides > 1 for _, result in tally)):
        return Rung(*plain)
    kinds = sorted(tally)  # so that the last digits do not depend on the order of the games
    return SidesRung(
        *plain,
        shared_wins=counted["shared_wins"],
        seating="teams" if by_team else "dealt" if partnered else "seats",
        partnered=partnered,
        held=np.array([place for place, _ in kinds]),
        parts=np.array([_parts(result, places) for _, result in kinds]),
        counts=np.array([tally[kind] for kind in kinds], float),
    )
