"""Small plain games for the tests of the page, as the text of their files."""

HOSTILE = "<img src=x onerror=alert(1)></script><b>&amp;"

# Nothing is added for people.
BARE = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant(2, ge=2, le=4, doc="How many play.")
    most: int = variant(3, ge=1, le=5000, doc="Stones that a move may take.")
    stones: int = variant(12, ge=1, le=10**6, doc="Stones in the heap.")

class Ending(Choice):
    LAST = "The last stone was taken."

class State(GameState):
    heap: int = 0

def start(state, rules, rng):
    state.heap = rules.stones

def legal_moves(state, rules):
    return list(range(1, min(rules.most, state.heap) + 1))

def apply(state, rules, move, rng):
    state.heap -= move
    end_turn(state)
    if not state.heap:
        finish(state, state.mover, Ending.LAST)
    state.mover = (state.mover + 1) % rules.players
"""

MANY = f"""{BARE}
def describe(state, rules, move):
    return f"takes from row{{move % 20}}: {{move}} stones"

def draw(state, rules):
    return f"{{state.heap}} stones"
"""

BROKEN = BARE.replace("state.heap -= move", "state.heap -= move + 0 // (move - 2)")

# Move 1 is a click on A. Moves 2 and 3 are A and then B, and move 4 is C and then B.
CLICKED = f"""{BARE.replace("The last stone was taken.", HOSTILE)}
TEXT = {HOSTILE!r}

def describe(state, rules, move):
    return f"takes {{move}} {{TEXT}}"

def picture(state, rules):
    return Picture(300, 200, [Shape("text", ((150, 30),), fill=TEXT, size=9, text=TEXT)])

@move_clicks
def clicks(state, rules, move):
    a, b, c = (
        Shape("circle", ((50 + 100 * n, 120),), fill=fill, size=40, text=name + TEXT)
        for n, (name, fill) in enumerate(zip("ABC", ("navy", "none", "#eee")))
    )
    return [[a], [a, b], [a, b], [c, b]][move - 1]
"""
