"""What the end of a simulation is worth to each seat: its side's share of the win."""

from typing import Any

from sim.engine.contract.kernels import kernel, never_inlined
from sim.engine.contract.primitives import Floats, bit_count
from sim.engine.contract.result import count_sides, has_details, side_of, winning_seats
from sim.engine.contract.state import MAX_SEATS, OVER

# An *outcome* is an end that can be proven: the seats of the one side that wins, or ALL_LOSE.
OPEN = 0  # no such end. A draw or a shared win leaves every seat something better to look for.
ALL_LOSE = 1 << MAX_SEATS
UNDECIDED = 0.5  # a co-operative game that is cut off is better than a loss, and worse than a win


@kernel(inline=True)
def share_outcome(outcome: int, seats: int, shares: Floats) -> None:
    for seat in range(seats):
        shares[seat] = 1.0 if outcome >> seat & 1 else 0.0


@never_inlined
def _share_by_sides(state: Any, seats: int, shares: Floats) -> int:
    everybody, winners = (1 << seats) - 1, winning_seats(state, seats)
    sharing = winners if winners != 0 else everybody
    sides = count_sides(state, seats, sharing)
    share, outcome = 1 / sides, winners if sides == 1 else OPEN
    if winners == 0 and sides == 1:
        share, outcome = (0.0, ALL_LOSE) if state.mover == OVER else (UNDECIDED, OPEN)
    for seat in range(seats):
        shares[seat] = share if sharing >> seat & 1 else 0.0
    return outcome


@kernel(inline=True)
def share_out(state: Any, seats: int, shares: Floats) -> int:
    """Fill in the shares, and return the outcome. A game that goes on counts as a draw."""
    if has_details(state):
        return _share_by_sides(state, seats, shares)
    if state.mover == OVER and 0 <= state.winner < seats:
        share_outcome(1 << int(state.winner), seats, shares)
        return 1 << int(state.winner)
    for seat in range(seats):
        shares[seat] = 1 / seats if seats > 1 else 0.0  # a lone player gains nothing by a draw
    return OPEN


@never_inlined
def pool_by_team(state: Any, seats: int, shares: Floats) -> None:
    """Give partners the mean of what `evaluate` gave them, so that they want the same."""
    for seat in range(seats):
        side, total = side_of(state, seats, seat), 0.0
        if side & ((1 << seat) - 1) == 0:  # the first of its team
            for other in range(seats):
                total += shares[other] * (side >> other & 1)
            for other in range(seats):
                if side >> other & 1:
                    shares[other] = total / bit_count(side)
