"""The arrays that `regret` works on, allocated here because its kernels cannot allocate."""

from typing import NamedTuple

import numpy as np

from sim.games.bluff.bots.solver.rounds import Counts

MAX_NODES = 30_000
MAX_CELLS = 24_000_000
LANES = 32  # long rows are padded to a multiple of this, so that loops stay in vector registers

NODES, EDGES, CELLS = 0, 1, 2


class Odds(NamedTuple):
    """A `Counts` in chances, with padded rows, and how each player searches."""

    dice: np.ndarray
    width: np.ndarray  # [player]
    chance: np.ndarray  # [player, hand]
    matches: np.ndarray
    face: np.ndarray
    holds: np.ndarray
    floor: np.ndarray  # [player]: the lowest rung that it may bid
    hopeful: np.ndarray  # [player]


class Tree(NamedTuple):
    """Move 0 at a node is the challenge, and move k raises by k rungs."""

    used: np.ndarray  # nodes, edges and cells
    last: np.ndarray  # [node]: the standing bid, -1 at the root
    mover: np.ndarray  # [node]
    bids: np.ndarray  # [node]: how many have been made
    edge: np.ndarray  # [node]: where its edges start, one a move
    cell: np.ndarray  # [node]: where its cells start, one a move and hand
    child: np.ndarray  # [edge]: 0 off the tree
    heat: np.ndarray  # [edge]
    played: np.ndarray  # [edge]: whether any hand makes this move now
    regret: np.ndarray  # [cell]
    policy: np.ndarray  # [cell]
    average: np.ndarray  # [cell]


class Scratch(NamedTuple):
    visited: np.ndarray  # [node]
    reach: np.ndarray  # [player, node, hand]
    value: np.ndarray  # [node, hand]: the learner's counterfactual chance of winning
    moves: np.ndarray  # [move, hand]: the same for each move at one node
    rows: np.ndarray  # [2, hand]
    present: np.ndarray  # the hands that reach one node
    tally: np.ndarray  # [face, matches]: the opponent's reach
    wins: np.ndarray  # [the learner's matches]


def odds_of(counts: Counts, player: int, floor: int, hopeful: bool) -> Odds:
    width = np.where(counts.hands < LANES // 2, counts.hands, -(-counts.hands // LANES) * LANES)
    padding = (0, width.max() - counts.hands.max())
    chance = counts.ways / counts.ways.sum(axis=1, keepdims=True)
    rival = np.arange(2) != player
    return Odds(
        counts.dice,
        width,
        np.pad(chance, ((0, 0), padding)).astype(np.float32),
        np.pad(counts.matches, ((0, 0), (0, 0), padding)),
        counts.face,
        (counts.holds / counts.pools).astype(np.float32),
        np.where(rival, 0, floor),
        rival | hopeful,
    )


def allocate(odds: Odds, effort: int) -> tuple[Tree, Scratch]:
    """An empty tree with room for as many nodes as this effort can use."""
    rungs, (_, faces, width) = len(odds.face), odds.matches.shape
    nodes = min(MAX_NODES, 2**rungs, 100 + effort // 20_000)
    edges, most = nodes * (rungs + 1), max(odds.dice) + 1
    cells = min(MAX_CELLS, edges * width)
    tree = Tree(
        used=np.zeros(3, np.int64),
        last=np.zeros(nodes, np.int64),
        mover=np.zeros(nodes, np.int64),
        bids=np.zeros(nodes, np.int64),
        edge=np.zeros(nodes, np.int64),
        cell=np.zeros(nodes, np.int64),
        child=np.zeros(edges, np.int32),
        heat=np.zeros(edges, np.float32),
        played=np.zeros(edges, np.bool_),
        regret=np.zeros(cells, np.float32),
        policy=np.zeros(cells, np.float32),
        average=np.zeros(cells, np.float32),
    )
    scratch = Scratch(
        np.zeros(nodes, np.bool_),
        np.zeros((2, nodes, width), np.float32),
        np.zeros((nodes, width), np.float32),
        np.zeros((rungs + 1, width), np.float32),
        np.zeros((2, width), np.float32),
        np.zeros(width, np.uint32),
        np.zeros((faces, most), np.float32),
        np.zeros(most, np.float32),
    )
    return tree, scratch
