"""A table whose rows are not the variants. templates/grid.html and grid.md show it."""

from dataclasses import dataclass
from typing import NamedTuple


class Entry(NamedTuple):
    """A cell: plain text, with smaller text under it."""

    text: str
    small: str = ""
    marked: bool = False


@dataclass(frozen=True)
class Grid:
    title: str  # a sentence
    headings: list[str]
    rows: list[list[Entry]]  # the first entry of each names it
    key: str = ""
    folded: bool = True  # on the page. Markdown cannot fold, and leaves such a table out
    shorter: "Grid | None" = None  # what Markdown shows in its place, as it cannot scroll either
