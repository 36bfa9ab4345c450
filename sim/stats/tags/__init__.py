"""A tag by seat, such as a faction: each value's wins, the match-ups, and what stands out."""
