"""A game that has its own uses for names which rulesweep may come to use too."""

from sim.engine import GameRules, GameState, counter, end_turn, finish, variant


class Rules(GameRules):
    twins: int = variant(2, ge=0, le=5, doc="What a double is worth.")


class State(GameState):
    teams: list[str]
    scores: list[int]
    result: str = "open"
    winners: int = counter("Throws that scored.")
    margin: int = counter("The winner's lead.")


def score(dice, bonus):
    return sum(dice) + bonus * (dice[0] == dice[1])


def teams():
    return ["mules", "mules"]


def at_once(state):
    return state.mover


def solve(a, b, c):
    return max(a, b, c)


def start(state, rules, rng):
    state.teams, state.scores = teams(), [0, 0]


def legal_moves(state, rules):
    return ["safe", "risky"]


def apply(state, rules, move, rng):
    dice = [rng.randint(1, 6), rng.randint(1, 6)]
    points = 5 if move == "safe" else solve(0, 0, score(dice, rules.twins) * (1 not in dice))
    state.scores[at_once(state)] += points
    state.winners += points > 0
    end_turn(state)
    if state.scores[state.mover] >= 20:
        state.margin = state.scores[state.mover] - state.scores[1 - state.mover]
        finish(state, state.mover)
    else:
        state.mover = 1 - state.mover


def learned(state):
    """Has learned to take risks when behind."""
    return "risky" if state.scores[state.mover] < max(state.scores) else "safe"


def auto(moves):
    """Always plays safe."""
    return moves[0]


BOTS = {"learned": learned, "auto": auto}
