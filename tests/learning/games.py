"""Small games whose best play is known, and a way to train on them and play them.

A game that draws `luck` and ignores it does so to keep the search for sure wins out of the test.
"""

import numpy as np

from sim.engine.play.batch import Batch
from sim.learning import Trainee, teach
from tests.engine.made_games import load

# One seat calls a coin. With `shown`, it may look at the coin first.
COIN = """
from sim.engine import *
class Rules(GameRules):
    players: int = variant(1, doc="One.")
    shown: bool = variant(False, doc="Whether the coin lies open.")
class State(GameState):
    coin: str
def start(state, rules, rng):
    state.coin = rng.choice(["heads", "tails"])
def legal_moves(state, rules):
    return ["heads", "tails"]
def apply(state, rules, move, rng):
    finish(state, 0 if move == state.coin else NOBODY)
def redraw(state, rules, seat, rng):
    if not rules.shown:
        start(state, rules, rng)
"""

# Each seat takes a number twice.
PICKS = """
from sim.engine import *
class Rules(GameRules):
    players: int = variant({seats}, doc="How many play.")
class State(GameState):
    sums: list[int] = counter("Of the numbers taken.")
def start(state, rules, rng):
    if {teams!r}:
        set_teams(state, list({teams!r}))
def legal_moves(state, rules):
    return list(range(4))
def apply(state, rules, move, rng):
    state.sums[state.mover] += move
    end_turn(state)
    state.mover = (state.mover + 1) % rules.players
    if state.turns == 2 * rules.players:
        sums, luck = state.sums, rng.random()
        {end}
"""

# Rock beats scissors for certain, and the other wins are less sure: 25%, 50%, 25% is unbeatable.
HANDS = """
from sim.engine import *
class State(GameState):
    shown: list[int] = counter("The hand.")
def start(state, rules, rng):
    at_once(state, [0, 1])
def legal_moves(state, rules):
    return [0, 1, 2]
def apply(state, rules, moves, rng):
    state.shown = [moves[0], moves[1]]
    edge = [[0, -1, 2], [1, 0, -1], [-2, 1, 0]][moves[0]][moves[1]]
    finish(state, int(edge < 0) if rng.randrange(2) < abs(edge) else NOBODY)
"""

# Three new cards in every game, so only their columns tell which is best.
CARDS = """
from dataclasses import dataclass
from sim.engine import *
@dataclass(frozen=True)
class Card:
    name: str
    cost: int
    attack: int
    speed: int
class Rules(GameRules):
    players: int = variant(1, doc="One.")
class State(GameState):
    seed: str
def offer(state):
    import random
    made = random.Random(state.seed)
    return [
        Card(f"{state.seed} {attack}", made.randrange(9), attack, made.randrange(9))
        for attack in made.sample(range(9), 3)
    ]
def start(state, rules, rng):
    state.seed = str(rng.random())
def legal_moves(state, rules):
    return offer(state)
def apply(state, rules, card, rng):
    luck = rng.random()
    finish(state, 0 if card.attack == max(c.attack for c in offer(state)) else NOBODY)
"""

# The right move is the name of a key of a dict. No name comes twice, so it has to look it up.
LOOKUP = """
from sim.engine import *
class Rules(GameRules):
    players: int = variant(1, doc="One.")
class State(GameState):
    stock: dict[str, int]
def start(state, rules, rng):
    state.stock = {f"{rng.random()}": amount for amount in rng.sample(range(6), 3)}
def legal_moves(state, rules):
    return list(state.stock)
def apply(state, rules, move, rng):
    luck = rng.random()
    finish(state, 0 if state.stock[move] == min(state.stock.values()) else NOBODY)
"""

# The right move hangs on a number in a way that no network finds, unless the game says so.
RIDDLE = """
from sim.engine import *
class Rules(GameRules):
    players: int = variant(1, doc="One.")
class State(GameState):
    number: float
def start(state, rules, rng):
    state.number = rng.random()
def answer(state):
    return "odd" if int(state.number * 1e6) % 2 else "even"
def legal_moves(state, rules):
    return ["odd", "even"]
def apply(state, rules, move, rng):
    luck = rng.random()
    finish(state, 0 if move == answer(state) else NOBODY)
"""

# Take 1 to 3 sticks; whoever takes the last wins. The moves are numbers that mean nothing.
STICKS = """
from sim.engine import *
MAX_MOVES = 3
class State(GameState):
    sticks: int
@kernel
def start(state, rules, rng):
    state.sticks = 13
@kernel
def legal_moves(state, rules, moves):
    for i in range(min(3, state.sticks)):
        moves[i] = 1000 + 77 * i
    return min(3, state.sticks)
@kernel
def apply(state, rules, move, rng):
    state.sticks -= (move - 1000) // 77 + 1
    end_turn(state)
    if state.sticks == 0:
        finish(state, state.mover)
    else:
        state.mover = 1 - state.mover
"""


def train(game, games, rules=None, stream=1):
    return teach(game, game.rules(rules), Trainee(games, stream), float("inf")).result()


def play(game, trained, games, rules=None, rival="learned"):
    """With the learner in the first seat."""
    rules = game.rules(rules)
    bots = ("learned", *[rival] * (rules.seats - 1))
    trainings = {"learned": [trained.chooser(game, rules)]}
    played = game.play(Batch(rules, bots, end=games, stream=99, trainings=trainings))
    assert played.fault is None
    return played


def wins(folder, text, games, rules=None, rival="learned"):
    """The first seat's share of 400 games, after a training of so many."""
    game = load(folder, text)
    return np.mean(play(game, train(game, games, rules), 400, rules, rival).winners & 1)
