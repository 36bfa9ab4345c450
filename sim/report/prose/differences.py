"""Sentences on what a change did."""

from collections.abc import Iterator
from dataclasses import dataclass

from sim.report.prose.metric_words import moves, words_for
from sim.report.prose.numbers import amount, decimals, interval, number, signed_amount, turns
from sim.report.prose.text import Statement, listed, named, plain
from sim.report.prose.topics import doubt_about
from sim.stats.changes import Change, Shift, Side, often_stopped
from sim.stats.estimate import Estimate
from sim.stats.summary import MetricInfo
from sim.studies.diagnosis import mean_snowball_verdict
from sim.sweep.manifest import NAMED_AXIS


@dataclass(frozen=True)
class Finding:
    """A statement, and what decides its place among the others."""

    statement: Statement
    axes: tuple[str, ...]
    info: MetricInfo
    size: float
    rank: int = 0

    @property
    def order(self) -> tuple[int, float]:
        return self.rank, -self.size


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
    info, against = shift.info, named(change.against)
    places = _places(shift)
    new, old = _values(change, shift, places)
    form = words_for(info).value or ("{} of games" if info.group == "fairness" else "{}")
    values = f"{form.format(turns(new) if info.unit == 'turns' else new)} against {old}"
    does = _does(change, shift)
    if info.unit in ("turns", "minutes"):
        than = "as" if " as long" in does else "than"
        claim = f"{does} {than} {against}{_stopped(change, shift)}: {values}"
    elif info.name == "snowball":
        claim = f"{does}: {_growth(shift, places)} with {against}"
    else:
        claim = f"{does}: {values} with {against}"
    evidence = [sureness(shift.difference, info, places, averaged(change)), *_asides(change, shift)]
    return Statement(f"{subject(change)} {claim}.", " ".join(filter(None, [*evidence, more])))


def in_brief(change: Change, shift: Shift) -> str:
    """As in "a=4 (−3.1 turns)", for a list of changes that do the same kind of thing."""
    unit, difference = shift.info.unit, shift.difference
    size = signed_amount(difference.value, unit, decimals(difference, unit))
    return f"{subject(change)} ({size})"


def _does(change: Change, shift: Shift) -> str:
    info, rises = shift.info, shift.difference.value > 0
    if info.unit in ("turns", "minutes"):
        return _length(change, shift)
    if info.name == "snowball":
        return _snowball(change, rises)
    return moves(info, rises)


def _length(change: Change, shift: Shift) -> str:
    rises = shift.difference.value > 0
    longer, shorter = (change.new, change.old) if rises else (change.old, change.new)
    least = "at least " * (_cut_short(longer) and not _cut_short(shorter))
    games = words_for(shift.info).games
    table = " at the table" * (shift.info.unit == "minutes")
    how = "longer" if rises else "shorter"
    if min(shift.new, shift.old) <= 0:
        return f"makes {games} {how}{table}"
    ratio = shift.new / shift.old
    if ratio >= 2:
        return f"makes {games} {least}{ratio:,.{int(ratio < 10)}f} times as long{table}"
    return f"makes {games} {least}{number(abs(ratio - 1), 'share', 0)} {how}{table}"


def _stopped(change: Change, shift: Shift) -> str:
    """Games may seem short only because many of them were stopped."""
    shorter = change.new if shift.new < shift.old else change.old
    return ", as far as they were played" * often_stopped(shorter)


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


def _growth(shift: Shift, places: int) -> str:
    """As in "a lead grows by 4% a step against 1%"."""
    new, old = ("shrinks" if value < 0 else "grows" for value in (shift.new, shift.old))
    by, was = (number(abs(value), "share", places) for value in (shift.new, shift.old))
    if new == old:
        return f"a lead {new} by {by} a step against {was}"
    return f"a lead {new} by {by} a step, where it {old} by {was}"


def _cut_short(side: Side) -> bool:
    return any(each.at_least for each in side)


def _places(shift: Shift) -> int:
    """Enough decimals for the interval, and for the two values to look different."""
    unit = shift.info.unit
    places = decimals(shift.difference, unit)
    while places < 8 and number(shift.new, unit, places) == number(shift.old, unit, places):
        places += 1
    return places


def _values(change: Change, shift: Shift, places: int) -> list[str]:
    unit = shift.info.unit
    return [
        "at least " * (unit in ("turns", "minutes") and _cut_short(side))
        + number(value, unit, places)
        for side, value in ((change.new, shift.new), (change.old, shift.old))
    ]


def _asides(change: Change, shift: Shift) -> Iterator[str]:
    info, minutes = shift.info, change.shifts.get("minutes")
    if info.group == "counters":
        yield f"What is counted: {plain(info.meaning[:1].lower() + info.meaning[1:])}"
    median, stalls = change.shifts.get("turns_median"), _cut_short(change.both)
    if info.name == "turns" and stalls and median:  # A few stalled games can carry a mean.
        new, old = (number(value, "turns", 0) for value in (median.new, median.old))
        yield f"The median is {new} against {old}."
    if info.name == "turns" and minutes and minutes.significant:
        places = int(min(minutes.new, minutes.old) < 10 or abs(minutes.difference.value) < 2)
        new, old = _values(change, minutes, places)
        if new != old:
            yield f"Estimated time at the table: {new} minutes against {old}."
    yield doubt_about(info, change.both)
    shorter = change.new if shift.new < shift.old else change.old
    if info.unit in ("turns", "minutes") and _cut_short(shorter):
        both = _cut_short(change.new) and _cut_short(change.old)
        could = "narrow or widen" if both else "narrow"
        yield f"Unfinished games count only as far as they got, and could {could} the gap."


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
