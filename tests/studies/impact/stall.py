"""Each seat picks a few cards. A point of lead adds a point to its chance of winning."""

from dataclasses import dataclass

from sim.engine import (
    NOBODY,
    GameRules,
    GameState,
    end_turn,
    finish,
    finish_by_score,
    set_teams,
    variant,
)


@dataclass(frozen=True)
class Card:
    name: str
    cost: int
    points: int


STALLS = {
    "plain": [Card("A", 1, 0), Card("B", 2, 0), Card("C", 3, 0)],
    "planted": [
        *(Card("Gem", 1, 12), Card("Axe", 2, 0), Card("Bow", 3, 0), Card("Cap", 5, 0)),
        *(Card("Curse", 6, -25), Card("Dud", 4, -1)),
    ],
    "twins": [Card("Left", 2, 12), Card("Right", 2, 12), Card("Other", 1, 0)],
    "odd": [Card("<b>$x$ & [red]", 1, 30), Card("=1,2", 2, 0)],
}


class Rules(GameRules):
    players: int = variant(2, ge=1, le=4)
    stall: str = variant("plain")
    gem: int = variant(12)
    sides: str = variant("seats")  # or teams, together, score or none
    counts_from: int = variant(0)  # the first round whose cards count


class State(GameState):
    points: list[int]


def start(state, rules, rng):
    state.points = [0] * rules.players
    if rules.sides in ("teams", "together"):
        set_teams(state, [s % 2 * (rules.sides == "teams") for s in range(rules.players)])


def legal_moves(state, rules):
    return STALLS[rules.stall]


def worth(card, rules):
    return rules.gem if card.name == "Gem" else card.points


def apply(state, rules, card, rng):
    if state.turns // rules.players >= rules.counts_from:
        state.points[state.mover] += worth(card, rules)
    end_turn(state)
    state.mover = state.turns % rules.players
    if state.turns < 3 * rules.players:
        return
    points, roll = state.points, 100 * rng.random()
    if rules.sides == "score":
        finish_by_score(state, [points[0] + roll / 10])
    elif rules.sides == "together":
        finish(state, 0 if roll < sum(points) else NOBODY)
    elif rules.sides == "none":
        finish(state, NOBODY)
    else:
        finish(state, int(roll >= 50 + sum(points[::2]) - sum(points[1::2])))


def greedy(moves, rules):
    """Of equal cards, it always takes the first."""
    return max(moves, key=lambda card: worth(card, rules))


BOTS = {
    "greedy": greedy,
    "first": lambda moves: moves[0],
    "last": lambda moves: moves[-1],
    "stubborn": lambda rules: greedy(STALLS[rules.stall], rules),
}
