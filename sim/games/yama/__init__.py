"""A two-player tactics game without dice, on a board of ground, lava and pillars that is laid anew
for each game. Imps push, guards block and gargoyles carry; who first kills an enemy succubus wins.
"""

# The rules are in rules.py (the parameters), state.py, play.py (set-up and turns) and actions.py
# (what pieces do), on the numbers of grid.py. layouts.py deals a board, maps.py reads a drawn one,
# and board_checks.py refuses one that cannot be played. measures.py counts what happens,
# groups.py names the kinds of move, bots/ plays, and display/ shows the game to people.
#
# The loader finds the game's parts here by name, so the imports only look unused.
# ruff: noqa: F401

from sim.games.yama.actions import MAX_MOVES
from sim.games.yama.bots.planning import Memory
from sim.games.yama.bots.scripted import BOTS
from sim.games.yama.bots.search import SEARCH, evaluate, quick_move, rate_moves
from sim.games.yama.display.clicks import cells_and_buttons
from sim.games.yama.display.figures import FIGURES
from sim.games.yama.display.picture import picture
from sim.games.yama.display.positions import Position, list_moves, set_up
from sim.games.yama.display.scene import board_scene
from sim.games.yama.display.text import describe, draw
from sim.games.yama.groups import kind_of_action
from sim.games.yama.measures import STANDING, handling, standing, tally
from sim.games.yama.play import apply, legal_moves, start
from sim.games.yama.rules import Rules
from sim.games.yama.state import Ending, State

TITLE = "Yama"
DEFAULT_GAMES = 1000
LADDER = ("random", "scripted", "mcts:64", "mcts:256")
NOT_IN_POSITIONS = (
    *("imps", "guards", "gargoyles", "succubi", "home_depth", "layout", "edge_choice"),
    *("board", "board_seed", "deployment", "tile_cells"),
)
