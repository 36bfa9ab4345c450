"""Two minelayers duel on a hex board, where the wind drifts mines that belong to nobody. Sink the
other ship, or join two opposite sides with a chain of mines.
"""

from sim.games.barrage.bots import BOTS
from sim.games.barrage.figures import FIGURES
from sim.games.barrage.picture import picture
from sim.games.barrage.play import (
    STANDING,
    apply,
    handling,
    legal_moves,
    standing,
    start,
    tally,
)
from sim.games.barrage.positions import Position, set_up
from sim.games.barrage.rules import Rules
from sim.games.barrage.search import SEARCH, evaluate, rate_moves
from sim.games.barrage.state import MAX_MOVES, Ending, State
from sim.games.barrage.text import describe, draw
from sim.games.barrage.turns import list_moves

TITLE = "Drifting Barrage"
LADDER = ("random", "scripted", "mcts:16", "mcts:256")

__all__ = [
    "BOTS",
    "FIGURES",
    "LADDER",
    "MAX_MOVES",
    "SEARCH",
    "STANDING",
    "TITLE",
    "Ending",
    "Position",
    "Rules",
    "State",
    "apply",
    "describe",
    "draw",
    "evaluate",
    "handling",
    "legal_moves",
    "list_moves",
    "picture",
    "rate_moves",
    "set_up",
    "standing",
    "start",
    "tally",
]
