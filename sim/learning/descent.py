"""Improving the network on a batch of its own decisions: proximal policy optimisation with Adam."""

from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from sim.engine.compiled.entries import entry
from sim.engine.contract.chance import mix
from sim.engine.contract.kernels import kernel
from sim.learning.inputs import Inputs
from sim.learning.network import (
    BIAS,
    FIRST_INPUT,
    GAIN_BIAS,
    GAINS,
    MOST_ROWS,
    SHIFT_BIAS,
    SHIFTS,
    WIDTH,
    WORTH,
    ZERO,
    Layers,
    Network,
    add_times,
    dot,
    noise,
    score,
    see_position,
    to_chances,
)

DECISION = np.dtype(
    (
        np.record,
        np.dtype(
            [
                ("first", "i8"),  # its first list of inputs
                ("moves", "i8"),
                ("picked", "i8"),
                ("chance", "f8"),  # that the pick had
                ("target", "f8"),  # what the position turned out to be worth
                ("gain", "f8"),  # how much better than expected that is, in standard deviations
            ]
        ),
    )
)
K_PASSES, K_PART, K_CLIP, K_WORTH, K_INPUT, K_MOVE, K_LEAST, K_NOISE, K_DECAY, K_EPS = range(10)


class Optimiser(NamedTuple):
    """By row of the weights."""

    slope: Any  # of the loss
    drift: Any  # Adam's mean of the slopes,
    spread: Any  # and of their squares
    mean: Any  # of a position's input; 0 for a move's
    square: Any  # the mean of its square; 0 until it has been seen
    sums: Any  # scratch space for both of those, and for counts
    steps: Any  # [0] and [1] are Adam's two corrections for its start


def new_optimiser() -> Optimiser:
    slope, drift, spread = np.zeros((3, MOST_ROWS, WIDTH), np.float32)
    mean, square = np.zeros((2, MOST_ROWS))
    return Optimiser(slope, drift, spread, mean, square, np.zeros((MOST_ROWS, 3)), np.ones(2))


@entry
def randomise(net: Network, seed: int) -> None:
    """The weights between the layers. All moves start out equally likely."""
    for k in range(WIDTH):
        net.weights[BIAS, k] = 0.2 * noise(seed, BIAS, k)
        net.weights[WORTH, k] = 0.5 * noise(seed, WORTH, k)
        net.weights[SHIFT_BIAS, k] = 0.2
        net.weights[GAIN_BIAS, k] = 0.2 * noise(seed, GAIN_BIAS, k)
        for row in range(SHIFTS, FIRST_INPUT):
            net.weights[row, k] = (0.2 if row < GAINS else 0.02) * noise(seed, row, k)


@kernel(inline=True)
def _scale(optimiser: Optimiser, row: int, least: float) -> float:
    """One over an input's usual size. Steps are taken as if all inputs were of size 1."""
    return 1 / sqrt(max(optimiser.square[row] - optimiser.mean[row] ** 2, least))


@kernel
def _measure_inputs(
    net: Network, optimiser: Optimiser, inputs: Inputs, decisions: Any, seed: int, knobs: Any
) -> None:
    """Follow each input's mean and size, and give a position's new ones their first weights."""
    sums = optimiser.sums
    for row in range(net.used[0]):
        sums[row, 0] = sums[row, 1] = sums[row, 2] = 0.0
    for decision in decisions:
        middle = inputs.ends[decision.first + 1]
        for i in range(
            inputs.ends[decision.first], inputs.ends[decision.first + 2 + decision.moves]
        ):
            amount = np.float64(inputs.amounts[i])
            sums[inputs.rows[i], 0] += amount * (i < middle)
            sums[inputs.rows[i], 1] += amount * amount
            sums[inputs.rows[i], 2] += i >= middle
    for row in range(FIRST_INPUT, net.used[0]):
        is_new, of_move = optimiser.square[row] == 0, sums[row, 2] > 0
        if of_move or optimiser.mean[row] != 0 or is_new:
            share, count = 1.0 if is_new else 0.1, sums[row, 2] if of_move else len(decisions)
            optimiser.mean[row] += share * (sums[row, 0] / count - optimiser.mean[row])
            optimiser.square[row] += share * (sums[row, 1] / count - optimiser.square[row])
        if is_new and sums[row, 1] > 0 and not of_move:
            size = knobs[K_NOISE] * _scale(optimiser, row, knobs[K_LEAST])
            for k in range(WIDTH):
                net.weights[row, k] = size * noise(seed, row, k)
                net.weights[BIAS, k] -= optimiser.mean[row] * net.weights[row, k]


@kernel
def _back_through_move(
    slope: Any, inputs: Inputs, at: int, layers: Layers, back: Layers, second: Any, push: float
) -> None:
    """Add what a change of `push` times this move's score asks of the weights."""
    amount = np.float32(push)
    add_times(back.gain, second, amount)
    for k in range(WIDTH):
        back.second[k] = amount * layers.gain[k] if second[k] > 0 else ZERO
        back.shift[k] += back.second[k]
    for i in range(inputs.ends[at], inputs.ends[at + 1]):
        add_times(slope[inputs.rows[i]], back.second, inputs.amounts[i])


