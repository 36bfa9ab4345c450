"""Proven bounds on two-player games, and the bot that plays the strategies behind them.

`rulesweep solve` enters at `matches.solve`, and the work goes through these modules:

- `matches` keeps the rules that matter, and `whole` solves that game, a round at a time.
- `rounds` reduces a round to its essentials, and `budget` shares the effort among the rounds.
- `search` solves one round: `regret` learns a strategy on the arrays of `tree`, `plans` writes it
  down in whole numbers, and `proof` works out exactly what it guarantees. `saved` keeps the result
  on disk.
- `chain` joins the rounds' bounds into bounds on the game.

`book` packs the same plans into one array, from which the kernel in `bot` plays as `solved`.
"""
