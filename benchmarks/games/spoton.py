"""Bluff rewritten from the rulebook, with a "spot on" call that regains a die."""

from math import comb

from sim.engine import NOBODY, UNFINISHED, GameRules, GameState, counter, finish, variant


class Rules(GameRules):
    players: int = variant(4, ge=2, le=6, doc="How many play.")
    spot_on: bool = variant(False, doc="Call a bid exact: right regains a die, wrong loses one.")


class State(GameState):
    hands: list[list[int]]
    bid: tuple | None = None
    bidder: int = 0
    regained: int = counter("Dice regained.")


def roll(state, sizes, rng):
    state.hands = [sorted(rng.randint(1, 6) for _ in range(n)) for n in sizes]


def start(state, rules, rng):
    roll(state, [5] * rules.players, rng)


def legal_moves(state, rules):
    total = sum(map(len, state.hands))
    bids = [
        (n, f)
        for n in range(1, total + 1)
        for f in range(2, 7)
        if not state.bid or (n, f) > state.bid
    ]
    return bids + (["challenge"] + ["spot on"] * rules.spot_on if state.bid else [])


def apply(state, rules, move, rng):
    me, sizes = state.mover, [len(h) for h in state.hands]
    state.turns += 1
    if isinstance(move, tuple):
        state.bid, state.bidder, state.mover = move, me, me + 1
    else:
        found = sum(d in (1, state.bid[1]) for h in state.hands for d in h)
        if move == "spot on" and found == state.bid[0]:
            state.regained += sizes[me] < 5
            sizes[me] = min(5, sizes[me] + 1)
        elif move == "challenge" and found < state.bid[0]:
            sizes[state.bidder] -= 1
        else:
            sizes[me] -= 1
            state.mover = state.bidder
        roll(state, sizes, rng)
        state.bid = None
        state.checkpoints += 1
    while not sizes[state.mover % rules.players]:
        state.mover += 1
    state.mover %= rules.players
    if sum(n > 0 for n in sizes) == 1:
        finish(state, state.mover)
    elif state.turns > 2000:
        finish(state, NOBODY, UNFINISHED)


def redraw(state, rules, seat, rng):
    mine = state.hands[seat]
    roll(state, [len(h) for h in state.hands], rng)
    state.hands[seat] = mine


def secret(state, rules, seat):
    return state.hands[seat]


def standing(state, rules, seat):
    return len(state.hands[seat])


def is_out(state, rules, seat):
    return not state.hands[seat]


def scripted(state, moves):
    """Makes the move most likely to be right."""
    mine = state.hands[state.mover]
    n = sum(map(len, state.hands)) - len(mine)
    odds = [comb(n, k) * 2 ** (n - k) / 3**n for k in range(n + 1)]

    def chance(move):
        count, face = move if isinstance(move, tuple) else state.bid
        need = count - sum(d in (1, face) for d in mine)
        if move == "spot on":
            return odds[need] * 1.5 if 0 <= need <= n else 0
        true = sum(odds[max(0, need) :])
        return 1 - true if move == "challenge" else true

    return max(moves[:10] + moves[-2:], key=chance)


BOTS = {"scripted": scripted}
