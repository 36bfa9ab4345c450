"""Connect Four, as an example of a compiled game.

Each side's discs are the bits of one number. A column takes eight bits, from the bottom up, and
its top bit stays empty so that no line runs on into the next column.
"""

from typing import Annotated

from sim.engine import (
    NOBODY,
    Choice,
    GameRules,
    GameState,
    Ints,
    Rng,
    end_turn,
    finish,
    kernel,
    variant,
)

TITLE = "Connect Four"
MAX_MOVES = 7
UP, ACROSS = 1, 8  # from a cell's bit to its neighbour's


class Rules(GameRules):
    rows: int = variant(6, ge=4, le=7, doc="The height of the board.")
    columns: int = variant(7, ge=4, le=7, doc="The width of the board.")


class Ending(Choice):
    FOUR = "A player has four discs in a line."
    FULL = "The board is full."


class State(GameState):
    discs: Annotated[Ints, "i8", (2,)]
    height: Annotated[Ints, "i1", (8,)]


@kernel
def start(state: State, rules: Rules, rng: Rng) -> None:
    """The board starts empty, and every field of a new state is zero."""


@kernel
def legal_moves(state: State, rules: Rules, moves: Ints) -> int:
    count = 0
    for column in range(rules.columns):
        moves[count] = column
        count += state.height[column] < rules.rows
    return count


@kernel
def fours(discs: int, step: int) -> int:
    """The discs that begin four in a line, each `step` bits after the last."""
    pairs = discs & (discs >> step)
    return pairs & (pairs >> 2 * step)


@kernel
def apply(state: State, rules: Rules, move: int, rng: Rng) -> None:
    mover = state.mover
    discs = state.discs[mover] | 1 << (move * ACROSS + int(state.height[move]))
    state.discs[mover] = discs
    state.height[move] += 1
    end_turn(state)
    straight = fours(discs, UP) | fours(discs, ACROSS)
    if straight | fours(discs, ACROSS - UP) | fours(discs, ACROSS + UP):
        finish(state, mover, Ending.FOUR)
    elif state.turns == rules.rows * rules.columns:
        finish(state, NOBODY, Ending.FULL)
    else:
        state.mover = 1 - mover


def describe(state: State, rules: Rules, move: int) -> str:
    return f"drops a disc into column {move + 1}"


def draw(state: State, rules: Rules) -> str:
    def cell(bit: int) -> str:
        return "X" if state.discs[0] >> bit & 1 else "O" if state.discs[1] >> bit & 1 else "."

    return "\n".join(
        " ".join(cell(column * ACROSS + row) for column in range(rules.columns))
        for row in reversed(range(rules.rows))
    )
