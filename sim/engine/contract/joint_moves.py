"""`at_once`: several seats choose from one position, and `apply` gets all their moves together.

The engine asks the seats one after another, so the loop, the search and a `Table` know only single
moves. A move that waits for the others is a *pick*. It changes nothing of the game's own, and is
taken out of the copy that another seat's bot gets. That bot is then the first to choose.
"""

from typing import Any

import numpy as np

from sim.engine.contract.breaches import Breach
from sim.engine.contract.finishing import seat_bits
from sim.engine.contract.kernels import kernel
from sim.engine.contract.primitives import lowest_bit
from sim.engine.contract.state import OVER, GameState, check_state

TOGETHER = -2  # whose go it is while several seats choose at once
_CHOOSERS = "__rulesweep_choosers__"
_PICKS = "__rulesweep_picks__"  # pairs of a seat and its move
_HOST = "__rulesweep_host__"  # the mover when `at_once` was called, and again when all have chosen


def at_once(state: GameState, seats: Any) -> None:
    """Have these seats choose at the same time. `apply` then gets a dict from seat to move."""
    if isinstance(state, np.void):
        raise Breach("at_once is for plain games; a compiled one has one mover at a time")
    check_state(state, "at_once")
    if state.ending is not None:
        return  # the game has just ended
    if not (choosers := seat_bits(seats, "at_once")):
        raise Breach("at_once was given no seats; to end the game, call finish")
    host = vars(state).get(_HOST, state.mover)
    vars(state).update({_CHOOSERS: choosers, _PICKS: (), _HOST: host}, mover=lowest_bit(choosers))


def choosers_in(state: GameState) -> tuple[int, ...]:
    """The seats that are choosing at once, from 0, with those that have chosen. Otherwise none."""
    bits = int(state.__rulesweep_choosers__) if state.mover != OVER else 0
    return tuple(seat for seat in range(bits.bit_length()) if bits >> seat & 1)


def picks_in(state: GameState) -> dict[int, Any]:
    """The moves that wait for the other seats', by seat."""
    return dict(getattr(state, _PICKS, ()))


@kernel(inline=True)
def whose_go(state: GameState) -> int:
    """The mover, or TOGETHER."""
    choosers = state.__rulesweep_choosers__
    return TOGETHER if choosers & (choosers - 1) != 0 and state.mover != OVER else state.mover


def _still_to_choose(state: GameState) -> int:
    """Apart from the mover."""
    waiting = state.__rulesweep_choosers__ & ~(1 << state.mover)
    for seat, _ in vars(state)[_PICKS]:
        waiting &= ~(1 << seat)
    return waiting


def joint_move(state: GameState, move: Any) -> dict[int, Any] | None:
    """All the choosers' moves, if the mover's is the last of them."""
    if _still_to_choose(state):
        return None
    picks = picks_in(state) | {state.mover: move}
    return {seat: picks[seat] for seat in sorted(picks)}


def hold(state: GameState, move: Any) -> None:
    """Keep the mover's pick, and turn to the next seat."""
    following = lowest_bit(_still_to_choose(state))
    vars(state)[_PICKS] += ((state.mover, move),)
    state.mover = following


def close_choice(state: GameState) -> None:
    """Leave the state as the game had it before it called `at_once`."""
    fields = vars(state)
    state.mover = fields.pop(_HOST)
    del fields[_CHOOSERS], fields[_PICKS]


def open_choice(state: GameState) -> dict[str, Any]:
    """All that `at_once` keeps in a state, and the mover, to put back with `vars(state).update`."""
    return {name: vars(state)[name] for name in (_CHOOSERS, _PICKS, _HOST, "mover")}


def hide_picks(state: GameState, seat: int) -> None:
    """Forget all picks but this seat's own. The others have to choose again."""
    vars(state)[_PICKS] = tuple(pick for pick in vars(state)[_PICKS] if pick[0] == seat)
