"""What is known about one tag by seat in one variant. summary.json has these under `tags`."""

from dataclasses import dataclass, field
from typing import Literal

from sim.stats.estimate import ALPHA, Estimate
from sim.stats.json_data import NOT_IN_JSON

MOST_VALUES = 30  # of a tag in one variant; past that it has no table and no metrics
UNEVEN = 0.01  # of wins; seats and bots that bring a value less than this are not worth a word
TESTED = 50_000  # the first games of a variant, on which verdicts rest

# When the seats get their values: by `start`, by the players' first moves, or later.
Origin = Literal["dealt", "chosen", "play", "unknown"]
Omitted = Literal["too_many_values", "no_values", "not_by_seat"]
# What always comes with a value, so that the games cannot tell the two apart.
Tie = Literal["every_game", "seat", "team", "bot", "several"]


@dataclass(frozen=True)
class SeatWins:
    seat: int
    games: int
    wins: Estimate


@dataclass(frozen=True)
class ValueWins:
    """How the sides that had a value did. With teams, a team's win counts in full."""

    value: str
    games: int  # in which some seat had it
    wins: Estimate
    par: float | None  # in a co-operative game, the wins of the games without it, if there are any
    by_seat: list[SeatWins]
    tied_to: Tie | None = None
    # Its wins above par are split in two: what its seats, teams and bots bring, and the rest.
    from_seating: float | None = None
    adjusted_edge: Estimate | None = None
    verdict: Literal["strong", "weak"] | None = None
    p_adjusted: float | None = None  # of the verdict


@dataclass(frozen=True)
class Matchup:
    """Two values, over the pairs of seats of which one won and the other did not."""

    value: str  # the one that won at least half
    rival: str
    games: int
    share: Estimate  # that `value` won
    adjusted_share: Estimate | None = None  # had the two swapped seats, teams and bots evenly
    p_adjusted: float = 1.0
    even: bool = False  # shown to be close, which is more than not shown to be lopsided
    widened: float = field(default=1.0, metadata=NOT_IN_JSON)  # `share`'s interval, by trainings

    @property
    def lopsided(self) -> bool:
        return self.p_adjusted < ALPHA

    def share_of(self, value: str) -> Estimate:
        """Of either of the two."""
        if value == self.value:
            return self.share
        return Estimate(1 - self.share.value, *(1 - end for end in (self.share.bounds or ())[::-1]))


@dataclass(frozen=True)
class TagTable:
    tag: str
    origin: Origin
    sides: Literal["seats", "teams", "together"]
    values: list[ValueWins] = field(default_factory=list)
    matchups: list[Matchup] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # named values that no game had
    without_value: float = 0.0  # the share of seats whose value is null
    omitted: Omitted | None = None  # why there are no values

    @property
    def is_set_early(self) -> bool:
        """Whether the values are known to be set before play could show who is winning."""
        return self.origin in ("dealt", "chosen")

    @property
    def standouts(self) -> list[ValueWins]:
        return [each for each in self.values if each.verdict]


def is_comparable(key: str, tables: list[TagTable]) -> bool:
    """Whether the edge of TAG.VALUE in this variant is the value's own, and not its seats'."""
    return any(
        f"{table.tag}.{each.value}" == key
        and table.is_set_early
        and not each.tied_to
        and abs(each.from_seating or 0) <= max(UNEVEN, each.wins.margin or 1)
        for table in tables
        for each in table.values
    )
