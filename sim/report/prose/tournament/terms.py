"""The words and units that a tournament's sentences, tables and figures share."""

from math import ceil

from sim.report.prose import numbers
from sim.report.prose.text import listed, named
from sim.stats.estimate import Estimate
from sim.stats.summary import Unit
from sim.studies.tournament.standings import Standings

MOST_TOLD = 3  # cycles or pairs of one variant
MOST_NAMED = 5  # bots or variants in one sentence


def unit(standings: Standings) -> Unit:
    return "number" if standings.tables and standings.measure == "score" else "share"


def measured(standings: Standings) -> str:
    """What the ranking goes by."""
    return "win rate" if standings.tables and standings.measure == "win_rate" else "mean score"


def names(bots: list[str], last: str = "and") -> str:
    return listed([*map(named, bots)], MOST_NAMED, last)


def share_of_mix(share: Estimate) -> str:
    """A share that may as well be 0 is not given, as the luck of the games may have set it."""
    low, high = share.bounds or (0, 1)
    if low == high:
        return f"{low:.0%}"
    if low:
        return numbers.with_interval(share, "share")
    return "unknown" if high == 1 else f"at most {ceil(100 * high - 1e-9)}%"
