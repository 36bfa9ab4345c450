"""What helps `mcts`: it searches to the end of the round, and expects sensible rivals."""

from sim.engine import Floats, Ints, Rng, Search, copy_of, kernel, local_floats, local_ints, uniform
from sim.games.bluff.bots import speak, staying_move
from sim.games.bluff.dice import roll
from sim.games.bluff.odds import pool_unchanged, read_bids
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import (
    HAND_SIZE,
    NO_BID,
    NO_GIFT,
    POOL,
    RECALLED,
    Phase,
    State,
    raises_blind,
)
from sim.games.bluff.style import SCRIPTED
from sim.games.bluff.worth import MAX_OPTIONS, appeal, best_of, challenge_worth, weigh_raises

SEARCH = Search(explore=2.0, horizon_steps=1, model_rivals=True, guess_reuse=4)
BIDS_EXPLAINED = 2  # of each rival, by a guess at its hand
TRIES = 24  # at such a hand, before any will do
ODD_BID = 0.04  # the chance of a bid that the hand gives no reason for
CURIOSITY = 1.6  # a raise this much worse than the best is not searched


@kernel
def quick_move(state: State, rules: Rules, rng: Rng) -> int:
    """Plays as `scripted` does, without the gifts."""
    return NO_GIFT if state.phase == Phase.GIVE else speak(state, rules, SCRIPTED, rng)


@kernel
def evaluate(state: State, rules: Rules, chances: Floats) -> None:
    """The round's result. Unlike the chance of winning the game, it has one scale throughout."""
    for seat in range(rules.seats):
        chances[seat] = 0.5 if rules.eating else 1.0
    chances[state.round_winner], chances[state.round_loser] = 1.0, 0.0


@kernel
def secret(state: State, rules: Rules, seat: int) -> int:
    """The seat's hand, with a face-up pool, which may change during a round."""
    key = 0
    for face in range(1, rules.faces + 1):
        shown = int(state.showing[POOL, face]) if rules.pool_visible else 0
        key = (key * 4099 + int(state.showing[seat, face]) * 32 + shown) % 1_000_000_000_039
    return key


@kernel
def rate_moves(state: State, rules: Rules, moves: Ints, weights: Floats) -> None:
    """Only the raises that `scripted` would consider are searched. A gift gains nothing."""
    seat, hints = state.mover, local_floats(HAND_SIZE)
    options, worths = local_ints(MAX_OPTIONS), local_floats(MAX_OPTIONS)
    if state.phase == Phase.GIVE or state.phase == Phase.ANSWER or raises_blind(state, rules):
        for i in range(len(moves)):
            weights[i] = moves[i] >= NO_GIFT and moves[i] <= state.bid + 1
        return
    read_bids(state, rules, SCRIPTED, seat, state.round_bids, hints)
    count = weigh_raises(state, rules, SCRIPTED, seat, state.bid, hints, options, worths)
    if state.bid != NO_BID and state.phase != Phase.NAME:
        options[count] = staying_move(state)
        worths[count] = challenge_worth(state, rules, SCRIPTED, seat, state.bid, hints)
        count += 1
    best = best_of(worths, count)
    for i in range(len(moves)):
        weights[i] = 0.0
        for option in range(count):
            if options[option] == moves[i]:
                weights[i] = appeal(worths[option], best, CURIOSITY) ** 2
        if moves[i] < 0:
            weights[i] = max(weights[i], 0.05)


@kernel(inline=True)
def chance_of(worths: Floats, count: int, place: int, whim: float) -> float:
    best, total = best_of(worths, count), 0.0
    for i in range(count):
        total += appeal(worths[i], best, whim)
    return appeal(worths[place], best, whim) / total


@kernel
def bid_chance(state: State, rules: Rules, number: int, rng: Rng) -> float:
    """How likely a sensible player was to make the round's bid with this number, with this hand."""
    seat, bid = int(state.said_by[number % RECALLED]), state.said[number % RECALLED]
    last_bid = int(state.said[(number - 1) % RECALLED]) if number > 0 else NO_BID
    hints = local_floats(HAND_SIZE)
    options, worths = local_ints(MAX_OPTIONS), local_floats(MAX_OPTIONS)
    read_bids(state, rules, SCRIPTED, seat, number, hints)
    count = weigh_raises(state, rules, SCRIPTED, seat, last_bid, hints, options, worths)
    place = 0
    while place < count and options[place] != bid:
        place += 1
    if place == count:
        return ODD_BID
    raising = 1.0
    if last_bid != NO_BID:
        worths[count] = challenge_worth(state, rules, SCRIPTED, seat, last_bid, hints)
        raising -= chance_of(worths, count + 1, count, SCRIPTED.whim)
    candid = chance_of(worths, count, place, SCRIPTED.whim)
    daring = chance_of(worths, count, place, SCRIPTED.daring)
    return ODD_BID + (1 - ODD_BID) * raising * (candid + SCRIPTED.bluff * (daring - candid))


@kernel
def explains_bids(state: State, rules: Rules, rival: int, rng: Rng) -> bool:
    """True with the chance that this hand would have led to the rival's latest bids."""
    left = BIDS_EXPLAINED
    for number in range(state.round_bids - 1, max(state.round_bids - RECALLED, -1), -1):
        if left > 0 and state.said_by[number % RECALLED] == rival:
            left -= 1
            if pool_unchanged(state, rules, number):
                chance = bid_chance(state, rules, number, rng)
            else:
                past = copy_of(state)
                roll(past, rules, POOL, rng)
                chance = bid_chance(past, rules, number, rng)
            if uniform(rng) > chance:
                return False
    return True


@kernel
def guess(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """Roll each rival's hand until it fits what that rival has said."""
    if state.phase == Phase.GIVE:
        return
    if not rules.pool_visible:
        roll(state, rules, POOL, rng)
    for rival in range(rules.seats):
        if rival != seat:
            for _ in range(TRIES):
                roll(state, rules, rival, rng)
                if explains_bids(state, rules, rival, rng):
                    break
