"""Words for a change in the length of games, which turns and minutes may tell differently."""

from collections.abc import Iterator

from sim.report.prose.metric_words import words_for
from sim.report.prose.numbers import decimals, number, places_apart, signed_amount, turns
from sim.report.prose.text import named
from sim.stats.changes import Change, Shift, Side, mean_of, often_stopped

ALIKE = 1.5  # two changes, each as a share of its old value, agree within this factor
OTHER_LENGTH = 0.1  # a change in the mean length that colours what is counted by game or by step


def length_claim(change: Change, shift: Shift, places: int) -> str:
    """As in "makes games 12% shorter than a=2: 21.4 turns against 24.3"."""
    info, minutes = shift.info, change.shifts.get("minutes")
    new, old = _values(change, shift, places)
    form = words_for(info).value or "{}"
    values = f"{form.format(turns(new) if info.unit == 'turns' else new)} against {old}"
    how = _how_much(change, shift)
    against = f"{'as' if ' as long' in how else 'than'} {named(change.against)}"
    against += ", as far as they were played" * often_stopped(_shorter(change, shift))
    does = f"makes {words_for(info).games} {how}"
    if info.unit == "minutes":
        return f"{does} at the table {against}: {values}"
    if minutes and _opposed(shift, minutes):
        table = _how_much(change, minutes)
        new, old = _minutes(change, minutes)
        values += f", and an estimated {new} minutes against {old}"
        return f"{does} in turns {against}, but {table} at the table: {values}"
    in_turns = " in turns" * bool(minutes and not _agree(shift, minutes))
    tail = ", mostly through the longest games" * _carried_by_few(change, shift)
    return f"{does}{in_turns} {against}{tail}: {values}"


def length_asides(change: Change, shift: Shift) -> Iterator[str]:
    """What a reader must know beside a change in length."""
    minutes = change.shifts.get("minutes")
    medians = [mean_of(side, "turns_median") for side in (change.new, change.old)]
    # A few stalled games can carry a mean.
    if shift.info.name == "turns" and (_cut_short(change.both) or _carried_by_few(change, shift)):
        new, old = (number(value or 0, "turns", 0) for value in medians)
        yield f"The median is {new} against {old}."
    if shift.info.unit == "turns" and minutes and not _opposed(shift, minutes):
        new, old = _minutes(change, minutes)
        if minutes.significant:
            yield f"Estimated time at the table: {new} minutes against {old}."
        else:
            yield f"No difference was found at the table: an estimated {new} minutes against {old}."
    if _cut_short(_shorter(change, shift)):
        both = _cut_short(change.new) and _cut_short(change.old)
        could = "narrow or widen" if both else "narrow"
        yield f"Unfinished games count only as far as they got, and could {could} the gap."


def but_minutes(change: Change, shift: Shift) -> str:
    """As in ", but +2.1 minutes", where the time at the table goes against the turns."""
    minutes = change.shifts.get("minutes")
    if shift.info.unit != "turns" or not minutes or not _opposed(shift, minutes):
        return ""
    places = decimals(minutes.difference, "minutes")
    return f", but {signed_amount(minutes.difference.value, 'minutes', places)}"


def other_length(change: Change) -> str:
    """As in "12% shorter", if that is enough to colour what is counted. Otherwise nothing."""
    length = change.shifts.get("turns")
    differs = length and length.significant and abs(_growth(length)) >= OTHER_LENGTH
    return _how_much(change, length) if length and differs else ""


def for_the_length(change: Change, shift: Shift) -> str:
    """A sentence for a metric of leads that would differ with the length of games alone."""
    if not (how := other_length(change)):
        return ""
    length = change.shifts["turns"]
    if shift.info.name == "lead_changes" and min(length.new, length.old) > 0:
        new, old = 100 * shift.new / length.new, 100 * shift.old / length.old
        rates = f"{number(new)} times against {number(old)}"
        return f"Games also differ in length: in 100 turns it changes hands {rates}."
    if shift.info.name in ("snowball", "volatility"):
        return f"That is by the step, and games are also {how} in turns."
    return ""


def _how_much(change: Change, shift: Shift) -> str:
    """As in "12% shorter" or "at least 3.0 times as long"."""
    rises = shift.difference.value > 0
    longer, shorter = (change.new, change.old) if rises else (change.old, change.new)
    least = "at least " * (_cut_short(longer) and not _cut_short(shorter))
    how = "longer" if rises else "shorter"
    if shift.new <= 0 or _near_zero(change.old, shift.info.name):
        return how
    ratio = shift.new / shift.old
    if ratio >= 2:
        return f"{least}{ratio:,.{int(ratio < 10)}f} times as long"
    return f"{least}{number(abs(ratio - 1), 'share', 0)} {how}"


def _near_zero(side: Side, metric: str) -> bool:
    """Whether a value may be half of what it seems, which leaves a ratio to it anybody's guess."""
    estimates = [estimate for each in side if (estimate := each.metrics.get(metric))]
    return sum(each.value - 2 * (each.margin or 0) for each in estimates) <= 0


def _growth(shift: Shift) -> float:
    return shift.new / shift.old - 1 if shift.old > 0 else 0.0


def _opposed(shift: Shift, minutes: Shift) -> bool:
    return minutes.significant and minutes.difference.value * shift.difference.value < 0


def _agree(shift: Shift, minutes: Shift) -> bool:
    least, most = sorted(abs(_growth(each)) for each in (shift, minutes))
    return minutes.significant and most <= ALIKE * least


def _carried_by_few(change: Change, shift: Shift) -> bool:
    """Whether the mean moves far, while the median game takes less than a third of that."""
    new, old = (mean_of(side, "turns_median") for side in (change.new, change.old))
    if shift.info.name != "turns" or new is None or old is None:
        return False
    moved = shift.difference.value
    median = change.shifts.get("turns_median")
    reach = (median and median.difference.margin) or 0
    # A median moves in whole turns, so it may lag by one.
    most = (new - old) * (1 if moved > 0 else -1) + max(reach, 1)
    return abs(_growth(shift)) >= OTHER_LENGTH and most < abs(moved) / 3


def _shorter(change: Change, shift: Shift) -> Side:
    return change.new if shift.new < shift.old else change.old


def _cut_short(side: Side) -> bool:
    return any(each.at_least for each in side)


def _minutes(change: Change, minutes: Shift) -> list[str]:
    places = int(min(minutes.new, minutes.old) < 10 or abs(minutes.difference.value) < 3)
    if minutes.significant:
        places = places_apart(minutes.new, minutes.old, "minutes", places)
    return _values(change, minutes, places)


def _values(change: Change, shift: Shift, places: int) -> list[str]:
    return [
        "at least " * _cut_short(side) + number(value, shift.info.unit, places)
        for side, value in ((change.new, shift.new), (change.old, shift.old))
    ]
