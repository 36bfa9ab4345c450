"""Each seat picks a number twice, and adds a die to each. The best pick is plain to see."""

from sim.engine import (
    NOBODY,
    GameRules,
    GameState,
    end_turn,
    finish,
    finish_by_score,
    set_teams,
    variant,
)

DEFAULT_GAMES = 40


class Rules(GameRules):
    players: int = variant(2, ge=1, le=4, doc="How many play.")
    top: int = variant(5, ge=2, le=9, doc="The highest number.")
    worth: int = variant(1, ge=-2, le=2, doc="What a number is multiplied by.")
    goal: int = variant(0, ge=0, le=99, doc="If given, all win together by reaching it.")
    partners: bool = variant(False, doc="Whether the odd seats play against the even ones.")


class State(GameState):
    points: list[int]


def start(state, rules, rng):
    state.points = [0] * rules.players
    if rules.goal or rules.partners:
        set_teams(state, ["a" if rules.goal else "ab"[s % 2] for s in range(rules.players)])


def legal_moves(state, rules):
    return list(range(rules.top + 1))


def apply(state, rules, move, rng):
    state.points[state.mover] += move * rules.worth + rng.randint(1, 6)
    state.mover = (state.mover + 1) % rules.players
    end_turn(state)
    if state.turns < 2 * rules.players:
        return
    if rules.goal:
        finish(state, 0 if sum(state.points) >= rules.goal else NOBODY)
    elif rules.partners:
        finish_by_score(state, [sum(state.points[s % 2 :: 2]) for s in range(rules.players)])
    else:
        finish_by_score(state, state.points)


def middling(moves):
    return moves[len(moves) // 2]


def five(moves):
    """The best there is under the default rules."""
    return 5


BOTS = {"middling": middling, "five": five}
