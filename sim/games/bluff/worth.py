"""What a challenge and each sensible raise are worth to a seat, in dice."""

from math import sqrt

from sim.engine import Floats, Ints, kernel
from sim.games.bluff.odds import hinted_odds, open_dice, open_matches, seen_matches, unseen_dice
from sim.games.bluff.rules import MAX_FACES, Rules
from sim.games.bluff.state import NO_BID, State, bid_of, matches, next_live
from sim.games.bluff.style import Style

COUNTS_A_FACE = 2  # that are considered
MAX_OPTIONS = COUNTS_A_FACE * MAX_FACES + 1
BARRED = -1e9  # the worth of a move that is not allowed


@kernel(inline=True)
def winning_worth(state: State, rules: Rules) -> float:
    """Without eating, all the others share the gain when a player loses a die."""
    return 1.0 if rules.eating else 1 / (int(state.live) - 1)


@kernel(inline=True)
def challenge_worth(
    state: State, rules: Rules, style: Style, seat: int, bid: int, hints: Floats
) -> float:
    face = rules.bid_face[bid]
    needed = int(rules.bid_count[bid]) - seen_matches(state, rules, seat, face)
    holds = hinted_odds(rules, style, unseen_dice(state, rules, seat), needed, hints[face])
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
    wanted = min(max(wanted, 0.0), held + 1.0)
    whole = min(int(wanted), held)
    low, high = rules.at_least[held, whole], rules.at_least[held, whole + 1]
    short = 1 - low - (wanted - whole) * (high - low)
    return short + style.surprise * (0.5 - short)


@kernel
def weigh_raises(
    state: State,
    rules: Rules,
    style: Style,
    seat: int,
    last_bid: int,
    hints: Floats,
    options: Ints,
    worths: Floats,
) -> int:
    """List the raises worth considering, with their worths, and return how many there are.

    A raise wins if it is challenged and holds, and loses if it is challenged and fails. The more
    of the unseen dice the judge holds, the more surely it is the false bids that are challenged.
    """
    hit, unseen = rules.match_chance, unseen_dice(state, rules, seat)
    held, judged = int(state.held[seat]), int(state.held[judge_of(state, rules, seat)])
    insight, gain, crowd = judged / unseen, winning_worth(state, rules), int(state.live) - 1
    credit = hit * (int(state.in_play) - judged - open_dice(state, rules))
    safe = hit * (unseen + held) - style.margin * sqrt(hit * (1 - hit) * unseen)
    candour, listed = style.candour / sqrt(held), 0
    for face in range(rules.lowest_face, rules.faces + 1):
        shown, own, hint = (
            open_matches(state, rules, face),
            matches(state, rules, seat, face),
            hints[face],
        )
        luck = own - hit * held
        least = int(rules.bid_count[last_bid]) + (face <= rules.bid_face[last_bid])
        first = max(1 if last_bid == NO_BID else least, int(safe + shown))
        for count in range(first, min(first + COUNTS_A_FACE, int(state.in_play) + 1)):
            holds = hinted_odds(rules, style, unseen, count - shown - own, hint)
            wanted = count - shown - credit - hint * (1 - hit)
            called = challenge_chance(rules, style, judged, wanted)
            caught = called * (1 - holds)
            caught += insight * (min(called, 1 - holds) - caught)
            onward = style.onward + holds * (style.onward_odds + style.pressure * called)
            options[listed] = bid_of(rules, count, face)
            worths[listed] = (
                gain * (called - caught) - caught + (1 - called) * (onward / crowd + candour * luck)
            )
            listed += 1
    return listed


@kernel(inline=True)
def best_of(worths: Floats, count: int) -> float:
    best = BARRED
    for i in range(count):
        best = max(best, worths[i])
    return best


@kernel(inline=True)
def appeal(worth: float, best: float, whim: float) -> float:
    """A move's weight in a choice: 1 for the best, falling to 0 for one that is `whim` worse."""
    near = max(1 - (best - worth) / whim, 0.0)
    return near * near
