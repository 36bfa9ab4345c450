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
PASSES, PARTS = 2, 4  # over a batch, and steps in each pass
CLIP = 0.2  # how far a batch may move a pick's chance, as a share of it
WORTH_WEIGHT = 0.7  # of the error in a position's worth, against the loss of its moves
FIRST_SIZE = 0.03  # of the weights of a position's input
POSITION_PACE, MOVE_PACE = 0.15, 0.8  # of the rate, for those of a position's input and of a move's
LEAST_VARIANCE = 0.25  # of an input; one that is seldom there is not blown up
FOLLOW = np.float32(0.1)  # of the way that the anchor moves towards the weights in each batch
EPSILON = np.float32(1e-4)  # Adam's


class Optimiser(NamedTuple):
    """By row of the weights."""

    slope: Any  # of the loss
    drift: Any  # Adam's mean of the slopes,
    spread: Any  # and of their squares
    anchor: Any  # the weights of late, which follow the present ones at a distance
    mean: Any  # of a position's input; 0 for a move's
    square: Any  # the mean of its square; 0 until it has been seen
    sums: Any  # scratch space for both of those, and for counts
    steps: Any  # [0] and [1] are Adam's two corrections for its start
    taught: Any  # [0] is how many rows had their weights before this training


def new_optimiser() -> Optimiser:
    slope, drift, spread, anchor = np.zeros((4, MOST_ROWS, WIDTH), np.float32)
    mean, square = np.zeros((2, MOST_ROWS))
    sums, taught = np.zeros((MOST_ROWS, 3)), np.zeros(1, np.int64)
    return Optimiser(slope, drift, spread, anchor, mean, square, sums, np.ones(2), taught)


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
def _scale(optimiser: Optimiser, row: int) -> float:
    """One over an input's usual size. Steps are taken as if all inputs were of size 1."""
    return 1 / sqrt(
        max(optimiser.square[row] - optimiser.mean[row] * optimiser.mean[row], LEAST_VARIANCE)
    )


@kernel
def _measure_inputs(
    net: Network, optimiser: Optimiser, inputs: Inputs, decisions: Any, seed: int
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
        if is_new and sums[row, 1] > 0 and not of_move and row >= optimiser.taught[0]:
            size = FIRST_SIZE * _scale(optimiser, row)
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
    pull: float,
    drawn_to: Any,
) -> None:
    """Of one decision's loss."""
    rows, amounts, ends, _ = inputs
    at, moves, scores, chances = decision.first, decision.moves, numbers[0], numbers[1]
    see_position(weights, layers, rows, amounts, ends[at], ends[at + 1])
    for k in range(WIDTH):
        back.shift[k] = back.gain[k] = 0
    # The worth is drawn towards what came of the position.
    miss = score(weights, layers, rows, amounts, ends[at + 1], ends[at + 2]) - decision.target
    _back_through_move(slope, inputs, at + 1, layers, back, layers.second, WORTH_WEIGHT * miss)
    for move in range(moves):
        scores[move] = score(
            weights, layers, rows, amounts, ends[at + 2 + move], ends[at + 3 + move]
        )
        for k in range(WIDTH):
            seconds[move, k] = layers.second[k]
    to_chances(scores, chances, moves)
    # The pick gets likelier if it did well, unless it has already moved far that way.
    ratio, gain, usual = chances[decision.picked] / decision.chance, decision.gain, 0.0
    free = ratio < 1 + CLIP if gain > 0 else ratio > 1 - CLIP
    push = gain * min(ratio, 3.0) if free else 0.0
    for move in range(moves):
        scores[move] -= drawn_to[at + 2 + move]
        usual += chances[move] * scores[move]
    for move in range(moves):
        # And all chances are pulled towards a blend of even ones and the anchor's.
        change = chances[move] * (push + pull * (scores[move] - usual))
        change -= push * (move == decision.picked)
        if abs(change) > 1e-5:
            _back_through_move(slope, inputs, at + 2 + move, layers, back, seconds[move], change)
    _back_through_position(weights, slope, inputs, at, layers, back)


@kernel
def _step(net: Network, optimiser: Optimiser, rate: float, back: Layers, count: int) -> None:
    """Adam's step, as it would be if each input had a mean of 0 and a size of 1."""
    slope, drift, spread, _, mean, _, _, steps, _ = optimiser
    steps[0], steps[1] = steps[0] * 0.9, steps[1] * 0.99
    rate *= sqrt(1 - steps[1]) / (1 - steps[0])
    of_bias, moved = back.hidden, back.second
    for k in range(WIDTH):
        of_bias[k] = slope[BIAS, k]
    for row in range(net.used[0]):
        scale = _scale(optimiser, row) if row >= FIRST_INPUT else 1.0
        pace = 1.0 if row < FIRST_INPUT else POSITION_PACE if mean[row] != 0 else MOVE_PACE
        centre, size = np.float32(mean[row]), np.float32(scale / count)
        reach = np.float32(-rate * scale * pace)
        slopes, drifts, spreads, weights = slope[row], drift[row], spread[row], net.weights[row]
        for k in range(WIDTH):
            now = (slopes[k] - centre * of_bias[k]) * size
            slopes[k] = 0
            # The tiny terms keep both from sinking to numbers that the processor is slow at.
            drifts[k] += np.float32(0.1) * (now - drifts[k] + np.float32(1e-20))
            spreads[k] += np.float32(0.01) * (now * now - spreads[k] + np.float32(1e-20))
        for k in range(WIDTH):
            moved[k] = reach * drifts[k] / (np.sqrt(spreads[k]) + EPSILON)
            weights[k] += moved[k]
        add_times(net.weights[BIAS], moved, -centre)


@kernel
def _score_by_anchor(
    anchor: Any, inputs: Inputs, decisions: Any, layers: Layers, share: float, drawn_to: Any
) -> None:
    rows, amounts, ends, _ = inputs
    for decision in decisions:
        see_position(anchor, layers, rows, amounts, ends[decision.first], ends[decision.first + 1])
        for at in range(decision.first + 2, decision.first + 2 + decision.moves):
            drawn_to[at] = share * score(anchor, layers, rows, amounts, ends[at], ends[at + 1])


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
    drawn_to: Any,
    seed: int,
    rate: float,
    curiosity: float,
    hold: float,
) -> None:
    """A few passes over the decisions, each in a new order. `practice` compiles this."""
    count = len(decisions)
    _measure_inputs(net, optimiser, inputs, decisions, seed)
    for row in range(net.used[0]):
        for k in range(WIDTH):
            lag = net.weights[row, k] - optimiser.anchor[row, k]
            optimiser.anchor[row, k] += FOLLOW * lag
    pull = curiosity + hold
    _score_by_anchor(optimiser.anchor, inputs, decisions, layers, hold / pull, drawn_to)
    parts = min(PARTS, count)
    for again in range(PASSES):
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
                    pull,
                    drawn_to,
                )
            _step(net, optimiser, rate, back, end - first)
