"""Rows of text in columns."""

from collections.abc import Iterable, Sequence

from rich.table import Column, Table

from sim.report.prose.text import plain


def in_columns(headings: Sequence[str], rows: Iterable[Iterable[str]]) -> Table:
    """Without boxes. Cells wrap, and are never cut."""
    columns = (Column(plain(heading), overflow="fold") for heading in headings)
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(plain, row))
    return table
