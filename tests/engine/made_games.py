"""Small games, written out in the tests of the search."""

from collections import Counter

from sim.loading import load_game
from tests.games.files import write


def load(tmp_path, text, name="made"):
    return load_game(write(tmp_path / f"{name}.py", text))


def choices(game, bot, times, moves=(), rules=None):
    """The share of each move among the bot's choices, in the position after these `moves`."""
    table = game.table(game.rules(rules))
    for move in moves:
        table.apply(move)
    counts = Counter(table.choose(bot, seed) for seed in range(times))
    return {move: count / times for move, count in counts.items()}


# A game as a tree. A position is (mover, {move: position}), or else a call that ends the game.
TREE = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant({seats}, doc="How many play.")
class State(GameState):
    path: list[str]

TREE = {tree!r}

def here(state):
    position = TREE
    for move in state.path:
        position = position[1][move]
    return position
def start(state, rules, rng):
    if {teams!r}:
        set_teams(state, list({teams!r}))
    state.mover = TREE[0]
def legal_moves(state, rules):
    return list(here(state)[1])
def apply(state, rules, move, rng):
    state.path.append(move)
    end_turn(state)
    if isinstance(position := here(state), str):
        exec(position)
    else:
        state.mover = position[0]
"""


def tree(tmp_path, seats, teams, position, more=""):
    return load(tmp_path, TREE.format(seats=seats, teams=teams, tree=position) + more)
