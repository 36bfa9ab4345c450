"""OpenSpiel's turn-based games, played as plain Python games."""
