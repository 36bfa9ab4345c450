"""The one finding on what a change did to all the keys of a counter that is a dict."""

from collections.abc import Iterator

from sim.inputs.errors import shorten
from sim.report.prose.lengths import other_length
from sim.report.prose.metric_words import noun
from sim.report.prose.numbers import decimals, number, places_apart
from sim.report.prose.text import listed, named, plain
from sim.stats.changes import Change, Shift
from sim.stats.summary import MetricInfo

MOST_NAMED = 3


def key_words(info: MetricInfo) -> str:
    return f"“{plain(shorten(info.key))}”"


def _of_counter(change: Change, shift: Shift) -> list[Shift]:
    name = shift.info.dict_counter
    return [each for each in change.shifts.values() if each.info.dict_counter == name]


def _moved(change: Change, shift: Shift) -> list[Shift]:
    """The keys that really differ, the farthest first."""
    real = (each for each in _of_counter(change, shift) if each.significant)
    return sorted(real, key=lambda each: -abs(each.difference.value))


def _from_to(shift: Shift) -> str:
    places = places_apart(shift.new, shift.old, "number", decimals(shift.difference, "number"))
    old, new = (number(value, places=places) for value in (shift.old, shift.new))
    moves = "rises" if shift.new > shift.old else "falls"
    return f"{key_words(shift.info)} {moves} from {old} to {new}"


def keys_claim(change: Change, shift: Shift) -> str:
    """As in "changes the counter “bought”, compared with a=2: “Gold” rises from 1.2 to 2.0"."""
    first, *others = map(_from_to, _moved(change, shift)[:MOST_NAMED])
    keys = listed([f"{first} a game", *others])
    return f"changes {noun(shift.info)}, compared with {named(change.against)}: {keys}"


def keys_asides(change: Change, shift: Shift) -> Iterator[str]:
    """How many keys moved, and what would move them all."""
    moved, keys = len(_moved(change, shift)), len(_of_counter(change, shift))
    if moved > MOST_NAMED:
        yield f"These moved most, of the {moved} keys out of {keys} that really differ."
    elif keys > moved:
        yield "No difference was found in the counter’s other keys."
    if len({frozenset(v.variant.seats for v in side) for side in (change.new, change.old)}) > 1:
        yield "The number of players differs too, and these are whole games’ counts."
    elif how := other_length(change):
        yield f"Games are also {how} in turns."
