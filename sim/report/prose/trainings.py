"""What the luck of training did to a sweep's results."""

from sim.report.prose import bots
from sim.report.prose.text import Statement
from sim.stats.summary import Summary


def who_played(summary: Summary) -> list[Statement]:
    return bots.about(summary.manifest)
