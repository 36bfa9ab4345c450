"""A fair race of a fixed length, in which the higher total of coin tosses wins."""

from sim.engine import (
    NOBODY,
    Bounds,
    Choice,
    GameRules,
    GameState,
    counter,
    end_turn,
    finish,
    variant,
)

DEFAULT_GAMES = 80
STANDING = "whatever the rule `shown` says"


class Shown(Choice):
    POINTS = "The total so far."
    MISSES = "The tosses lost so far, so that the seat ahead is the one that is losing."
    NOISE = "A number that has nothing to do with the race."


class Rules(GameRules):
    rounds: int = variant(8, ge=1, le=100, doc="Each has a toss for each seat.")
    stride: int = variant(1, ge=1, le=9, doc="What a toss is worth, to the standing too.")
    gift: int = variant(0, ge=0, le=999, doc="Points dealt openly to one seat, drawn by lot.")
    shown: Shown = variant("points", doc="What the standing is.")
    lots: bool = variant(False, doc="Whether the first player is drawn by lot, and wins ties.")
    choices: int = variant(1, ge=1, le=99, doc="Moves to think about, which are all alike.")


class State(GameState):
    points: list[int]
    noise: list[int]
    first: int
    run: int = counter("Points scored by both seats.")


def start(state, rules, rng):
    state.points, state.noise = [0, 0], [0, 0]
    state.points[rng.randrange(2)] += rules.gift
    state.mover = state.first = rng.randrange(2) if rules.lots else 0


def legal_moves(state, rules):
    return list(range(rules.choices))


def apply(state, rules, move, rng):
    seat, gain = state.mover, rules.stride * rng.randrange(2)
    state.points[seat] += gain
    state.noise[seat] += rules.stride * rng.randrange(2)
    state.run += gain
    state.mover = 1 - seat
    end_turn(state)
    if state.turns == 2 * rules.rounds:
        a, b = state.points
        finish(state, int(b > a) if a != b else state.first if rules.lots else NOBODY)


def standing(state, rules, seat):
    if rules.shown == Shown.NOISE:
        return state.noise[seat]
    return state.points[seat] if rules.shown == Shown.POINTS else -state.points[seat]


def solve(rules):
    """With `lots`, each seat wins half of the games."""
    return Bounds(0.5, 0.5) if rules.lots else Bounds(0, 0.5)
