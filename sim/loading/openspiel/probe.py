"""Tries one of OpenSpiel's games in a process of its own, which a bad parameter may crash.

It is run as a script, reads `[name, parameters]` and prints what it found, both as JSON.
"""

import json
import os
import random
import sys
import time
from contextlib import suppress
from typing import Any

import pyspiel

MEMORY = 4 * 2**30
GAMES, MOVES, SECONDS = 5, 2000, 0.5


def _can_redraw(state: Any, rng: random.Random) -> bool:
    """Whether OpenSpiel redraws this position, from our numbers alone and for the same view."""
    seat, seed = state.current_player(), rng.random()
    try:
        one, other = (
            state.resample_from_infostate(seat, random.Random(seed).random) for _ in range(2)
        )
    except pyspiel.SpielError:
        return False
    return str(one) == str(other) and one.legal_actions() == state.legal_actions()


def probe(name: str, parameters: dict[str, Any]) -> dict[str, Any]:
    game, rng, began = pyspiel.load_game(name, parameters), random.Random(1), time.process_time()
    hidden = game.get_type().information != pyspiel.GameType.Information.PERFECT_INFORMATION
    redraws, moves = hidden, 0
    for _ in range(GAMES):
        state = game.new_initial_state()
        while not state.is_terminal() and moves < MOVES:
            if state.is_chance_node():
                actions, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(rng.choices(actions, chances)[0])
            elif actions := state.legal_actions():
                redraws = redraws and _can_redraw(state, rng)
                state.apply_action(rng.choice(actions))
            else:
                return {"error": "a player is left without a legal move"}
            moves += 1
        if time.process_time() - began > SECONDS:
            break
    return {"seats": game.num_players(), "redraws": redraws}


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # some games print
    try:
        found = probe(*json.load(sys.stdin))
    except Exception as error:
        found = {"error": " ".join(str(error).split()) or type(error).__name__}
    print(json.dumps(found), file=results, flush=True)
