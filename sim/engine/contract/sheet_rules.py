"""A sheet as a rule: a file's name is its value, and each of its cells is a rule as well."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel

from sim.engine.contract.sheet_cells import place_of
from sim.engine.contract.sheet_content import (
    COPIES,
    SheetContent,
    SheetName,
    StoredSheet,
    as_plain,
    digest_of,
    file_digest,
)
from sim.engine.contract.sheets import Declared, Sheet, cells_set_in, name_of
from sim.inputs.errors import InputError, MissingFile, fold, pick, shorten
from sim.inputs.forms import about
from sim.inputs.paths import locate, nearby
from sim.inputs.sheets import columns_of, read_cell, read_sheet
from sim.inputs.sheets.limits import MAX_ALL_COPIES, MAX_COPIES
from sim.inputs.values import ReadBy, coerce, show

_WITH_TAB = re.compile(r"(.+?\.\w{3,4}):([^\\/]+)")
_ALSO_COPIES = ("qty", "quantity", "count")
_SUFFIXES = (".csv", ".tsv", ".xlsx", ".ods")


class SheetRule:
    """It reads each file once, so a run keeps to one version of it."""

    def __init__(self, name: str, row_type: Any, declared: Declared) -> None:
        self.name, self.row_type, self.declared = name, row_type, declared
        self.columns = columns_of(row_type)
        if is_dataclass(row_type) and not vars(row_type)["__dataclass_params__"].frozen:
            raise InputError(
                f"all games share the rows, so declare {row_type.__name__} "  # type: ignore[union-attr]
                "with @dataclass(frozen=True), and keep what changes in the state"
            )
        self.names_read: dict[tuple[str, Path], SheetName] = {}
        self._files: dict[tuple[Path, str | None], tuple[str, list[str], SheetContent]] = {}
        self._rows: dict[str, list[Any]] = {}  # by the digest of the content

    # Whole sheets

    def read(self, typed: Any) -> SheetName:
        """The sheet that FILE or FILE:TAB names. None is the game's own."""
        if isinstance(typed, SheetName | Sheet):
            return name_of(typed) if isinstance(typed, Sheet) else typed
        declared = self.declared
        default = locate(declared.path, declared.folder)
        if typed is None:
            text, path, tab = declared.path, default, None
        elif isinstance(typed, str | os.PathLike) and (text := os.fspath(typed)).isprintable():
            path, tab = locate(text), None
            if (parts := _WITH_TAB.fullmatch(text)) and not os.path.isfile(path):  # noqa: PTH113
                path, tab = locate(parts[1]), parts[2].strip()
        else:
            raise InputError(f"{shorten(repr(typed))} is not a sheet's file, such as cards.csv")
        key = text, path
        if key not in self.names_read:
            digest, notes, content = self._file(path, tab or declared.tab)
            is_default = path == default and tab in (None, declared.tab)
            place = {"name": text, "path": str(path), "tab": tab, "is_default": is_default}
            stored = StoredSheet(**place, file_digest=digest, notes=notes, content=content)
            self.names_read[key] = SheetName(stored)
        return self.names_read[key]

    def _file(self, path: Path, tab: str | None) -> tuple[str, list[str], SheetContent]:
        if (path, tab) not in self._files:
            self._files[path, tab] = file_digest(path), *self.content_now(path, tab)
        return self._files[path, tab]

    def content_now(self, path: Path, tab: str | None) -> tuple[list[str], SheetContent]:
        """What a file holds at this moment, after the reader's notes on it."""
        headers = {"name": self.declared.name, "copies": self.declared.copies}
        try:
            found = read_sheet(Path(nearby(path)), self.row_type, tab=tab, **headers)
        except MissingFile as error:
            raise MissingFile(f"{error}; {self._instead_of(path)}") from None
        return list(found.notes), SheetContent(
            columns=list(self.columns),
            name_column=found.name_field,
            copies_column=found.copies_field,
            names=list(found.names),
            copies=list(found.copies),
            rows=[[as_plain(cells[column]) for column in self.columns] for cells in found.cells],
        )

    def _instead_of(self, path: Path) -> str:
        for folder in (path.parent, self.declared.folder):
            files = [file.name for file in folder.glob("*") if file.suffix.lower() in _SUFFIXES]
            if close := get_close_matches(path.name, files, n=1, cutoff=0.7):
                return f"did you mean {nearby(folder / close[0])}?"
        return f"it was sought in {path.parent}"

    def is_stale(self) -> bool:
        """Whether a file has changed since it was read."""
        return any(file_digest(path) != read[0] for (path, _), read in self._files.copy().items())

    # Cells

    def cell_name(self, typed: str) -> str:
        """ROW.COLUMN as a rule, in its one spelling. Only a sheet can tell if it has the row."""
        row, _, column = typed.rpartition(".")
        if not row.strip():
            raise InputError(
                f"{self.name}.{shorten(typed)} is not a cell; name a row and a column, "
                f"as in {self.name}.NAME.{[*self.columns][-1]}"
            )
        known = list(dict.fromkeys([*self.columns, COPIES]))
        headers = dict.fromkeys(map(fold, (*_ALSO_COPIES, self.declared.copies or COPIES)), COPIES)
        headers |= {fold(each.header): name for name, each in self.columns.items()}
        if fold(column) not in map(fold, known):
            column = headers.get(fold(column), column)
        with about(f"{self.name}.{shorten(typed)}"):
            column = pick(column, known, f"a column that {self.row_type.__name__} has")
        return f"{self.name}.{fold(row)}.{column}"

    def hint(self, rule: str) -> Any:
        """For `coerce`: the type of this rule, or of one of its cells."""
        if rule == self.name:
            return Annotated[Any, ReadBy(self.read)]
        column = self.columns.get(rule.rpartition(".")[2])
        hint = column.hint if column else int
        return Annotated[hint, ReadBy(lambda value: as_plain(read_cell(value, hint)))]

    # What the game gets

    def sheet(self, name: SheetName, cells: Mapping[str, Any]) -> Sheet[Any]:
        """The named sheet with these cells set."""
        content = name.stored.content
        table, copies = list(content.rows), list(content.copies)
        rows, values, taken = list(self._rows_of(name)), {}, dict[tuple[int, str], str]()
        for rule, typed in cells.items():
            with about(rule):
                row, column = place_of(rule, name)
                if taken.setdefault((row, column), rule) != rule:
                    raise InputError(f"it is the same cell as {taken[row, column]}; keep one")
                value = values[rule] = coerce(typed, self.hint(rule))
                if column == content.copies_column or column not in content.columns:
                    copies[row] = _as_copies(value, sum(copies) - copies[row])
                if column in content.columns:
                    table[row] = table[row].copy()
                    table[row][content.columns.index(column)] = value
        for row in dict.fromkeys(row for row, _ in taken):
            rows[row] = self._row(name, row, table[row])
        digest = digest_of(content.columns, content.names, copies, table) if cells else None
        return Sheet(name, rows, copies, values, digest or content.digest)

    def _rows_of(self, name: SheetName) -> list[Any]:
        content = name.stored.content
        if content.digest not in self._rows:
            rows = [self._row(name, row, cells) for row, cells in enumerate(content.rows)]
            self._rows[content.digest] = rows
        return self._rows[content.digest]

    def _row(self, name: SheetName, row: int, stored: list[Any]) -> Any:
        """A run's sheet may have been stored for other columns than the game has today."""
        content, fields = name.stored.content, {}
        cells = dict(zip(content.columns, stored, strict=True))
        with about(f"{name}, {shorten(content.names[row])}"):
            for field, column in self.columns.items():
                if field in cells:
                    fields[field] = read_cell(cells[field], column.hint)
                elif column.required:
                    raise InputError(
                        f"the run has not stored its {field}, which the game now needs"
                    )
            try:
                return self.row_type(**fields)
            except (ValueError, AssertionError) as error:  # the game's own test of a row
                raise InputError(str(error) or "the game refuses it") from None


