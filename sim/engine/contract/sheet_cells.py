"""Which cell of a sheet a rule such as cards.dragon_hoard.cost means."""

import unicodedata
from typing import Any

from sim.engine.contract.sheet_content import COPIES, SheetName
from sim.inputs.errors import InputError, fold, pick, shorten
from sim.inputs.forms import about


def _loosely(name: str) -> str:
    """Without punctuation and accents, which are awkward to type."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _find_row(typed: str, name: SheetName) -> int:
    """The place of the row that somebody means."""
    names = name.stored.content.names
    for form in (fold, _loosely):
        sought = form(typed)
        found = [row for row, each in enumerate(names) if sought and form(each) == sought]
        if len(found) > 1:
            meant = " or ".join(shorten(names[row]) for row in found[:5])
            raise InputError(f"{shorten(typed)} could be {meant} in {name}; type its name in full")
        if found:
            return found[0]
    return names.index(pick(typed, names, f"a name in {name}"))


def place_of(cell: str, name: SheetName) -> tuple[int, str]:
    """The row and the column of a rule such as cards.gold.cost."""
    typed, _, column = cell.partition(".")[2].rpartition(".")
    content = name.stored.content
    if column == content.name_column:
        raise InputError("a row's name cannot be set; change it in a copy of the sheet")
    is_copies = column == COPIES and COPIES not in content.columns
    return _find_row(typed, name), (content.copies_column or COPIES) if is_copies else column


def in_file(cell: str, name: SheetName) -> Any:
    """What the sheet itself has for a cell."""
    with about(cell):
        row, column = place_of(cell, name)
    return name.stored.content.cells(row).get(column)
