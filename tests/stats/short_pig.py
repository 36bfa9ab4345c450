"""Pig to a low goal, with a rule that does nothing. Trainings on it differ in when they hold."""

from sim.engine import GameRules, GameState, counter, end_turn, finish, variant

DEFAULT_GAMES = 400


class Rules(GameRules):
    players: int = variant(2, ge=2, le=2, doc="How many play.")
    goal: int = variant(30, ge=1, doc="Points that win.")
    colour: int = variant(0, doc="Of the box. It changes nothing.")


class State(GameState):
    points: list[int] = counter("Points banked.")
    holds: int = counter("Turns that ended by holding.")
    at_stake: int = 0


def start(state, rules, rng):
    state.points = [0, 0]


def legal_moves(state, rules):
    return ["roll", "hold"] if state.at_stake else ["roll"]


def apply(state, rules, move, rng):
    seat = state.mover
    if move == "hold":
        state.points[seat] += state.at_stake
        state.holds += 1
    elif (roll := rng.randint(1, 6)) > 1:
        state.at_stake += roll
        if state.points[seat] + state.at_stake >= rules.goal:
            state.points[seat] += state.at_stake
            end_turn(state)
            finish(state, seat)
        return
    state.at_stake, state.mover = 0, 1 - seat
    end_turn(state)


def standing(state, rules, seat):
    """points banked"""
    return state.points[seat]