def _as_copies(value: Any, others: int) -> int:
    if not (isinstance(value, int) and 0 <= value <= MAX_COPIES):
        raise InputError(f"{show(value)} is not a number of copies from 0 to {MAX_COPIES:,}")
    if others + value > MAX_ALL_COPIES:
        raise InputError(f"the sheet would be past the limit of {MAX_ALL_COPIES:,} copies in all")
    return value


def sheet_rules(rules: type[BaseModel]) -> dict[str, SheetRule]:
    """Those of a game's `Rules`, by name."""
    if "__sheet_rules__" not in vars(rules):
        rules.__sheet_rules__ = dict(_declared_in(rules))  # type: ignore[attr-defined]
    return vars(rules)["__sheet_rules__"]


def _declared_in(rules: type[BaseModel]) -> Iterator[tuple[str, SheetRule]]:
    if any(isinstance(field.default, Declared) for field in rules.model_fields.values()):
        rules.model_rebuild(raise_errors=False)  # the row's type may be named before it is defined
    for name, field in rules.model_fields.items():
        hint, is_declared = field.annotation, isinstance(field.default, Declared)
        if is_declared and get_origin(hint) is Sheet:
            with about(name):
                yield name, SheetRule(name, get_args(hint)[0], field.default)
        elif is_declared or Sheet in (hint, get_origin(hint)):
            raise InputError(
                f'declare a sheet as {name}: Sheet[Card] = sheet("cards.csv"), '
                "where Card is a frozen dataclass of its columns"
            )


def sheet_rule_for(rules: type[BaseModel], rule: str) -> SheetRule | None:
    """The one that this rule is, or is a cell of."""
    return sheet_rules(rules).get(rule.partition(".")[0])


def _flat(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    """TOML makes nested tables of a dotted key."""
    if isinstance(value, Mapping) and value:
        for inner, item in value.items():
            yield from _flat(f"{key}.{inner}", item)
    else:
        yield key, value


def spell_cells(
    rules: type[BaseModel], given: Mapping[Any, Any]
) -> tuple[dict[Any, Any], list[str]]:
    """`given` with each cell under its proper name, and those names."""
    sheets, spelled, cells = sheet_rules(rules), {}, []
    by_fold = {fold(name): rule for name, rule in sheets.items()}
    for typed, value in given.items():
        head, dot, _ = str(typed).partition(".")
        if sheets and dot:
            pick(head, sheets, "a sheet of this game")
        rule = by_fold.get(fold(head))
        for key, item in _flat(str(typed), value) if rule else [(typed, value)]:
            if rule and "." in key:
                cells.append(key := rule.cell_name(key.partition(".")[2]))
            if key in spelled:
                raise InputError(f"{key} is given twice; keep one")
            spelled[key] = item
    return spelled, cells


def with_sheets(rules: type[BaseModel], given: Mapping[Any, Any]) -> dict[Any, Any]:
    """`given`, with a `Sheet` in place of each sheet's name and cells."""
    values, cells = spell_cells(rules, given)
    for name, rule in sheet_rules(rules).items():
        key = next((key for key in values if fold(str(key)) == fold(name)), name)
        with about(name):
            source = rule.read(values.get(key))
        earlier = cells_set_in(values[key]) if isinstance(values.get(key), Sheet) else {}
        own = {cell: values.pop(cell) for cell in cells if cell.startswith(f"{name}.")}
        values[key] = rule.sheet(source, earlier | own)
    return values
