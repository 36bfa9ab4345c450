"""What a challenge and each sensible raise are worth to a seat, in dice."""

from math import sqrt
from typing import Annotated

from sim.engine import Floats, Ints, Rng, blank, kernel, uniform
from sim.games.bluff.odds import (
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
from sim.games.bluff.rules import MAX_FACES, Rules
from sim.games.bluff.state import HAND_SIZE, NO_BID, State, bid_of, matches, next_live, slot_of
from sim.games.bluff.style import Style

COUNTS_A_FACE = 2  # that are considered
MAX_OPTIONS = COUNTS_A_FACE * MAX_FACES + 1
BARRED = -1e9  # the worth of a move that is not allowed


class Outlook:
    """One seat's view of one decision. Only the worths depend on its own dice."""

    seat: int
    last_bid: int
    insight: float  # the judge's share of the dice that the seat cannot see
    raises: int  # how many are listed; not raising comes after them
    best: float  # the worth of the best of them
    hints: Annotated[Floats, "f8", (HAND_SIZE,)]  # by face
    called: Annotated[Floats, "f8", (MAX_OPTIONS,)]  # the chance that a raise is challenged
    worths: Annotated[Floats, "f8", (MAX_OPTIONS,)]
    bids: Annotated[Ints, "i2", (MAX_OPTIONS,)]


NO_OUTLOOK: Outlook = blank(Outlook)  # to be copied


@kernel(inline=True)
def listen(state: State, rules: Rules, style: Style, seat: int, heard: int, view: Outlook) -> None:
    """Begin the outlook of a seat that has heard the round's first `heard` bids."""
    view.seat, view.last_bid = seat, state.said[slot_of(heard - 1)] if heard > 0 else NO_BID
    read_bids(state, rules, style, seat, heard, view.hints)


@kernel(inline=True)
def winning_worth(state: State, rules: Rules) -> float:
    """Without eating, all the others share the gain when a player loses a die."""
    return 1.0 if rules.eating else 1 / (int(state.live) - 1)


@kernel(inline=True)
def challenge_worth(state: State, rules: Rules, style: Style, view: Outlook) -> float:
    if view.last_bid == NO_BID:
        return BARRED
    face, unseen = rules.bid_face[view.last_bid], unseen_dice(state, rules, view.seat)
    needed = int(rules.bid_count[view.last_bid]) - seen_matches(state, rules, view.seat, face)
    holds = hinted_odds(rules, style, unseen, needed, view.hints[face])
    return (1 - holds) * winning_worth(state, rules) - holds - style.nerve


@kernel(inline=True)
def judge_of(state: State, rules: Rules, seat: int) -> int:
    """Who has to top or challenge this seat's bid. With "I believe", the last to answer."""
    judge = next_live(state, rules, seat)
    while rules.believe_round and next_live(state, rules, judge) != seat:
        judge = next_live(state, rules, judge)
    return judge


@kernel(inline=True)
def challenge_chance(rules: Rules, style: Style, held: int, wanted: float) -> float:
    """The chance that a judge with `held` dice has fewer matches than the bid seems to need."""
    wanted = clamp(wanted, 0.0, held + 1.0)
    whole = min(int(wanted), held)
    low, high = tail(rules, held, whole), tail(rules, held, whole + 1)
    short = 1 - low - (wanted - whole) * (high - low)
    return short + style.surprise * (0.5 - short)


@kernel
def list_raises(state: State, rules: Rules, style: Style, view: Outlook) -> None:
    """For each face, the lowest raises that are not far below the count to be expected."""
    hit, unseen = rules.match_chance, unseen_dice(state, rules, view.seat)
    judged, in_play = int(state.held[judge_of(state, rules, view.seat)]), int(state.in_play)
    covered = in_play - open_dice(state, rules)
    credit = hit * (covered - judged)  # what the judge expects of the others
    safe = hit * covered - style.margin * sqrt(hit * (1 - hit) * unseen)
    last_count, last_face = rules.bid_count[view.last_bid], rules.bid_face[view.last_bid]
    listed = 0
    for face in range(rules.lowest_face, rules.faces + 1):
        shown, hint = open_matches(state, rules, face), view.hints[face]
        first = max(int(last_count) + (face <= last_face), int(safe + shown))
        for step in range(COUNTS_A_FACE):
            wanted = first + step - shown - credit - hint * (1 - hit)
            view.called[listed] = challenge_chance(rules, style, judged, wanted)
            view.bids[listed] = bid_of(rules, first + step, face)
            listed += first + step <= in_play
    view.raises, view.insight = listed, judged / unseen


@kernel
def weigh_raises(state: State, rules: Rules, style: Style, view: Outlook) -> None:
    """A raise wins if it is challenged and holds, and loses if it is challenged and fails.

    The more of the unseen dice the judge holds, the more surely it challenges the false bids.
    """
    seat, held, best = view.seat, int(state.held[view.seat]), BARRED
    unseen, gain = unseen_dice(state, rules, seat), winning_worth(state, rules)
    candour, each = style.candour / sqrt(held), 1 / (int(state.live) - 1)
    for i in range(view.raises):
        count, face = int(rules.bid_count[view.bids[i]]), rules.bid_face[view.bids[i]]
        own, called = matches(state, rules, seat, face), view.called[i]
        needed = count - own - open_matches(state, rules, face)
        holds = hinted_odds(rules, style, unseen, needed, view.hints[face])
        caught = called * (1 - holds)
        caught += view.insight * (smaller(called, 1 - holds) - caught)
        onward = each * (style.onward + holds * (style.onward_odds + style.pressure * called))
        onward += candour * (own - rules.match_chance * held)
        view.worths[i] = worth = gain * (called - caught) - caught + (1 - called) * onward
        best = larger(best, worth)
    view.best = best


@kernel(inline=True)
def appeal(worth: float, best: float, whim: float) -> float:
    """A move's weight in a choice: 1 for the best, falling to 0 for one that is `whim` worse."""
    near = larger(1 - (best - worth) * (1 / whim), 0.0)
    return near * near


@kernel(inline=True)
def raises_appeal(view: Outlook, best: float, whim: float) -> float:
    total = 0.0
    for i in range(view.raises):
        total += appeal(view.worths[i], best, whim)
    return total


@kernel(inline=True)
def pick(view: Outlook, staying: float, whim: float, rng: Rng) -> int:
    """One of the best few at random, so that a move does not give the hand away.

    Returns the place of a raise, or `view.raises` for not raising, which is worth `staying`.
    """
    best = larger(view.best, staying)
    drawn = uniform(rng) * (raises_appeal(view, best, whim) + appeal(staying, best, whim))
    place, passed = 0, 0.0
    for i in range(view.raises):
        passed += appeal(view.worths[i], best, whim)
        place += passed <= drawn
    return place
