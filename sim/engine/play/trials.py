"""A few random games, played apart from the real ones to see what a game does with its state.

They are bounded by moves and by lines of Python, not by the clock, so every process sees the same.
"""

import io
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from sim.engine.contract.chance import stream_start
from sim.engine.contract.result import Result
from sim.engine.contract.rules import GameRules
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game, Table

GAMES = 40
MOVES = 4_000  # in all the games together
LINES_A_MOVE = 1_000_000  # past which a move is taken to be in an endless loop
LINES_FOR_RESULTS = 300_000  # in all the games that are played to see how they end
_STREAM = 0

Found = TypeVar("Found")
_known: WeakKeyDictionary[Game, dict[tuple[Any, str], Any]] = WeakKeyDictionary()


def once(find: Callable[[Game, GameRules], Found], game: Game, rules: GameRules) -> Found:
    """What `find` gives, which is kept for as long as the game is."""
    known, key = _known.setdefault(game, {}), (find, rules.model_dump_json())
    if key not in known:
        known[key] = find(game, rules)
    return known[key]


class _Stuck(BaseException):
    """Passes the game's own `except Exception`."""


@contextmanager
def apart() -> Iterator[None]:
    """Quietly, and up to the first fault, which it is for real play to report."""
    pythons, numpys = random.getstate(), np.random.get_state()
    try:
        with (
            suppress(Exception, SystemExit, _Stuck),
            np.errstate(all="ignore"),
            redirect_stdout(io.StringIO()),
        ):
            yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)


def random_move(table: Table, rng: Dice) -> int:
    """Makes a random move, and gives the lines that it took."""
    lines = 0

    def count(*_: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > LINES_A_MOVE:
            raise _Stuck
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        table.apply(rng.choice(table.legal_moves()))
    finally:
        sys.settrace(before)
    return lines


def trial_table(game: Game, rules: GameRules, index: int) -> Table:
    stand_in = game.stand_in()
    return stand_in.table(stand_in.rules(rules.as_json()), _STREAM, index)


def first_state(game: Game, rules: GameRules) -> Any:
    """The state as `start` leaves it, or None if that fails."""
    with apart():
        return trial_table(game, rules, 0).state
    return None


def trial_states(game: Game, rules: GameRules) -> list[tuple[Any, Any]]:
    """The first and last state of each game. The last game may be unfinished."""
    states: list[tuple[Any, Any]] = []
    moves = 0
    with apart():
        while len(states) < GAMES and moves < MOVES:
            table = trial_table(game, rules, len(states))
            rng = Dice(stream_start(_STREAM, len(states), 0))
            states.append((table.copy().state, table.state))
            while not table.over and moves < MOVES:
                random_move(table, rng)
                moves += 1
    return states


def trial_results(game: Game, rules: GameRules) -> list[Result]:
    """Games that there is no time to play out are "unfinished", with the teams that they have."""
    results: list[Result] = []
    lines = 0
    with apart():
        while len(results) < (GAMES if game.results_vary else 1):
            table = trial_table(game, rules, len(results))
            rng = Dice(stream_start(_STREAM, len(results), 0))
            while not table.over and lines < LINES_FOR_RESULTS:
                lines += random_move(table, rng)
            results.append(table.result or Result((), "unfinished", table.teams))
    return results
