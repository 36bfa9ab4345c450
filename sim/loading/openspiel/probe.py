"""Tries one of OpenSpiel's games in a process of its own, which a bad parameter may crash.

It is run as a script, and reads the arguments of `probe` as JSON. It prints a line of JSON with all
that it has found after each step, so that a crash in redrawing costs only that answer.
"""

import json
import os
import random
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from itertools import islice
from typing import Any

import pyspiel

MEMORY = 4 * 2**30
GAMES, MOVES, SECONDS = 5, 2000, 0.5
REDRAWN = 40  # positions


def _positions(game: Any, last_turn: int | None) -> Iterator[Any]:
    """Those of a few random games in which a player is to move."""
    rng, began, moves = random.Random(1), time.process_time(), 0
    for _ in range(GAMES):
        state = game.new_initial_state()
        while not state.is_terminal() and moves < MOVES and state.move_number() != last_turn:
            if state.is_chance_node():
                actions, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(rng.choices(actions, chances)[0])
            elif state.is_simultaneous_node():
                yield state
                by_seat = map(state.legal_actions, range(game.num_players()))
                state.apply_actions([rng.choice(actions or [0]) for actions in by_seat])
            elif actions := state.legal_actions():
                yield state
                state.apply_action(rng.choice(actions))
            else:
                raise ValueError("a player is left without a legal move")
            moves += 1
        if time.process_time() - began > SECONDS:
            break


def _view(state: Any, seat: int) -> Any:
    kind, mover = state.get_game().get_type(), state.current_player()
    seen = [mover, state.legal_actions() if seat == mover else None]
    if kind.provides_information_state_string:
        seen.append(state.information_state_string(seat))
    return seen


def _can_redraw(state: Any, seat: int, seed: int) -> bool:
    """Whether OpenSpiel redraws this position, from our numbers alone and for the same view."""
    one, other = (state.resample_from_infostate(seat, random.Random(seed).random) for _ in range(2))
    return str(one) == str(other) and _view(one, seat) == _view(state, seat)


def probe(
    name: str, parameters: dict[str, Any], last_turn: int | None, try_redrawing: bool
) -> Iterator[dict[str, Any]]:
    if name not in pyspiel.registered_names():
        import_module("open_spiel.python.games")
    game = pyspiel.load_game(name, parameters)
    for _ in _positions(game, last_turn):
        pass
    kind = game.get_type()  # which may depend on the parameters
    found = {
        "seats": game.num_players(),
        "values": game.get_parameters(),
        "hides": kind.information == pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        "zero_sum": kind.utility == pyspiel.GameType.Utility.ZERO_SUM,
        "widest": max(game.max_utility(), -game.min_utility()),
        "redraws": False,
    }
    yield found
    if try_redrawing:
        positions = enumerate(islice(_positions(game, last_turn), REDRAWN))
        seats = range(game.num_players())
        with suppress(pyspiel.SpielError, MemoryError):
            sound = all(_can_redraw(state, seat, n) for n, state in positions for seat in seats)
            yield found | {"redraws": sound}


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # some games print
    try:
        for found in probe(*json.load(sys.stdin)):
            print(json.dumps(found), file=results, flush=True)
    except Exception as error:
        reason = " ".join(str(error).split()) or type(error).__name__
        print(json.dumps({"error": reason}), file=results, flush=True)
