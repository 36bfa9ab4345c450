"""Liar's Dice as a game-design class played it, with the six house rules that the class tried."""

# The rules are in rules.py (the parameters), state.py, play.py (a round) and dice.py (rolling and
# hiding). measures.py counts what happens, groups.py names the kinds of move, bots/ plays and
# solves, and display/ shows the game to people.
#
# The loader finds the game's parts here by name, so the imports only look unused.
# ruff: noqa: F401

from sim.engine import Bot
from sim.games.bluff.bots.guessing import guess
from sim.games.bluff.bots.scripted import bold, cautious, honest, scripted
from sim.games.bluff.bots.search import SEARCH, evaluate, quick_move, rate_moves
from sim.games.bluff.bots.solver.book import write_book
from sim.games.bluff.bots.solver.bot import solved
from sim.games.bluff.bots.solver.matches import solve
from sim.games.bluff.dice import redraw, secret
from sim.games.bluff.display.clicks import buttons_for
from sim.games.bluff.display.figures import FIGURES
from sim.games.bluff.display.picture import picture
from sim.games.bluff.display.positions import Position, list_moves, set_up
from sim.games.bluff.display.scene import lifts_the_cups, table_scene
from sim.games.bluff.display.text import describe, draw
from sim.games.bluff.groups import backing_of_bid, kind_of_call, size_of_raise
from sim.games.bluff.measures import STANDING, fair_chances, handling, is_out, standing
from sim.games.bluff.play import apply, legal_moves, start
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import MAX_MOVES, Ending, State

TITLE = "Bluff"
LADDER = ("random", "scripted", "mcts:40", "mcts:160", "mcts:640")
BOTS = {
    "scripted": scripted,
    "solved": Bot(solved, book=write_book),
    "cautious": cautious,
    "bold": bold,
    "honest": honest,
}
