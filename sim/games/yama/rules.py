"""Yama's parameters, and the tables that follow from them.

A `derived` table is worked out once for a variant, so that the kernels only look things up. A
`haul` is a push or a carry: an action that moves another piece, its `load`, to a `drop`.
"""

from typing import Self

import numpy as np
from pydantic import field_validator, model_validator

from sim.engine import Choice, GameRules, InputError, Ints, derived, limit, reading, setup, variant
from sim.games.yama.board_checks import check_board, check_layout, layout_fault, seeded_board
from sim.games.yama.grid import AROUND, CELLS, GARGOYLE, IMP, MOST_OF_A_KIND, SOUTH
from sim.games.yama.layouts import Layout
from sim.games.yama.maps import read_terrain, terrain_grid

MOST_ACTIONS = 6
Cell = tuple[int, int]


class EdgeChoice(Choice):
    FIRST_PLAYER = "Seat 1 picks its edge."
    RANDOM = "Seat 1 gets an edge at random."
    FIXED = "Seat 1 gets the bottom edge."


class Deployment(Choice):
    CHOSEN = "The players choose where each piece starts."
    RANDOM = "Each piece starts on a random cell of its home."


class Lines(Choice):
    ORTHOGONAL = "Rows and columns."
    ALL = "Rows, columns and diagonals."


class Carry(Choice):
    LINE = "It lifts a piece that it flies over, and puts it down farther along the line."
    BESIDE = "It takes a neighbour along, which travels as far as it does."
    OFF = "It carries nothing."


