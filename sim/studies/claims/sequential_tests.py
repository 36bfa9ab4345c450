"""When a check tests its games so far, and how sure it has to be to stop there."""

from typing import NamedTuple

from sim.stats.estimate import ALPHA

FEWEST = 100  # games for a test before the last


class InterimTest(NamedTuple):
    games: int
    level: float


def interim_tests(budget: int) -> list[InterimTest]:
    """At an eighth, a quarter, half and all of the budget.

    By the time that a share t of it is played, ALPHA × t² is spent. The tests' chances of missing
    the truth add up to ALPHA, so that holds for any metric and wherever the check stops.
    """
    sizes = [budget // part for part in (8, 4, 2) if budget // part >= FEWEST] + [budget]
    return [
        InterimTest(games, 1 - ALPHA * (games**2 - before**2) / budget**2)
        for before, games in zip([0, *sizes], sizes, strict=False)
    ]