@kernel
def _back_through_position(
    weights: Any, slope: Any, inputs: Inputs, at: int, layers: Layers, back: Layers
) -> None:
    one = np.float32(1)
    add_times(slope[SHIFT_BIAS], back.shift, one)
    add_times(slope[GAIN_BIAS], back.gain, one)
    for k in range(WIDTH):
        back.hidden[k] = 0
        if layers.hidden[k] > 0:
            add_times(slope[SHIFTS + k], back.shift, layers.hidden[k])
            add_times(slope[GAINS + k], back.gain, layers.hidden[k])
            back.hidden[k] = dot(weights[SHIFTS + k], back.shift, back.spare)
            back.hidden[k] += dot(weights[GAINS + k], back.gain, back.spare)
    add_times(slope[BIAS], back.hidden, one)
    for i in range(inputs.ends[at], inputs.ends[at + 1]):
        add_times(slope[inputs.rows[i]], back.hidden, inputs.amounts[i])


@kernel
def _add_slope(
    weights: Any,
    slope: Any,
    inputs: Inputs,
    decision: Any,
    layers: Layers,
    back: Layers,
    seconds: Any,
    numbers: Any,
    curiosity: float,
    knobs: Any,
) -> None:
    """Of one decision's loss."""
    rows, amounts, ends, _ = inputs
    at, moves, scores, chances = decision.first, decision.moves, numbers[0], numbers[1]
    see_position(weights, layers, rows, amounts, ends[at], ends[at + 1])
    for k in range(WIDTH):
        back.shift[k] = back.gain[k] = 0
    # The worth is drawn towards what came of the position.
    miss = score(weights, layers, rows, amounts, ends[at + 1], ends[at + 2]) - decision.target
    _back_through_move(slope, inputs, at + 1, layers, back, layers.second, knobs[K_WORTH] * miss)
    for move in range(moves):
        scores[move] = score(
            weights, layers, rows, amounts, ends[at + 2 + move], ends[at + 3 + move]
        )
        for k in range(WIDTH):
            seconds[move, k] = layers.second[k]
    to_chances(scores, chances, moves, 1.0)
    # The pick gets likelier if it did well, unless it has already moved far that way.
    ratio, gain, usual = chances[decision.picked] / decision.chance, decision.gain, 0.0
    free = ratio < 1 + knobs[K_CLIP] if gain > 0 else ratio > 1 - knobs[K_CLIP]
    push = gain * min(ratio, 3.0) if free else 0.0
    for move in range(moves):
        usual += chances[move] * scores[move]
    for move in range(moves):
        # Curiosity draws all chances together, so that no move is given up too soon.
        change = chances[move] * (push + curiosity * (scores[move] - usual))
        change -= push * (move == decision.picked)
        if abs(change) > 1e-5:
            _back_through_move(slope, inputs, at + 2 + move, layers, back, seconds[move], change)
    _back_through_position(weights, slope, inputs, at, layers, back)


@kernel
def _step(
    net: Network, optimiser: Optimiser, rate: float, back: Layers, count: int, knobs: Any
) -> None:
    """Adam's step, as it would be if each input had a mean of 0 and a size of 1."""
    slope, drift, spread, mean, _, _, steps = optimiser
    steps[0], steps[1] = steps[0] * 0.9, steps[1] * 0.99
    rate *= sqrt(1 - steps[1]) / (1 - steps[0])
    of_bias, moved = back.hidden, back.second
    for k in range(WIDTH):
        of_bias[k] = slope[BIAS, k]
    eps = np.float32(knobs[K_EPS])
    for row in range(net.used[0]):
        scale = _scale(optimiser, row, knobs[K_LEAST]) if row >= FIRST_INPUT else 1.0
        share = 1.0 if row < FIRST_INPUT else knobs[K_INPUT] if mean[row] != 0 else knobs[K_MOVE]
        centre, size = np.float32(mean[row]), np.float32(scale / count)
        reach = np.float32(-rate * scale * share)
        decay = np.float32(-rate * knobs[K_DECAY] * (row >= FIRST_INPUT))
        slopes, drifts, spreads, weights = slope[row], drift[row], spread[row], net.weights[row]
        for k in range(WIDTH):
            now = (slopes[k] - centre * of_bias[k]) * size
            slopes[k] = 0
            # The tiny terms keep both from sinking to numbers that the processor is slow at.
            drifts[k] += np.float32(0.1) * (now - drifts[k] + np.float32(1e-20))
            spreads[k] += np.float32(0.01) * (now * now - spreads[k] + np.float32(1e-20))
        for k in range(WIDTH):
            moved[k] = reach * drifts[k] / (np.sqrt(spreads[k]) + eps) + decay * weights[k]
            weights[k] += moved[k]
        add_times(net.weights[BIAS], moved, -centre)


@entry
def improve(
    net: Network,
    optimiser: Optimiser,
    inputs: Inputs,
    decisions: Any,
    layers: Layers,
    back: Layers,
    seconds: Any,
    numbers: Any,
    order: Any,
    seed: int,
    rate: float,
    curiosity: float,
    knobs: Any,
) -> None:
    """A few passes over the decisions, each in a new order and in several steps."""
    _measure_inputs(net, optimiser, inputs, decisions, seed, knobs)
    count = len(decisions)
    parts = min(int(knobs[K_PART]), count)
    for again in range(int(knobs[K_PASSES])):
        for i in range(count):
            other = (mix(mix(seed, again), i) >> 1 & 0xFFFF_FFFF) % (i + 1)
            order[i] = order[other]
            order[other] = i
        for part in range(parts):
            first, end = count * part // parts, count * (part + 1) // parts
            for i in range(first, end):
                decision, slope = decisions[order[i]], optimiser.slope
                _add_slope(
                    net.weights,
                    slope,
                    inputs,
                    decision,
                    layers,
                    back,
                    seconds,
                    numbers,
                    curiosity,
                    knobs,
                )
            _step(net, optimiser, rate, back, end - first, knobs)
