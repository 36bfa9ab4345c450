"""An example of a bot of your own. It plays any game: --bots configs/games/own_bot.py:greedy"""


def greedy(table, seat, moves, rng):
    """Wins at once if it can, avoids losing at once, and otherwise plays at random."""
    safe = []
    for move in moves:
        trial = table.copy()
        trial.apply(move)
        if trial.winner == seat + 1:
            return move
        if trial.winner is None:
            safe.append(move)
    return rng.choice(safe or moves)
