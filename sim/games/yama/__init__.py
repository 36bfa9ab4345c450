"""A two-player tactics game without dice, on a board of ground, lava and pillars that is laid anew
for each game. Imps push, guards block and gargoyles carry; who first kills an enemy succubus wins.
"""

from sim.games.yama.actions import MAX_MOVES
from sim.games.yama.bots import BOTS
from sim.games.yama.figures import FIGURES
from sim.games.yama.picture import picture
from sim.games.yama.plans import Memory
from sim.games.yama.play import STANDING, apply, handling, legal_moves, standing, start, tally
from sim.games.yama.positions import Position, list_moves, set_up
from sim.games.yama.rules import Rules
from sim.games.yama.search import SEARCH, evaluate, quick_move, rate_moves
from sim.games.yama.state import Ending, State
from sim.games.yama.text import describe, draw

TITLE = "Yama"
DEFAULT_GAMES = 1000
LADDER = ("random", "scripted", "mcts:64", "mcts:256")
NOT_IN_POSITIONS = (
    *("imps", "guards", "gargoyles", "succubi", "home_depth", "layout", "edge_choice"),
    *("board", "board_seed", "deployment", "tile_cells"),
)

__all__ = [
    "BOTS",
    "DEFAULT_GAMES",
    "FIGURES",
    "LADDER",
    "MAX_MOVES",
    "NOT_IN_POSITIONS",
    "SEARCH",
    "STANDING",
    "TITLE",
    "Ending",
    "Memory",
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
    "quick_move",
    "rate_moves",
    "set_up",
    "standing",
    "start",
    "tally",
]
