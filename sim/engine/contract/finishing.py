"""`finish` and `finish_by_score`. Each has a compiled form, and a plain one that checks more."""

from collections.abc import Iterable, Mapping, Set
from math import isfinite
from numbers import Integral
from typing import Any

import numpy as np

from sim.engine.contract.breaches import Breach, in_short
from sim.engine.contract.kernels import in_plain_games, kernel
from sim.engine.contract.primitives import are_flags, listed, lowest_bit
from sim.engine.contract.result import NOBODY, SCORED, UNFINISHED, WINNERS
from sim.engine.contract.state import MAX_SEATS, OVER, GameState, check_state
from sim.inputs.errors import shorten


def seat_bits(seats: Any, call: str) -> int:
    """The seats that a plain game has passed to this function of ours, with a bit for each."""
    given: list[Any] = list(seats) if _is_several(seats) else [None]
    # A dict is likely to hold scores, and a list of True and False to have one for each seat.
    if isinstance(seats, Mapping) or not all(
        isinstance(seat, Integral) and not isinstance(seat, bool) and 0 <= int(seat) < MAX_SEATS
        for seat in given
    ):
        shown = shorten(
            repr(seats if isinstance(seats, str | Mapping) or given == [None] else given)
        )
        raise Breach(f"{call} was given {shown}, but needs a list of seats, which count from 0")
    return sum({1 << int(seat) for seat in given})


def _finish_plainly(state: GameState, winner: Any, ending: Any = 0) -> None:
    # A game may also finish an object of its own that stands in for a state.
    if isinstance(state, GameState) and (state.__rulesweep_winners__ or state.__rulesweep_scored__):
        vars(state).update({WINNERS: 0, SCORED: 0})
    if type(winner) is not int and _is_several(winner):
        bits = state.__rulesweep_winners__ = seat_bits(winner, "finish")
        winner = lowest_bit(bits) if bits else NOBODY
    state.mover, state.winner, state.ending = OVER, winner, ending


def _is_several(given: Any) -> bool:
    if isinstance(given, np.ndarray):
        return given.ndim > 0
    return isinstance(given, Iterable) and not isinstance(given, str | int)  # an IntFlag is both


@in_plain_games(_finish_plainly)
@kernel(inline=True)
def finish(state: GameState, winner: Any, ending: int = 0) -> None:
    """End the game. `winner` is a seat, which wins with its team, or several seats, or NOBODY."""
    seats, bits = listed(winner), 0
    for i in range(len(seats) if len(seats) > 1 else 0):
        bits |= 1 << (int(seats[i]) if 0 <= seats[i] < MAX_SEATS else MAX_SEATS)
    if are_flags(winner):  # they would pass for the seats 0 and 1
        bits = 1 << MAX_SEATS
    state.mover, state.winner, state.ending = OVER, seats[0] if len(seats) else NOBODY, ending
    state.__rulesweep_winners__, state.__rulesweep_scored__ = bits, 0


def _is_score(score: Any) -> bool:
    try:
        return not _is_several(score) and isfinite(score)
    except (TypeError, OverflowError):
        return False


def _ranks(scores: Any) -> list[tuple[Any, ...]]:
    """Each seat's score, followed by all that breaks its ties."""
    if isinstance(scores, Mapping) and set(scores) == set(range(len(scores))):
        scores = [scores[seat] for seat in range(len(scores))]
    if _is_several(scores) and not isinstance(scores, Mapping | Set):
        scores = list(scores)
        ranks = [tuple(score) if _is_several(score) else (score,) for score in scores]
        alike = len(set(map(len, ranks))) == 1 and ranks[0] and len(ranks) <= MAX_SEATS
        if alike and all(_is_score(number) for rank in ranks for number in rank):
            return ranks
        for number in (number for rank in ranks for number in rank):
            if isinstance(number, int) and not _is_score(number):
                raise Breach(f"finish_by_score was given {in_short(number)}, too large to store")
    raise Breach(
        f"finish_by_score was given {in_short(scores)}, but needs a list with a number for "
        "each seat, or for each a tuple of as many numbers"
    )


def _finish_plainly_by_score(
    state: GameState, scores: Any, ending: Any = 0, lowest_wins: bool = False, winners: Any = None
) -> None:
    check_state(state, "finish_by_score")
    if ending is None or isinstance(ending, bool) or _is_several(ending):
        raise Breach(
            f"finish_by_score was given the ending {shorten(repr(ending))}, but needs a member of "
            "the class Ending; pass the rest by name, as lowest_wins=True or winners=[0, 2]"
        )
    ranks = _ranks(scores)
    if winners is None:
        best = min(ranks) if lowest_wins else max(ranks)
        winners = [seat for seat, rank in enumerate(ranks) if rank == best]
    _finish_plainly(state, NOBODY if ending == UNFINISHED else winners, ending)
    state.__rulesweep_scores__ = tuple(float(rank[0]) for rank in ranks)  # type: ignore[assignment]
    state.__rulesweep_scored__, state.__rulesweep_lowest_wins__ = len(ranks), bool(lowest_wins)


@kernel
def _order(score: Any, other: Any) -> int:
    """1 if the first is the higher, -1 if it is the lower, and 0 if nothing breaks their tie."""
    mine, theirs = listed(score), listed(other)
    for i in range(len(mine)):
        if mine[i] != theirs[i]:
            return 1 if mine[i] > theirs[i] else -1
    return 0


@in_plain_games(_finish_plainly_by_score)
@kernel
def finish_by_score(
    state: GameState, scores: Any, ending: int = 0, lowest_wins: bool = False, winners: Any = None
) -> None:
    """End the game with a score for each seat. The best wins, unless `winners` says who does.

    A score may be a tuple, or in a compiled game a row of a table, whose other items break ties.
    """
    ranks = listed(scores)
    count, best, bits = min(len(ranks), MAX_SEATS), 0, 0
    for seat in range(count):
        state.__rulesweep_scores__[seat] = listed(ranks[seat])[0]
        order = _order(ranks[seat], ranks[best]) * (-1 if lowest_wins else 1)
        if order > 0:
            best, bits = seat, 0
        if order >= 0:
            bits |= 1 << seat
    finish(state, best, ending)
    state.__rulesweep_winners__ = bits
    if winners is not None:
        finish(state, winners, ending)
    if ending == UNFINISHED:
        finish(state, NOBODY, ending)
    state.__rulesweep_scored__ = count if 0 < len(ranks) <= MAX_SEATS else MAX_SEATS + 1
    state.__rulesweep_lowest_wins__ = lowest_wins
