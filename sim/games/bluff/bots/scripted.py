"""The bots `scripted`, `cautious`, `bold` and `honest`, and their gifts.

The first three share `choose_call`, which weighs the raises of `move_values` against a challenge, a
doubt or a pass. They differ only in their `Style`. `honest` goes by the plain odds alone. `search`
reuses the weighing, and `solved` plays as `scripted` in rounds that it has no plan for.
"""

from sim.engine import Rng, below, copy_of, kernel, uniform
from sim.games.bluff.bots.move_values import (
    BARRED,
    NO_OUTLOOK,
    Outlook,
    challenge_value,
    hear_bids,
    list_raises,
    pick,
    weigh_raises,
    winning_value,
)
from sim.games.bluff.bots.odds import plain_odds
from sim.games.bluff.bots.style import BOLD, CAUTIOUS, SCRIPTED, Style
from sim.games.bluff.dice import roll
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import (
    BELIEVE,
    CHALLENGE,
    DOUBT,
    GIFT,
    NO_BID,
    NO_GIFT,
    PASS,
    POOL,
    Phase,
    State,
    answers_last,
    highest_bid,
    raises_blind,
)

NEEDY = 2  # the most dice with which a player is helped
NEARLY_ALL = 0.9  # of what a challenge can gain: at a large table, enough to doubt out of turn
IMAGINED_POOLS = 6  # to judge a raise whose pool is yet to be rolled


@kernel
def choose_gift(state: State, rules: Rules, generosity: float, rng: Rng) -> int:
    """A leader may help the poorest player, if that one is nearly out. Nobody helps in a duel."""
    held, poorest, fewest, ties = int(state.held[state.mover]), 0, NEEDY + 1, 0
    for seat in range(rules.seats):
        dice = int(state.held[seat])
        if dice > held:
            return NO_GIFT
        if 0 < dice <= fewest:
            # Reservoir sampling: each of the poorest so far is equally likely to be the one kept.
            fewest, ties = dice, 1 if dice < fewest else ties + 1
            poorest = seat if below(rng, ties) == 0 else poorest
    needed = state.live > 2 and fewest <= min(NEEDY, held - 2)
    return GIFT + poorest if needed and uniform(rng) < generosity else NO_GIFT


@kernel(inline=True)
def no_raise_move(state: State) -> int:
    """What the mover says instead of raising."""
    return CHALLENGE if state.phase == Phase.BID else DOUBT if state.phase == Phase.ANSWER else PASS


@kernel
def weigh_blind_raise(state: State, rules: Rules, style: Style, view: Outlook, rng: Rng) -> None:
    """The decision to raise is worth the mean of the best raise over some pools that may come."""
    trial, total = copy_of(state), 0.0
    for _ in range(IMAGINED_POOLS):
        roll(trial, rules, POOL, rng)
        list_raises(trial, rules, style, view)
        weigh_raises(trial, rules, style, view)
        total += view.best
    view.raises, view.bids[0] = 1, state.bid + 1
    view.best = view.values[0] = total / IMAGINED_POOLS


@kernel(inline=True)
def weigh_raising(state: State, rules: Rules, style: Style, view: Outlook, rng: Rng) -> None:
    """Fill in the outlook's raises and their values."""
    if raises_blind(state, rules) and state.bid < highest_bid(state, rules):
        weigh_blind_raise(state, rules, style, view, rng)
    else:
        list_raises(state, rules, style, view)
        weigh_raises(state, rules, style, view)


@kernel(inline=True)
def no_raise_value(state: State, rules: Rules, style: Style, view: Outlook) -> float:
    """The value of not raising. A pass risks nothing unless it is the last."""
    if state.phase == Phase.NAME:
        return BARRED
    if state.phase == Phase.RAISE and not answers_last(state, rules):
        return style.pass_value
    return challenge_value(state, rules, style, view)


@kernel
def believing_value(state: State, rules: Rules, style: Style, view: Outlook, rng: Rng) -> float:
    """The last to answer loses nothing by waiting, so a close call is left for the next turn."""
    if not answers_last(state, rules):
        return min(style.believe_value, NEARLY_ALL * winning_value(state, rules))
    weigh_raising(state, rules, style, view, rng)
    return view.best + style.tolerance


@kernel
def choose_call(state: State, rules: Rules, style: Style, rng: Rng) -> int:
    """What to say during the bidding: a raise, a challenge, an answer or a pass."""
    view, must_bid = copy_of(NO_OUTLOOK), state.bid == NO_BID or state.phase == Phase.NAME
    # A bid that cannot hold is never raised or believed.
    if not must_bid and plain_odds(state, rules, state.mover, state.bid) == 0:
        return no_raise_move(state)
    hear_bids(state, rules, style, state.mover, state.round_bids, view)
    no_raise = no_raise_value(state, rules, style, view)
    if state.phase == Phase.ANSWER:
        return DOUBT if no_raise > believing_value(state, rules, style, view, rng) else BELIEVE
    weigh_raising(state, rules, style, view, rng)
    choice = pick(view, no_raise, style.tolerance, rng)
    if choice == view.raises:
        return no_raise_move(state)
    # Having chosen to raise, a bluff picks again from a wider range of raises.
    if uniform(rng) < style.bluff:
        choice = pick(view, BARRED, style.daring, rng)
    return int(view.bids[choice])


@kernel
def play_in_style(state: State, rules: Rules, style: Style, rng: Rng) -> int:
    if state.phase == Phase.GIVE:
        return choose_gift(state, rules, style.generosity, rng)
    return choose_call(state, rules, style, rng)


@kernel
def scripted(state: State, rules: Rules, rng: Rng) -> int:
    """Weighs each raise against a challenge by exact odds, reads the others' bids as hints at
    their dice, and bluffs now and then. In the lead, it helps a player in need half of the time.
    """
    return play_in_style(state, rules, SCRIPTED, rng)


@kernel
def cautious(state: State, rules: Rules, rng: Rng) -> int:
    """Bids low, hardly bluffs, and would rather challenge than stretch. It helps readily."""
    return play_in_style(state, rules, CAUTIOUS, rng)


@kernel
def bold(state: State, rules: Rules, rng: Rng) -> int:
    """Bids high, bluffs often, and would rather raise than challenge. It never helps."""
    return play_in_style(state, rules, BOLD, rng)


@kernel
def likeliest_raise(state: State, rules: Rules, rng: Rng) -> int:
    """The likeliest of each face's lowest raise, with ties broken at random."""
    best, best_odds, ties = 0, -1.0, 0
    last = min(state.bid + rules.bids_a_count, highest_bid(state, rules))
    for bid in range(state.bid + 1, last + 1):
        odds = plain_odds(state, rules, state.mover, bid)
        ties = 1 if odds > best_odds else ties + (odds == best_odds)
        if odds >= best_odds and below(rng, ties) == 0:
            best, best_odds = bid, odds
    return best


@kernel
def honest(state: State, rules: Rules, rng: Rng) -> int:
    """Names the raise that is most probably true, and challenges a bid below even odds. It reads
    nothing into the others' bids, and helps as scripted does.
    """
    if state.phase == Phase.GIVE:
        return choose_gift(state, rules, SCRIPTED.generosity, rng)
    if state.bid == NO_BID or state.phase == Phase.NAME:
        return likeliest_raise(state, rules, rng)
    doubtful = plain_odds(state, rules, state.mover, state.bid) < 0.5
    if state.phase == Phase.ANSWER:
        return DOUBT if doubtful else BELIEVE
    if doubtful or state.bid == highest_bid(state, rules):
        return no_raise_move(state)
    return likeliest_raise(state, rules, rng)
