"""The built-in games, and the loader for all others."""

from sim.games.faults import explain_error, explain_fault
from sim.games.loader import built_in_names, exposure, game_files, is_own_bot, load_game

__all__ = [
    "built_in_names",
    "explain_error",
    "explain_fault",
    "exposure",
    "game_files",
    "is_own_bot",
    "load_game",
]
