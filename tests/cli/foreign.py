"""Ёж → Café: a race whose every word is outside ASCII, and most are outside any code page."""

from sim.engine import GameRules, GameState, counter, end_turn, finish, variant

TITLE = "Ёж → Café 🎲"
STANDING = "шаги"


class Rules(GameRules):
    goal: int = variant(4, ge=2, le=6, doc="Длина ≥ 2.")
    word: str = variant("é", doc="Any text…")


class State(GameState):
    places: list[int]
    jumps: int = counter("Прыжки.")


def start(state, rules, rng):
    state.places = [0, 0]


def legal_moves(state, rules):
    return ["шаг →", "café ⚄"]


def apply(state, rules, move, rng):
    seat = state.mover
    state.places[seat] += 1 if move == "шаг →" else rng.randrange(3)
    state.jumps += move != "шаг →"
    end_turn(state)
    if state.places[seat] >= rules.goal:
        finish(state, seat)


def standing(state, rules, seat):
    return state.places[seat]


def draw(state, rules):
    return "\n".join("░" * place + "♞" for place in state.places)
