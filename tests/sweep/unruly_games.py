"""A race whose code misbehaves in one place."""

import re

RACE = """
import os, sys, time
from sim.engine import GameRules, GameState, end_turn, finish

SEEN = []

class Rules(GameRules):
    pass

class State(GameState):
    at: list[int]

def start(state, rules, rng):
    state.at = [0, 0]

def legal_moves(state, rules):
    return ["roll", "walk"]

def apply(state, rules, move, rng):
    state.at[state.mover] += rng.randint(1, 6)
    if state.at[state.mover] == 12:
        pass  # apply
    if state.at[state.mover] >= 10:
        return finish(state, state.mover)
    end_turn(state)
    state.mover = 1 - state.mover

def describe(state, rules, move):
    pass  # describe
    return move

def scripted(state):
    pass  # bot
    return "roll"

def solve(rules):
    pass  # solve
    return 0.4, 0.6

BOTS = {"scripted": scripted}
pass  # load
"""
LOOP, WAIT, IN_C = "while True: pass", "time.sleep(100)", "sum(range(10**11))"
SEED = re.compile(r"game \d+ of seed \d+|--seed \d+ --game \d+")


def race(folder, place, statement):
    """The file, and the words that name the line."""
    number = RACE[: RACE.index(f"# {place}")].count("\n") + 1
    (folder / "race.py").write_text(RACE.replace(f"pass  # {place}", statement))
    return folder / "race.py", f"race.py, line {number}: "
