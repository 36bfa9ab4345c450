"""The built-in games, and the loader for all others."""
