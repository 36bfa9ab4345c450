"""What a challenge and each sensible raise are worth to a seat, in dice.

A decision fills in an `Outlook` in three steps: `hear_bids` takes in the bidding, `list_raises`
picks the raises to consider, and `weigh_raises` values them. `scripted` then draws a move with
`pick`, `search` rates moves by the same values, and `guessing` asks how a rival would have valued a
bid.
"""

from math import sqrt
from typing import Annotated

from sim.engine import Floats, Ints, Rng, kernel, new_record, uniform
from sim.games.bluff.bots.odds import (
    clamp,
    hinted_odds,
    larger,
    open_dice,
    open_matches,
    read_bids,
    seen_matches,
    smaller,
    tail,
    unseen_dice,
)
from sim.games.bluff.bots.style import Style
from sim.games.bluff.rules import MAX_FACES, Rules
from sim.games.bluff.state import HAND_SIZE, NO_BID, State, bid_of, matches, next_live, slot_of

COUNTS_A_FACE = 2  # that are considered
MAX_OPTIONS = COUNTS_A_FACE * MAX_FACES + 1
BARRED = -1e9  # the value of a move that is not allowed


class Outlook:
    """One seat's view of one decision. Only the values depend on its own dice."""

    seat: int
    last_bid: int
    insight: float  # the challenger's share of the dice that the seat cannot see
    raises: int  # how many are listed; not raising comes after them
    best: float  # the value of the best of them
    hints: Annotated[Floats, "f8", (HAND_SIZE,)]  # by face
    called: Annotated[Floats, "f8", (MAX_OPTIONS,)]  # the chance that a raise is challenged
    values: Annotated[Floats, "f8", (MAX_OPTIONS,)]
    bids: Annotated[Ints, "i2", (MAX_OPTIONS,)]


NO_OUTLOOK: Outlook = new_record(Outlook)  # to be copied


@kernel(inline=True)
def hear_bids(
    state: State, rules: Rules, style: Style, seat: int, heard: int, view: Outlook
) -> None:
    """Begin the outlook of a seat that has heard the round's first `heard` bids."""
    view.seat, view.last_bid = seat, state.said[slot_of(heard - 1)] if heard > 0 else NO_BID
    read_bids(state, rules, style, seat, heard, view.hints)


@kernel(inline=True)
def winning_value(state: State, rules: Rules) -> float:
    """Without eating, all the others share the gain when a player loses a die."""
    return 1.0 if rules.eating else 1 / (int(state.live) - 1)


@kernel(inline=True)
def challenge_value(state: State, rules: Rules, style: Style, view: Outlook) -> float:
    """A challenge wins the round if the last bid is false, and costs a die if it holds."""
    if view.last_bid == NO_BID:
        return BARRED
    face, unseen = rules.bid_face[view.last_bid], unseen_dice(state, rules, view.seat)
    needed = int(rules.bid_count[view.last_bid]) - seen_matches(state, rules, view.seat, face)
    holds = hinted_odds(rules, style, unseen, needed, view.hints[face])
    return (1 - holds) * winning_value(state, rules) - holds - style.nerve


@kernel(inline=True)
def challenger_of(state: State, rules: Rules, seat: int) -> int:
    """Who has to top or challenge this seat's bid. With "I believe", the last to answer."""
    challenger = next_live(state, rules, seat)
    while rules.believe_round and next_live(state, rules, challenger) != seat:
        challenger = next_live(state, rules, challenger)
    return challenger


@kernel(inline=True)
def challenge_chance(rules: Rules, style: Style, held: int, wanted: float) -> float:
    """The chance that a challenger with `held` dice has fewer matches than a bid seems to need."""
    wanted = clamp(wanted, 0.0, held + 1.0)
    whole = min(int(wanted), held)
    low, high = tail(rules, held, whole), tail(rules, held, whole + 1)
    short = 1 - low - (wanted - whole) * (high - low)
    return short + style.surprise * (0.5 - short)


