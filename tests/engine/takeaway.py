"""Take up to three stones, one move each; the last stone wins. Multiples of four are lost."""

from sim.engine import GameRules, GameState, below, end_turn, finish, kernel, variant

MAX_MOVES = 3
TAKE, STOP, GAMBLE = range(3)


class Rules(GameRules):
    players: int = variant(2, ge=2, le=10, doc="How many play.")
    stones: int = variant(10, ge=1, le=50, doc="The heap.")
    gamble: int = variant(0, ge=0, le=6, doc="Faces of a die that win at once; the others lose.")


class State(GameState):
    left: int
    taken: int


@kernel
def start(state, rules, rng):
    state.left = rules.stones


@kernel
def legal_moves(state, rules, moves):
    moves[0], moves[1] = TAKE, STOP if state.taken else GAMBLE
    return 2 if state.taken or rules.gamble else 1


@kernel
def apply(state, rules, move, rng):
    following = (state.mover + 1) % rules.seats
    if move == GAMBLE:
        finish(state, state.mover if below(rng, 6) < rules.gamble else following)
        return
    if move == TAKE:
        state.left, state.taken = state.left - 1, state.taken + 1
    if state.left == 0:
        finish(state, state.mover)
    elif move == STOP or state.taken == 3:
        state.mover, state.taken = following, 0
        end_turn(state)
