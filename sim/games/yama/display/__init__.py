"""Yama for people: words, pictures, figures, position files and lists of wins."""
