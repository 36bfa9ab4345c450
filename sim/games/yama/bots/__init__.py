"""The players of Yama. The rules import nothing from here.

`scripted` names the four bots, and `planning` plays their turns. It asks `win_search` whether
either side can win at once, which `subgoals` makes quick; `gains` which actions look good; and
`evaluation` how a whole turn has come out. Those two read threats off the maps of `reach`.
`deployment` plays the set-up, and `search` lends all of this to `mcts`.
"""
