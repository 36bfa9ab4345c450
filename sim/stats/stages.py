"""Where a stage such as "halfway" really lies, as it is taken after a whole turn or step."""

from collections.abc import Mapping
from math import asin, pi, sqrt
from statistics import fmean

from sim.stats.settled import fair_race

STAGED = ("settled", "leader_wins", "comebacks")
TELLING = 0.25  # the part of a difference from which mere arithmetic may have made all of it
Lengths = Mapping[int, int]  # games by their number of turns, or of steps


def reached(stage: int, lengths: Lengths) -> float:
    """The mean percent of a game that has been played at this stage."""
    counted = {length: games for length, games in lengths.items() if length}
    points = [100 * (stage * length // 100) / length for length in counted]
    return fmean(points, list(counted.values())) if counted else stage


def in_a_fair_race(metric: str, turns: Lengths, steps: Lengths, sides: int = 2) -> float:
    """One of the `STAGED` metrics in a fair race of such lengths. Only `settled` minds `sides`."""
    family, _, key = metric.partition(".")
    stage = int(key or 50)
    if family == "settled":
        return fair_race(round(reached(stage, turns), 1), sides)
    led = {length: games for length, games in steps.items() if stage * length >= 100}
    leader_wins = 0.5 + asin(sqrt(reached(stage, led) / 100)) / pi
    return leader_wins if family == "leader_wins" else 1 - leader_wins


def may_explain(expected: float, found: float) -> bool:
    """Whether the difference between two fair races could be behind the one that was found."""
    return expected * found > 0 and abs(expected) >= TELLING * abs(found)
