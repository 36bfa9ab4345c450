"""Two minelayers duel on a hex board, where the wind drifts mines that belong to nobody. Sink the
other ship, or join two opposite sides with a chain of mines.
"""

# The rules are in rules.py (the parameters), state.py and play.py (a turn), which leaves its steps
# to sailing.py, drifting.py and chains.py. All work on the bit boards of board.py and cells.py.
# measures.py and wins.py count what happens, groups.py names the kinds of move, bots/ plays, and
# display/ shows the game to people.
#
# The loader finds the game's parts here by name, so the imports only look unused.
# ruff: noqa: F401

from sim.games.barrage.bots.scripted import BOTS
from sim.games.barrage.bots.search import SEARCH, evaluate, rate_moves
from sim.games.barrage.display.clicks import cells_and_buttons
from sim.games.barrage.display.figures import FIGURES
from sim.games.barrage.display.picture import picture
from sim.games.barrage.display.positions import Position, set_up
from sim.games.barrage.display.scene import sea_scene
from sim.games.barrage.display.text import describe, draw
from sim.games.barrage.display.turns import list_moves
from sim.games.barrage.groups import course_of_ship, site_of_mine, way_of_drift
from sim.games.barrage.measures import STANDING, handling, standing, tally
from sim.games.barrage.play import apply, legal_moves, start
from sim.games.barrage.rules import Rules
from sim.games.barrage.state import MAX_MOVES, Ending, State

TITLE = "Drifting Barrage"
LADDER = ("random", "scripted", "mcts:16", "mcts:256")
