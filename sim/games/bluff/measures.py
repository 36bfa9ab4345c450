"""What the report measures a game by: standings, handling, and the coin-toss line."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from sim.engine import OVER, Floats, Handling, kernel
from sim.games.bluff.play import challenges, rolls_pool
from sim.games.bluff.rules import MAX_HELD, Rules
from sim.games.bluff.state import GIFT, NO_GIFT, POOL, Phase, State, raises_blind

STANDING = "dice held"


@kernel
def standing(state: State, rules: Rules, seat: int) -> float:
    return float(state.held[seat])


@kernel
def is_out(state: State, rules: Rules, seat: int) -> bool:
    return state.held[seat] == 0


@kernel
def handling(before: State, after: State, rules: Rules, move: int, hands: Handling) -> None:
    """All count their dice at a challenge, and all shake for a new round. Words take no hands."""
    if before.phase != Phase.GIVE and raises_blind(before, rules):
        hands.options = min(hands.options, 2)  # to raise or not
    if rolls_pool(before, rules, move):
        hands.rolled = before.held[POOL]
    elif GIFT <= move < NO_GIFT:
        hands.moved = 1
    elif challenges(before, rules, move):
        hands.moved = 2 if rules.stake > 0 else 1  # the lost die, and the pot
        for seat in range(rules.seats):
            hands.counted[seat] = before.held[seat]
        hands.counted[before.mover] += before.held[POOL]
    if after.checkpoints > before.checkpoints and after.mover != OVER:
        hands.rolled = after.held[POOL]
        for seat in range(rules.seats):
            hands.shaken[seat] = after.held[seat]


@cache
def _losses_by_time() -> tuple[Floats, Floats]:
    """Poisson chances of exactly k losses, weighted for integrating over time, and of k or more.

    The times are Gauss-Legendre points, which run on until even the largest hand is surely gone.
    """
    points, weights = np.polynomial.legendre.leggauss(12)
    starts = np.arange(0, 2.2 * MAX_HELD, 2.0)
    times = (starts[:, None] + 1 + points).ravel()
    steps = np.log(times / np.arange(1, MAX_HELD)[:, None])
    exactly = np.exp(np.cumsum([-times, *steps], axis=0))
    fewer = np.cumsum([np.zeros_like(times), *exactly], axis=0)
    return exactly * np.tile(weights, len(starts)), np.maximum(1 - fewer, 0)


@lru_cache(maxsize=50_000)
def _outlasts(hands: tuple[int, ...]) -> dict[int, float]:
    """For each size of hand, its chance of being the last with dice.

    Let each seat lose dice by a Poisson clock of its own. Every live seat is then equally likely
    to lose the next die, and the seats are independent, which leaves one smooth integral.
    """
    exactly, at_least = _losses_by_time()
    chances = {}
    for size in set(hands):
        rivals = list(hands)
        rivals.remove(size)
        chances[size] = float(exactly[size - 1] @ at_least[rivals].prod(axis=0))
    return chances


def fair_chances(standings: Sequence[float | None], rules: Rules) -> list[float]:
    """Each seat's chance of winning if every round were a coin toss and nobody gave dice away."""
    held = [int(dice) if dice and dice > 0 else 0 for dice in standings]
    hands = tuple(sorted(filter(None, held)))
    if rules.eating or len(hands) < 2:  # with eating a hand is a martingale
        return [dice / max(sum(hands), 1) for dice in held]
    chances = _outlasts(hands)
    return [chances.get(dice, 0.0) for dice in held]
