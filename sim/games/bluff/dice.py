"""Rolling dice, and keeping them secret."""

from sim.engine import Rng, kernel, uniform
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import HAND_SIZE, POOL, Phase, State

_BITS = 53  # in one random number
_DICE_A_NUMBER = 5  # they use at most 22 of those bits, which leaves a bias under 2**-31
_PACKED = 8  # fewer faces are counted in the bytes of one number, which is quicker than in memory


@kernel(inline=True)
def roll(state: State, rules: Rules, hand: int, rng: Rng) -> None:
    """Roll one seat's dice, or the POOL.

    Several dice are read off one random fraction, which is quicker than a draw for each.
    """
    for face in range(HAND_SIZE):
        state.showing[hand, face] = 0
    # In compiled code `int()` leaves a byte a byte. Adding 0 makes it a whole word.
    faces, left, packed = rules.faces, int(state.held[hand]) + 0, 0
    while left > 0:
        fraction = int(uniform(rng) * (1 << _BITS))
        for _ in range(min(left, _DICE_A_NUMBER)):
            # The dice are the fraction's digits in base `faces`. Multiplying brings the next one
            # above the point, where it is read, and the mask then drops it.
            fraction *= faces
            if faces < _PACKED:
                # Byte k counts face k. Digits start at 0 and faces at 1, hence 256.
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


@kernel
def secret(state: State, rules: Rules, seat: int) -> int:
    """A hash of the seat's hand, and of a face-up pool, which may change during a round."""
    key = 0
    for face in range(1, rules.faces + 1):
        shown = int(state.showing[POOL, face]) if rules.pool_visible else 0
        key = (key * 4099 + int(state.showing[seat, face]) * 32 + shown) % 1_000_000_000_039
    return key
