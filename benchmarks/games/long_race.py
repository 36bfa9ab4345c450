"""A compiled race of about `length` turns, in each of which the mover gains 0 to 2 points."""

from typing import Annotated

from sim.engine import GameRules, GameState, Ints, below, end_turn, finish, kernel, variant

MAX_MOVES = 2


class Rules(GameRules):
    length: int = variant(20, ge=1, doc="The fewest turns.")


class State(GameState):
    points: Annotated[Ints, "i8", (2,)]


@kernel
def start(state, rules, rng):
    state.mover = 0


@kernel
def legal_moves(state, rules, moves):
    moves[0], moves[1] = 0, 1
    return 2


@kernel
def apply(state, rules, move, rng):
    state.points[state.mover] += below(rng, 3)
    end_turn(state)
    state.mover = 1 - state.mover
    if state.turns >= rules.length and below(rng, 3) == 0:
        finish(state, int(state.points[1] > state.points[0]))


@kernel
def standing(state, rules, seat):
    return state.points[seat]
