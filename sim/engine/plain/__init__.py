"""Games in plain Python, on the same play loop and search as compiled ones."""
