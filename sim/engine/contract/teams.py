"""`set_teams`. A state keeps its teams in one number, with four bits for each seat."""

from collections.abc import Callable, Iterable, Mapping, Set
from enum import Enum
from functools import lru_cache
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from sim.engine.contract.breaches import Breach
from sim.engine.contract.kernels import in_plain_games, kernel
from sim.engine.contract.primitives import listed
from sim.engine.contract.state import MAX_SEATS, GameState, check_state
from sim.inputs.errors import InputError, fold, shorten
from sim.inputs.values import Choice

StateClass = TypeVar("StateClass", bound=type[GameState])
NO_SUCH_TEAM = 14  # a compiled game's teams have the numbers below this
LONGEST_NAME = 60
NAMES = "__rulesweep_team_names__"  # by number: in a plain state, or on a compiled game's State


def _name(team: Any) -> str:
    if isinstance(team, Enum):
        return team.name.lower()
    text = str(team).lower() if isinstance(team, bool | np.bool_) else str(team).strip()
    if isinstance(team, str | Integral | np.bool_) and _is_name(text):
        return text
    raise Breach(
        f"set_teams was given the team {shorten(repr(team))}, but a team's name must be a whole "
        f"number, or text of 1 to {LONGEST_NAME} printable characters"
    )


def _is_name(text: str) -> bool:
    return 0 < len(text) <= LONGEST_NAME and text.isprintable()


def _look_alike(names: Iterable[str]) -> str | None:
    """Two names that people, and the names of metrics, would take for one."""
    first: dict[str, str] = {}
    for name in names:
        if first.setdefault(fold(name), name) != name:
            return f"the teams {first[fold(name)]} and {name} are too alike; spell them one way"
    return None


@lru_cache(4096)
def _numbered(by_seat: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
    names = tuple(dict.fromkeys(by_seat))
    if problem := _look_alike(names):
        raise Breach(problem)
    return sum(names.index(name) + 1 << 4 * seat for seat, name in enumerate(by_seat)), names


def _set_named_teams(state: GameState, teams: Any) -> None:
    check_state(state, "set_teams")
    in_order = isinstance(teams, Iterable) and not isinstance(teams, str | Mapping | Set)
    by_seat = tuple(map(_name, teams)) if in_order else ()
    if declared := getattr(type(state), NAMES):  # by `team_names`
        by_number = {str(number): name for number, name in enumerate(declared)}
        by_seat = tuple(by_number.get(name, name) for name in by_seat)
    if not 0 < len(by_seat) <= MAX_SEATS:
        raise Breach(
            f"set_teams was given {shorten(repr(teams))}, but needs a list with a name for each "
            'seat, such as ["red", "blue", "red", "blue"] or ["all"] * rules.seats'
        )
    state.__rulesweep_teams__, vars(state)[NAMES] = _numbered(by_seat)


@in_plain_games(_set_named_teams)
@kernel
def set_teams(state: GameState, teams: Any) -> None:
    """Give each seat its team: a name, or in a compiled game a number. One for all is co-op."""
    state.__rulesweep_teams__, by_seat = 0, listed(teams)
    for seat in range(min(len(by_seat), MAX_SEATS)):
        team = listed(by_seat[seat])[0]  # a whole word, from a byte or a member of a Choice
        state.__rulesweep_teams__ |= (team if 0 <= team < NO_SUCH_TEAM else NO_SUCH_TEAM) + 1 << (
            4 * seat
        )


@kernel(inline=True)
def team_of(state: GameState, seat: int) -> int:
    """The number of a seat's team, or -1."""
    return (state.__rulesweep_teams__ >> 4 * seat & 15) - 1


def team_names(*given: str | type[Choice]) -> Callable[[StateClass], StateClass]:
    """Above a game's State: what its teams 0, 1 and so on are called, or a Choice of them."""
    names: tuple[Any, ...] = given
    if len(given) == 1 and isinstance(given[0], type) and issubclass(given[0], Choice):
        names = tuple(team.label for team in given[0])
    sound = all(isinstance(name, str) and _is_name(name) for name in names)
    if not (sound and 0 < len(set(names)) == len(names) <= NO_SUCH_TEAM):
        raise InputError(
            f'team_names takes 1 to {NO_SUCH_TEAM} different names, as in @team_names("red", '
            '"blue"), or a Choice of as many, above class State(GameState)'
        )
    if problem := _look_alike(names):
        raise InputError(problem)

    def mark(state: StateClass) -> StateClass:
        setattr(state, NAMES, names)
        return state

    return mark


def spell_teams(teams: int, seats: int, names: tuple[str, ...]) -> tuple[str, ...]:
    """Each seat's team. One without a name goes by its number."""
    numbers = [(teams >> 4 * seat & 15) - 1 for seat in range(seats if teams else 0)]
    return tuple(names[number] if 0 <= number < len(names) else str(number) for number in numbers)


def team_names_in(state: GameState, seats: int, names: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Each seat's team as things stand. `names` are those of a compiled game's teams."""
    return spell_teams(int(state.__rulesweep_teams__), seats, getattr(state, NAMES, names))
