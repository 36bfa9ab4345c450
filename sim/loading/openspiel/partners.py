"""Who plays with whom. OpenSpiel says so only where a game's type has one return for all."""

from collections.abc import Callable
from typing import Any

TOGETHER = "all"  # the one team of a co-operative game

# From a game that is over: each seat's team, or none if the deal was passed out.
Roles = Callable[[Any], tuple[str, ...]]

_BY_NUMBER = ("seats_1_3", "seats_2_4")
_PAIRS = {  # where four play, the teams of seats 1 and 3 and of seats 2 and 4
    **dict.fromkeys(("bridge", "euchre", "spades"), ("north_south", "east_west")),
    "tiny_bridge_4p": ("east_west", "north_south"),
    **dict.fromkeys(("cribbage", "python_team_dominoes"), _BY_NUMBER),
}
_COOPERATIVE = (
    *("coop_box_pushing", "hanabi", "matrix_coordination", "tiny_bridge_2p", "tiny_hanabi"),
    *("lewis_signaling", "pathfinding", "trade_comm"),  # whose type does not say so
)


def is_cooperative(game: str, seats: int) -> bool:
    """A lone player counts. With two in the coin game, each gains by the other's coins alike."""
    return seats == 1 or game in _COOPERATIVE or (game, seats) == ("coin_game", 2)


def fixed_teams(game: str, seats: int) -> tuple[str, ...]:
    """Each seat's team, where that is known before the deal."""
    if is_cooperative(game, seats):
        return (TOGETHER,) * seats
    return _PAIRS.get(game, ()) * 2 if seats == 4 else ()


def _dou_dizhu(state: Any) -> tuple[str, ...]:
    """The landlord wins or loses as much as both peasants."""
    stakes = [abs(each) for each in state.returns()]
    teams = tuple("landlord" if each == max(stakes) else "peasants" for each in stakes)
    return teams if any(stakes) else ()


def _skat(state: Any) -> tuple[str, ...]:
    """At 60 points each, the returns do not tell who declared."""
    _, played, rest = str(state).partition("Solo Player: ")
    declarer = int(rest.split()[0]) if played else -1
    teams = tuple("declarer" if seat == declarer else "defenders" for seat in range(3))
    return teams if declarer >= 0 else ()


def _social_deduction(state: Any) -> tuple[str, ...]:
    imposters, seats = state.history()[0], range(state.num_players())
    return tuple("imposters" if imposters >> seat & 1 else "innocents" for seat in seats)


ROLES: dict[str, Roles] = {
    "dou_dizhu": _dou_dizhu,
    "skat": _skat,
    "social_deduction": _social_deduction,
}
