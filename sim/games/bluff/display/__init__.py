"""Bluff for people: words, pictures, figures and position files."""
