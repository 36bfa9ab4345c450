"""`auto`: a short trial picks the strongest bot that a run can afford."""
