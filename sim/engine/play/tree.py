"""The search's memory: allocated once, and reused for every decision."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from sim.engine.contract.bots import Search
from sim.engine.contract.primitives import Floats, Ints
from sim.engine.contract.records import layout, zeroed
from sim.engine.contract.state import MAX_SEATS

SEARCHES, EDGES_USED, SCORED, BEATS = range(4)  # the places in `Tree.counts`
MAX_DEPTH = 256
MAX_EDGES = 8_000_000  # 256 MB; a search that fills them goes on without growing its tree


class Node:
    """All positions that look alike to their mover. A slot in a hash table."""

    key: int
    search: int  # the slot is free unless this is the number of the current search
    total: float
    first: Annotated[int, "i4"]  # its edges are `count` in a row, from here
    count: Annotated[int, "i4"]
    visits: Annotated[int, "i4"]
    proven: Annotated[int, "i2"]  # the outcome that is certain from here, or OPEN
    seat: Annotated[int, "i1"]
    complete: bool  # every legal move has an edge, so a loss can be proven


class Edge:
    """One move from a node."""

    move: int
    worth: float  # the mean result for the node's seat
    spread: Annotated[float, "f4"]  # scales its bonus for exploring
    prior: Annotated[float, "f4"]
    visits: Annotated[int, "i4"]
    proven: Annotated[int, "i2"]


class Note:
    """What a node needs besides, with teams or scores. Apart, so that other games run as fast."""

    search: int  # it is blank unless this is the number of the current search
    teams: int  # the first with which one of its simulations ended, or 0
    alike: int  # the simulations that ended with those teams
    scored: int  # and those that ended with scores
    margin: float  # their mean, for the node's seat
    lowest: float
    highest: float


class Tally:
    """What an edge needs besides, with scores. It is blank if its node's note is."""

    scored: int
    margin: float
    between: float  # the sum of r(1 - r) over its results r, which gives their variance


class Step:
    """One move of the simulation in progress."""

    node: int
    edge: int
    certain: bool  # no chance followed the move
    together: bool  # other seats chose at the same time


class Tree(NamedTuple):
    nodes: Any
    edges: Any
    notes: Any  # one for each node
    tallies: Any  # and for each edge
    path: Any
    # Searches begun, edges in use, whether this search has met scores, and the moves and
    # simulations of compiled code, by which the watchdog sees that it is not stuck.
    counts: Ints
    moves: Ints
    places: Ints  # a hash table of places in a list of moves, to find one that is listed twice
    weights: Floats
    chances: Floats
    advice: Search


def slots_for(budget: int) -> int:
    """A simulation adds at most one node, so this keeps the table under half full."""
    return 2 << (budget + 1).bit_length()


def new_tree(budget: int, max_moves: int, advice: Search) -> Tree:
    """Room for searches of up to `budget` simulations."""
    edges = max(min((budget + 1) * max_moves, MAX_EDGES), max_moves)
    return Tree(
        zeroed(layout(Node), slots_for(budget)),
        zeroed(layout(Edge), edges),
        zeroed(layout(Note), slots_for(budget)),
        zeroed(layout(Tally), edges),
        zeroed(layout(Step), MAX_DEPTH),
        zeroed(np.int64, BEATS + 1),
        zeroed(np.int64, max_moves + 1),
        zeroed(np.int64, 4 << max_moves.bit_length()),
        zeroed(np.float64, max_moves + 1),
        zeroed(np.float64, MAX_SEATS),
        Search(float(advice.explore), *advice[1:]),
    )
