"""The part of any page that lists how its sheets differ. templates/sheets.html and .md show it."""

from sim.report.pages.grids import Entry, Grid
from sim.report.prose import sheets as words
from sim.report.prose.text import counted, plain
from sim.sweep.manifest import Manifest
from sim.sweep.sheet_differences import SheetDifference, sheet_differences
from sim.sweep.sheets import notes_in, notes_on_edits

MOST_LINES = 300  # of one table


def _grid(found: SheetDifference) -> Grid:
    lines = [
        [
            Entry(change.row),
            Entry(change.column),
            Entry(words.cell(change.old)),
            Entry(words.cell(change.new), words.OVERRIDDEN * change.overridden),
        ]
        for change in found.cells
    ]
    absent = Entry("(no such row)")
    for row in found.added:
        lines.append([Entry(row.name), Entry("all"), absent, Entry(words.whole_row(row))])
    for row in found.removed:
        lines.append([Entry(row.name), Entry("all"), Entry(words.whole_row(row)), absent])
    more = len(lines) - MOST_LINES
    key = f"The JSON has {counted(more, 'more difference')}." * (more > 0)
    headings = ["Row", "Column", found.against, found.sheet]
    return Grid(words.claim(found)[:-1], headings, lines[:MOST_LINES], key, folded=False)


def _notes(manifest: Manifest) -> list[str]:
    """Those that the page does not have among the notes of its variants."""
    if manifest.kind == "sweep":
        return []
    edits = notes_on_edits(manifest.variants, manifest.game.source).values()
    return [*edits, *(notes_in(manifest) if manifest.kind in ("ladder", "tournament") else [])]


def sheet_blocks(manifest: Manifest) -> list[Grid | str]:
    """A table for each further sheet, or a sentence if there is nothing to list, and any notes."""
    differences = [
        _grid(each) if each.cells or each.added or each.removed else words.claim(each)
        for each in sheet_differences(manifest)
    ]
    return [*differences, *map(plain, _notes(manifest))]
