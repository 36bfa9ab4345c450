"""The players of Drifting Barrage. The rules import nothing from here.

`evaluation` values the board that a turn leaves, and `shortlist` uses that to pick a mine and a
drift. `scripted` makes the four bots out of both, and `search` lends their opinion to `mcts`.
"""
