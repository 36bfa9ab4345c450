"""The built-in games, and the loader for all others."""

from sim.games.loader import built_in_names, load_game

__all__ = ["built_in_names", "load_game"]
