"""Bluff's own bots."""

from sim.engine import Rng, below, kernel
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import (
    BELIEVE,
    CHALLENGE,
    DOUBT,
    NO_BID,
    NO_GIFT,
    PASS,
    POOL,
    Phase,
    State,
    highest_bid,
    matches,
)


@kernel
def plain_odds(state: State, rules: Rules, bid: int) -> float:
    """The chance that a bid holds, by the mover's own dice and a face-up pool."""
    face = rules.bid_face[bid]
    unseen = int(state.in_play) - int(state.held[state.mover])
    needed = int(rules.bid_count[bid]) - matches(state, rules, state.mover, face)
    if rules.pool_visible:
        unseen -= int(state.held[POOL])
        needed -= matches(state, rules, POOL, face)
    return float(rules.at_least[unseen, max(needed, 0)])


@kernel
def scripted(state: State, rules: Rules, rng: Rng) -> int:
    """Names the raise that is most probably true, and challenges below even odds."""
    if state.phase == Phase.GIVE:
        return NO_GIFT
    doubtful = state.bid != NO_BID and plain_odds(state, rules, state.bid) < 0.5
    if state.phase == Phase.ANSWER:
        return DOUBT if doubtful else BELIEVE
    top = highest_bid(state, rules)
    if state.phase != Phase.NAME and (doubtful or state.bid == top):
        return PASS if state.phase == Phase.RAISE else CHALLENGE
    best, best_odds, ties = 0, -1.0, 0
    for bid in range(state.bid + 1, min(state.bid + rules.bids_a_count, top) + 1):
        odds = plain_odds(state, rules, bid)
        ties = 1 if odds > best_odds else ties + (odds == best_odds)
        if odds >= best_odds and below(rng, ties) == 0:
            best, best_odds = bid, odds
    return best
