"""The players of Bluff. The rules import nothing from here.

`odds` says how likely a bid is to hold, and `move_values` what that makes each move worth.
`scripted` turns the values into bots, each with its numbers from `style`. `search` and `guessing`
lend the same judgement to `mcts`. `solver` stands apart: it works out best play for two.
"""
