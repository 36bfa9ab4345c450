"""The findings of a run, largest first. Only what survived Holm's method is one."""

from collections import defaultdict
from collections.abc import Iterator

from sim.report.prose.decided import in_one_statement
from sim.report.prose.description import describe_variant, main_results, other_line_ups
from sim.report.prose.differences import Finding, finding, in_brief, several_rules
from sim.report.prose.interactions import interactions
from sim.report.prose.no_difference import no_difference
from sim.report.prose.tags import tag_findings, tag_non_findings
from sim.report.prose.text import Statement, listed
from sim.report.prose.topics import main_shifts, moved_topics, rank_in, topic_in, what_moved
from sim.stats.changes import Change, Shift, main_changes, variant_changes
from sim.stats.summary import Summary
from sim.studies.kinds import kind_of
from sim.studies.trust_in_leads import standing_fault, trusted

FEW_CHANGES = 2  # up to this many, each gets its own "no difference found"


def opening(summary: Summary, most: int) -> list[Statement]:
    """What a report begins with: the findings, or with nothing to compare a description."""
    baseline = summary.variants[0]
    if summary.compared:
        found, decided = findings(summary, most), in_one_statement(summary, baseline)
        found += tag_findings(summary)
        found = decided + found if standing_fault(baseline) else found + decided
        return main_results(summary) + found
    first = describe_variant(summary, baseline, introduce=len(summary.variants) > 1)
    main = int(kind_of(summary, baseline) != "seats")  # its win rate, score or teams
    return first[:main] + tag_findings(summary) + first[main:] + other_line_ups(summary)


def findings(summary: Summary, most: int) -> list[Statement]:
    """The largest, with one for each rule before a second for any. Counters only fill up a few."""
    found = _candidates(summary)
    headlines = sum(each.rank == 0 for each in found)
    found = found[: max(headlines, most // 2 + 1)]
    firsts = {each.axes[0]: each for each in reversed(found) if len(each.axes) == 1}
    found.sort(key=lambda each: each.rank > 0 or each not in firsts.values())
    return [each.statement for each in sorted(found[:most], key=lambda each: each.order)]


def has_more(summary: Summary, most: int) -> bool:
    """Whether `findings` has to leave some out."""
    return len(_candidates(summary)) > len(findings(summary, most))


def _candidates(summary: Summary) -> list[Finding]:
    pairs = {each.axes: each for each in reversed(interactions(summary))}
    return sorted([*_merged(_told(summary)), *pairs.values()], key=lambda each: each.order)


def non_findings(summary: Summary) -> list[Statement]:
    """What was looked for and not found. Among many changes, only those that did nothing."""
    changes = main_changes(trusted(summary))
    if many := len(changes) > FEW_CHANGES:
        changes = [
            change for change in changes if all(rank_in(*pair) for pair in what_moved(change))
        ]
    same = [change for change in changes if change.same_games]
    others = [change for change in changes if not change.same_games]
    groups = [others] if many else [[change] for change in others]
    quiet = [said for group in (*groups, same) if group and (said := no_difference(group))]
    return quiet + tag_non_findings(summary)


def _told(summary: Summary) -> list[tuple[Change, Shift]]:
    """In a grid, a combination of rules speaks only on a topic on which no rule does."""
    summary = trusted(summary)
    changes = main_changes(summary)
    told = [pair for change in changes for pair in what_moved(change)]
    if summary.effects:
        topics = {topic for change in changes for topic in moved_topics(change)}
        told += [
            (change, shift)
            for change in variant_changes(summary)
            for shift in main_shifts(change)
            if topic_in(change, shift.info) not in topics
        ]
    return told


def _merged(told: list[tuple[Change, Shift]]) -> list[Finding]:
    """One finding for each rule and topic. The rule's other values get a few words in it."""
    groups: dict[tuple[tuple[str, ...], str, bool], list[tuple[Change, Shift]]] = defaultdict(list)
    for change, shift in sorted(told, key=lambda pair: -pair[1].size):
        axes = change.axes if len(change.axes) == 1 else ()
        apart = change.in_grid and not shift.info.dict_counter
        groups[axes, topic_in(change, shift.info), apart].append((change, shift))
    return [found for (axes, *_), group in groups.items() for found in _spoken_for(axes, group)]


def _spoken_for(axes: tuple[str, ...], group: list[tuple[Change, Shift]]) -> Iterator[Finding]:
    """The change that moves a metric farthest speaks for all that move it."""
    while group:
        metric = group[0][1].info.name
        moved = [(c, s) for c, _ in group if (s := c.shifts.get(metric)) and s.significant]
        if group[0][1].info.dict_counter:  # whichever of its keys each change moves
            moved = group.copy()
        moved.sort(key=lambda pair: (rank_in(*pair), -abs(pair[1].difference.value)))
        (change, shift), *rest = moved
        more = f"Also changed by {listed([in_brief(*pair) for pair in rest], 3)}." * bool(rest)
        statement = finding(change, shift, f"{several_rules(change)} {more}".strip())
        yield Finding(statement, axes, shift.info, group[0][1].size, rank_in(change, shift))
        spoken = {id(change) for change, _ in moved}
        group = [pair for pair in group if id(pair[0]) not in spoken]
