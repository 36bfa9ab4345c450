"""An .xlsx or .ods file becomes a grid for each tab. Calamine reads the values."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any, BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, CellError

from sim.inputs.errors import InputError
from sim.inputs.sheets.cells import broken_formula
from sim.inputs.sheets.grid import Grid, Spot, Unreadable
from sim.inputs.sheets.ods_survey import survey_ods
from sim.inputs.sheets.packages import Area, Damaged, Package, Tab
from sim.inputs.sheets.xlsx_survey import survey_xlsx

_UNSTORED = Unreadable(
    "the file does not hold its value, as when a script wrote a formula; "
    "open the file in a spreadsheet program, recalculate, and save it"
)


def workbook_grids(file: BinaryIO, only: str | None) -> list[Grid]:
    """Of every tab, or of `only` that one."""
    package = Package(file)
    if "mimetype" in package:
        tabs = survey_ods(package, only)
    elif "_rels/.rels" in package:
        tabs = survey_xlsx(package, only)
    else:
        raise InputError("it is a zip file, but not a workbook; save it as .xlsx, .ods or .csv")
    if not tabs:
        raise InputError("it has no tab with cells")
    with _damage_named():
        book = CalamineWorkbook.from_filelike(package.repacked())
    with book:
        return [Grid(tab.name, fault=tab.fault) if tab.fault else _grid(book, tab) for tab in tabs]


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # a panic in Rust is no Exception, and cannot be imported
        known = isinstance(error, CalamineError | OSError | ValueError | OverflowError)
        if known or type(error).__name__ == "PanicException":
            raise Damaged(error) from None
        raise


def _grid(book: CalamineWorkbook, tab: Tab) -> Grid:
    with _damage_named():
        sheet = book.get_sheet_by_name(tab.name, load_merged_cells=False)
        found: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_value(value) for value in values] for values in found]
    rows += [[] for _ in range(tab.height - len(rows))]
    for values in rows:
        values += [""] * (tab.width - len(values))
    for row, column in (spot for area in tab.unstored for spot in _spots(area, tab)):
        rows[row][column] = _UNSTORED
    grid = Grid(tab.name, hidden=tab.hidden)
    for area in tab.merges:
        for row, column in _spots(area, tab):
            if (row, column) in grid.merged:
                raise Damaged("merged cells overlap")
            if (row, column) != area[0]:
                grid.merged[row, column], rows[row][column] = area[0], ""
    for row, values in enumerate(rows):
        grid.add(row, values)
    return grid


def _spots(area: Area, tab: Tab) -> Iterator[Spot]:
    """Those of an area that are within the filled part of the tab."""
    (top, left), (bottom, right) = area
    rows, columns = range(top, min(bottom + 1, tab.height)), range(left, min(right + 1, tab.width))
    return product(rows, columns) if rows and columns else iter(())


def _value(value: Any) -> Any:
    if isinstance(value, float) and not value.is_integer():
        return float(f"{value:.15g}")  # the digits that a spreadsheet shows: 0.1 * 30 is 3
    return broken_formula(value.value) if isinstance(value, CellError) else value
