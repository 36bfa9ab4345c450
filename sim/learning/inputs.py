"""Facts become the network's inputs: equal ones are added up, and links are joined to the moves."""

from typing import Any, NamedTuple

import numpy as np

from sim.engine.compiled.entries import entry
from sim.engine.contract.chance import mix
from sim.engine.contract.kernels import kernel
from sim.learning.facts import INPUT, NEXT_MOVE, NUMBER
from sim.learning.network import (
    FIRST_INPUT,
    MOST_ROWS,
    WORTH,
    Layers,
    Network,
    row_of,
    score,
    see_position,
    slot_of,
    to_chances,
)

MOST_OF_A_MOVE = 256  # inputs
MOST_LINKS = 8192  # of a position
_BUCKETS = 512
_FAR = 2  # a move's number that is this far from another is just above it, or below


class Inputs(NamedTuple):
    """Lists of inputs, end to end. A decision has the position's, its worth's, and each move's."""

    rows: Any
    amounts: Any
    ends: Any  # of each list, after a 0
    count: Any  # [0] is the number of lists


class Scratch(NamedTuple):
    latest: Any  # by row: where it last stood in the inputs
    heads: Any  # by bucket of things: the last link to one, from 1
    earlier: Any  # by link: the one before it in its bucket
    links: Any  # by link: its fact


def new_inputs(entries: int, lists: int) -> Inputs:
    return Inputs(
        np.zeros(entries, np.uint16),
        np.zeros(entries, np.float32),
        np.zeros(lists + 1, np.int64),
        np.zeros(1, np.int64),
    )


def with_room(inputs: Inputs, moves: int) -> Inputs:
    """These inputs, or a larger copy, with room for one more decision."""
    lists = int(inputs.count[0])
    entries = int(inputs.ends[lists])
    needed = entries + MOST_ROWS + (moves + 1) * MOST_OF_A_MOVE, lists + moves + 3
    if needed[0] <= len(inputs.rows) and needed[1] <= len(inputs.ends):
        return inputs
    larger = new_inputs(2 * needed[0], 2 * needed[1])
    for new, old in zip(larger, inputs, strict=True):
        new[: len(old)] = old[: len(new)]
    return larger


def new_scratch() -> Scratch:
    sizes = MOST_ROWS, _BUCKETS, MOST_LINKS, MOST_LINKS
    return Scratch(*(np.zeros(size, np.int64) for size in sizes))


@entry
def index_rows(net: Network) -> None:
    for row in range(FIRST_INPUT, net.used[0]):
        net.slots[slot_of(net, net.keys[row])] = row


@kernel(inline=True)
def _add(inputs: Inputs, scratch: Scratch, row: int, amount: float, most: int) -> None:
    """To the last list."""
    last = inputs.count[0]
    first, end, place = inputs.ends[last - 1], inputs.ends[last], scratch.latest[row]
    if first <= place < end and inputs.rows[place] == row:
        inputs.amounts[place] += np.float32(amount)
    elif row != 0 and end - first < most:
        inputs.rows[end], inputs.amounts[end], scratch.latest[row] = row, amount, end
        inputs.ends[last] = end + 1


@kernel(inline=True)
def _next_list(inputs: Inputs) -> None:
    inputs.count[0] += 1
    inputs.ends[inputs.count[0]] = inputs.ends[inputs.count[0] - 1]


@kernel
def _add_to_move(
    net: Network, inputs: Inputs, scratch: Scratch, key: int, amount: float, grows: bool
) -> None:
    _add(inputs, scratch, row_of(net, key, grows), amount, MOST_OF_A_MOVE)


@kernel
def _add_position(net: Network, inputs: Inputs, scratch: Scratch, facts: Any, grows: bool) -> int:
    """Returns where the facts of the moves begin."""
    for bucket in range(_BUCKETS):
        scratch.heads[bucket] = 0
    _next_list(inputs)
    links = 1
    for i in range(len(facts)):
        thing = facts[i].thing
        if thing == NEXT_MOVE:
            return i
        if thing == INPUT:
            _add(inputs, scratch, row_of(net, facts[i].key, grows), facts[i].amount, MOST_ROWS)
        elif links < MOST_LINKS:
            bucket = (thing >> 3) & (_BUCKETS - 1)
            scratch.earlier[links], scratch.links[links] = scratch.heads[bucket], i
            scratch.heads[bucket] = links
            links += 1
    return len(facts)


@kernel
def _join(net: Network, inputs: Inputs, scratch: Scratch, facts: Any, i: int, grows: bool) -> None:
    """Give a move all that the position says of the thing that its fact `i` names."""
    part = facts[i]
    link = scratch.heads[(part.thing >> 3) & (_BUCKETS - 1)]
    while link != 0:
        other = facts[scratch.links[link]]
        if other.thing == part.thing:
            key, amount = mix(part.key, other.key), other.amount
            if part.thing & NUMBER:
                key, amount = mix(key, int(min(max(part.amount - amount, -_FAR), _FAR))), 1.0
            _add_to_move(net, inputs, scratch, key, amount, grows)
        link = scratch.earlier[link]


@kernel
def _add_changes(
    net: Network,
    inputs: Inputs,
    scratch: Scratch,
    before: Any,
    after: Any,
    fields: Any,
    grows: bool,
) -> None:
    """What a move does to a compiled game's record, byte by byte: where, and in which field."""
    for at in range(len(fields)):
        old, new = int(before[at]), int(after[at])
        if old != new and fields[at, 0] != 0:
            key, place = fields[at, 0], fields[at, 1]
            _add_to_move(net, inputs, scratch, mix(key, (new - old) & 255), 1.0, grows)
            _add_to_move(net, inputs, scratch, mix(mix(key, place), old ^ new), 1.0, grows)


def weigh(
    net: Network,
    inputs: Inputs,
    scratch: Scratch,
    layers: Layers,
    facts: Any,
    records: Any,
    fields: Any,
    chances: Any,
    grows: bool,
) -> float:
    """Add a decision to `inputs`, give each move its chance, and return the position's worth.

    `records` may hold the bytes of a compiled game's state, and then those after each move.
    `policy` compiles this.
    """
    position, moves = inputs.count[0], 0
    first = _add_position(net, inputs, scratch, facts, grows)
    _next_list(inputs)
    _add(inputs, scratch, WORTH, 1.0, 1)
    for i in range(first, len(facts)):
        if facts[i].thing == NEXT_MOVE:
            _next_list(inputs)
            moves += 1
            if moves < len(records):
                _add_changes(net, inputs, scratch, records[0], records[moves], fields, grows)
        elif facts[i].thing == INPUT:
            _add_to_move(net, inputs, scratch, facts[i].key, facts[i].amount, grows)
        else:
            _join(net, inputs, scratch, facts, i, grows)
    rows, amounts, ends, _ = inputs
    see_position(net.weights, layers, rows, amounts, ends[position], ends[position + 1])
    for move in range(moves):
        at = position + 2 + move
        chances[move] = score(net.weights, layers, rows, amounts, ends[at], ends[at + 1])
    to_chances(chances, chances, moves)
    return score(net.weights, layers, rows, amounts, ends[position + 1], ends[position + 2])
