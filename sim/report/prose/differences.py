"""Sentences on what a change did."""

from collections.abc import Iterator
from dataclasses import dataclass

from sim.report.prose.decided import taken_as_known
from sim.report.prose.dict_counters import key_words, keys_asides, keys_claim
from sim.report.prose.fitting import WIN_RATE, leads, role_of
from sim.report.prose.lengths import but_minutes, for_the_length, length_asides, length_claim
from sim.report.prose.metric_words import STAGE_WORDS, moves, noun, words_for
from sim.report.prose.numbers import (
    NEVER_VARIED,
    amount,
    decimals,
    interval,
    number,
    places_apart,
    signed_amount,
)
from sim.report.prose.scores import BY_SEATS, LOWEST_WINS, unequal_teams
from sim.report.prose.tag_words import edge_aside
from sim.report.prose.text import Statement, listed, named, plain
from sim.report.prose.topics import among_its_kind, doubt_about
from sim.stats.changes import Change, Shift
from sim.stats.estimate import Estimate
from sim.stats.summary import MetricInfo
from sim.studies.diagnosis import mean_snowball_verdict
from sim.sweep.manifest import NAMED_AXIS

_BEST_DIFFERS = "The lowest score is the best in some of these variants, and the highest in others."


@dataclass(frozen=True)
class Finding:
    """A statement, and what decides its place among the others."""

    statement: Statement
    axes: tuple[str, ...]
    info: MetricInfo
    size: float
    rank: int = 0

    @property
    def order(self) -> tuple[int, bool, float]:
        return self.rank, not leads(self.info), -self.size


def with_bots(bots: str | None) -> str:
    return f" (played by {plain(bots)})" if bots else ""


def subject(change: Change) -> str:
    """A change as the subject of a sentence."""
    return named(change.name) + with_bots(change.bots)


def averaged(change: Change) -> str:
    """A clause that says what the other rules are meanwhile, or nothing."""
    if change.in_grid:
        return ", with the other rules at their first values"
    others = ["the variants" if a == NAMED_AXIS else plain(a) for a in change.averaged_over]
    return f", averaged over {listed(others, 3)}" if others else ""


def finding(change: Change, shift: Shift, more: str = "") -> Statement:
    """As in "a=3 makes games 12% shorter than a=2: 21.4 turns against 24.3.", and how sure."""
    info = shift.info
    places = places_apart(shift.new, shift.old, info.unit, decimals(shift.difference, info.unit))
    claim = f"{subject(change)} {_claim(change, shift, places)}."
    sure = sureness(shift.difference, info, places, averaged(change))
    if not change.averaged_over and all(info.name in each.never_varied for each in change.both):
        sure = f"It {NEVER_VARIED} in either."
    if info.dict_counter:
        sure = f"For {key_words(info)}, {sure[0].lower()}{sure[1:]}"
    evidence = [sure, *_asides(change, shift)]
    return Statement(claim, " ".join(filter(None, [*evidence, more])))


def in_brief(change: Change, shift: Shift) -> str:
    """As in "a=4 (−3.1 turns)", for a list of changes that do the same kind of thing."""
    unit, difference = shift.info.unit, shift.difference
    size = signed_amount(difference.value, unit, decimals(difference, unit))
    size += f" for {key_words(shift.info)}" * bool(shift.info.dict_counter)
    return f"{subject(change)} ({size}{but_minutes(change, shift)})"


def several_rules(change: Change) -> str:
    """A sentence for a variant whose name may hide that it changes more than one rule."""
    if len(change.both) > 2:
        return ""
    new, old = (each.variant.rules for each in change.both)
    rules = [rule for rule in new if new[rule] != old.get(rule)]
    if len(rules) < 2 or all(f"{rule}=" in change.name for rule in rules):
        return ""
    return f"This variant changes {listed([plain(rule) for rule in rules], 4)} together."


def _claim(change: Change, shift: Shift, places: int) -> str:
    info, against, rises = shift.info, named(change.against), shift.difference.value > 0
    if info.unit in ("turns", "minutes"):
        return length_claim(change, shift, places)
    if info.dict_counter:
        return keys_claim(change, shift)
    if info.name == "snowball":
        return f"{_snowball(change, rises)}: {_growth(change, shift, places)} with {against}"
    new, old = (number(value, info.unit, places) for value in (shift.new, shift.old))
    if info.group == "settled":
        new, old = _settled(shift.new, places), _settled(shift.old, places)
    if role_of(info) == WIN_RATE:
        return f"{moves(info, rises)} from {old} to {new}, compared with {against}"
    if info.family == "ending" and not shift.old:
        return f"brings in {noun(info)}: {new} of games against none with {against}"
    if info.family == "ending" and not shift.new:
        return f"does away with {noun(info)}: no game against {old} with {against}"
    form = words_for(info).value or ("{} of games" if info.group == "fairness" else "{}")
    return f"{moves(info, rises)}: {form.format(new)} against {old} with {against}"


