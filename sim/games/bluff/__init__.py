"""Liar's Dice as a game-design class played it, with the six house rules that the class tried."""

from sim.games.bluff.bots import bold, cautious, honest, scripted
from sim.games.bluff.dice import redraw
from sim.games.bluff.figures import FIGURES
from sim.games.bluff.guessing import guess
from sim.games.bluff.measures import STANDING, fair_chances, handling, is_out, standing
from sim.games.bluff.picture import picture
from sim.games.bluff.play import apply, legal_moves, start
from sim.games.bluff.positions import Position, list_moves, set_up
from sim.games.bluff.rules import Rules
from sim.games.bluff.search import SEARCH, evaluate, quick_move, rate_moves, secret
from sim.games.bluff.solver import solve, solved
from sim.games.bluff.state import MAX_MOVES, Ending, State
from sim.games.bluff.text import describe, draw

TITLE = "Bluff"
LADDER = ("random", "scripted", "mcts:40", "mcts:160", "mcts:640")
BOTS = {
    "scripted": scripted,
    "solved": solved,
    "cautious": cautious,
    "bold": bold,
    "honest": honest,
}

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
    "fair_chances",
    "guess",
    "handling",
    "is_out",
    "legal_moves",
    "list_moves",
    "picture",
    "quick_move",
    "rate_moves",
    "redraw",
    "secret",
    "set_up",
    "solve",
    "standing",
    "start",
]
