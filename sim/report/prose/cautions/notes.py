"""The notes that come with a variant or its metrics, as warnings."""

from collections import defaultdict
from collections.abc import Iterator

from sim.report.prose.cautions.scope import only_where
from sim.report.prose.text import Statement, counted, plain
from sim.stats.changes import Side
from sim.stats.summarise import BOTS_TOGETHER
from sim.stats.summary import Summary, VariantSummary
from sim.stats.turn_order import SAME_TEAM_FIRST
from sim.studies import diagnosis
from sim.studies.kinds import notes_on_old_faults, notes_on_search, search_takes_sides
from sim.sweep.partners import MIXED_PARTNERS

MOST_NOTES = 8


def old_faults(summary: Summary) -> Iterator[Statement]:
    for note in dict.fromkeys(note for v in summary.variants for note in notes_on_old_faults(v)):
        yield _note(summary, note, [v for v in summary.variants if note in v.variant.notes])


def search_bias(summary: Summary) -> Iterator[Statement]:
    found = [each for each in summary.variants if search_takes_sides(each)]
    for note in notes_on_search(found):
        yield _note(summary, note, found)


def other_notes(summary: Summary) -> Iterator[Statement]:
    notes: dict[str, list[VariantSummary]] = defaultdict(list)
    for each in summary.variants:
        for note in _notes_of(each):
            if not _told_elsewhere(note, each):
                notes[note].append(each)
    for note, variants in list(notes.items())[:MOST_NOTES]:
        yield _note(summary, note, variants)
    if len(notes) > MOST_NOTES:
        yield Statement(f"summary.json has {counted(len(notes) - MOST_NOTES, 'more note')}.")
    if summary.pace.median_minutes and summary.pace_scale is None:
        yield Statement(
            "The pace could not be calibrated to your median minutes.",
            "The first variant has no table time to match it with.",
        )


def _notes_of(each: VariantSummary) -> list[str]:
    """The plan's note on partners and the games' own make one, with the plan's advice."""
    notes = list(dict.fromkeys(each.variant.notes + each.notes))
    planned = next((note for note in notes if note.startswith(MIXED_PARTNERS)), None)
    if planned is None or BOTS_TOGETHER not in notes:
        return notes
    joined = f"{BOTS_TOGETHER.partition('. ')[0]}. {planned.partition('. ')[2]}"
    return [joined if note == planned else note for note in notes if note != BOTS_TOGETHER]


def _told_elsewhere(note: str, each: VariantSummary) -> bool:
    """That one team always moves first is said beside its wins."""
    if note == SAME_TEAM_FIRST:
        return not diagnosis.starting_team_varies(each)
    return note in notes_on_search([each]) + notes_on_old_faults(each)


def _note(summary: Summary, note: str, variants: Side) -> Statement:
    sheets = (sheet for each in variants for sheet in each.variant.stored_sheets.values())
    subjects = (*(sheet.name for sheet in sheets), f"{variants[0].name} has the same ")
    under = "" if note.startswith(subjects) else only_where(summary, variants)
    first, stop, rest = plain(note).partition(". ")
    return Statement(f"W{under[2:]}: " * bool(under) + first + stop.strip(), rest)
