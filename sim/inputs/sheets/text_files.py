"""A CSV or TSV file becomes a grid for each separator that it might have."""

import csv
import io
import re

from sim.inputs.errors import InputError
from sim.inputs.sheets.encodings import decode
from sim.inputs.sheets.grid import Grid
from sim.inputs.sheets.limits import (
    MAX_CELL_LENGTH,
    MAX_CELLS,
    MAX_TEXT_BYTES,
    TooLarge,
    at_most,
)

_SEPARATORS = ",;\t|"


def text_grids(content: bytes) -> list[Grid]:
    at_most(MAX_TEXT_BYTES, len(content), "bytes in a text file")
    text, notes = decode(content)
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if re.match(r"\s*<(!doctype|html|\?xml|table)", text, re.I):
        raise InputError("it is a web page or XML, not a sheet; save it as .csv, .xlsx or .ods")
    separators = [one for one in _SEPARATORS if one in text] or [","]
    if stated := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(\r\n|\r|\n)', text, re.I):
        separators, text = [stated[1]], text[stated.end() :]
    grids = []
    for separator in separators:
        grid = _grid(text, separator, quotes=True)
        if grid.fault and separator == "\t":  # some programs write a TSV file without quoting
            grid = _grid(text, separator, quotes=False)
        grid.notes += notes
        grids.append(grid)
    return grids


def _swallows_a_row(values: list[str], separator: str) -> bool:
    """Two stray quotes make one cell of all the lines between them."""
    lines = (line for value in values if "\n" in value for line in value.split("\n")[1:])
    return len(values) > 2 and any(line.count(separator) == len(values) - 1 for line in lines)


def _grid(text: str, separator: str, quotes: bool) -> Grid:
    grid, row, cells = Grid(), -1, 0
    records = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=separator != " ",
        strict=True,
    )
    try:
        for row, values in enumerate(records):
            if any(values):
                at_most(MAX_CELLS, cells := cells + len(values), "cells")
                grid.add(row, values)
                grid.widths[row] = len(values)
                if not grid.notes and _swallows_a_row(values, separator):
                    grid.notes.append(
                        f'a cell in row {row + 1} seems to hold further rows; look for a stray "'
                    )
    except TooLarge as error:
        grid.fault = str(error)
    except csv.Error as error:
        grid.fault = f"row {row + 2}: " + (
            f"a cell is past the limit of {MAX_CELL_LENGTH:,} characters, or its quote never ends"
            if "limit" in str(error)
            else 'a cell starts with a " but does not end with one; inside such a cell, write ""'
        )
    return grid
