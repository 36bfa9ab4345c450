"""Position files, and the moves that `rulesweep moves` lists for them."""

from collections import Counter
from collections.abc import Iterator

from pydantic import Field, field_validator

from sim.engine import Form, InputError, Outcome, Table
from sim.games.yama.display.text import board_cells, describe_action, sign_of
from sim.games.yama.display.winning import winning_lines
from sim.games.yama.grid import (
    ACTED,
    EMPTY,
    END_TURN,
    GARGOYLE,
    KINDS,
    MOST_OF_A_KIND,
    MOST_PIECES,
    PIECE_SIGNS,
    SUCCUBUS,
    cell_at,
    colour,
    seat_of,
)
from sim.games.yama.layouts import board_hash
from sim.games.yama.maps import read_rows, read_terrain, terrain_grid
from sim.games.yama.rules import Cell, Rules
from sim.games.yama.state import State, put

PIECES = {
    sign: colour(seat) | kind
    for seat, signs in enumerate(PIECE_SIGNS)
    for kind, sign in enumerate(signs)
}


class Position(Form):
    to_move: int = Field(1, ge=1, le=2)
    acted: list[Cell] = Field(default_factory=list)  # where those that have acted now stand
    terrain: str
    pieces: str

    @field_validator("terrain")
    @classmethod
    def _plain_terrain(cls, text: str) -> str:
        return "\n".join(read_terrain(text))

    @field_validator("pieces")
    @classmethod
    def _plain_pieces(cls, text: str) -> str:
        legend = "I, G, W or S for seat 1, i, g, w or s for seat 2, and . for no piece"
        return "\n".join(read_rows(text, "".join(PIECES) + ".#~^", legend))


def _drawn_pieces(terrain: list[str], pieces: list[str]) -> Iterator[tuple[int, str]]:
    sizes = [f"{len(rows)} rows of {len(rows[0])} cells" for rows in (pieces, terrain)]
    if sizes[0] != sizes[1]:
        raise InputError(f"pieces has {sizes[0]}, but terrain has {sizes[1]}; make them equal")
    for row, signs in enumerate(pieces):
        for column, sign in enumerate(signs):
            ground, place = terrain[row][column], f"pieces: {sign} in row {row}, column {column}"
            if sign in (".", ground):
                continue
            if sign not in PIECES:
                raise InputError(f"{place} is not the terrain there; write . for no piece")
            if ground == "#":
                raise InputError(f"{place} stands on a hole; move it onto the board")
            if ground == "~" and sign not in "Ss":
                raise InputError(f"{place} stands in lava, where only a succubus can")
            yield cell_at(row, column), sign


def _check_armies(drawn: str) -> None:
    counts = Counter(drawn)
    for seat, signs in enumerate(PIECE_SIGNS, start=1):
        if not counts[signs[SUCCUBUS]]:
            raise InputError(f"pieces: seat {seat} has no {KINDS[SUCCUBUS]}; add an {signs[-1]}")
        for count, what, most in (
            (counts[signs[GARGOYLE]], "gargoyles", MOST_OF_A_KIND),
            (sum(counts[sign] for sign in signs), "pieces", MOST_PIECES),
        ):
            if count > most:
                raise InputError(f"pieces: seat {seat} has {count} {what}; the most is {most}")


def _mark_acted(state: State, rules: Rules, acted: list[Cell]) -> None:
    for row, column in acted:
        place = f"acted: [{row}, {column}]"
        if not (0 <= row < state.rows and 0 <= column < state.columns):
            raise InputError(f"{place} is off the board; rows and columns count from 0")
        piece = state.piece[cell_at(row, column)]
        if piece == EMPTY or seat_of(piece) != state.mover:
            raise InputError(f"{place} holds no piece of seat {state.mover + 1}, which is to move")
        if piece & ACTED:
            raise InputError(f"{place} is listed twice; keep one")
        state.piece[cell_at(row, column)] |= ACTED
    state.actions_left, state.has_acted = rules.actions_per_turn - len(acted), bool(acted)
    if state.actions_left < 0:
        raise InputError(
            f"acted: a turn has only {rules.actions_per_turn} actions; "
            "list fewer pieces, or raise actions_per_turn"
        )


def set_up(state: State, rules: Rules, position: Position) -> None:
    terrain = position.terrain.split("\n")
    drawn = list(_drawn_pieces(terrain, position.pieces.split("\n")))
    _check_armies(position.pieces)
    state.terrain[:], state.piece[:], state.pieces[:] = terrain_grid(terrain), EMPTY, 0
    state.rows, state.columns = len(terrain), len(terrain[0])
    state.board_id = board_hash(state.terrain)
    state.setting_up = state.choosing_edge = False
    state.mover = position.to_move - 1
    for cell, sign in drawn:
        put(state, cell, PIECES[sign])
    _mark_acted(state, rules, position.acted)


def drawn_pieces(state: State) -> str:
    """The pieces as a position file draws them."""
    return "\n".join("".join(sign_of(state.piece[c]) for c in row) for row in board_cells(state))


def _outcome(table: Table, line: list[int]) -> Outcome:
    words = []
    for move in line:
        before, table = table, table.copy()
        table.apply(move)
        words.append(describe_action(before.state, table.state, move))
    after = {"pieces": drawn_pieces(table.state)}
    ending = table.ending if table.winner else None  # a position is never the last turn
    return Outcome("; then ".join(words), after, table.winner, ending)


def list_moves(table: Table, winning: bool) -> list[Outcome]:
    """Each single action, or each sequence that wins in this turn with no action to spare."""
    if table.state.actions_left == 0:
        return []
    if winning:
        return [_outcome(table, line) for line in winning_lines(table.state, table.rules)]
    return [_outcome(table, [move]) for move in table.legal_moves() if move != END_TURN]
