"""Games that one test needs, as text."""

HEAD = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant({players})

class State(GameState):
    way: str = ""
    lead: int = 0
"""

KEYS = (
    HEAD.format(players=1)
    + """
def start(state, rules, rng): pass
def legal_moves(state, rules):
    return {"": ["key", "stairs"], "key": ["door", "wall"], "stairs": ["window", "wall"]}[state.way]
def apply(state, rules, move, rng):
    end_turn(state)
    if not state.way:
        state.way = move
    else:
        finish(state, 0 if move == "door" or (move == "window" and rng.random() < 0.6) else NOBODY)
"""
)

# The blank is dealt to the seat that is ahead nine times in ten, and that seat mostly wins.
BLANK = (
    HEAD.format(players=2)
    + """
def start(state, rules, rng):
    state.lead = rng.randrange(2)
    state.way = str(state.lead if rng.random() < 0.9 else 1 - state.lead)
def legal_moves(state, rules):
    return ["Blank"] * (state.way == str(state.mover)) + ["pass", "wait"]
def apply(state, rules, move, rng):
    end_turn(state)
    if state.mover == 0:
        state.mover = 1
    else:
        finish(state, state.lead if rng.random() < 0.9 else 1 - state.lead)
BOTS = {"eager": lambda moves: moves[0]}
"""
)

# Each turn may end the game in a loss, and no choice does anything but use up a random number.
DOOM = (
    HEAD.format(players=1)
    + """
def start(state, rules, rng): pass
def legal_moves(state, rules): return ["wait", "fidget"]
def apply(state, rules, move, rng):
    end_turn(state)
    if move == "fidget":
        rng.random()
    if rng.random() < 0.15:
        finish(state, NOBODY)
    elif state.turns == 6:
        finish(state, 0)
BOTS = {"calm": lambda moves: moves[0]}
"""
)

# The first to score three times wins. Without scoring it would go on for ever.
GOALS = (
    HEAD.format(players=2)
    + """
from collections import namedtuple
Card = namedtuple("Card", "name cost")
CARDS = [Card("Goal", 1), Card("Jog", 2), Card("Rest", 3)]
def start(state, rules, rng): state.goals = [0, 0]
def legal_moves(state, rules): return CARDS
def apply(state, rules, move, rng):
    end_turn(state)
    state.goals[state.mover] += move.name == "Goal" and rng.random() < 0.6
    if state.goals[state.mover] == 3:
        finish(state, state.mover)
    else:
        state.mover = 1 - state.mover
BOTS = {"keen": lambda moves: moves[0]}
"""
)

RARE = (
    HEAD.format(players=2)
    + """
def start(state, rules, rng): pass
def legal_moves(state, rules): return ["Doom"] * (state.lead == 1) + ["draw", "pass"]
def apply(state, rules, move, rng):
    end_turn(state)
    if move == "Doom" or state.turns == 3:
        finish(state, state.mover if move == "Doom" else rng.randrange(2))
    else:
        state.mover, state.lead = 1 - state.mover, rng.randrange(8)
BOTS = {"eager": lambda moves: moves[0]}
"""
)

HAND = (
    HEAD.format(players=2)
    + """
def start(state, rules, rng): state.hands = [["Dragon", "Rat"], ["Dragon", "Rat"]]
def legal_moves(state, rules): return [(card) for card in state.hands[state.mover]]
def apply(state, rules, move, rng):
    end_turn(state)
    state.hands[state.mover].pop(legal_moves(state, rules).index(move))
    state.mover = 1 - state.mover
    if state.turns == 4:
        finish(state, rng.randrange(2))
BOTS = {"first": lambda moves: moves[0]}
"""
)

# Only each seat's last choice counts, in a game of 3 to 9 rounds.
LAST = (
    HEAD.format(players=2)
    + """
def start(state, rules, rng): state.lead, state.points = rng.randint(3, 9), [0, 0]
def legal_moves(state, rules): return ["good", "bad"] if state.lead == 1 else ["a", "b"]
def apply(state, rules, move, rng):
    state.points[state.mover] += move == "good"
    state.lead, state.mover = state.lead - state.mover, 1 - state.mover
    if not state.lead:
        finish_by_score(state, state.points)
BOTS = {"first": lambda moves: moves[0]}
"""
)

BIDS = (
    HEAD.format(players=2)
    + """
def start(state, rules, rng): at_once(state, [0, 1])
def legal_moves(state, rules): return [("low", 0), ("high", 1), ("high", 2)]
def apply(state, rules, bids, rng):
    end_turn(state)
    finish_by_score(state, [bids[0][1] + rng.random(), bids[1][1] + rng.random()])
"""
)


def written(folder, text):
    (path := folder / "game.py").write_text(text)
    return path
