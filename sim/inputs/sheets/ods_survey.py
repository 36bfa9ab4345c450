"""Measures the tabs of an .ods file, and cuts out what the library must not unfold.

One element can stand for a million cells. LibreOffice ends each row with thousands of blank ones,
for which the library would take about a megabyte a row.
"""

from sim.inputs.errors import InputError, fold
from sim.inputs.sheets.limits import MAX_PARTS, TooLarge, at_most
from sim.inputs.sheets.packages import PASSWORD, Attributes, Damaged, Package, Tab, Walk, chosen_tab

_TABLE, _ROW = "table:table", "table:table-row"
_CELLS = ("table:table-cell", "table:covered-table-cell")
_VALUES = {f"office:{kind}value" for kind in ("", "string-", "date-", "time-", "boolean-")}
_VALUES |= {"office:value-type"}


def _count(attributes: Attributes, name: str) -> int:
    if (count := int(attributes.get(name, 1))) < 1:
        raise Damaged(f"{name} is {count}")
    return count


class _Content(Walk):
    def __init__(self, package: Package, only: str | None) -> None:
        self.package, self.only = package, only
        self.tabs: list[Tab] = []
        self.cuts: dict[int, int] = {}  # from one offset up to another
        self.hidden_styles: set[str | None] = set()
        self.style: str | None = None
        self.tab: Tab | None = None
        self.cell: Attributes | None = None
        self.tab_from: int | None = None  # the offset of the tab's first element
        self.blank_from: int | None = None  # and of the blank cells that end the row so far
        self.row = self.rows = self.column = self.cell_from = self.cell_depth = 0
        self.characters, self.has_paragraph, self.has_text = 0, False, False
        self.in_paragraph = False

    def start(self, tag: str, attributes: Attributes) -> None:
        if self.tab is None:
            self._outside(tag, attributes)
            return
        self.tab_from = self.tab_from or self.offset
        if tag == _TABLE or (self.cell is not None and tag in (_ROW, *_CELLS)):
            raise Damaged("a table is inside a table")
        if self.cell is not None:
            if self.depth == self.cell_depth + 1:  # a comment's paragraphs are deeper
                self.in_paragraph = tag == "text:p"
                self.has_paragraph |= self.in_paragraph
            self.characters += _count(attributes, "text:c")
        elif tag == _ROW:
            self.rows = _count(attributes, "table:number-rows-repeated")
            self.column, self.blank_from = 0, None
        elif tag in _CELLS:
            self.cell, self.cell_from, self.cell_depth = attributes, self.offset, self.depth
            self.characters = sum(map(len, attributes.values()))
            self.has_paragraph = self.has_text = self.in_paragraph = False

    def _outside(self, tag: str, attributes: Attributes) -> None:
        if tag == "style:style":
            self.style = attributes.get("style:name")
        elif tag == "style:table-properties" and attributes.get("table:display") == "false":
            self.hidden_styles.add(self.style)
        elif tag == _TABLE:
            hidden = attributes.get("table:style-name", "") in self.hidden_styles
            self.tab = Tab(attributes.get("table:name", ""), hidden)
            self.row, self.tab_from = 0, None

    def text(self, text: str) -> None:
        self.characters += len(text)
        self.has_text |= self.in_paragraph and not text.isspace()

    def end(self, tag: str) -> None:
        if self.tab is None:
            return
        if tag in _CELLS and self.cell is not None:
            self._end_cell(self.tab, self.cell)
            self.cell = None
        elif tag == _ROW:
            self.row += self.rows
            if self.blank_from is not None:
                self.cuts[self.blank_from] = self.offset
        elif tag == _TABLE:
            if self._is_read(self.tab):
                self.package.admit(self.tab)
            elif self.tab_from is not None:
                self.cuts[self.tab_from] = self.offset
            self.tabs.append(self.tab)
            at_most(MAX_PARTS, len(self.tabs), "parts in a workbook")
            self.tab = None

    def _is_read(self, tab: Tab) -> bool:
        asked = self.only is None or fold(self.only) == fold(tab.name)
        return asked and bool(tab.name) and not tab.fault

    def _end_cell(self, tab: Tab, cell: Attributes) -> None:
        columns, first = _count(cell, "table:number-columns-repeated"), (self.row, self.column)
        self.column += columns
        if tab.fault:
            return
        down = _count(cell, "table:number-rows-spanned")
        across = _count(cell, "table:number-columns-spanned")
        if down * across > 1:
            tab.merges.append((first, (first[0] + down - 1, first[1] + across - 1)))
        stored = not _VALUES.isdisjoint(cell)
        if not (stored or self.has_text or "table:formula" in cell):
            self.blank_from = self.blank_from or self.cell_from
            return
        self.blank_from, last = None, (self.row + self.rows - 1, self.column - 1)
        try:
            self.package.fill(tab, last, self.characters * self.rows * columns)
        except TooLarge as error:
            tab.fault = str(error)
        if not stored and (self.has_text or not self.has_paragraph):  # "" is an empty paragraph
            tab.unstored.append((first, last))


def survey_ods(package: Package, only: str | None) -> list[Tab]:
    """All tabs, or the one that is asked for. The cells of those without a fault are kept."""
    if "encrypted-package" in package or b"encryption-data" in package.keep(
        "META-INF/manifest.xml"
    ):
        raise InputError(PASSWORD)
    if b"opendocument.spreadsheet" not in package.keep("mimetype"):
        raise InputError("it is another kind of document; save the sheet as .xlsx, .ods or .csv")
    content, xml = _Content(package, only), package.read("content.xml")
    content.over(xml)
    pieces, at = [], 0
    for start, end in sorted(content.cuts.items()):
        if start >= at:
            pieces.append(xml[at:start])
            at = end
    package.kept["content.xml"] = b"".join([*pieces, xml[at:]])
    tabs = {tab.name: tab for tab in content.tabs if tab.name}
    return list(tabs.values()) if only is None else [tabs[chosen_tab(only, list(tabs))]]
