"""A finished figure, and choosing and naming the variants that a figure has room for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from textwrap import wrap
from typing import TypeVar

from matplotlib.font_manager import findfont, get_font

from sim.inputs.errors import shorten
from sim.report.figures.style import Png, styled
from sim.report.prose.text import plain
from sim.stats.summary import Summary, VariantSummary

T = TypeVar("T")
MOST_ROWS = 20


@dataclass(frozen=True)
class Chart:
    name: str  # of its file; never a user's text
    title: str
    caption: str
    png: Png

    @property
    def path(self) -> str:
        return f"figures/{self.name}.png"


def attempt(what: str, make: Callable[[], Chart | None]) -> list[Chart | str]:
    """A chart, nothing, or a sentence on why it failed. One figure must not cost the report."""
    try:
        with styled():
            chart = make()
    except Exception as error:
        return [f"{what} is left out: {type(error).__name__}: {plain(shorten(str(error), 200))}"]
    return [chart] if chart else []


def having(summary: Summary, metric: str) -> list[VariantSummary]:
    return [each for each in summary.variants if each.metrics.get(metric)]


def highest(items: Sequence[T], key: Callable[[T], float], most: int = MOST_ROWS) -> list[T]:
    """The first item and those with the highest keys, in their own order."""
    ranked = sorted(range(1, len(items)), key=lambda index: -key(items[index]))
    return [items[index] for index in [0, *sorted(ranked[: most - 1])]] if items else []


def across_range(items: Sequence[T], key: Callable[[T], float], most: int = MOST_ROWS) -> list[T]:
    """The first item, and others evenly from the lowest key to the highest, in their own order."""
    ranked = sorted(range(1, len(items)), key=lambda index: key(items[index]))
    if len(ranked) >= most:
        ranked = [ranked[step * (len(ranked) - 1) // (most - 2)] for step in range(most - 1)]
    return [items[index] for index in [0, *sorted(ranked)]] if items else []


def chosen_note(shown: Sequence[object], among: Sequence[object], which: str) -> str:
    """A caption's last sentence, if some variants are left out."""
    if len(shown) == len(among):
        return ""
    return f" Shown are {len(shown)} of {len(among):,} variants: the first, and {which}."


def labels(
    summary: Summary, shown: Sequence[VariantSummary], width: int = 28, lines: int = 3
) -> list[str]:
    """Names, wrapped. If one has to be cut, or has letters that the font lacks, all are numbered
    as in the report's table."""
    names = [plain(each.name) for each in shown]
    if not all(fits(name, width, lines) for name in names):
        rows = {each.name: row for row, each in enumerate(summary.variants, start=1)}
        names = [f"{rows[each.name]}. {name}" for each, name in zip(shown, names, strict=True)]
    return [wrapped(name, width, lines) for name in names]


def fits(text: str, width: int, lines: int) -> bool:
    return len(_lines(text, width)) <= lines and _letters().issuperset(map(ord, text))


def wrapped(text: str, width: int, lines: int = 3) -> str:
    """Text on a few lines. If it is too long, its end stays, since names often differ there."""
    found = _lines(plain(text), width)
    if len(found) > lines:
        found = [*found[: lines - 1], "…" + plain(text)[-(len(found[0]) - 1 or 1) :]]
    return "\n".join(found)


def _lines(text: str, width: int) -> list[str]:
    broad = sum(letter.isupper() or letter in "mwжмшщыю" for letter in text) / (len(text) or 1)
    return wrap(text, max(round(width / (1 + 0.6 * broad)), 2), break_on_hyphens=False)


@cache
def _letters() -> frozenset[int]:
    return frozenset(get_font(findfont("DejaVu Sans")).get_charmap())
