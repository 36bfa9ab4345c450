"""Sealed bids: five prizes, bid cards 1-5, both bid at once. Perfectly symmetric."""

from sim.engine import NOBODY, GameState, counter, end_turn, finish


class State(GameState):
    hands: list[list[int]]
    bid: int | None = None
    score: list[int] = counter("Final score.")


def start(state, rules, rng):
    state.hands = [[1, 2, 3, 4, 5], [1, 2, 3, 4, 5]]


def legal_moves(state, rules):
    return list(state.hands[state.mover])


def apply(state, rules, card, rng):
    if state.mover == 0:
        state.bid, state.mover = card, 1
        return
    if card != state.bid:
        state.score[int(card > state.bid)] += 5 - state.turns
    state.hands[0].remove(state.bid)
    state.hands[1].remove(card)
    state.bid, state.mover = None, 0
    end_turn(state)
    if not state.hands[0]:
        a, b = state.score
        finish(state, NOBODY if a == b else int(b > a))


def redraw(state, rules, seat, rng):
    if seat == 1 and state.bid:
        state.bid = rng.choice(state.hands[0])


def secret(state, rules, seat):
    return state.bid if seat == 0 else None
