"""Rolling dice, and keeping them secret."""

from sim.engine import Rng, kernel, uniform
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import HAND_SIZE, POOL, Phase, State

_BITS = 53  # in one random number
_DICE_A_NUMBER = 5  # they use at most 22 of those bits, which leaves a bias under 2**-31


@kernel(inline=True)
def roll(state: State, rules: Rules, hand: int, rng: Rng) -> None:
    """Roll one seat's dice, or the POOL. Several dice are read off one random fraction."""
    for face in range(HAND_SIZE):
        state.showing[hand, face] = 0
    faces, left = rules.faces, int(state.held[hand]) + 0
    while left > 0:
        fraction = int(uniform(rng) * (1 << _BITS))
        for _ in range(min(left, _DICE_A_NUMBER)):
            fraction *= faces
            state.showing[hand, (fraction >> _BITS) + 1] += 1
            fraction &= (1 << _BITS) - 1
        left -= _DICE_A_NUMBER


@kernel
def redraw(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """Roll again what `seat` cannot see. Between rounds, all dice have been shown."""
    if state.phase == Phase.GIVE:
        return
    for other in range(rules.seats):
        if other != seat:
            roll(state, rules, other, rng)
    if not rules.pool_visible:
        roll(state, rules, POOL, rng)
