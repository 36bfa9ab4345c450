"""Choosing the search's best few, and judging them on games that had no part in the choice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np
from scipy.special import ndtr

from sim.stats.estimate import LEVEL
from sim.stats.samples import z_of
from sim.studies.tune.search import Search, Source
from sim.studies.tune.space import Point
from sim.studies.tune.targets import VERDICTS, Samples, Target, Verdict, verdict

SEARCH_SHARE = 0.6  # of the budget; the rest, and whatever the search leaves, is for confirming
FINALISTS = 3
ENOUGH = 2_000  # games for a variant whose verdict is not close
PER_CHANGE = 0.3  # what each changed rule leaves of a variant's appeal
DRAWS = 400


@dataclass(frozen=True)
class Finalist:
    """A variant, and what its fresh games say."""

    point: Point
    games: int
    samples: Samples
    verdict: Verdict


@dataclass(frozen=True)
class _Prospect:
    """What the search expects of a variant."""

    point: Point
    cost: float
    depth: float  # the median one
    inside: float  # the chance that it meets the targets,
    shown: float  # and that fresh games will show so
    needed: int  # games for that

    @property
    def appeal(self) -> tuple[float, float]:
        hope = (self.shown + self.inside / 4) * PER_CHANGE**self.cost
        return hope if self.inside > 0.1 else 0, self.depth


def _prospects(search: Search, budget: int) -> Iterator[_Prospect]:
    costs = search.space.cost(np.array(list(search.seen)))
    drawn = search.beliefs.depths([], DRAWS, own_units=True)
    for (point, seen), cost, depths in zip(search.seen.items(), costs, drawn, strict=True):
        if seen.verdict == "met":  # its own games outweigh the model
            depths = np.maximum(depths, 3 / sqrt(seen.games))
        elif seen.verdict == "missed":
            depths = np.minimum(depths, -1e-9)
        inside = (depths >= 0).mean()
        shown = (ndtr(depths * sqrt(budget / 2) - z_of(LEVEL)) * (depths >= 0)).mean()
        shallow, median = np.quantile(depths, [0.1, 0.5])
        needed = ceil((5 / max(shallow, 1e-6)) ** 2) if inside > 0.02 else 0
        yield _Prospect(point, cost, median, inside, shown, needed)


def _choose(search: Search, budget: int) -> dict[Point, int]:
    """The finalists, and the games that each is to have."""
    ranked = sorted(_prospects(search, budget), key=lambda p: p.appeal, reverse=True)
    # Long shots with few changes must not crowd out a variant that is likely to be confirmed.
    good_enough = max(0.8 * max(p.shown for p in ranked), 0.1)
    first = next((p for p in ranked if p.shown >= good_enough), ranked[0])
    chosen = [first, *[p for p in ranked if p is not first][: FINALISTS - 1]]
    least = min(ENOUGH, budget // 10)
    games, left = {}, budget - least * len(chosen)
    for prospect in chosen:
        outdone = first.shown > 0.9 and int(prospect.cost) >= int(first.cost)
        needed = min(prospect.needed, first.needed // 2) if outdone else prospect.needed
        more = min(max(needed - least, 0), left)
        games[prospect.point], left = least + more, left - more
    return games


def _miss(targets: Sequence[Target], samples: Samples) -> float:
    """In standard deviations of a game, or where games hardly differ in parts of the value."""
    return sum(
        target.miss(sample.value) / (max(sample.spread, abs(sample.value) / 100) or 1)
        for target, found in zip(targets, samples, strict=True)
        if (sample := target.each(found)[0].sample) is not None
    )


def confirm(search: Search, fresh: Source, budget: int) -> list[Finalist]:
    """The finalists, best first. Each one's games are counted out before any is played."""
    targets, games = search.beliefs.targets, _choose(search, budget)
    finalists = [
        Finalist(point, games[point], samples, verdict(targets, samples))
        for point, samples in fresh(games).items()
    ]

    def rank(finalist: Finalist) -> tuple[int, float, float]:
        cost = search.space.cost(np.array([finalist.point]))[0]
        return VERDICTS.index(finalist.verdict), _miss(targets, finalist.samples), cost

    return sorted(finalists, key=rank)
