"""The filled cells of a tab, whichever kind of file they came from, and the names of places."""

from dataclasses import dataclass, field
from typing import Any

from sim.inputs.errors import shorten
from sim.inputs.sheets.limits import MAX_COLUMNS, MAX_ROWS, TooLarge

Spot = tuple[int, int]  # a row and a column, both counted from 0
_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"


@dataclass(frozen=True)
class Unreadable:
    """A cell that is not blank, but has no value. It matters only in a column that is used."""

    reason: str

    def __str__(self) -> str:
        return "(no value)"


@dataclass
class Grid:
    tab: str | None = None
    rows: dict[int, dict[int, Any]] = field(default_factory=dict)  # in order, and without blanks
    hidden: bool = False
    merged: dict[Spot, Spot] = field(default_factory=dict)  # a covered cell: the one that it shows
    widths: dict[int, int] = field(default_factory=dict)  # of a text file's rows, blanks included
    notes: list[str] = field(default_factory=list)
    fault: str | None = None  # why it could not be read to its end

    def shown(self, row: int, column: int) -> Any:
        """What the spreadsheet shows there: None for a blank."""
        row, column = self.merged.get((row, column), (row, column))
        return self.rows.get(row, {}).get(column)

    def add(self, row: int, values: list[Any]) -> None:
        filled = {}
        for column, value in enumerate(values):
            if value != "" and (value := tidy(value) if isinstance(value, str) else value) != "":
                check_spot(row, column)
                filled[column] = value
        if filled:
            self.rows[row] = filled


def tidy(text: str) -> str:
    """Without space around it, and with one kind of space and of line break."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")
    return text.strip().strip(_INVISIBLE).strip()


def letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


def place(row: int, column: int) -> str:
    return f"row {row + 1}, column {letters(column)}"


def quoted(value: Any, width: int = 40) -> str:
    """A cell for a message: short, on one line, and with no character that a terminal obeys."""
    text = shorten(str(value), width)
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text) + '"'


def listed(words: list[str], most: int = 8) -> str:
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def check_spot(row: int, column: int) -> None:
    """Refuse a filled cell that is too far from A1."""
    if row >= MAX_ROWS or column >= MAX_COLUMNS:
        limit = f"{MAX_ROWS:,} rows" if row >= MAX_ROWS else f"{MAX_COLUMNS:,} columns"
        raise TooLarge(f"{place(row, column)} is filled, which is past the limit of {limit}")
