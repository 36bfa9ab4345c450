"""Each seat buys three times. Moves take the form that the rule `form` names."""

from dataclasses import dataclass

from sim.engine import GameRules, GameState, counter, end_turn, finish_by_score, variant


@dataclass(frozen=True)
class Card:
    name: str
    points: int


CARDS = [Card("Dragon Hoard", 5), Card("Gold, +1", 3), Card("Hut", 1), Card("Castle", 8)]


class Rules(GameRules):
    players: int = variant(2, ge=2, le=3)
    form: str = variant("card")
    may_pass: bool = variant(True)
    castles: bool = variant(True)


class State(GameState):
    points: list[int] = counter("Points bought.")
    hoards: list[int] = counter("Dragon Hoards bought.")


def start(state, rules, rng):
    pass


def legal_moves(state, rules):
    """A Castle takes good play to reach: two Dragon Hoards."""
    cards = CARDS if rules.castles and state.hoards[state.mover] >= 2 else CARDS[:3]
    if rules.form == "tuple":
        return [(verb, card) for verb in ("burn", "buy") for card in cards] + [("done",)]
    return cards + [None] * rules.may_pass


def apply(state, rules, move, rng):
    card = (move[1] if move[0] == "buy" else None) if isinstance(move, tuple) else move
    if card:
        state.points[state.mover] += card.points
        state.hoards[state.mover] += card is CARDS[0]
    end_turn(state)
    state.mover = (state.mover + 1) % rules.players
    if state.turns == 3 * rules.players:
        finish_by_score(state, state.points)


def redraw(state, rules, seat, rng):
    pass


BOTS = {"priority": lambda: CARDS[2]}
