"""Connect Four, as an example of a compiled game.

Each side's discs are the bits of one number. A column takes eight bits, from the bottom up, and
its top bit stays empty so that no line runs on into the next column.
"""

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
    mine: int  # the discs of the side to move
    theirs: int
    free: int  # a bit for each column that has room


@kernel
def start(state: State, rules: Rules, rng: Rng) -> None:
    """Every field of a new state is zero, so the board is empty already."""
    state.free = (1 << rules.columns) - 1


@kernel
def legal_moves(state: State, rules: Rules, moves: Ints) -> int:
    count, free = 0, state.free
    for column in range(MAX_MOVES):
        moves[count] = column
        count += free >> column & 1
    return count


@kernel
def fours(discs: int, step: int) -> int:
    """The discs that begin four in a line, each `step` bits after the last."""
    pairs = discs & (discs >> step)
    return pairs & (pairs >> 2 * step)


@kernel
def apply(state: State, rules: Rules, move: int, rng: Rng) -> None:
    mover, bottom, taken = state.mover, 1 << move * ACROSS, state.mine | state.theirs
    cell = (taken + bottom) & ~taken  # the carry runs up the column to its first empty cell
    discs = state.mine | cell
    state.mine, state.theirs = state.theirs, discs
    if cell == bottom << (rules.rows - 1):
        state.free ^= 1 << move
    end_turn(state)
    straight = fours(discs, UP) | fours(discs, ACROSS)
    if straight | fours(discs, ACROSS - UP) | fours(discs, ACROSS + UP):
        finish(state, mover, Ending.FOUR)
    elif state.free == 0:
        finish(state, NOBODY, Ending.FULL)
    else:
        state.mover = 1 - mover


def describe(state: State, rules: Rules, move: int) -> str:
    return f"drops a disc into column {move + 1}"


def draw(state: State, rules: Rules) -> str:
    first, second = (state.theirs, state.mine) if state.turns % 2 else (state.mine, state.theirs)

    def cell(bit: int) -> str:
        return "X" if first >> bit & 1 else "O" if second >> bit & 1 else "."

    return "\n".join(
        " ".join(cell(column * ACROSS + row) for column in range(rules.columns))
        for row in reversed(range(rules.rows))
    )
