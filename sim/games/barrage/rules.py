"""The parameters, and the tables that follow from them.

A `derived` table is worked out once for a variant, so that the kernels only look things up. Where
its shape ends in 4, each row is a set of cells.
"""

from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from sim.engine import Choice, GameRules, InputError, Ints, derived, limit, reading, variant
from sim.games.barrage.board import (
    COMPASS,
    MAX_CELLS,
    STEPS,
    Axial,
    Compass,
    N,
    S,
    cell_at,
    hexagon,
    ring_of,
    words_of,
    written,
)


class ShipPath(Choice):
    FREE = "Each step may go any way."
    STRAIGHT = "All of a turn's steps go one way."


class DriftOrder(Choice):
    FRONT_FIRST = "The mines farthest along the drift move first."
    BACK_FIRST = "The hindmost mines move first, so a row holds itself."
    CHOSEN = "The player picks the order."


class DoubleHit(Choice):
    MOVER_LOSES = "The player who drifted the mines loses."
    MOVER_WINS = "The player who drifted the mines wins."
    DRAW = "Nobody wins."


class Rules(GameRules):
    ship_range: int = variant(3, ge=0, le=6, doc="Cells that a ship may sail in a turn.")
    wind_choices: Literal[1, 3, 6] = variant(
        3, doc="Directions of drift to pick from: the wind's, also the two beside it, or any."
    )
    currents: bool = variant(True, doc="Whether currents speed up and hold mines.")
    chain_win: bool = variant(True, doc="Whether a chain of mines between opposite sides wins.")
    board_side: int = reading(5, ge=3, le=8, doc="Cells along one side of the board.")
    mine_supply: int = reading(30, ge=1, le=MAX_CELLS, doc="Mines in the box.")
    current_cells: list[tuple[int, int, Compass]] | None = reading(
        None,
        max_length=MAX_CELLS,
        doc='Currents as [q, r, "N"], in place of one line that flows N and one that flows S.',
    )
    ship_path: ShipPath = reading("free", doc="Whether a ship may turn as it sails.")
    drift_order: DriftOrder = reading("front_first", doc="The order in which the mines drift.")
    double_hit: DoubleHit = reading("mover_loses", doc="Who wins when one drift sinks both ships.")
    max_turns: int = limit(400, ge=1, doc="Turns after which the game is unfinished.")

    @model_validator(mode="after")
    def _currents_fit(self) -> Self:
        seen: dict[Axial, str] = {}
        for q, r, flow in self.current_cells or ():
            self.check_on_board("current_cells", (q, r))
            if seen.setdefault((q, r), flow) != flow:
                raise InputError(
                    f"current_cells: {written((q, r))} flows both {seen[q, r]} and {flow}; keep one"
                )
        return self

    def check_on_board(self, key: str, place: Axial) -> None:
        """Refuse a cell that this board lacks."""
        if ring_of(*place) > self.radius:
            raise InputError(
                f"{key}: {written(place)} is off the board; with board_side = {self.board_side}, "
                f"q, r and q + r run from -{self.radius} to {self.radius}"
            )

    def notes(self) -> list[str]:
        notes = ["The designer's board is lost, so its size, currents and mine supply are guesses."]
        if self.chain_win and self.mine_supply < self.shortest_chain:
            notes.append(
                f"A chain takes at least {self.shortest_chain} mines on this board, "
                f"so a supply of {self.mine_supply} can never make one."
            )
        if self.current_cells and not self.currents:
            notes.append("With currents switched off, current_cells has no effect.")
        return notes

    @property
    def radius(self) -> int:
        return self.board_side - 1

    def flows(self) -> dict[Axial, int]:
        """The direction of each cell that has a current."""
        if not self.currents:
            return {}
        if self.current_cells is not None:
            return {(q, r): COMPASS.index(flow) for q, r, flow in self.current_cells}
        lines = {-(self.radius // 2): N, self.radius // 2: S}
        return {(q, r): lines[q] for q, r in hexagon(self.radius) if q in lines}

    @derived()
    def shortest_chain(self) -> int:
        """The fewest mines that can join two opposite sides."""
        return 2 * self.radius + 1

    @derived("i8", (2,))
    def harbours(self) -> list[int]:
        """Where each seat starts."""
        return [cell_at(0, self.radius), cell_at(0, -self.radius)]

    @derived("i8", (4,))
    def sea(self) -> Ints:
        """Every cell."""
        return np.array(words_of(hexagon(self.radius)))

    @derived("i8", (6, 4))
    def sides(self) -> Ints:
        """The cells of each side. Sides three apart are opposite."""
        # A cell is on a side if its q, r or q + r is as far from 0 as it can be, in either sign.
        board = [((q, r), (q, r, q + r, -q, -r, -q - r)) for q, r in hexagon(self.radius)]
        sides = ([at for at, far in board if far[side] == self.radius] for side in range(6))
        return np.array([words_of(side) for side in sides])

    @derived("i8", (6, 4))
    def flowing(self) -> Ints:
        """By direction, the cells whose current flows that way."""
        flows = self.flows()
        return np.array([words_of(at for at in flows if flows[at] == way) for way in range(6)])

    @derived("i8", (6, 4))
    def fast_lanes(self) -> Ints:
        """By direction, the whole lines on which a mine may drift two cells."""
        flows, board, lanes = self.flows(), hexagon(self.radius), []
        for way, (dq, dr) in enumerate(STEPS):
            # This cross product is the same for all cells of a line that runs in this direction.
            lines = {q * dr - r * dq for (q, r), flow in flows.items() if flow == way}
            lanes.append(words_of((q, r) for q, r in board if q * dr - r * dq in lines))
        return np.array(lanes)

    @derived("i8", (256, 4))
    def wake(self) -> Ints:
        """By cell, where a mine on it can be after one drift."""
        flows, table = self.flows(), np.zeros((256, 4), np.int64)
        for q, r in hexagon(self.radius):
            steps = [(0, 0), *STEPS]
            if (q, r) in flows:
                steps.append((2 * STEPS[flows[q, r]][0], 2 * STEPS[flows[q, r]][1]))
            near = ((q + dq, r + dr) for dq, dr in steps)
            table[cell_at(q, r)] = words_of(at for at in near if ring_of(*at) <= self.radius)
        return table

    @derived("i8", (6,))
    def drifts_under(self) -> list[int]:
        """By wind, a bit for each direction in which the mines may be drifted."""
        turns = {1: [0], 3: [-1, 0, 1], 6: list(range(6))}[self.wind_choices]
        return [sum(1 << (wind + turn) % 6 for turn in turns) for wind in range(6)]

    @derived("i8", (64,))
    def winds_allowing(self) -> list[int]:
        """For a set of directions as bits, how many winds allow at least one of them."""
        return [sum(bool(ways & drifts) for drifts in self.drifts_under) for ways in range(64)]
