"""The play loop and the search, written once for every kind of game."""
