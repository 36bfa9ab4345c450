"""One player picks a way, and then a move along it. The door always wins, and the window mostly."""

from sim.engine import (
    NOBODY,
    GameRules,
    GameState,
    below,
    end_turn,
    finish,
    kernel,
    move_group,
    variant,
)

MAX_MOVES = 4
KEY, STAIRS, DOOR, WINDOW, WALL = range(5)


class Rules(GameRules):
    players: int = variant(1)


class State(GameState):
    way: int


@kernel
def start(state, rules, rng):
    state.way = -1


@kernel
def legal_moves(state, rules, moves):
    if state.way < 0:
        moves[0], moves[1] = KEY, STAIRS
    else:
        moves[0], moves[1] = DOOR if state.way == KEY else WINDOW, WALL
    return 2


@kernel
def apply(state, rules, move, rng):
    end_turn(state)
    if move <= STAIRS:
        state.way = move
    else:
        finish(state, 0 if move == DOOR or (move == WINDOW and below(rng, 10) < 6) else NOBODY)


@move_group(names=("key", "stairs", "door", "window", "wall"))
@kernel
def by_itself(move):
    return move


@move_group(names=("second",))
@kernel
def by_turn(state, move):
    return 0 if state.turns else -1
