"""Rolling dice, and keeping them secret."""

from sim.engine import Rng, kernel, uniform
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import HAND_SIZE, POOL, Phase, State

_BITS = 53  # in one random number
_DICE_A_NUMBER = 5  # they use at most 22 of those bits, which leaves a bias under 2**-31
_PACKED = 8  # fewer faces are counted in the bytes of one number, which is quicker than in memory


@kernel(inline=True)
def roll(state: State, rules: Rules, hand: int, rng: Rng) -> None:
    """Roll one seat's dice, or the POOL. Several dice are read off one random fraction."""
    for face in range(HAND_SIZE):
        state.showing[hand, face] = 0
    faces, left, packed = rules.faces, int(state.held[hand]) + 0, 0
    while left > 0:
        fraction = int(uniform(rng) * (1 << _BITS))
        for _ in range(min(left, _DICE_A_NUMBER)):
            fraction *= faces
            if faces < _PACKED:
                packed += 256 << 8 * (fraction >> _BITS)
            else:
                state.showing[hand, (fraction >> _BITS) + 1] += 1
            fraction &= (1 << _BITS) - 1
        left -= _DICE_A_NUMBER
    if faces < _PACKED:
        for face in range(_PACKED):
            state.showing[hand, face] = packed >> 8 * face & 255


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
