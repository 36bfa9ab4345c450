"""Which row is the header, and which of its cells heads each column that is wanted."""

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice

from sim.inputs.sheets.cells import alternatives, as_text
from sim.inputs.sheets.columns import Column
from sim.inputs.sheets.grid import Grid, letters, listed, quoted
from sim.inputs.sheets.limits import HEADER_ROWS, MAX_NAME_LENGTH

NAME, COPIES = "the names", "the copies"  # wanted beside the fields, and never a field's name
_USUAL = {
    NAME: ("name", "card name", "title", "card title", "card", "id"),
    COPIES: ("copies", "qty", "quantity", "count", "duplication"),
}
_ARGUMENT = {NAME: "name", COPIES: "copies"}  # of `sheet`, and the field that gets that column
_PERHAPS_COPIES = re.compile(
    r"#.*|n|cards|amount|num|number|freq(uency)?|anzahl|cantidad|copias|quantite|количество|колво"
    r"|.*(copies|qty|quantity|indeck).*|(card|deck)count|(no|num|number)?ofcards|numcards"
)


@lru_cache(maxsize=4096)
def _forms(header: str) -> tuple[str, str, str]:
    """Three ever looser forms in which headers are compared."""
    text = unicodedata.normalize("NFKC", header).casefold()
    close = re.sub(r"(?<=\w)-(?=\w)|[\s_\ufe0f]", "", text)

    def bare(text: str) -> str:
        kept = "".join(c for c in unicodedata.normalize("NFKD", text) if c.isalnum() or c == "#")
        return re.sub(r"^(\d+)(.*)", r"\2\1", kept) or close  # no field can start with a digit

    return close, bare(text), bare(re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", text))


@dataclass
class Header:
    """A row, taken as the header."""

    row: int
    texts: dict[int, str]
    found: dict[str, list[int]] = field(default_factory=dict)  # several, if it is ambiguous
    missing: list[str] = field(default_factory=list)

    @property
    def places(self) -> dict[str, int]:
        return {key: columns[0] for key, columns in self.found.items()}

    @property
    def score(self) -> int:
        return len(set(self.places.values()))

    def label(self, column: int) -> str:
        return f"column {letters(column)} ({quoted(self.texts[column])})"


class Wanted:
    """The columns to look for: the fields, the names and the copies."""

    def __init__(self, columns: dict[str, Column], name: str | None, copies: str | None) -> None:
        self.columns = columns
        self.given = {key: text for key, text in ((NAME, name), (COPIES, copies)) if text}
        self._spellings = {key: [column.header] for key, column in columns.items()}
        usual = {
            NAME: sorted(_USUAL[NAME], key=lambda text: text == "id" or text not in columns),
            COPIES: [text for text in _USUAL[COPIES] if self._may_be_whole(text)],
        }
        for key in usual:
            texts = [self.given[key]] if key in self.given else usual[key]
            self._spellings[key] = [columns[t].header if t in columns else t for t in texts]

    def _may_be_whole(self, key: str) -> bool:
        return key not in self.columns or int in alternatives(self.columns[key].hint)

    def header_in(self, grid: Grid) -> Header:
        """The first row that has all that is needed, or else the one that comes nearest."""
        rows = [self.match(grid, row) for row in islice(grid.rows, HEADER_ROWS)]
        best = max(rows, key=lambda h: (h.score, not h.missing), default=Header(0, {}))
        for header, below in zip(rows, [*rows[1:], None], strict=False):
            two_rows = below and below.row == header.row + 1 and below.score > header.score
            if not header.missing and header.score >= min(2, best.score) and not two_rows:
                return header
        return best

    def match(self, grid: Grid, row: int) -> Header:
        cells = dict(grid.rows[row])
        for column in grid.rows.get(row - 1, ()):  # a header may be merged over two rows
            if grid.merged.get((row, column)) == (row - 1, column):
                cells[column] = grid.shown(row, column)
        header = Header(row, {at: as_text(cells[at])[:MAX_NAME_LENGTH] for at in sorted(cells)})
        forms = {at: _forms(text) for at, text in header.texts.items()}
        for level in range(3):
            taken = {at for columns in header.found.values() for at in columns}
            for key in self.columns.keys() - header.found.keys():
                sought = _forms(self.columns[key].header)[level]
                if fit := [at for at in forms if forms[at][level] == sought and at not in taken]:
                    header.found[key] = fit
        for key, own in _ARGUMENT.items():
            if fit := self._first_usual(key, forms):
                header.found[key] = fit
                only_an_id = key not in self.given and forms[fit[0]][2] == "id"
                if own in self.columns and not only_an_id:
                    header.found.setdefault(own, fit)
        needed = [key for key, column in self.columns.items() if column.required]
        header.missing = [key for key in (*needed, *self.given) if key not in header.found]
        return header

    def _first_usual(self, key: str, forms: dict[int, tuple[str, str, str]]) -> list[int]:
        for text in self._spellings[key]:
            for level, sought in enumerate(_forms(text)):
                if fit := [at for at in forms if forms[at][level] == sought]:
                    return fit
        return []

    def problems(self, header: Header) -> list[str]:
        """Why this row will not do."""
        problems = [
            f"row {header.row + 1}: {listed([header.label(at) for at in columns])} "
            f"could each be {key}; rename all but one"
            for columns, key in {tuple(c): k for k, c in reversed(header.found.items())}.items()
            if len(columns) > 1
        ]
        for key in header.missing:
            problem = f"row {header.row + 1}: no column is headed {quoted(self._spellings[key][0])}"
            if (near := self._near(key, header)) is not None:
                problem += f"; is it {header.label(near)}?"
            else:
                problem += f"; the headers are {listed([*map(quoted, header.texts.values())], 12)}"
            problems.append(problem + (' (name="…" says which has the names)' * (key == "name")))
        return problems

    def _near(self, key: str, header: Header) -> int | None:
        """An unused column whose header may be a slip for this one."""
        used = set(header.places.values())
        spare = {_forms(text)[1]: at for at, text in header.texts.items() if at not in used}
        sought = _forms(self._spellings[key][0])[1]
        near = get_close_matches(sought, spare, n=1, cutoff=0.75)
        near += [t for t in spare if min(len(t), len(sought)) > 2 and (sought in t or t in sought)]
        return spare[near[0]] if near else None

    def notes(self, header: Header) -> list[str]:
        """Where the header may not have been read as it was meant."""
        places = header.places
        spare = [at for at in header.texts if at not in places.values()]
        loose = {  # such as "Cost (old)"
            at: key
            for key, at in reversed(places.items())
            if _forms(header.texts[at])[1] != _forms(header.texts[at])[2]
            and _forms(header.texts[at])[1] != _forms(self._spellings[key][0])[1]
        }
        notes = [f"{header.label(at)} is taken for {key}" for at, key in sorted(loose.items())]
        for key, column in self.columns.items():
            if key not in places and spare:
                note = f"no column is headed {quoted(column.header)}, so every row has its default"
                near = self._near(key, header)
                notes.append(note if near is None else f"{note}; is it {header.label(near)}?")
        return notes + ([] if COPIES in self.given else self._other_copies(header, spare))

    def _other_copies(self, header: Header, spare: list[int]) -> list[str]:
        texts = {at: _forms(header.texts[at])[2] for at in spare}
        others = [at for at, text in texts.items() if text in _USUAL[COPIES]]
        if COPIES in header.found:
            now = f"the copies are read from {header.label(header.places[COPIES])}"
        else:
            now = "no column has a usual header for copies"
            others += [at for at, text in texts.items() if _PERHAPS_COPIES.fullmatch(text)]
            others += [
                at
                for at, text in texts.items()
                if get_close_matches(text, _USUAL[COPIES], cutoff=0.8)
            ]
        return [
            f"{now}; if they are in column {letters(at)}, give copies={quoted(header.texts[at])}"
            for at in others[:1]
        ]
