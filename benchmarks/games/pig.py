"""Pig: roll as often as you dare. A 1 loses the turn's points, and 100 wins."""

from sim.engine import GameState, end_turn, finish


class State(GameState):
    scores: list[int]
    at_stake: int


def start(state, rules, rng):
    state.scores = [0, 0]


def legal_moves(state, rules):
    return ["roll", "hold"] if state.at_stake else ["roll"]


def apply(state, rules, move, rng):
    if move == "hold":
        state.scores[state.mover] += state.at_stake
    elif (die := rng.randint(1, 6)) > 1:
        state.at_stake += die
        return
    end_turn(state)
    if state.scores[state.mover] >= 100:
        finish(state, state.mover)
    else:
        state.at_stake, state.mover = 0, 1 - state.mover


def hold_at_20(state, seat):
    """Holds with 20 at stake, or with enough to win."""
    enough = min(20, 100 - state.scores[seat])
    return "hold" if state.at_stake >= enough else "roll"


BOTS = {"hold_at_20": hold_at_20}
