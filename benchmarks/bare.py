"""What a plain game costs without our engine."""

import inspect
import time
from collections.abc import Callable
from random import Random
from typing import Any
from unittest.mock import patch

from benchmarks.plain_cases import SEARCH, game_named, timed

SEARCHED_PARTS = ("start", "legal_moves", "apply", "redraw", "secret")


def bare_loop(name: str, bot: str, seed: int, count: int) -> float:
    """The CPU seconds of games with Python's own `Random`, and no copy, check or record."""
    game = game_named(name)
    rules, function, rng = game.rules(), game.bots[bot].function, Random(seed)
    start, legal_moves, apply = game.module.start, game.module.legal_moves, game.module.apply
    blank = game.new_state(rules)
    lists = {field for field, value in vars(blank).items() if isinstance(value, list)}
    looks = "state" in inspect.signature(function).parameters
    began = time.process_time()
    for _ in range(count):
        state = type(blank)()
        for field, value in vars(blank).items():
            setattr(state, field, value.copy() if field in lists else value)
        start(state, rules, rng)
        while state.ending is None:
            moves = legal_moves(state, rules)
            apply(state, rules, function(state, moves) if looks else function(moves), rng)
    return time.process_time() - began


def games_share(name: str, first: int, count: int) -> float:
    """The share of the search's time that is spent inside the game's own functions.

    That includes the numbers that they draw from our stream.
    """
    inside, clock = 0.0, time.perf_counter

    def watched(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            nonlocal inside
            began = clock()
            result = function(*arguments)
            inside += clock() - began
            return result

        return call

    parts = vars(game_named(name).module)
    with patch.dict(parts, {part: watched(parts[part]) for part in SEARCHED_PARTS}):
        began = clock()
        watched_seconds, _ = timed(name, SEARCH, first, count)
        share = inside / (clock() - began)
    return share * watched_seconds / timed(name, SEARCH, first, count)[0]  # less the watching
