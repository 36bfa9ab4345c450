"""What a sheet held when it was read. It goes wherever its name goes, so no file is read twice."""

import hashlib
import json
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from sim.inputs.paths import nearby
from sim.inputs.sheets.limits import MAX_WORKBOOK_BYTES

COPIES = "copies"  # the column that every sheet has, whatever its header


def as_plain(cell: Any) -> Any:
    """A typed cell as JSON holds it. `read_cell` turns it back."""
    if isinstance(cell, Enum):
        return cell.name.lower()
    return list(map(as_plain, cell)) if isinstance(cell, tuple) else cell


def digest_of(*parts: Any) -> str:
    """Variants are keyed and seeded by it, so it must never change."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    """Empty for anything that could not be a sheet."""
    try:
        if path.is_file() and path.stat().st_size <= MAX_WORKBOOK_BYTES:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except (OSError, ValueError):
        pass
    return ""


class SheetContent(BaseModel):
    """The cells that the game takes from a sheet."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    columns: list[str]
    name_column: str | None = None  # the one among them that has the names, if any
    copies_column: str | None = None
    names: list[str]
    copies: list[int]
    rows: list[list[Any]]

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        """A run.json may have been edited by hand."""
        even = all(len(row) == len(self.columns) for row in self.rows)
        if not (even and len(self.names) == len(self.copies) == len(self.rows) > 0):
            raise ValueError("the rows are uneven")
        return self

    @cached_property
    def digest(self) -> str:
        """The same for any two files that give the game the same."""
        return digest_of(self.columns, self.names, self.copies, self.rows)

    def cells(self, row: int) -> dict[str, Any]:
        """All of a row that can be set: its copies and its columns, but not its name."""
        cells = dict(zip(self.columns, self.rows[row], strict=True))
        cells.pop(self.name_column or "", None)
        if self.copies_column is None:
            cells.setdefault(COPIES, self.copies[row])
        return cells


class StoredSheet(BaseModel):
    """A sheet as run.json keeps it."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str  # as it was typed
    path: str
    tab: str | None  # if the name has one
    is_default: bool
    file_digest: str
    notes: list[str]
    content: SheetContent

    @cached_property
    def id(self) -> str:
        return digest_of(self.name, self.path, self.tab, self.is_default, self.content.digest)

    @property
    def note(self) -> str:
        """All of `notes` as sentences. Each starts with the file's name, which is said once."""
        file = self.notes[0].partition(": ")[0] if self.notes else ""
        later = (note.replace(f"{file}: ", "Also, ", 1) for note in self.notes[1:])
        return " ".join(n if n[-1] in ".?" else f"{n}." for n in (*self.notes[:1], *later))

    @property
    def typed(self) -> str:
        """What names it on a command line in the working folder."""
        return nearby(Path(self.path)) + (f":{self.tab}" if self.tab else "")


class SheetName(str):
    """The value of a sheet's rule. It is shown as the name that was typed, and has the content."""

    stored: StoredSheet

    def __new__(cls, stored: StoredSheet) -> Self:
        name = super().__new__(cls, stored.name)
        name.stored = stored
        return name

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.stored,)

    def __deepcopy__(self, _: Any) -> Self:
        return self
