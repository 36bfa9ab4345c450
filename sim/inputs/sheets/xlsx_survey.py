"""Measures the tabs of an .xlsx file, before the library builds each as a full rectangle."""

import posixpath
import re
from functools import lru_cache

from sim.inputs.errors import InputError
from sim.inputs.sheets.grid import Spot
from sim.inputs.sheets.limits import MAX_CELLS, MAX_PARTS, TooLarge, at_most
from sim.inputs.sheets.packages import Area, Attributes, Damaged, Package, Tab, Walk, chosen_tab

_REFERENCE = re.compile(r"\$?([A-Za-z]{1,5})\$?([1-9][0-9]{0,9})")


@lru_cache(maxsize=256)
def _local(tag: str) -> str:
    return tag.rpartition(":")[2]


def _spot(reference: str) -> Spot:
    if not (match := _REFERENCE.fullmatch(reference)):
        raise Damaged(f"{reference} is not a cell")
    column = 0
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


class _Elements(Walk):
    """The attributes of each element with one of some names."""

    def __init__(self, xml: bytes, *tags: str) -> None:
        self.found: dict[str, list[Attributes]] = {tag: [] for tag in tags}
        self.over(xml, _local)

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag in self.found:
            self.found[tag].append({_local(key): value for key, value in attributes.items()})
            at_most(MAX_PARTS, len(self.found[tag]), "parts in a workbook")


class _SharedTexts(Walk):
    """The length of each text that cells refer to by its number."""

    def __init__(self) -> None:
        self.lengths: list[int] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "si":
            self.lengths.append(0)
        elif tag == "sst":  # the library sets memory aside for as many as are announced
            at_most(MAX_CELLS, int(attributes.get("uniqueCount") or 0), "cells")

    def text(self, text: str) -> None:
        if self.lengths:
            self.lengths[-1] += len(text)


class _Cells(Walk):
    def __init__(self, package: Package, tab: Tab, lengths: list[int]) -> None:
        self.package, self.tab, self.lengths = package, tab, lengths
        self.row, self.column = 0, -1
        self.cell: Attributes | None = None
        self.inside: set[str] = set()
        self.in_value, self.value = False, ""
        self.zeros: list[Area] = []  # formulas whose stored value is 0
        self.calculated = False  # whether any formula has another value

    def start(self, tag: str, attributes: Attributes) -> None:
        if self.cell is not None:
            if tag in ("c", "row"):
                raise Damaged("a cell is inside a cell")
            self.inside.add(tag)
            self.in_value = tag == "v"
        elif tag == "c":
            self.cell, self.inside, self.value = attributes, set(), ""
        elif tag == "row" and "r" in attributes:
            self.row = _spot("A" + attributes["r"])[0]
        elif tag == "mergeCell":
            corners = attributes["ref"].split(":")
            self.tab.merges.append((_spot(corners[0]), _spot(corners[-1])))

    def text(self, text: str) -> None:
        if self.in_value:
            self.value += text

    def end(self, tag: str) -> None:
        self.in_value = False
        if tag == "row":
            self.row, self.column = self.row + 1, -1
        elif tag == "c" and self.cell is not None:
            spot = _spot(self.cell["r"]) if "r" in self.cell else (self.row, self.column + 1)
            self.column = spot[1]
            if self.inside:
                self._filled(spot, self.cell.get("t"))
            self.cell = None

    def _filled(self, spot: Spot, kind: str | None) -> None:
        shared = kind == "s" and "v" in self.inside
        self.package.fill(self.tab, spot, self.lengths[int(self.value)] if shared else 0)
        if "f" not in self.inside or "is" in self.inside:
            return
        if self.value == "0":
            self.zeros.append((spot, spot))
        elif self.value or (kind == "str" and "v" in self.inside):
            self.calculated = True
        else:
            self.tab.unstored.append((spot, spot))


def _links(package: Package, part: str) -> list[tuple[str, str, str]]:
    """The id, the kind and the path of each part that this one refers to."""
    folder, name = posixpath.split(part)
    xml = package.keep(posixpath.join(folder, "_rels", f"{name}.rels"))
    return [
        (
            link.get("Id", ""),
            posixpath.basename(link.get("Type", "")),
            posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in _Elements(xml, "Relationship").found["Relationship"]
    ]


def survey_xlsx(package: Package, only: str | None) -> list[Tab]:
    """The tabs with cells, or the one that is asked for. Those without a fault are kept."""
    mains = [path for _, kind, path in _links(package, "") if kind == "officeDocument"]
    if not mains or not re.fullmatch(r"xl/[^/]*\.xml", mains[0], re.I):
        raise InputError("it is another kind of document; save the sheet as .xlsx, .ods or .csv")
    book = _Elements(package.keep(mains[0]), "sheet", "calcPr").found
    paths = {key: path for key, kind, path in _links(package, mains[0]) if kind == "worksheet"}
    sheets = {s.get("name", ""): s for s in book["sheet"] if s.get("id") in paths}
    texts = _SharedTexts()
    for part, walk in (("xl/sharedStrings.xml", texts), ("xl/styles.xml", Walk())):
        if part in package:
            walk.over(package.keep(part), _local)
    walks = []
    for name in sheets if only is None else [chosen_tab(only, list(sheets))]:
        tab = Tab(name, hidden=sheets[name].get("state", "visible") != "visible")
        walks.append(cells := _Cells(package, tab, texts.lengths))
        try:
            cells.over(xml := package.read(path := paths[sheets[name]["id"]]), _local)
        except TooLarge as error:
            tab.fault = str(error)
        else:
            package.kept[path] = xml
            package.admit(tab)
    # Some scripts store 0 for every formula, and ask for all to be calculated on opening.
    stale = any(calc.get("fullCalcOnLoad") in ("1", "true") for calc in book["calcPr"])
    if stale and not any(cells.calculated for cells in walks):
        for cells in walks:
            cells.tab.unstored += cells.zeros
    return [cells.tab for cells in walks]