class Rules(GameRules):
    actions_per_turn: int = variant(
        3, ge=1, le=MOST_ACTIONS, doc="Actions in a turn, each by a different piece."
    )
    first_turn_actions: int | None = variant(
        None, ge=1, le=MOST_ACTIONS, doc="Actions in seat 1's first turn; none means as usual."
    )
    imps: int = variant(6, ge=0, le=MOST_OF_A_KIND, doc="Imps a side.")
    guards: int = variant(2, ge=0, le=MOST_OF_A_KIND, doc="Guards a side.")
    gargoyles: int = variant(2, ge=0, le=MOST_OF_A_KIND, doc="Gargoyles a side.")
    succubi: int = variant(2, ge=1, le=4, doc="Succubi a side. Losing one loses the game.")
    home_depth: int = variant(2, ge=1, le=4, doc="How far from its edge a side may deploy.")
    layout: Layout = variant("square", doc="How the shuffled tiles are laid.")
    edge_choice: EdgeChoice = variant("first_player", doc="How seat 1 comes by its edge.")
    board: str | None = setup(None, doc="A fixed map of . ~ ^ and #, up to 15×15.")
    board_seed: int | None = setup(None, doc="Play every game on the one layout with this number.")
    deployment: Deployment = setup("chosen", doc="How the pieces are placed.")
    tile_cells: list[Cell] = reading(
        [[0, 0], [1, 2], [2, 1]], doc="The three cells of a tile that hold lava or a pillar."
    )
    lines: Lines = reading("orthogonal", doc="The lines along which imps push and gargoyles fly.")
    carry: Carry = reading("line", doc="How a gargoyle carries a piece.")
    must_use_all: bool = reading(False, doc="A turn goes on for as long as an action is possible.")
    guard_blocks_own: bool = reading(False, doc="A guard also blocks its own imps and succubi.")
    lava_breaks_fall: bool = reading(False, doc="A succubus survives a fall into lava.")
    max_turns: int = limit(400, ge=1, doc="Turns after which the game is unfinished.")

    @field_validator("board")
    @classmethod
    def _plainly_drawn(cls, board: str | None) -> str | None:
        return None if board is None else "\n".join(read_terrain(board))

    @field_validator("tile_cells")
    @classmethod
    def _on_a_tile(cls, cells: list[Cell]) -> list[Cell]:
        inside = all(0 <= number <= 2 for cell in cells for number in cell)
        if not inside or len(cells) != 3 or len(set(cells)) != 3:
            raise InputError(
                "give three different cells, each a row and a column from 0 to 2, "
                "as in [[0,0],[1,2],[2,1]]"
            )
        return cells

    @model_validator(mode="after")
    def _can_be_set_up(self) -> Self:
        if self.board is not None and self.board_seed is not None:
            raise InputError("board and board_seed each fix the board; keep one")
        if self.has_fixed_board:
            name = "board" if self.board else f"board_seed={self.board_seed}"
            check_board(self.fixed_board, self, name)
        else:
            check_layout(self)
        return self

    @derived()
    def army(self) -> int:
        """The pieces of one side."""
        return self.imps + self.guards + self.gargoyles + self.succubi

    @derived()
    def opening_actions(self) -> int:
        return self.first_turn_actions or self.actions_per_turn

    @derived("?")
    def only_bottom(self) -> bool:
        return self.edge_choice == EdgeChoice.FIXED

    @derived("?")
    def has_fixed_board(self) -> bool:
        return self.board is not None or self.board_seed is not None

    @derived("i1", (CELLS,))
    def fixed_board(self) -> Ints:
        """The terrain of every game, or all holes if each game is dealt its own."""
        if self.board is not None:
            return terrain_grid(self.board.split("\n"))
        if self.board_seed is not None:
            return seeded_board(self, self.board_seed)
        return np.zeros(CELLS, np.int64)

    @derived("i8", (4, 3))
    def turned_cells(self) -> list[list[int]]:
        """The special cells, counted from their tile's corner, in each quarter turn."""
        turns = [self.tile_cells]
        for _ in range(3):
            turns.append([(column, 2 - row) for row, column in turns[-1]])
        return [[row * SOUTH + column for row, column in cells] for cells in turns]

    @derived()
    def directions(self) -> int:
        """How many of the directions in AROUND are lines."""
        return 8 if self.lines == Lines.ALL else 4

    def _hauls(self) -> list[tuple[int, int, int, int]]:
        lines = AROUND[: self.directions]
        # An imp stays where it is, and its neighbour goes one cell farther.
        hauls = [(IMP, 0, line, 2 * line) for line in lines]
        for line in lines:
            if self.carry == Carry.LINE:
                # Cells along the line to the landing, the load and the drop. The load is flown
                # over, and is put down beyond where it stood, at most one cell past the landing.
                spans = ((2, 1, 3), (3, 1, 2), (3, 1, 4), (3, 2, 4))
                hauls += [(GARGOYLE, a * line, b * line, c * line) for a, b, c in spans]
            elif self.carry == Carry.BESIDE:
                # Any neighbour makes the same flight as the gargoyle.
                flights = (2 * line, 3 * line)
                hauls += [(GARGOYLE, f, side, side + f) for f in flights for side in AROUND]
        return hauls

    @derived("i2", (8 + 8 * 2 * 8, 4))
    def hauls(self) -> Ints:
        """Each way to move another piece: the hauler's kind, and from its cell to the landing,
        the load and the drop. The pushes come first, one for each direction."""
        return np.array(self._hauls())

    @derived()
    def haul_count(self) -> int:
        return len(self._hauls())

    def notes(self) -> list[str]:
        notes = []
        if self.carry != Carry.BESIDE:
            notes.append(
                "Nothing can kill a succubus that stays in a corner, unless carry is beside. "
                "Only the bot turtle sets out to camp there, so results with other bots "
                "describe players who come out to fight."
            )
        if not self.has_fixed_board and layout_fault(self):
            notes.append(
                "Some deals have no edge with room for these armies. They are dealt again, so "
                "the results describe the boards that remain."
            )
        if self.board is not None and self.layout != Layout.SQUARE:
            notes.append("The board is fixed, so layout has no effect.")
        return notes
