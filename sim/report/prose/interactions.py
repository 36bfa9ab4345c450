"""Sentences on pairs of rules whose effects depend on each other."""

from collections import defaultdict

from sim.report.prose.differences import Finding, sureness, with_bots
from sim.report.prose.fitting import leads
from sim.report.prose.metric_words import WATCHED, noun
from sim.report.prose.numbers import at_most, decimals, signed_amount
from sim.report.prose.text import Statement, listed, named
from sim.report.prose.topics import LEADING, doubt_about, rank_of, topic_of
from sim.stats.changes import at_level, level_name, standardised
from sim.stats.summary import Interaction, Summary
from sim.studies.trust_in_leads import trusted
from sim.sweep.manifest import BOTS_AXIS


def interactions(summary: Summary) -> list[Finding]:
    """Pairs of rules that do not add up, once for each headline topic, largest first."""
    topics: dict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    for each in trusted(summary).interactions:
        info = summary.metrics[each.metric]
        if each.significant and rank_of(info) == 0:
            topics[each.rule, each.other, topic_of(info)].append(_interaction(summary, each))
    chosen = [
        max(alike, key=lambda each: (each.info.name in LEADING, each.size))
        for alike in topics.values()
    ]
    return sorted(chosen, key=lambda each: each.order)


def independent(summary: Summary) -> list[Statement]:
    """What to say when no two rules were found to depend on each other."""
    reaches: dict[str, float] = defaultdict(float)
    for each in trusted(summary).interactions:
        if each.metric in WATCHED or leads(summary.metrics[each.metric]):
            reaches[each.metric] = max(reaches[each.metric], each.difference.farthest or 0)
    infos = [summary.metrics[name] for name in reaches]
    limits = [f"{at_most(reaches[info.name], info.unit)} in {noun(info)}" for info in infos]
    return [
        Statement(
            "No rule’s effect on the headline metrics was found to depend on another rule.",
            f"Where it comes closest, the data still allow up to {listed(limits)}." * bool(limits),
        )
    ]


def _interaction(summary: Summary, each: Interaction) -> Finding:
    info = summary.metrics[each.metric]
    places = decimals(each.difference, info.unit)
    alone, together = (
        signed_amount(value, info.unit, places) for value in (each.alone, each.together)
    )
    first, second = (
        named(level_name(each.other, level))
        for level in (summary.manifest.axes[each.other][0], each.other_level)
    )
    line_up = at_level(summary, {BOTS_AXIS: each.bots})
    cut_short = info.unit == "turns" and any(variant.at_least for variant in line_up)
    doubt = doubt_about(info, line_up)
    statement = Statement(
        f"What {named(level_name(each.rule, each.level))} does to {noun(info)} depends on "
        f"whether it comes with {first} or {second}{with_bots(each.bots)}.",
        f"Its effect is {alone} with the first and {together} with the second. "
        f"{sureness(each.difference, info, places)}"
        + " Unfinished games count only as far as they got." * cut_short
        + f" {doubt}".rstrip(),
    )
    # Half of a difference of differences is on the scale of a rule's average effect.
    size = standardised(each.difference.value / 2, line_up, each.metric)
    return Finding(statement, (each.rule, each.other), info, size, bool(doubt))
