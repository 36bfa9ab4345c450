"""OpenSpiel gives a game that it stops at a limit the returns of a draw. This tells them apart.

A game's length cannot: the last move that tic-tac-toe allows makes a true draw. So each game that
has a limit is listed here, from its source in OpenSpiel 2.0, with a test that fits it.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

# From a game that ended with no winner: its true returns, or None if it was stopped.
Judge = Callable[[Any], list[float] | None]

_TAKE_UPCARD = 52  # gin rummy's action
_NEIGHBOURS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))  # of a hexagon
_OTHER_PLANES = 7  # of hive's observation, after one for each side's each kind of bug


def played_out(game: Any, history: list[int]) -> Any:
    """The position after these actions."""
    state = game.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


def _has_no_draws(_: Any) -> None:
    return None


def _with_a_later_limit(limit: str, state: Any) -> list[float] | None:
    """The same moves end the game under a later limit too, unless the limit is what ended it."""
    import pyspiel

    game = state.get_game()
    values = game.get_parameters()
    if state.move_number() < values[limit]:
        return state.returns()
    longer = pyspiel.load_game(game.get_type().short_name, values | {limit: values[limit] + 2})
    again = played_out(longer, state.history())
    return again.returns() if again.is_terminal() else None


def _quoridor(state: Any) -> list[float] | None:
    """It has no draws, but OpenSpiel overlooks a pawn that arrives with the last move."""
    game, (*earlier, last) = state.get_game(), state.history()
    before, size = played_out(game, earlier), game.get_parameters()["board_size"]
    mover, seats = before.current_player(), game.num_players()
    goal = ("[a-z]1", f"[a-z]{size}", rf"{chr(ord('a') + size - 1)}\d+", r"a\d+")[mover]
    if not re.fullmatch(goal, before.action_to_string(mover, last)):
        return None
    return [1.0 if seat == mover else -1 / (seats - 1) for seat in range(seats)]


def _gin_rummy(state: Any) -> list[float] | None:
    """Taking the upcard ends a game only when it has been taken too often."""
    return None if state.history()[-1] == _TAKE_UPCARD else state.returns()


def surrounded_queens(state: Any) -> int:
    """How many there are in a position of hive."""
    planes, _, side = state.get_game().observation_tensor_shape()
    marks = [divmod(i, side * side) for i, mark in enumerate(state.observation_tensor(0)) if mark]
    kinds = (planes - _OTHER_PLANES) // 2
    taken = {divmod(cell, side) for plane, cell in marks if plane < 2 * kinds}
    queens = [divmod(cell, side) for plane, cell in marks if plane in (0, kinds)]
    return sum(all((q + dq, r + dr) in taken for dq, dr in _NEIGHBOURS) for q, r in queens)


def _markov_soccer(state: Any) -> list[float] | None:
    """OpenSpiel overlooks a goal with the last move. The scorer has then left the pitch."""
    on_pitch = str(state).lower()
    return [1.0, -1.0] if "a" not in on_pitch else [-1.0, 1.0] if "b" not in on_pitch else None


def _hive(state: Any) -> list[float] | None:
    """It is also stopped when the hive outgrows OpenSpiel's board."""
    return state.returns() if surrounded_queens(state) == 2 else None


JUDGES: dict[str, Judge] = {
    **dict.fromkeys(
        ("backgammon", "chinese_checkers", "nine_mens_morris", "pig", "xiangqi"), _has_no_draws
    ),
    **dict.fromkeys(("capture_the_flag", "pathfinding"), _has_no_draws),
    "markov_soccer": _markov_soccer,
    "cliff_walking": partial(_with_a_later_limit, "horizon"),
    "lines_of_action": partial(_with_a_later_limit, "max_game_length"),
    "gin_rummy": _gin_rummy,
    "hive": _hive,
    "quoridor": _quoridor,
}

# The number of moves after which OpenSpiel does not end a game, but raises an error.
LAST_TURN = {"oware": 1000}

# A limit at which the points are counted is one of the game's rules, and the result stands.
SCORED_AT_LIMIT = (
    *("coop_box_pushing", "crazy_eights", "go", "laser_tag", "oshi_zumo", "phantom_go", "snake"),
    "solitaire",
)
