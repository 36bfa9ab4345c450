"""The chance that a bid holds, from one seat's dice, a face-up pool and the others' bids.

`plain_odds` is the exact binomial chance, which is all that `honest` uses. The other bots also take
each rival's bid as a `hint`, a number of unseen dice that are presumed to match its face.
`read_bids` gathers the hints, and `move_values` turns them into chances with `hinted_odds`.
"""

from math import sqrt

import numpy as np

from sim.engine import Floats, kernel
from sim.games.bluff.bots.style import Style
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import POOL, RECALLED, Phase, State, matches, slot_of

_SUREST = 0.9  # hints never account for more than this share of the dice that they are about


@kernel(inline=True)
def larger(a: float, b: float) -> float:
    """One instruction, where `max` spends several on the chance of a NaN."""
    return a if a > b else b


@kernel(inline=True)
def smaller(a: float, b: float) -> float:
    return a if a < b else b


@kernel(inline=True)
def clamp(value: float, low: float, high: float) -> float:
    return smaller(larger(value, low), high)


@kernel(inline=True)
def tail(rules: Rules, dice: int, needed: int) -> float:
    """The chance that enough of these dice match. Unsigned indexes skip a check for wrapping."""
    return rules.at_least[np.uint64(dice), np.uint64(max(needed, 0))]


@kernel(inline=True)
def open_dice(state: State, rules: Rules) -> int:
    """The dice that all can see."""
    return int(state.held[POOL]) if rules.pool_visible else 0


@kernel(inline=True)
def open_matches(state: State, rules: Rules, face: int) -> int:
    return matches(state, rules, POOL, face) if rules.pool_visible else 0


@kernel(inline=True)
def unseen_dice(state: State, rules: Rules, seat: int) -> int:
    return int(state.in_play) - int(state.held[seat]) - open_dice(state, rules)


@kernel(inline=True)
def seen_matches(state: State, rules: Rules, seat: int, face: int) -> int:
    return matches(state, rules, seat, face) + open_matches(state, rules, face)


@kernel(inline=True)
def plain_odds(state: State, rules: Rules, seat: int, bid: int) -> float:
    """The exact chance that a bid holds, if nothing that was said means anything."""
    needed = int(rules.bid_count[bid]) - seen_matches(state, rules, seat, rules.bid_face[bid])
    return float(tail(rules, unseen_dice(state, rules, seat), needed))


@kernel(inline=True)
def hinted_odds(rules: Rules, style: Style, unseen: int, needed: int, hint: float) -> float:
    """The chance of `needed` matches if `hint` of the unseen dice match, or below 0, do not."""
    # A hint is seldom a whole number, so interpolate between the whole numbers on each side of it.
    size = smaller(abs(hint), _SUREST * unseen)
    known, matching = int(size), int(hint > 0)
    fewer = tail(rules, unseen - known, needed - known * matching)
    more = tail(rules, unseen - known - 1, needed - (known + 1) * matching)
    hinted = fewer + (size - known) * (more - fewer)
    return hinted + style.suspicion * (tail(rules, unseen, needed) - hinted)


@kernel(inline=True)
def pool_unchanged(state: State, rules: Rules, number: int) -> bool:
    """Whether the round's bid with this number was made over the pool as it now lies."""
    return not rules.rerolls or (number == state.round_bids - 1 and state.phase != Phase.NAME)


@kernel(inline=True)
def hint_in(state: State, rules: Rules, style: Style, number: int) -> float:
    """How many of its bidder's dice the round's bid with this number suggests to match."""
    bid, held = state.said[slot_of(number)], int(state.held[state.said_by[slot_of(number)]])
    face, pool_luck = rules.bid_face[bid], 0.0
    if pool_unchanged(state, rules, number):
        pool_luck = open_matches(state, rules, face) - rules.match_chance * open_dice(state, rules)
    excess = rules.bid_count[bid] - pool_luck - rules.match_chance * state.in_play
    share = held / (int(state.in_play) - open_dice(state, rules))
    hint = style.trust * sqrt(held) + style.stretch * share * excess - style.pool_share * pool_luck
    if number > 0 and rules.bid_face[state.said[slot_of(number - 1)]] == face:
        hint *= style.echo
    return clamp(hint, 0.0, _SUREST * held)


@kernel(inline=True)
def read_bids(
    state: State, rules: Rules, style: Style, seat: int, heard: int, hints: Floats
) -> None:
    """Hints by face, from each rival's latest among the round's first `heard` bids."""
    read, total = 1 << seat, 0.0  # a bit for each seat
    oldest = max(heard - int(state.live), state.round_bids - RECALLED + 1, 0)
    for number in range(heard - 1, oldest - 1, -1):
        bidder = 1 << int(state.said_by[slot_of(number)])
        if not read & bidder:
            hint = hint_in(state, rules, style, number)
            hints[rules.bid_face[state.said[slot_of(number)]]] += hint
            read, total = read | bidder, total + hint
    # Dice that are presumed to show one face are a little less likely to show any other.
    for face in range(rules.lowest_face, rules.faces + 1):
        hints[face] -= style.spill * (total - hints[face])
