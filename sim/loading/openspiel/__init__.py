"""OpenSpiel's games, played as plain Python games."""
