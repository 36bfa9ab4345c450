"""Hidden hands for the search, drawn by how likely `scripted` was to bid as the rivals did.

This is the contract's `guess`, which `mcts` calls. It works by rejection sampling: a rival's hand
is rolled, and kept with a chance in proportion to that of the rival's bids with such a hand.
"""

from sim.engine import Rng, copy_of, kernel, uniform
from sim.games.bluff.bots.move_values import (
    NO_OUTLOOK,
    Outlook,
    challenge_value,
    hear_bids,
    list_raises,
    raises_weight,
    weigh_raises,
    weight_of,
)
from sim.games.bluff.bots.odds import larger, pool_unchanged
from sim.games.bluff.bots.style import SCRIPTED
from sim.games.bluff.dice import roll
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import POOL, RECALLED, Phase, State, slot_of

TRIES = 24  # at a hand that fits, before any will do
ODD_BID = 0.04  # the chance of a bid that the hand gives no reason for
LIKELY = 0.4  # a hand fits for sure at this chance of the bid; few are likelier, and it saves tries
SILENT = -1  # in place of a bid's number


@kernel(inline=True)
def bid_before(state: State, seat: int, number: int) -> int:
    """The number of the seat's last bid before that one, if the state recalls what led to it."""
    for earlier in range(number - 1, max(state.round_bids - RECALLED, SILENT), -1):
        if state.said_by[slot_of(earlier)] == seat:
            return earlier
    return SILENT


@kernel
def past_outlook(state: State, rules: Rules, number: int, view: Outlook) -> int:
    """Fill in the outlook from which a bid was made, and return its place among the raises.

    A bid that `scripted` would not consider is taken for the nearest one on the same face.
    """
    hear_bids(state, rules, SCRIPTED, int(state.said_by[slot_of(number)]), number, view)
    list_raises(state, rules, SCRIPTED, view)
    bid, place = state.said[slot_of(number)], -1
    for i in range(view.raises):
        if rules.bid_face[view.bids[i]] == rules.bid_face[bid] and (
            place < 0 or view.bids[i] <= bid
        ):
            place = i
    return place


@kernel
def fits(state: State, rules: Rules, view: Outlook, place: int, rng: Rng) -> bool:
    """True in proportion to the chance that the hand would have made the raise in this place."""
    # Draw the bar first: the chance of the bid that this hand has to reach to be kept.
    needed, style = (uniform(rng) * LIKELY - ODD_BID) / (1 - ODD_BID), SCRIPTED
    if needed <= 0 or place < 0:
        return True
    weigh_raises(state, rules, style, view)
    candid = (1 - style.bluff) * weight_of(view.values[place], view.best, style.tolerance)
    daring = style.bluff * weight_of(view.values[place], view.best, style.daring)
    if candid + daring < needed:  # the rest can only lower the chance
        return False
    candid /= raises_weight(view, view.best, style.tolerance)
    daring /= raises_weight(view, view.best, style.daring)
    # The hand must also have chosen to raise at all.
    no_raise = challenge_value(state, rules, style, view)
    best = larger(view.best, no_raise)
    raising = raises_weight(view, best, style.tolerance)
    total = raising + weight_of(no_raise, best, style.tolerance)
    return (candid + daring) * raising >= needed * total


@kernel
def fits_afresh(state: State, rules: Rules, number: int, rng: Rng) -> bool:
    """As `fits`, for any bid. A pool that has since been rolled again is imagined."""
    past, view = copy_of(state), copy_of(NO_OUTLOOK)
    if not pool_unchanged(state, rules, number):
        roll(past, rules, POOL, rng)
    return fits(past, rules, view, past_outlook(past, rules, number, view), rng)


@kernel
def guess_hand(state: State, rules: Rules, rival: int, rng: Rng) -> None:
    """Roll a rival's hand until it fits that rival's last two bids."""
    latest = bid_before(state, rival, state.round_bids)
    if latest == SILENT:
        roll(state, rules, rival, rng)
        return
    view, earlier = copy_of(NO_OUTLOOK), bid_before(state, rival, latest)
    place = past_outlook(state, rules, latest, view)
    for _ in range(TRIES):
        roll(state, rules, rival, rng)
        if pool_unchanged(state, rules, latest):
            fitting = fits(state, rules, view, place, rng)
        else:
            fitting = fits_afresh(state, rules, latest, rng)
        if fitting and (earlier == SILENT or fits_afresh(state, rules, earlier, rng)):
            return


@kernel
def guess(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    if state.phase == Phase.GIVE:
        return
    if not rules.pool_visible:
        roll(state, rules, POOL, rng)
    for rival in range(rules.seats):
        if rival != seat:
            guess_hand(state, rules, rival, rng)
