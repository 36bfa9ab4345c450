"""The race between bots, on made-up bouts whose true scores are known."""

from collections import Counter
from math import sqrt

import numpy as np
import pytest

from sim.stats.estimate import between
from sim.stats.samples import wilson
from sim.studies.auto.bouts import LOOKS, pooled
from sim.studies.auto.race import UNKNOWN, race


class MadeUp:
    def __init__(self, bots, leads, seed=1):
        """`leads` has those of the first of a pair. Any other pair is even."""
        self.bots, self.truth, self.rng = ["random", *bots], leads, np.random.default_rng(seed)
        self.looks, self.games, self.wins = Counter(), Counter(), Counter()

    def lead(self, bot, rival):
        if not (games := self.games[frozenset((bot, rival))]):
            return UNKNOWN
        share = self.wins[bot, rival] / games
        bounds = wilson(share, sqrt(share * (1 - share)), games, 0.95)
        return pooled([between(share, *bounds)], 0.5)

    def extend(self, pairs):
        due = [pair for pair in pairs if self.looks[frozenset(pair)] < len(LOOKS)]
        for a, b in due:
            both = frozenset((a, b))
            more = LOOKS[self.looks[both]] - self.games[both]
            chance = 0.5 + self.truth.get((a, b), 0) - self.truth.get((b, a), 0)
            won = self.rng.binomial(more, chance)
            self.wins.update({(a, b): won, (b, a): more - won})
            self.games[both] += more
            self.looks[both] += 1
        return bool(due)


def over_random(*bots):
    return {(bot, "random"): 0.4 for bot in bots}


def test_a_bot_that_is_four_points_better_is_all_but_always_picked():
    leads = over_random(*"abc") | {("c", "a"): 0.04, ("c", "b"): 0.04}
    picks = Counter(race(MadeUp("abc", leads, seed)) for seed in range(200))
    assert picks["c"] >= 195


def test_the_games_go_where_the_choice_is_open():
    bouts = MadeUp("abc", over_random(*"abc") | {("b", "a"): 0.4, ("c", "a"): 0.4})
    race(bouts)
    assert bouts.games.pop(frozenset("bc")) == LOOKS[-1]
    assert max(bouts.games.values()) <= LOOKS[1]


def test_of_equal_bots_the_cheaper_is_usually_taken_and_a_lead_is_rarely_clear():
    every = [MadeUp("ab", over_random(*"ab"), seed) for seed in range(400)]
    assert sum(race(bouts) == "a" for bouts in every) >= 300
    leads = [bouts.lead("a", "b") for bouts in every]
    assert sum(not lead.low <= 0 <= lead.high for lead in leads) <= 0.05 * len(leads)


def test_a_bot_that_loses_to_none_goes_before_one_that_beats_most():
    leads = over_random(*"abcd") | {("a", "b"): 0.4, ("a", "c"): 0.4, ("d", "a"): 0.1}
    assert race(MadeUp("abcd", leads | {("d", "b"): 0.1, ("d", "c"): 0.1})) == "d"


@pytest.mark.parametrize(("lead", "picked"), [(0, "a"), (-0.2, "random")])
def test_random_is_picked_only_if_it_clearly_wins(lead, picked):
    assert race(MadeUp("a", {("a", "random"): lead})) == picked
