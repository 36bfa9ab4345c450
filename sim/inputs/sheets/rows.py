"""The rows below a header, typed, named and counted."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from sim.inputs.errors import InputError, fold
from sim.inputs.sheets.asides import Asides
from sim.inputs.sheets.cells import as_text, read_cell
from sim.inputs.sheets.grid import Grid, letters, listed, place, quoted
from sim.inputs.sheets.headers import COPIES, NAME, Header, Wanted
from sim.inputs.sheets.limits import MAX_ALL_COPIES, MAX_COPIES, MAX_NAME_LENGTH
from sim.inputs.sheets.numbers import decimal_mark

_STRUCK_OUT = re.compile(r"#(?!\d)|//|--")  # how a programmer takes a line out of use


@dataclass(frozen=True)
class SheetRows:
    names: tuple[str, ...]  # no two are the same to `fold`
    copies: tuple[int, ...]
    cells: tuple[dict[str, Any], ...]  # a value for every field
    tab: str | None
    notes: tuple[str, ...]  # what the user should be told
    name_field: str | None = None  # the field that is read from the column of names
    copies_field: str | None = None  # and from the column of copies


@dataclass
class _Row:
    at: int
    name: str
    copies: int
    cells: dict[str, Any]


def _rows(numbers: list[int]) -> str:
    return ("rows " if len(numbers) > 1 else "row ") + listed([str(row + 1) for row in numbers])


class RowReader:
    """Reads on past a bad cell, so that `problems` has them all."""

    def __init__(self, grid: Grid, header: Header, wanted: Wanted) -> None:
        self.grid, self.header, self.wanted = grid, header, wanted
        self.places, self.columns = header.places, wanted.columns
        self.body = [row for row in grid.rows if row > header.row]
        self.marks = {
            at: decimal_mark(grid.rows[row].get(at) for row in self.body)
            for at in self.places.values()
        }
        self.name_field, self.copies_field = self._field_for(NAME), self._field_for(COPIES)
        self.problems: list[str] = []
        self.notes = [*grid.notes, *wanted.notes(header)]

    def _field_for(self, key: str) -> str | None:
        if key not in self.places:
            return "copies" if key == COPIES and self._counts("copies") else None
        return next((f for f in self.columns if self.places.get(f) == self.places[key]), None)

    def _counts(self, field: str | None) -> bool:
        """Whether this field has a default that can be a number of copies."""
        return field in self.columns and type(self.columns[field].default) is int

    def read(self) -> SheetRows:
        listed_rows = self._listed_rows()
        self._check_widths(listed_rows)
        rows = [row for at in listed_rows if (row := self._row(at))]
        if NAME not in self.places:
            self._find_names(rows)
        rows = self._without_repeats(rows)
        self._note_doubts(rows)
        if not rows and not self.problems:
            self.problems.append(f"there are no rows below the header in row {self.header.row + 1}")
        if sum(row.copies for row in rows) > MAX_ALL_COPIES:
            self.problems.append(f"it is past the limit of {MAX_ALL_COPIES:,} copies in all")
        return SheetRows(
            names=tuple(row.name for row in rows),
            copies=tuple(row.copies for row in rows),
            cells=tuple(row.cells for row in rows),
            tab=self.grid.tab,
            notes=tuple(self.notes),
            name_field=self.name_field,
            copies_field=self.copies_field,
        )

    def _listed_rows(self) -> list[int]:
        asides, kept = Asides(self.grid, self.header), []
        left_out: dict[str, list[int]] = {}
        headers = {fold(self.header.texts[at]) for at in self.places.values()}
        for row in self.body:
            texts = {fold(v) for v in self.grid.rows[row].values() if isinstance(v, str)}
            if len(texts & headers) >= min(2, len(headers)):
                again = self.wanted.match(self.grid, row)
                if again.found == self.header.found:
                    continue
                if not again.missing:
                    self.problems.append(
                        f"row {row + 1} is a second header, with other columns than row "
                        f"{self.header.row + 1}; give each table a tab or a file of its own"
                    )
                    break
            if (kind := asides.kind(row)) is None:
                kept.append(row)
            elif kind:
                left_out.setdefault(kind, []).append(row)
        for kind, rows in left_out.items():
            cells = self.grid.rows[rows[0]]
            first = cells.get(self.places.get(NAME, -1), next(iter(cells.values())))
            self.notes.append(f"left out as {kind}: {_rows(rows)}, from {quoted(as_text(first))}")
        if doubtful := asides.doubtful:
            self.notes.append(
                f"read as part of the list, though it looks like totals: {_rows(doubtful)}; "
                'to leave a row out, delete it or name it "Total"'
            )
        return kept

    def _check_widths(self, rows: list[int]) -> None:
        """In a text file, a separator too many or too few moves cells into the wrong columns."""
        widths = self.grid.widths
        if not widths:
            return
        width, uneven = widths[self.header.row], []
        all_alike = len({widths[row] for row in rows}) == 1
        for row in rows:
            if (last := max(self.grid.rows[row])) >= width:
                self.problems.append(
                    f"{place(row, last)}: {quoted(self.grid.rows[row][last])} is past the last "
                    "header; if a cell has the separator in it, put that cell in double quotes"
                )
            elif widths[row] <= max(self.places.values()) or (
                widths[row] > width and not all_alike
            ):
                uneven.append(row)
        if uneven:
            self.notes.append(
                f"the header has {width} cells, unlike {_rows(uneven)}; "
                "check that each value is in its column"
            )

    def _row(self, row: int) -> _Row | None:
        values: dict[str, Any] = {}
        faults: dict[int, str] = {}
        for key in (NAME, COPIES, *self.columns):
            try:
                values[key] = self._value(row, key, values)
            except InputError as error:
                faults[self.places[key]] = faults.get(self.places[key], str(error))
        if faults and self._has_only_a_name(row) and NAME in values:
            self.problems.append(
                f"row {row + 1}: {quoted(values[NAME])} has nothing in "
                f"{listed([self.header.label(at) for at in sorted(faults)])}; fill the row in, "
                'or if it is a heading, start it with "# "'
            )
        else:
            for at in sorted(faults):
                self.problems.append(f"row {row + 1}, {self.header.label(at)}: {faults[at]}")
        return None if faults else _Row(row, values.pop(NAME), values.pop(COPIES), values)

    def _has_only_a_name(self, row: int) -> bool:
        return list(self.grid.rows[row]) == [self.places.get(NAME)]

    def _value(self, row: int, key: str, earlier: dict[str, Any]) -> Any:
        at = self.places.get(key, -1)
        value, mark = self.grid.shown(row, at), self.marks.get(at)
        if value is not None and (source := self.grid.merged.get((row, at), (row, at))[1]) != at:
            raise InputError(f"it is merged with column {letters(source)}; give each its own value")
        if key == NAME:
            return _name(value) if key in self.places else ""
        if key == COPIES:
            if value is not None:
                return _copies(value, mark)
            return self.columns[f].default if (f := self.copies_field) and self._counts(f) else 1
        if key == self.copies_field:
            value = earlier.get(COPIES, value)
        elif key == self.name_field and isinstance(value, str):
            value = earlier.get(NAME, value)  # so that `cards[card.name]` finds it
        if value is None and not self.columns[key].required:
            return self.columns[key].default
        return read_cell(value, self.columns[key].hint, mark)

    def _find_names(self, rows: list[_Row]) -> None:
        """With no column of names, the first text that tells the rows apart, or else a count."""
        advice = 'to choose a column, give name="…"'
        for key in (key for key, column in self.columns.items() if column.hint is str):
            names = [" ".join(row.cells[key].split()) for row in rows]
            fit = {fold(name) for name in names if 0 < len(name) <= MAX_NAME_LENGTH}
            if key in self.places and len(fit) == len(rows):
                self.name_field = key
                self.notes.append(
                    f"the rows are named by {self.header.label(self.places[key])}; {advice}"
                )
                break
        else:
            names = [str(number + 1) for number in range(len(rows))]
            self.notes.append(
                f"no column has names, so the rows are named 1, 2 and so on; {advice}"
            )
        for row, name in zip(rows, names, strict=True):
            row.name = name

    def _without_repeats(self, rows: list[_Row]) -> list[_Row]:
        """Rows that agree in everything are copies of one. Any other repeated name is refused."""
        firsts: dict[str, _Row] = {}
        repeats = []
        compared = [key for key in self.columns if key not in (self.name_field, self.copies_field)]
        for row in rows:
            if (first := firsts.setdefault(fold(row.name), row)) is row:
                continue
            if differ := [key for key in compared if row.cells[key] != first.cells[key]]:
                self.problems.append(
                    f"row {row.at + 1}, {self.header.label(self.places[NAME])}: the name "
                    f"{quoted(row.name)} is ambiguous, as row {first.at + 1} has it with another "
                    f'{differ[0]}; rename one, or name the rows by another column with name="…"'
                )
                continue
            repeats.append(row.at)
            first.copies += row.copies
            if self.copies_field:
                hint = self.columns[self.copies_field].hint
                first.cells[self.copies_field] = read_cell(first.copies, hint)
        if repeats:
            self.notes.append(f"counted as more copies of an equal row above: {_rows(repeats)}")
        return list(firsts.values())

    def _note_doubts(self, rows: list[_Row]) -> None:
        bare = [row for row in rows if self._has_only_a_name(row.at)]
        if 0 < len(bare) < len(rows):
            self.notes.append(
                f"read with only a name: {_rows([row.at for row in bare])}, from "
                f'{quoted(bare[0].name)}; to leave out a heading, start it with "# "'
            )
        if marked := [row for row in rows if _STRUCK_OUT.match(row.name)]:
            self.notes.append(
                f"read as part of the list in spite of the mark: {_rows([r.at for r in marked])}, "
                f"from {quoted(marked[0].name)}; to leave a row out, delete it or give it 0 copies"
            )
        for key, column in self.columns.items():
            if column.default is True and key in self.places and all(r.cells[key] for r in rows):
                blanks = [r.at for r in rows if self.grid.shown(r.at, self.places[key]) is None]
                if 0 < len(blanks) < len(rows):
                    self.notes.append(
                        f"{key} is yes in every row, as its default makes the blanks yes: "
                        + _rows(blanks)
                    )


def _name(value: Any) -> str:
    name = unicodedata.normalize("NFC", " ".join(read_cell(value, str).split()))
    if not name:
        raise InputError("the row has no name; give it one, or empty the row")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"it is past the limit of {MAX_NAME_LENGTH} characters in a name")
    return name


def _copies(value: Any, mark: str | None) -> int:
    if isinstance(value, str) and (times := re.fullmatch(r"[xX×] ?(\d+)|(\d+) ?[xX×]", value)):
        value = times[1] or times[2]
    copies: int = read_cell(value, int, mark)
    if not 0 <= copies <= MAX_COPIES:
        raise InputError(f"{quoted(copies)} is not a number of copies from 0 to {MAX_COPIES:,}")
    return copies
