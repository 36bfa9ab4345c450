"""A quiz with known odds: each player picks a number, and with chance `skill` the highest wins."""

from sim.engine import NOBODY, UNFINISHED, GameRules, GameState, end_turn, finish, variant

TITLE = "Quiz <b>night</b>"


class Rules(GameRules):
    players: int = variant(2, ge=1, le=6)
    skill: float = variant(0.5, ge=0, le=1)
    stalls: float = variant(0, ge=0, le=1)
    first_wins: bool = variant(False)


class State(GameState):
    picks: list[int]


def start(state, rules, rng):
    state.picks = []


def legal_moves(state, rules):
    return [0, 1, 2]


def apply(state, rules, move, rng):
    state.picks.append(move)
    end_turn(state)
    if len(state.picks) < rules.players:
        state.mover += 1
    elif rng.random() < rules.stalls:
        finish(state, NOBODY, UNFINISHED)
    else:
        least = max(state.picks) if rng.random() < rules.skill else 0
        seats = [seat for seat, pick in enumerate(state.picks) if pick >= least]
        finish(state, 0 if rules.first_wins else rng.choice(seats), 0)


def low(state):
    return 0


def middle(state):
    return 1


def scripted(state):
    return 2


BOTS = {"low": low, "middle": middle, "scripted": scripted}
