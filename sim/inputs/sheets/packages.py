"""A workbook is a zip file of XML parts. This unpacks and walks them, within the limits."""

import io
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import BinaryIO
from xml.parsers import expat

from sim.inputs.errors import InputError, fold
from sim.inputs.sheets.grid import Spot, check_spot, listed, quoted
from sim.inputs.sheets.limits import (
    MAX_CELLS,
    MAX_CHARACTERS,
    MAX_PARTS,
    MAX_UNPACKED_BYTES,
    MAX_WORKBOOK_BYTES,
    at_most,
)

Area = tuple[Spot, Spot]  # the first cell and the last
Attributes = dict[str, str]
PASSWORD = "it has a password; save a copy without one"
_DEEPEST = 100
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)


class Damaged(InputError):
    def __init__(self, reason: object) -> None:
        super().__init__(
            f"it is a damaged workbook ({quoted(reason, 80)[1:-1]}); "
            "open it in a spreadsheet program and save it again"
        )


@dataclass
class Tab:
    """What a walk over a tab found: its size, and what the library does not tell."""

    name: str
    hidden: bool = False
    height: int = 0
    width: int = 0
    characters: int = 0
    merges: list[Area] = field(default_factory=list)
    unstored: list[Area] = field(default_factory=list)  # cells whose value was never stored
    fault: str | None = None


def chosen_tab(typed: str, names: list[str]) -> str:
    fits = [typed] if typed in names else [name for name in names if fold(name) == fold(typed)]
    if len(fits) != 1:
        raise InputError(f"it has no tab {quoted(typed)}, only {listed([*map(quoted, names)], 20)}")
    return fits[0]


class Package:
    """The library is given only the parts that were kept, so it meets nothing unmeasured."""

    def __init__(self, file: BinaryIO) -> None:
        at_most(MAX_WORKBOOK_BYTES, file.seek(0, io.SEEK_END), "bytes in a workbook")
        file.seek(0)
        entries = sum(block.count(b"PK\1\2") for block in iter(lambda: file.read(1 << 20), b""))
        at_most(MAX_PARTS, entries, "parts in a workbook")  # before zipfile lists them all
        try:
            self._zip = zipfile.ZipFile(file)
        except _BROKEN_ZIP as error:
            raise Damaged(error) from None
        self._parts = {i.filename.replace("\\", "/").lower(): i for i in self._zip.infolist()}
        self.kept: dict[str, bytes] = {}
        self._bytes = self._cells = self._characters = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str) -> bytes:
        if (part := self._parts.get(name.lower())) is None:
            raise Damaged(f"{name} is missing")
        at_most(MAX_UNPACKED_BYTES, self._bytes + part.file_size, "bytes when unpacked")
        self._bytes += part.file_size
        if part.flag_bits & 1:
            raise InputError(PASSWORD)
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Damaged("it is packed in an unusual way")
        try:
            with self._zip.open(part) as file:
                return file.read(part.file_size + 1)  # so a false size fails the checksum
        except _BROKEN_ZIP as error:
            raise Damaged(error) from None

    def keep(self, name: str) -> bytes:
        self.kept[name] = self.read(name)
        return self.kept[name]

    def fill(self, tab: Tab, last: Spot, characters: int) -> None:
        """Count filled cells, of which `last` is the furthest from A1."""
        if last[0] >= tab.height or last[1] >= tab.width:
            check_spot(*last)
            tab.height, tab.width = max(tab.height, last[0] + 1), max(tab.width, last[1] + 1)
            cells = self._cells + tab.height * tab.width
            at_most(MAX_CELLS, cells, "cells, counted from A1 to the last filled row and column")
        tab.characters += characters
        at_most(MAX_CHARACTERS, self._characters + tab.characters, "characters in all")

    def admit(self, tab: Tab) -> None:
        self._cells += tab.height * tab.width
        self._characters += tab.characters

    def repacked(self) -> io.BytesIO:
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as packed:
            for name in list(self.kept):
                packed.writestr(name, self.kept.pop(name))
        file.seek(0)
        return file


class Walk:
    """One pass over a part, in constant memory. A subclass says what to do at each step."""

    def start(self, tag: str, attributes: Attributes) -> None:
        pass

    def end(self, tag: str) -> None:
        pass

    def text(self, text: str) -> None:
        pass

    @property
    def offset(self) -> int:
        """In bytes, of the tag that is at hand."""
        return self._parser.CurrentByteIndex

    def over(self, xml: bytes, rename: Callable[[str], str] = str) -> None:
        self.depth = 0

        def start(tag: str, attributes: Attributes) -> None:
            self.depth += 1
            if self.depth > _DEEPEST:
                raise Damaged("its XML is nested too deeply")
            self.start(rename(tag), attributes)

        def end(tag: str) -> None:
            self.end(rename(tag))
            self.depth -= 1

        def refuse(*_: object) -> None:
            raise Damaged("its XML defines entities")

        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = self.text
        parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
        try:
            parser.Parse(xml, True)
        except InputError:
            raise
        except (expat.ExpatError, ValueError, LookupError) as error:  # a count that is no number
            raise Damaged(error) from None
