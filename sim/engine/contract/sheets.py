"""A card sheet as a game sees it: `cards: Sheet[Card] = sheet("cards.csv")`."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Self, TypeVar

from pydantic import BaseModel, Field
from pydantic_core import core_schema

from sim.engine.contract.sheet_content import SheetName
from sim.inputs.errors import InputError, pick

Row = TypeVar("Row")


class _ByName(dict[Any, Any]):
    """The rows. A number is a place, so that `rng.choice` can draw from a sheet."""

    sheet_name: str
    rows: tuple[Any, ...]

    def __missing__(self, key: Any) -> Any:
        if isinstance(key, int):
            return self.rows[key]
        what = f"a name in {self.sheet_name}"
        try:
            near = pick(str(key), self, what)
        except InputError as error:
            raise KeyError(str(error)) from None
        raise KeyError(f"{key} is not {what}; did you mean {near}?")


class Sheet(Generic[Row]):
    """The rows of a sheet, in order and by name. It cannot change, so it is never copied."""

    # The methods that play calls are those of a dict and a tuple, with no Python in between.
    __slots__ = (
        *("__getitem__", "__iter__", "__len__", "get"),
        *("names", "rows", "copies", "_deck", "_name", "_cells", "_digest"),
    )
    names: tuple[str, ...]
    rows: tuple[Row, ...]
    copies: Mapping[str, int]  # by name
    _deck: tuple[Row, ...]
    _name: SheetName
    _cells: dict[str, Any]
    _digest: str

    if TYPE_CHECKING:

        def __getitem__(self, name: str | int) -> Row: ...
        def __iter__(self) -> Iterator[Row]: ...
        def __len__(self) -> int: ...
        def get(self, name: str, otherwise: Any = None, /) -> Row | Any: ...

    def __init__(
        self,
        name: SheetName,
        rows: Sequence[Row],
        copies: Sequence[int],
        cells: dict[str, Any],
        digest: str,
    ) -> None:
        """`cells` were set on top of the file's. `rows`, `copies` and `digest` include them."""
        names, rows = tuple(name.stored.content.names), tuple(rows)
        by_name = _ByName(zip(names, rows, strict=True))
        by_name.sheet_name, by_name.rows = name, rows
        values = {
            "__getitem__": by_name.__getitem__,
            "__iter__": rows.__iter__,
            "__len__": rows.__len__,
            "get": by_name.get,
            "names": names,
            "rows": rows,
            "copies": MappingProxyType(dict(zip(names, copies, strict=True))),
            "_deck": tuple(row for row, n in zip(rows, copies, strict=True) for _ in range(n)),
            "_name": name,
            "_cells": cells,
            "_digest": digest,
        }
        for slot, value in values.items():
            object.__setattr__(self, slot, value)

    def deck(self) -> list[Row]:
        """A new list, with each row as often as its copies say."""
        return list(self._deck)

    def __contains__(self, item: object) -> bool:
        """Takes a name or a row."""
        return item in self.copies if isinstance(item, str) else item in self.rows

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError("a sheet cannot be changed; keep what changes in the state")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sheet):
            return NotImplemented
        return self._digest == other._digest and type(self.rows[0]) is type(other.rows[0])

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        return f"<Sheet {self._name}: {len(self.rows)} rows>"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _: Any) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Sheet, (self._name, self.rows, [*self.copies.values()], self._cells, self._digest)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> Any:
        """In `model_dump_json`, which caches are keyed by, a sheet stands for its content."""
        dump = core_schema.plain_serializer_function_ser_schema(digest_in, when_used="json")
        return core_schema.is_instance_schema(cls, serialization=dump)


@dataclass(frozen=True)
class Declared:
    """The arguments of `sheet`, and the folder of the file that called it."""

    path: str
    folder: Path
    tab: str | None
    name: str | None
    copies: str | None


def sheet(
    path: str | os.PathLike[str],
    *,
    doc: str = "",
    tab: str | None = None,
    name: str | None = None,
    copies: str | None = None,
) -> Any:
    """Declare a rule whose value is a sheet. `path` starts from the game's file.

    `name` and `copies` are the headers of those two columns, if the usual ones do not find them.
    """
    file = sys._getframe(1).f_globals.get("__file__")
    folder = Path(file).absolute().parent if file else Path.cwd()
    declared = Declared(os.fspath(path), folder, tab, name, copies)
    return Field(declared, description=doc, json_schema_extra={"kind": "variant"})


def sheets_in(rules: BaseModel) -> dict[str, Sheet[Any]]:
    """By the name of their rule."""
    values = ((name, vars(rules).get(name)) for name in type(rules).model_fields)
    return {name: value for name, value in values if isinstance(value, Sheet)}


def row_names(rules: Any) -> dict[int, str]:
    """The name of each row of these rules' sheets, by its `id`. Its field need not be `name`."""
    sheets = sheets_in(rules).values() if isinstance(rules, BaseModel) else ()
    return {id(row): n for each in sheets for row, n in zip(each.rows, each.names, strict=True)}


def notes_on_sheets(rules: BaseModel) -> list[str]:
    """Where a file may not have been read as it was meant, in one note for each sheet."""
    notes = (each._name.stored.note for each in sheets_in(rules).values())
    return [note for note in dict.fromkeys(notes) if note]


def name_of(sheet: Sheet[Any]) -> SheetName:
    return sheet._name


def cells_set_in(sheet: Sheet[Any]) -> dict[str, Any]:
    """By their names as rules, such as cards.gold.cost."""
    return sheet._cells


def digest_in(sheet: Sheet[Any]) -> str:
    """Of its content, with any cells that were set."""
    return sheet._digest
