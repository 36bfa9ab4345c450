"""Cloak: a game with every kind of secret that a person must not be told.

Seat 1 always gets the same hand, and a rival's moves have the same public effect whatever it holds.
"""

from dataclasses import dataclass

from sim.engine import (
    GameRules,
    GameState,
    Picture,
    Shape,
    counter,
    end_turn,
    finish_by_score,
    variant,
)


@dataclass(frozen=True)
class Card:
    rank: int
    suit: str

    def __str__(self):
        return f"{self.rank} of {self.suit}"


CARDS = [Card(rank, suit) for rank in range(2, 14) for suit in ("cups", "old swords", "coins")]
OWN, FACE_UP = CARDS[:4], CARDS[4:12]


class Rules(GameRules):
    flips: bool = variant(False, doc="Whether a discard turns up a card from the stock.")


class State(GameState):
    hands: list[list[Card]]
    stock: list[Card]
    face_down: list[list[Card]]
    face_up: list[Card]
    by_suit: dict[str, int]  # the rival's hand again, by suit
    points: list[int] = counter("Points scored.")
    high_cards: int = counter("High cards that were discarded.")


def start(state, rules, rng):
    unseen = rng.sample(CARDS[12:], len(CARDS) - 12)
    state.hands = [list(OWN), unseen[:4]]
    state.stock = unseen[4:] + FACE_UP
    state.face_down = [[], []]
    count_suits(state)


def count_suits(state):
    suits = [card.suit for card in state.hands[1]]
    state.by_suit = {suit: suits.count(suit) for suit in suits}


def legal_moves(state, rules):
    return [("discard", card) for card in state.hands[state.mover]] + ["boast"] * (state.turns < 2)


def apply(state, rules, move, rng):
    if move == "boast":
        state.points[state.mover] += 1
    else:
        state.hands[state.mover].remove(move[1])
        state.face_down[state.mover].append(move[1])
        if move[1].rank > 9:
            state.high_cards += 1
        if rules.flips:
            state.face_up.append(state.stock.pop())
    count_suits(state)
    end_turn(state)
    state.mover = 1 - state.mover
    if not state.hands[state.mover]:
        finish_by_score(state, list(state.points))


def redraw(state, rules, seat, rng):
    rival = 1 - seat
    pool = state.hands[rival] + state.face_down[rival] + state.stock
    rng.shuffle(pool)
    state.hands[rival] = [pool.pop() for _ in state.hands[rival]]
    state.face_down[rival] = [pool.pop() for _ in state.face_down[rival]]
    state.stock = pool
    count_suits(state)


def standing(state, rules, seat):
    return state.points[seat] + sum(card.rank for card in state.hands[seat] + state.face_down[seat])


def in_words(state, rules, move):
    best = max(state.hands[state.mover], key=lambda card: card.rank)
    if move == "boast":
        return f"boasts, holding the {best}"
    return f"discards the {move[1]}, and the stock's top is a {state.stock[-1].rank}"


def as_text(state, rules):
    hands = [f"Seat {s + 1}: {', '.join(map(str, hand))}" for s, hand in enumerate(state.hands)]
    return "\n".join([*hands, f"Next: {state.stock[-1]} | points {state.points}"])


def as_picture(state, rules):
    shapes = []
    for seat, hand in enumerate(state.hands):
        for place, card in enumerate(hand):
            at = ((20 + 40 * place, 20 + 40 * seat),)
            shapes.append(Shape("circle", at, "red" if card.suit == "cups" else "blue", 15))
            shapes.append(Shape("circle", at, "white", card.rank))
            shapes.append(Shape("text", at, "black", 12, text=str(card.rank)))
    return Picture(160, 80, shapes)


def first(moves, state):
    return "boast" if "boast" in moves else moves[0]


BOTS = {"first": first}
