"""Small sheets for the tests of reading them."""

import zipfile
from dataclasses import dataclass

import pytest

from sim.inputs.errors import InputError
from sim.inputs.sheets import read_sheet


@dataclass(frozen=True)
class Card:
    name: str
    cost: int
    points: int = 0
    text: str = ""


def brief(rows):
    """The name, copies, cost and points of each row."""
    both = zip(rows.names, rows.copies, rows.cells, strict=True)
    return [(name, copies, cells["cost"], cells["points"]) for name, copies, cells in both]


def refusal(path, row_type=Card, **options):
    with pytest.raises(InputError) as caught:
        read_sheet(path, row_type, **options)
    return str(caught.value)


def text_file(folder, text, encoding="utf-8"):
    (path := folder / "cards.csv").write_bytes(text.encode(encoding))
    return path


def zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return path


def parts_of(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name).decode() for name in file.namelist()}


def xlsx(folder, merges=(), hidden=(), **tabs):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
        for area in merges:
            tab.merge_cells(area)
        tab.sheet_state = "hidden" if name in hidden else "visible"
    book.save(path := folder / "cards.xlsx")
    return path


def ods_cell(value=None, more=""):
    if isinstance(value, str) and value.startswith("<table:"):
        return value
    if value is None:
        return f"<table:table-cell {more}/>"
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    opening = f"<table:table-cell office:value-type={kind} {more}>"
    return f"{opening}<text:p>{value}</text:p></table:table-cell>"


def ods_row(values, times=1):
    cells = "".join(map(ods_cell, values))
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def ods(folder, **tabs):
    """A row is a list of values, or its XML."""
    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(row if isinstance(row, str) else ods_row(row) for row in rows)
        + "</table:table>"
        for name, rows in tabs.items()
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
    }
    return zipped(folder / "cards.ods", parts)