def _snowball(change: Change, rises: bool) -> str:
    """A lead is said to snowball, or to shrink, only where its own interval says so."""
    higher, lower = (change.new, change.old) if rises else (change.old, change.new)
    grows = mean_snowball_verdict(higher) == "grows"
    shrinks = mean_snowball_verdict(lower) == "shrinks"
    if grows and shrinks:
        return "turns catching up into a snowball" if rises else "turns a snowball into catching up"
    if grows:
        return f"makes leads snowball {'more' if rises else 'less'}"
    if shrinks:
        return f"pulls players back together {'less' if rises else 'more'} strongly"
    return f"makes a lead {'easier' if rises else 'harder'} to keep"


def _growth(change: Change, shift: Shift, places: int) -> str:
    """As in "a lead grows by 4% a step against 1%". What may be 0 neither grows nor shrinks."""
    if "unclear" in map(mean_snowball_verdict, (change.new, change.old)):
        by, was = (number(value, "slope", places) for value in (shift.new, shift.old))
        return f"a lead changes by {by} a step against {was}"
    new, old = ("shrinks" if value < 0 else "grows" for value in (shift.new, shift.old))
    by, was = (number(abs(value), "share", places) for value in (shift.new, shift.old))
    if new == old:
        return f"a lead {new} by {by} a step against {was}"
    return f"a lead {new} by {by} a step, where it {old} by {was}"


def _asides(change: Change, shift: Shift) -> Iterator[str]:
    info = shift.info
    if info.dict_counter:
        yield from keys_asides(change, shift)
    if info.group == "counters":
        yield f"What is counted: {plain(info.meaning[:1].lower() + info.meaning[1:])}"
    if info.unit in ("turns", "minutes"):
        yield from length_asides(change, shift)
    if info.group == "settled":
        yield _other_stages(change, shift)
        yield taken_as_known(change.both)
    if info.group == "scores":
        yield _other_scores(change, shift)
        yield BY_SEATS * (info.name == "score.mean" and any(map(unequal_teams, change.both)))
        lowest = {each.outcomes.scores.lowest_wins for each in change.both}
        yield _BEST_DIFFERS if len(lowest) > 1 else LOWEST_WINS * lowest.pop()
    if info.family == "tag_edge":
        yield edge_aside(change, shift)
    if (kind := among_its_kind(shift, change)) and kind[1] and kind[2]:
        new, old = number(shift.new / kind[1], "share", 0), number(shift.old / kind[2], "share", 0)
        yield f"That is {new} of the {kind[0]} against {old}."
    yield for_the_length(change, shift)
    yield doubt_about(info, change.both)


def _settled(share: float, places: int = 0) -> str:
    """It is below 0 only by chance."""
    return number(share, "share", places) if share >= 0.005 else "about 0%"


def _other_stages(change: Change, shift: Shift) -> str:
    """The other stages of `settled` that really differ, which may do so the other way."""
    stages = [
        f"{_settled(each.new)} against {_settled(each.old)} "
        + STAGE_WORDS[each.info.name.partition(".")[2]]
        for each in change.shifts.values()
        if each.info.group == "settled" and each.significant and each is not shift
    ]
    return f"The settled share is also {listed(stages)}." * bool(stages)


def _other_scores(change: Change, shift: Shift) -> str:
    """The winning score and margin, where they really differ too."""
    others = []
    for each in change.shifts.values():
        if each.info.group == "scores" and each.significant and each is not shift:
            places = places_apart(each.new, each.old, "number", decimals(each.difference, "number"))
            new, old = (number(value, places=places) for value in (each.new, each.old))
            others += [f"{noun(each.info)} is {new} against {old}"] * (not each.info.by_seat)
    words = ", and ".join(others)
    return f"{words[:1].upper()}{words[1:]}." * bool(others)


def sureness(difference: Estimate, info: MetricInfo, places: int, average: str = "") -> str:
    """A sentence with the interval of a difference."""
    if difference.bounds is None:
        return "There are too few games to say by how much."
    least, most = sorted(map(abs, difference.bounds))
    low, high = (amount(size, info.unit, places, noun=False) for size in (least, most))
    size = amount(most, info.unit, places)
    if difference.bounds[0] < 0 < difference.bounds[1]:
        size = f"between {interval(difference, info.unit, 'and')}"
    elif low != high:
        size = f"between {low} and {size}"
    return f"The difference is {size}{average}."
