"""What the luck of training did to a sweep's results."""

from collections.abc import Iterator

from sim.report.prose import bots
from sim.report.prose.metric_words import noun
from sim.report.prose.text import Statement, listed
from sim.stats.summary import Summary
from sim.studies.trust_in_leads import misled

MOST_METRICS = 3


def _differences(summary: Summary) -> Iterator[Statement]:
    widest: dict[str, float] = {}  # by a metric in words, which several may share
    for each in summary.variants:
        for name, times in each.trainings_differ.items():
            info = summary.metrics.get(name)
            if info and each.applies(name) and not misled(info, [each]):
                words = noun(info)
                widest[words] = max(times, widest.get(words, 0))
    if widest:
        names = sorted(widest, key=widest.__getitem__, reverse=True)
        yield Statement(
            f"The trainings clearly differ in {listed(names, MOST_METRICS)}.",
            f"That makes an interval up to {widest[names[0]]:.1f} times as wide as the games alone "
            "would. More --trainings would narrow it more than more games.",
        )


def who_played(summary: Summary) -> list[Statement]:
    return [*bots.about(summary.manifest), *_differences(summary)]
