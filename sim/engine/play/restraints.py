"""Games in which one seat is kept from a move or made to take it, and its choices are counted."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Kind = Literal["free", "ban", "hand_over", "swap", "force", "slip", "steady", "ban_for_all"]


@dataclass(frozen=True)
class Restraint:
    """What is done to the watched seat, which in game N is the seat N modulo the seats.

    | kind          | the seat                                                                 |
    |---------------|--------------------------------------------------------------------------|
    | `free`        | plays as ever.                                                           |
    | `ban`         | makes none of the `moves`, unless it has no other.                       |
    | `hand_over`   | is free, but a search moves for it wherever one would under that ban.    |
    | `swap`        | is under that ban, and takes the move `instead` where it wants one.      |
    | `force`       | makes one of the `moves` the first time that it can.                     |
    | `slip`        | makes one of its choices in that `third` of the free game at random.     |
    | `steady`      | makes that choice as ever. In both, all chance is fresh from there on.   |
    | `ban_for_all` | is under that ban, as are all the others.                                |
    """

    kind: Kind = "free"
    moves: tuple[str, ...] = ()  # by name
    instead: str = ""
    third: int | None = None  # from 0
    most_moves: int | None = None  # after which a game is unfinished, as a ban may make it endless


class Limit(NamedTuple):
    """What a search must know: its seat never makes these moves, or else has to make one now."""

    moves: frozenset[str]
    now: bool


LimitedSearch = Callable[[Any, int, Limit | None], Any]  # from a view and a budget to a move


@dataclass
class Choices:
    """Of the watched seat in one game."""

    offers: Counter[str] = field(default_factory=Counter)  # positions with a move of this name
    takes: Counter[str] = field(default_factory=Counter)
    alone: Counter[str] = field(default_factory=Counter)  # offers beside no other kind of move
    made_at: list[int] = field(default_factory=list)  # for each real choice, the moves before it
    moves: int = 0  # of all seats
    handed_over: int = 0  # choices that a search made, because its bot would not keep to a limit
    slipped: bool = False

    def in_third(self, third: int) -> list[int]:
        """The numbers of its choices in one third of the game's moves."""
        thirds = ((6 * before + 3) // (2 * self.moves) for before in self.made_at)
        return [number for number, each in enumerate(thirds) if each == third]

    @property
    def by_third(self) -> list[int]:
        return [len(self.in_third(third)) for third in range(3)]


def watched_seat(game: Any, seats: int) -> Any:
    """From 0. `game` is an index, or an array or a column of them."""
    return game % seats
