"""Which match-ups are lopsided, and which are even, once seats, teams and bots are allowed for."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from sim.stats.estimate import ALPHA, LEVEL, Estimate, between
from sim.stats.luck import Luck
from sim.stats.samples import Floats, Sample, z_of
from sim.stats.tags.like_with_like import (
    cells_of,
    centred,
    error_of,
    sums_by,
    tempered,
    two_sided,
    z_scores,
)
from sim.stats.tags.reading import NONE, Block, Ints
from sim.stats.tags.tables import Matchup
from sim.stats.trainings import Jackknife

EVEN = 0.1  # a match-up is even if its share is shown to be this close to a half


class Swaps:
    """Compares the games in which A sat here and B there with those in which they had swapped.

    Its arrays are values by values.
    """

    def __init__(self, block: Block) -> None:
        games, first, second = _decided_pairs(block)
        a, b, count = block.values[games, first], block.values[games, second], block.count
        pairs = np.minimum(a, b) * count + np.maximum(a, b)
        places = cells_of(block.teams.ravel(), block.sizes.ravel(), block.bots.ravel())
        places = places.reshape(block.values.shape)
        cells = cells_of(pairs, first, second, places[games, first], places[games, second])
        won = centred(block.won[games, first].astype(float), cells)
        order = centred((a < b).astype(float), cells).results

        def by_pair(amounts: Floats, owners: Ints = pairs) -> Floats:
            return sums_by(owners, amounts, count * count).reshape(count, count)

        met, meetings = np.unique(games * count * count + pairs, return_inverse=True)
        by_game = sums_by(meetings, order * won.results * won.stretch[cells], len(met))
        between_games = by_pair(by_game**2, met % (count * count))
        errors = error_of(between_games, by_pair(order**2 * won.variance[cells]))
        totals, swaps = by_pair(order * won.results), by_pair(order**2)
        self.totals, self.errors, self.swaps = totals - totals.T, errors + errors.T, swaps + swaps.T
        self.z = z_scores(self.totals, self.errors)
        self.tests = int(np.count_nonzero(swaps))

    def lead(self, pair: tuple[int, int]) -> tuple[float, float]:
        """How far the first value's share lies above a half, and the weight of the evidence."""
        swaps = self.swaps[pair]
        return self.totals[pair] / swaps / 2 if swaps else np.nan, swaps

    def share(
        self, pair: tuple[int, int], luck: Luck | None, level: float = LEVEL
    ) -> Estimate | None:
        """The first value's share of the pair's wins. None if the two never swapped places."""
        if not self.swaps[pair]:
            return None
        value = 0.5 + self.lead(pair)[0]
        reach = z_of(level) * self.errors[pair] / self.swaps[pair] / 2
        if not reach:
            return Estimate(float(value))
        reach = max(reach, luck.reach(level) if luck else 0)
        return between(value, max(value - reach, 0), min(value + reach, 1))


def judge_matchup(
    jackknife: Jackknife[Swaps], plain: Matchup, pair: tuple[int, int], wins: Sample, families: int
) -> Matchup:
    """`families` is how many such sets of tests share the chance of a false finding."""
    swaps, luck = jackknife.whole, jackknife.luck(lambda each: each.lead(pair))
    z = tempered(swaps.z[pair], swaps.lead(pair)[0], luck)
    p = min(two_sided(z) * swaps.tests * families, 1.0) if z > 0 else 1.0
    # An even match-up is picked out from among all of a value's rivals.
    level = max(LEVEL, 1 - 2 * ALPHA / (len(swaps.z) - 1))
    even = all(map(_is_even, (wins.estimate(level), swaps.share(pair, luck, level))))
    share = swaps.share(pair, luck)
    return replace(plain, adjusted_share=share, p_adjusted=p, even=even and p >= ALPHA)


def _is_even(share: Estimate | None) -> bool:
    return bool(share and share.bounds and max(abs(end - 0.5) for end in share.bounds) <= EVEN)


def _decided_pairs(block: Block) -> tuple[Ints, Ints, Ints]:
    """The game and the two seats, wherever they have unlike values and just one of them won."""
    first, second = np.array(list(combinations(range(block.seats), 2))).T
    values = block.values.astype(np.int8)
    a, b = values[:, first], values[:, second]
    decided = block.won[:, first] != block.won[:, second]
    games, pairs = np.nonzero(decided & (a != b) & (a != NONE) & (b != NONE))
    return games, first[pairs], second[pairs]
