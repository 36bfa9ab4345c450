"""How two sheets differ, in words."""

from typing import Any

from sim.inputs.errors import shorten
from sim.report.prose.text import Statement, counted, listed, plain
from sim.sweep.sheet_differences import CellChange, Row, SheetDifference

TITLE = "The sheets"
MOST_IN_BRIEF = 5
OVERRIDDEN = "set by the run, so no difference in play"


def cell(value: Any, width: int = 1_000) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value in (None, "", []):
        return "(blank)"
    text = "; ".join(cell(item) for item in value) if isinstance(value, list) else str(value)
    return shorten(plain(text), width)


def whole_row(row: Row) -> str:
    return ", ".join(f"{column} {cell(value, 40)}" for column, value in row.cells.items())


def _in_brief(change: CellChange) -> str:
    old, new = (cell(value, 24) for value in (change.old, change.new))
    aside = f" ({OVERRIDDEN})" * change.overridden
    return f"{cell(change.row, 40)}: {change.column} {old} → {new}{aside}"


def claim(found: SheetDifference) -> str:
    sheet, against = plain(found.sheet), plain(found.against)
    parts = {
        counted(len(found.cells), "cell"): found.cells,
        counted(len(found.added), "added row"): found.added,
        counted(len(found.removed), "removed row"): found.removed,
        "the order of its rows": found.reordered,
    }
    if told := [words for words, any_found in parts.items() if any_found]:
        return f"{sheet} differs from {against} in {listed(told)}."
    return f"{sheet} is the same as {against} in every column that the game takes."


def in_brief(found: SheetDifference) -> Statement:
    changes = [f"{_in_brief(change)}." for change in found.cells[:MOST_IN_BRIEF]]
    if (more := len(found.cells) - MOST_IN_BRIEF) > 0:
        changes.append(f"And {counted(more, 'more cell')}.")
    for verb, rows in (("Added", found.added), ("Removed", found.removed)):
        names = listed([cell(row.name, 40) for row in rows], MOST_IN_BRIEF)
        changes += [f"{verb}: {names}."] * bool(rows)
    return Statement(claim(found), " ".join(changes))
