"""What the report measures a game by: the costly counters, the standings and the handling."""

from sim.engine import Handling, copy_of, kernel
from sim.games.yama.actions import act
from sim.games.yama.grid import END_TURN, GARGOYLE, GUARD, IMP, NOWHERE, cells_of, kind_of
from sim.games.yama.rules import Rules
from sim.games.yama.state import State

STANDING = "pieces on the board"


@kernel
def tally(state: State, rules: Rules, move: int) -> None:
    """Count an action and its kills by kind. It is yet to be made, so it is tried on a copy."""
    if state.setting_up or move == END_TURN:
        return
    seat, kind, after = state.mover, kind_of(state.piece[cells_of(move)[0]]), copy_of(state)
    act(after, rules, move)
    kills = state.pieces[1 - seat] - after.pieces[1 - seat]
    state.own_kills += state.pieces[seat] - after.pieces[seat]
    if kind == IMP:
        state.imp_actions += 1
        state.imp_kills += kills
    elif kind == GUARD:
        state.guard_actions += 1
        state.guard_kills += kills
    elif kind == GARGOYLE:
        state.gargoyle_actions += 1
        state.gargoyle_kills += kills
    else:
        state.succubus_actions += 1
        state.succubus_kills += kills


@kernel
def standing(state: State, rules: Rules, seat: int) -> float:
    return float(state.pieces[seat])


@kernel
def handling(before: State, after: State, rules: Rules, move: int, hands: Handling) -> None:
    """Each piece that is placed, moved or taken off is handled once."""
    change = after.pieces[0] + after.pieces[1] - before.pieces[0] - before.pieces[1]
    origin, landing, load, _ = cells_of(move)
    moved = 0 if before.setting_up else int(landing != origin) + int(load != NOWHERE)
    hands.moved = moved + abs(change)
