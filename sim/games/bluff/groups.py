"""The kinds of move that `impact` tests. A bid is of one kind by its face, and one by its count."""

from sim.engine import kernel, move_group
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import (
    BELIEVE,
    CHALLENGE,
    DOUBT,
    NO_BID,
    NO_GIFT,
    PASS,
    Phase,
    State,
    matches,
    raises_blind,
)


@move_group(names=("challenge", "believe", "pass", "give a die"))
@kernel
def kind_of_call(state: State, move: int) -> int:
    if state.phase == Phase.GIVE:
        return -1 if move == NO_GIFT else 3
    if move in (CHALLENGE, DOUBT):
        return 0
    return 1 if move == BELIEVE else 2 if move == PASS else -1


@move_group(names=("bid a face not in hand", "bid a face in hand"))
@kernel
def backing_of_bid(state: State, rules: Rules, move: int) -> int:
    """A raise that is made before the pool is seen names no bid yet."""
    if move < 0 or raises_blind(state, rules):
        return -1
    return int(matches(state, rules, state.mover, rules.bid_face[move]) > 0)


@move_group(names=("raise only the face", "raise the count by one", "raise the count by more"))
@kernel
def size_of_raise(state: State, rules: Rules, move: int) -> int:
    if move < 0 or state.bid == NO_BID or raises_blind(state, rules):
        return -1
    return min(int(rules.bid_count[move]) - int(rules.bid_count[state.bid]), 2)
