"""A compiled game that leans on the compiler: bytes, enums, keywords and recursion."""

from typing import Annotated

from sim.engine import (
    MAX_SEATS,
    Bot,
    Choice,
    GameRules,
    GameState,
    Ints,
    below,
    bit_count,
    copy_of,
    counter,
    end_turn,
    finish,
    kernel,
    local_ints,
    lowest_bit,
    uniform,
    variant,
)

MAX_MOVES = 3


class Ending(Choice):
    TALL = "A tower is tall enough."
    FAR_AHEAD = "A tower is far ahead."


class Rules(GameRules):
    height: int = variant(25, ge=10, le=60, doc="The height that wins.")


class State(GameState):
    towers: Annotated[Ints, "u1", (2,)]
    luck: Annotated[Ints, "i1", (2,)]
    blocks: Annotated[Ints, "i8", (MAX_SEATS,)] = counter("Blocks laid.")


class Memory:
    moves: int


@kernel
def gap(mine, theirs, start=0):
    """Negative only if the two bytes arrive as signed 64-bit numbers."""
    return mine - theirs + start


@kernel
def triangle(n):
    if n <= 0:
        return 0
    return n + triangle(n - 1)


@kernel(inline=True)
def pick(numbers, index):
    return numbers[index]


@kernel
def start(state, rules, rng):
    state.luck[0], state.luck[1] = below(rng, 3), below(rng, 3)


@kernel
def legal_moves(state, rules, moves):
    count = 3 if gap(state.towers[state.mover], theirs=state.towers[1 - state.mover]) < 0 else 2
    for move in range(count):
        moves[move] = move + 1
    return count


@kernel
def apply(state, rules, move, rng):
    seat, margins = state.mover, local_ints(2)
    margins[1] = 14
    if uniform(rng) * move < 0.9:
        state.towers[seat] += triangle(move) + state.luck[seat]
        state.blocks[seat] += bit_count(move) + lowest_bit(move)
    end_turn(state)
    if state.towers[seat] >= rules.height:
        finish(state, seat, Ending.TALL)
    elif gap(state.towers[seat], state.towers[1 - seat]) > pick(margins, Ending.FAR_AHEAD):
        finish(state, seat, Ending.FAR_AHEAD)
    else:
        state.mover = 1 - seat


@kernel
def redraw(state, rules, seat, rng):
    state.luck[1 - seat] = below(rng, 3)


@kernel
def secret(state, rules, seat):
    return state.luck[seat]


@kernel
def standing(state, rules, seat):
    return state.towers[seat]


@kernel
def scripted(state, rules, moves, rng, memory, book):
    """Tries its boldest move on a copy, and makes it now and then."""
    trial = copy_of(state)
    apply(trial, rules, moves[-1], rng)
    memory.moves += 1
    return moves[-1] if trial.winner == state.mover or memory.moves % book[0] == 0 else moves[0]


BOTS = {"scripted": Bot(scripted, book=lambda rules: [3.0])}