@kernel
def list_raises(state: State, rules: Rules, style: Style, view: Outlook) -> None:
    """For each face, the lowest raises that are not far below the count to be expected."""
    hit, unseen = rules.match_chance, unseen_dice(state, rules, view.seat)
    challenger_dice = int(state.held[challenger_of(state, rules, view.seat)])
    in_play = int(state.in_play)
    covered = in_play - open_dice(state, rules)
    credit = hit * (covered - challenger_dice)  # what the challenger expects of the others
    safe = hit * covered - style.margin * sqrt(hit * (1 - hit) * unseen)
    last_count, last_face = rules.bid_count[view.last_bid], rules.bid_face[view.last_bid]
    listed = 0
    for face in range(rules.lowest_face, rules.faces + 1):
        shown, hint = open_matches(state, rules, face), view.hints[face]
        first = max(int(last_count) + (face <= last_face), int(safe + shown))
        for step in range(COUNTS_A_FACE):
            wanted = first + step - shown - credit - hint * (1 - hit)
            view.called[listed] = challenge_chance(rules, style, challenger_dice, wanted)
            view.bids[listed] = bid_of(rules, first + step, face)
            # The entry is always written, but kept only if the bid is legal, which saves a branch.
            listed += first + step <= in_play
    view.raises, view.insight = listed, challenger_dice / unseen


@kernel
def weigh_raises(state: State, rules: Rules, style: Style, view: Outlook) -> None:
    """A raise wins if it is challenged and holds, and loses if it is challenged and fails.

    The more of the unseen dice the challenger holds, the more surely it challenges the false bids.
    """
    seat, held, best = view.seat, int(state.held[view.seat]), BARRED
    unseen, gain = unseen_dice(state, rules, seat), winning_value(state, rules)
    candour, each = style.candour / sqrt(held), 1 / (int(state.live) - 1)
    for i in range(view.raises):
        count, face = int(rules.bid_count[view.bids[i]]), rules.bid_face[view.bids[i]]
        own, called = matches(state, rules, seat, face), view.called[i]
        needed = count - own - open_matches(state, rules, face)
        holds = hinted_odds(rules, style, unseen, needed, view.hints[face])
        # The chance of being challenged and wrong lies between that of a blind challenger and that
        # of one who knows.
        caught = called * (1 - holds)
        caught += view.insight * (smaller(called, 1 - holds) - caught)
        # If nobody challenges, the round goes on, which is worth more after a sound bid.
        onward = each * (style.onward + holds * (style.onward_odds + style.pressure * called))
        onward += candour * (own - rules.match_chance * held)
        view.values[i] = value = gain * (called - caught) - caught + (1 - called) * onward
        best = larger(best, value)
    view.best = best


@kernel(inline=True)
def weight_of(value: float, best: float, tolerance: float) -> float:
    """A move's weight in a choice: 1 for the best, falling to 0 when it is `tolerance` worse."""
    near = larger(1 - (best - value) * (1 / tolerance), 0.0)
    return near * near


@kernel(inline=True)
def raises_weight(view: Outlook, best: float, tolerance: float) -> float:
    """The weights of all the listed raises together."""
    total = 0.0
    for i in range(view.raises):
        total += weight_of(view.values[i], best, tolerance)
    return total


@kernel(inline=True)
def pick(view: Outlook, no_raise: float, tolerance: float, rng: Rng) -> int:
    """One of the best few at random, so that a move does not give the hand away.

    Returns the place of a raise, or `view.raises` for not raising, which is worth `no_raise`.
    """
    best = larger(view.best, no_raise)
    total = raises_weight(view, best, tolerance) + weight_of(no_raise, best, tolerance)
    drawn = uniform(rng) * total
    # Count the raises whose running total the draw has passed, which needs no branch.
    place, passed = 0, 0.0
    for i in range(view.raises):
        passed += weight_of(view.values[i], best, tolerance)
        place += passed <= drawn
    return place
