"""The kinds of move that `impact` tests: where to lay, which way to drift, and where to sail."""

from sim.engine import kernel, move_group
from sim.games.barrage.board import AXIAL, NO_CELL
from sim.games.barrage.cells import load, meet, nearby
from sim.games.barrage.state import LAY, SAIL, State, mine_and_drift


@kernel(inline=True)
def cells_apart(cell: int, other: int) -> int:
    q, r = int(AXIAL[cell, 0]) - int(AXIAL[other, 0]), int(AXIAL[cell, 1]) - int(AXIAL[other, 1])
    return max(abs(q), abs(r), abs(q + r))


@move_group(names=("drift with the wind", "drift off the wind"))
@kernel
def way_of_drift(state: State, move: int) -> int:
    return int(mine_and_drift(move)[1] != state.wind) if state.stage == LAY else -1


@move_group(names=("lay beside the rival", "lay beside a mine", "lay in open water"))
@kernel
def site_of_mine(state: State, move: int) -> int:
    mine = mine_and_drift(move)[0]
    if state.stage != LAY or mine == NO_CELL:
        return -1
    if cells_apart(mine, state.ships[1 - state.mover]) == 1:
        return 0
    return 1 if meet(nearby(mine), load(state.minefield)) else 2


@move_group(names=("stay put", "sail towards the rival", "sail away from the rival"))
@kernel
def course_of_ship(state: State, move: int) -> int:
    if state.stage != SAIL:
        return -1
    ship, rival = state.ships[state.mover], state.ships[1 - state.mover]
    gained = cells_apart(ship, rival) - cells_apart(move, rival)
    return 0 if move == ship else 1 if gained > 0 else 2 if gained < 0 else -1
