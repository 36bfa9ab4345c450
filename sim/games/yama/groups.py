"""The kinds of move that `impact` tests: what each kind of piece can do."""

from sim.engine import kernel, move_group
from sim.games.yama.grid import END_TURN, IMP, NOWHERE, cells_of, distance, kind_of
from sim.games.yama.state import State

STEPS = ("imp steps", "guard steps", "gargoyle steps", "succubus steps")  # by kind of piece
PUSH, FLIGHT, CARRY, END = range(4, 8)


@move_group(names=(*STEPS, "imp pushes", "gargoyle flies", "gargoyle carries", "end the turn"))
@kernel
def kind_of_action(state: State, move: int) -> int:
    if state.setting_up:
        return -1
    if move == END_TURN:
        return END
    origin, landing, load, _ = cells_of(move)
    kind = kind_of(state.piece[origin])
    if load != NOWHERE:
        return PUSH if kind == IMP else CARRY
    return kind if distance(origin, landing) == 1 else FLIGHT
