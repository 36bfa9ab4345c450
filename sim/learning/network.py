"""The network that scores a move in a position.

The position's inputs make one hidden layer, and from that come a *shift* and a *gain*. A move's own
inputs, plus the shift, make a second layer, and its score is that layer times the gain. The
position's worth is the score of a move that has one fixed input.

Every sum is taken in a fixed order, with no library and no function beyond + − × ÷ and the square
root. So each machine gets the very same numbers, and a seed the same games.
"""

from typing import Any, NamedTuple

import numpy as np

from sim.engine.contract.chance import mix
from sim.engine.contract.kernels import kernel

WIDTH = 64  # of both layers
# The first rows of the weights. A row for each input follows.
BIAS, SHIFT_BIAS, GAIN_BIAS, WORTH = range(4)
SHIFTS, GAINS, FIRST_INPUT = 4, 4 + WIDTH, 4 + 2 * WIDTH
MOST_ROWS = 8192  # an input that first turns up when all are taken is ignored
SLOTS = 4 * MOST_ROWS
ZERO = np.float32(0)


class Network(NamedTuple):
    weights: Any  # MOST_ROWS by WIDTH
    keys: Any  # by row: the input that it is for
    slots: Any  # a hash table from keys to rows; 0 is free
    used: Any  # [0] is the number of rows


class Layers(NamedTuple):
    """What one pass through the network leaves behind."""

    hidden: Any
    shift: Any
    gain: Any
    second: Any
    spare: Any


def new_layers() -> Layers:
    return Layers(*np.zeros((5, WIDTH), np.float32))


def network_of(keys: Any, weights: Any) -> Network:
    """With these first rows. `index_rows` has to be called before it is used."""
    net = Network(
        np.zeros((MOST_ROWS, WIDTH), np.float32),
        np.zeros(MOST_ROWS, np.int64),
        np.zeros(SLOTS, np.int16),
        np.array([len(keys)], np.int64),
    )
    net.keys[: len(keys)], net.weights[: len(keys)] = keys, weights
    return net


@kernel(inline=True)
def slot_of(net: Network, key: int) -> int:
    slot = (key >> 3) & (SLOTS - 1)
    while net.slots[slot] != 0 and net.keys[net.slots[slot]] != key:
        slot = (slot + 1) & (SLOTS - 1)
    return slot


@kernel(inline=True)
def row_of(net: Network, key: int, grows: bool) -> int:
    """An input's row, or 0 if it has none."""
    slot = slot_of(net, key)
    if net.slots[slot] == 0 and grows and net.used[0] < MOST_ROWS:
        net.slots[slot], net.keys[net.used[0]] = net.used[0], key
        net.used[0] += 1
    return int(net.slots[slot])


@kernel(inline=True)
def noise(seed: int, row: int, column: int) -> float:
    """From −1 to 1."""
    return (mix(mix(seed, row), column) >> 11) / 2.0**52


@kernel(inline=True)
def copy_into(target: Any, source: Any) -> None:
    for k in range(WIDTH):
        target[k] = source[k]


@kernel(inline=True)
def add_times(target: Any, source: Any, amount: Any) -> None:
    for k in range(WIDTH):
        target[k] += amount * source[k]


@kernel(inline=True)
def dot(first: Any, second: Any, spare: Any) -> Any:
    """Summed in eight lanes, which the processor can do at once without changing the order."""
    for k in range(WIDTH):
        spare[k] = first[k] * second[k]
    for part in range(8, WIDTH, 8):
        for k in range(8):
            spare[k] += spare[part + k]
    return ((spare[0] + spare[1]) + (spare[2] + spare[3])) + (
        (spare[4] + spare[5]) + (spare[6] + spare[7])
    )


@kernel(inline=True)
def falling_exp(x: float) -> float:
    """e to the x, for x up to 0. Libraries differ in the last digit, so this is (1 + x/n) ** n."""
    power = 1.0 + max(x, -60.0) / 65536.0
    for _ in range(16):
        power *= power
    return power


@kernel
def layer(
    weights: Any, start: Any, rows: Any, amounts: Any, first: int, end: int, out: Any
) -> None:
    """`start` plus the rows of these inputs, with what is negative cut off."""
    copy_into(out, start)
    for i in range(first, end):
        add_times(out, weights[rows[i]], amounts[i])
    for k in range(WIDTH):
        out[k] = max(out[k], ZERO)


@kernel
def see_position(
    weights: Any, layers: Layers, rows: Any, amounts: Any, first: int, end: int
) -> None:
    hidden, shift, gain, _, _ = layers
    layer(weights, weights[BIAS], rows, amounts, first, end, hidden)
    copy_into(shift, weights[SHIFT_BIAS])
    copy_into(gain, weights[GAIN_BIAS])
    for k in range(WIDTH):
        if hidden[k] > 0:
            add_times(shift, weights[SHIFTS + k], hidden[k])
            add_times(gain, weights[GAINS + k], hidden[k])


@kernel(inline=True)
def score(weights: Any, layers: Layers, rows: Any, amounts: Any, first: int, end: int) -> float:
    """Of a move in the position that was seen last."""
    layer(weights, layers.shift, rows, amounts, first, end, layers.second)
    return np.float64(dot(layers.second, layers.gain, layers.spare))


@kernel
def to_chances(scores: Any, chances: Any, count: int) -> None:
    top, total = scores[0], 0.0
    for i in range(count):
        top = max(top, scores[i])
    for i in range(count):
        chances[i] = falling_exp(scores[i] - top)
        total += chances[i]
    for i in range(count):
        chances[i] /= total
