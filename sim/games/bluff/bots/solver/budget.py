"""Which rounds a game needs, whether they are small enough, and how much effort each gets.

`whole` and `book` ask `efforts` before they solve anything, so too large a game is found at once.
"""

from collections import Counter
from collections.abc import Collection
from math import sqrt

from sim.games.bluff.bots.solver.chain import Match
from sim.games.bluff.bots.solver.proof import MAX_THROWS
from sim.games.bluff.bots.solver.rounds import Dice, Layout, Round, count_rolls, lay_out, rolls

Pair = tuple[int, int]  # the opener's dice, then the other player's

EFFORT = 36 * 10**9  # for all the rounds of a game together
MAX_SIZE = 850_000  # of one round
MAX_LAYOUTS = 6000
# The effort that a round gets for each unit of its size.
MIN_DEPTH, MAX_DEPTH = 250, 50_000


class TooLarge(Exception):
    """The message says in what way."""


def layouts(match: Match, pair: Pair) -> dict[Dice, Layout]:
    """The round for each face-up pool, in the order of `rolls`."""
    return {
        pool: lay_out(pair, match.faces, match.wild_ones, match.face_down, pool)
        for pool in rolls(match.face_up, match.faces)
    }


def throws(match: Match, pair: Pair) -> Counter[Round]:
    """How many throws of the face-up pool lead to each round."""
    ways, found = rolls(match.face_up, match.faces), Counter[Round]()
    for pool, layout in layouts(match, pair).items():
        found[layout.round] += ways[pool]
    return found


def efforts(match: Match, pairs: Collection[Pair], min_depth: int = MIN_DEPTH) -> dict[Round, int]:
    """Share out the effort: more to a larger round, and to a likelier pool."""
    check_counts(match, pairs)
    weights: dict[Round, float] = {}
    for pair in pairs:
        rounds = throws(match, pair)
        mean = sum(map(sqrt, rounds.values())) / len(rounds)
        weights |= {round_: sqrt(ways) / mean for round_, ways in rounds.items()}
    sizes = {round_: _size(round_.dice, match.faces, len(round_.ladder)) for round_ in weights}
    depth = EFFORT / sum(sizes[round_] * weight for round_, weight in weights.items())
    if depth < min_depth:
        raise TooLarge(
            f"its {len(weights):,} different rounds need {min_depth / depth:.1f} times "
            "the work that is allowed"
        )
    return {r: _rounded(sizes[r] * min(depth * weights[r], MAX_DEPTH)) for r in weights}


def check_counts(match: Match, pairs: Collection[Pair]) -> None:
    """The limits that can be told without listing anything."""
    for pair in pairs:
        unseen = sum(pair) + match.face_down
        rungs = unseen * (match.faces - match.wild_ones)
        if _size(pair, match.faces, rungs) > MAX_SIZE:
            hands = " against ".join(f"{count_rolls(dice, match.faces):,}" for dice in pair)
            raise TooLarge(f"a round has {rungs} bids, and {hands} different hands")
        if match.faces**unseen > MAX_THROWS:
            raise TooLarge(f"{unseen} unseen dice have too many throws to count exactly")
    pools = count_rolls(match.face_up, match.faces)
    if pools * len(pairs) > MAX_LAYOUTS:
        raise TooLarge(f"each round has to be solved for {pools:,} different pools")


def _size(pair: Pair, faces: int, rungs: int) -> int:
    """About proportional to the work of one iteration."""
    return rungs**2 * (100 + sum(count_rolls(dice, faces) for dice in pair))


def _rounded(effort: float) -> int:
    """Down to three binary digits, so that similar games find each other's rounds in the cache."""
    dropped = max(int(effort).bit_length() - 3, 0)
    return int(effort) >> dropped << dropped
