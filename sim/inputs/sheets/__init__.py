"""A CSV, TSV, .xlsx or .ods file becomes typed rows, for a dataclass that names the columns."""

from sim.inputs.sheets.cells import read_cell
from sim.inputs.sheets.columns import Column, columns_of
from sim.inputs.sheets.reading import read_sheet
from sim.inputs.sheets.rows import SheetRows

__all__ = ["Column", "SheetRows", "columns_of", "read_cell", "read_sheet"]
