"""A small compiled game with hidden cards, chance and players who go out."""

from typing import Annotated

from sim.engine import (
    MAX_SEATS,
    NOBODY,
    UNFINISHED,
    Bot,
    Choice,
    GameRules,
    GameState,
    Ints,
    below,
    copy_of,
    counter,
    derived,
    end_turn,
    finish,
    kernel,
    limit,
    local_ints,
    reading,
    tag,
    variant,
)

MAX_MOVES = 4
STANDING = "lives"


class Order(Choice):
    FORWARD = "Play goes to the next seat."
    BACKWARD = "Play goes to the previous seat."


class Rules(GameRules):
    players: int = variant(2, ge=2, le=10, doc="How many play.")
    lives: int = variant(3, ge=1, le=1000, doc="Lives at the start.")
    paint: bool = variant(False, doc="Changes nothing.")
    order: Order = reading("forward", doc="Which way play goes round.")
    max_turns: int = limit(100_000, ge=1, doc="Turns after which the game stops.")

    @derived("i1", (MAX_SEATS,))
    def after(self):
        return [(s + (-1 if self.order else 1)) % self.players for s in range(self.players)]


class Ending(Choice):
    LAST = "One player is left."


class State(GameState):
    card: Annotated[Ints, "i1", (MAX_SEATS,)]
    lives: Annotated[Ints, "i8", (MAX_SEATS,)]
    hits: int = counter("Right guesses.")
    left_in: Annotated[Ints, "i8", (MAX_SEATS,)] = counter("The turn of going out.", missing=0)
    weather: int = tag("The weather.", names=("sun", "rain"))


class Memory:
    last: int


@kernel
def start(state, rules, rng):
    state.weather = below(rng, 2)
    for seat in range(rules.seats):
        state.lives[seat], state.card[seat] = rules.lives, below(rng, 4)


@kernel
def legal_moves(state, rules, moves):
    for card in range(4):
        moves[card] = card
    return 4


@kernel
def next_in(state, rules, seat):
    seat = int(rules.after[seat]) + 0
    return seat if state.lives[seat] > 0 else next_in(state, rules, seat)


@kernel
def apply(state, rules, move, rng):
    """Guess the next player's card. A right guess costs them a life."""
    mover, target = state.mover, next_in(state, rules, state.mover)
    end_turn(state)
    if state.card[target] == move:
        state.hits += 1
        state.lives[target] -= 1
        state.card[target] = below(rng, 4)
        if state.lives[target] == 0:
            state.left_in[target] = state.turns
    state.mover = next_in(state, rules, mover)
    if state.mover == mover:
        finish(state, mover, Ending.LAST)
    elif state.turns == rules.max_turns:
        finish(state, NOBODY, UNFINISHED)


@kernel
def redraw(state, rules, seat, rng):
    for other in range(rules.seats):
        if other != seat:
            state.card[other] = below(rng, 4)


@kernel
def standing(state, rules, seat):
    return state.lives[seat]


@kernel
def is_out(state, rules, seat):
    return state.lives[seat] == 0


@kernel
def scripted(memory):
    """Tries each card in turn."""
    memory.last = (memory.last + 1) % 4
    return memory.last


@kernel
def cheat(state, rules, rng):
    """Looks for the guess that works."""
    hits = local_ints(MAX_MOVES)
    for move in range(4):
        trial = copy_of(state)
        apply(trial, rules, move, rng)
        hits[move] = trial.hits - state.hits
    return hits[1] + 2 * hits[2] + 3 * hits[3]


@kernel
def bookish(book):
    """Plays the move in its book."""
    return int(book[0])


BOTS = {
    "scripted": scripted,
    "cheat": cheat,
    "bookish": Bot(bookish, book=lambda rules: [rules.lives]),
}
