"""The bot `solved`, and how it reads its book.

A roll's key is its sorted faces, from 0, read as digits. A place is an index into the book.

- The book starts with `side`, the faces in their own order, and a `side` by `side` index: for the
  opener's and the other's dice, the place of that round's pools, or 0.
- Pools are their number, then a key and the place of a layout for each, sorted by key.
- A layout is the places of the two plans, the real faces in the plans' order, the rung of each
  bid from NO_BID up (past the top if it cannot hold), and the bid to name for each rung.
- A plan is its first step. A step has the fields below; its entries are pairs of a hand's key and
  its weight, sorted by key.
"""

from sim.engine import Floats, Rng, below, kernel
from sim.games.bluff.bots.scripted import scripted
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import (
    BELIEVE,
    CHALLENGE,
    DOUBT,
    NO_BID,
    NO_GIFT,
    PASS,
    POOL,
    RECALLED,
    Phase,
    State,
    highest_bid,
    next_live,
)

HEARD, SAID, REPLIES, REPLIES_END, ENTRIES, ENTRY_COUNT, STEP = range(7)
SIDE, FACES = 0, 1  # in the book
ORDER = 2  # in a layout


@kernel
def solved(state: State, rules: Rules, rng: Rng, book: Floats) -> int:
    """Plays the solver's strategies in every round of a game that `solve` accepts. In any other
    game it plays them in the two-player rounds that are small enough (up to seven dice in all
    under the default rules), and as `scripted` elsewhere.
    """
    if state.live == 2 and state.phase == Phase.GIVE:
        return NO_GIFT
    layout = find_layout(state, rules, book) if state.live == 2 else 0
    if layout == 0:
        return scripted(state, rules, rng)
    bid = planned_bid(state, rules, rng, book, layout)
    if state.phase == Phase.ANSWER:
        return DOUBT if bid == NO_BID else BELIEVE
    if bid != NO_BID:
        return bid
    return PASS if state.phase == Phase.RAISE else CHALLENGE


@kernel
def find_layout(state: State, rules: Rules, book: Floats) -> int:
    """The place of this round's layout, or 0 if it is not in the book."""
    side, opener = int(book[SIDE]), int(state.held[state.opener])
    other = int(state.held[next_live(state, rules, state.opener)])
    if max(opener, other) >= side:
        return 0
    pools = int(book[FACES + rules.faces + opener * side + other])
    if pools == 0:
        return 0
    key = key_of(state, rules, POOL, book, FACES) if rules.pool_visible else 0
    return look_up(book, pools + 1, int(book[pools]), key)


@kernel
def planned_bid(state: State, rules: Rules, rng: Rng, book: Floats, layout: int) -> int:
    """Follow the round's bids down the plan, and draw a bid there, or NO_BID to challenge."""
    if state.round_bids > RECALLED:  # no plan raises this late
        return NO_BID
    player, rungs = int(state.mover != state.opener), layout + ORDER + rules.faces
    step, heard = int(book[layout + player]), -1
    for turn in range(state.round_bids):
        rung = int(book[rungs + state.said[turn]])
        if turn % 2 != player:
            heard = rung
            continue
        reply, end = int(book[step + REPLIES]), int(book[step + REPLIES_END])
        while reply < end and (book[reply + HEARD] != heard or book[reply + SAID] != rung):
            reply += STEP
        if reply == end:  # someone else has played this seat
            return NO_BID
        step = reply
    hand = key_of(state, rules, state.mover, book, layout + ORDER)
    reply = draw_reply(book, step, heard, hand, state.phase == Phase.RAISE, rng)
    named = rungs + highest_bid(state, rules) + 1
    return int(book[named + int(book[reply + SAID])]) if reply else NO_BID


@kernel
def draw_reply(book: Floats, step: int, heard: int, hand: int, believed: bool, rng: Rng) -> int:
    """A reply by its weight, or 0 to challenge. Who has believed has already chosen to raise."""
    chosen, raising = 0, 0
    for reply in range(int(book[step + REPLIES]), int(book[step + REPLIES_END]), STEP):
        weight = weight_at(book, reply, hand) if book[reply + HEARD] == heard else 0
        raising += weight
        if weight and below(rng, raising) < weight:
            chosen = reply
    if chosen and (believed or below(rng, weight_at(book, step, hand)) < raising):
        return chosen
    return 0


@kernel
def weight_at(book: Floats, step: int, hand: int) -> int:
    return look_up(book, int(book[step + ENTRIES]), int(book[step + ENTRY_COUNT]), hand)


@kernel
def key_of(state: State, rules: Rules, hand: int, book: Floats, order: int) -> int:
    key = 0
    for face in range(rules.faces):
        for _ in range(state.showing[hand, int(book[order + face])]):
            key = key * rules.faces + face
    return key


@kernel
def look_up(book: Floats, start: int, count: int, key: int) -> int:
    """What goes with `key` among `count` sorted pairs, or 0."""
    low, high = 0, count
    while low < high:
        middle = (low + high) // 2
        if book[start + 2 * middle] == key:
            return int(book[start + 2 * middle + 1])
        if book[start + 2 * middle] < key:
            low = middle + 1
        else:
            high = middle
    return 0
