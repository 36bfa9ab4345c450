"""A bot in a file of its own, which uses its memory, its stream and its table."""


def wary(table, seat, moves, rng, memory):
    memory["moves"] = memory.get("moves", 0) + 1
    trial = table.copy()
    trial.redraw(seat, rng.randrange(100))
    advice = trial.choose("mcts:4" if memory["moves"] % 2 else "scripted", seed=memory["moves"])
    trial.apply(advice)
    return advice if trial.winner == seat + 1 or rng.random() < 0.7 else rng.choice(moves)
