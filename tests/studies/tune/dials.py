"""Three dials of ten places, of which only a=7 b=3 c=8 is fair and lasts 25 turns."""

from typing import Self

from pydantic import model_validator

from sim.engine import GameRules, GameState, below, end_turn, finish, kernel, uniform, variant

MAX_MOVES = 1


class Rules(GameRules):
    a: int = variant(2, ge=0, le=9)
    b: int = variant(2, ge=0, le=9)
    c: int = variant(2, ge=0, le=9)

    @model_validator(mode="after")
    def _not_all_high(self) -> Self:
        if self.a + self.b + self.c > 24:
            raise ValueError("the dials may add up to 24 at most")
        return self


class State(GameState):
    length: int


@kernel
def start(state, rules, rng):
    state.length = 20 + below(rng, 11) + (rules.a - 7) - (rules.b - 3)


@kernel
def legal_moves(state, rules, moves):
    moves[0] = 0
    return 1


@kernel
def apply(state, rules, move, rng):
    end_turn(state)
    if state.turns >= state.length:
        away = ((rules.a - 7) ** 2 + (rules.b - 3) ** 2 + (rules.c - 8) ** 2) ** 0.5
        finish(state, 0 if uniform(rng) < 0.5 + 0.04 * away else 1, 0)
