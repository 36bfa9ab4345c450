"""The parts of a report, in a form that both the page and the Markdown file are made from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil

from sim.report.figures.chart import Chart, attempt
from sim.report.pages.grids import Grid
from sim.report.prose import headline
from sim.report.prose.differences import finding, subject
from sim.report.prose.explanations import Glossary
from sim.report.prose.headline import Column
from sim.report.prose.metric_words import noun
from sim.report.prose.no_difference import no_difference, other_kinds
from sim.report.prose.standing import not_compared
from sim.report.prose.text import Statement, listed, named
from sim.report.prose.topics import rank_of, what_moved
from sim.stats.changes import main_changes
from sim.stats.summary import Summary
from sim.studies.trust_in_leads import trusted

MOST_MINOR = 4  # findings on counters and the like, for one change
MOST_CHANGES = 200
MOST_COLUMNS = 7
MOST_CELLS = 1500  # in a folded table; summary.csv has everything


@dataclass(frozen=True)
class Points:
    """A list of statements. On the page, one that is `folded` opens with a click."""

    title: str
    statements: list[Statement]
    folded: bool = False
    gist: str = ""


@dataclass(frozen=True)
class Numbers:
    """All variants by some metrics."""

    columns: list[Column]
    title: str = ""  # if it has one, the page folds it
    key: str = ""

    @property
    def in_markdown(self) -> bool:
        """Markdown cannot fold, so it leaves out the tables that a figure already shows."""
        return not self.title or self.columns[0].info.group == "counters"

    @property
    def tables(self) -> list[list[Column]]:
        """The columns, shared evenly among as few tables as fit a page."""
        width = ceil(len(self.columns) / ceil(len(self.columns) / MOST_COLUMNS))
        return [self.columns[first : first + width] for first in range(0, len(self.columns), width)]


Block = str | Chart | Points | Numbers | Grid | Glossary  # a string is a paragraph


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: list[Block]
    short: str = ""  # in the list of contents


def charts(summary: Summary, *makers: Callable[[Summary], Chart | None]) -> list[Block]:
    return [block for make in makers for block in attempt("A figure", partial(make, summary))]


def numbers(summary: Summary, metrics: list[str], title: str = "") -> list[Block]:
    """A table that is folded under a `title` is for looking things up, and so has every number."""
    columns = headline.columns(summary, metrics, misleading_too=bool(title))
    if title and len(columns) * len(summary.variants) > MOST_CELLS:
        return []
    return [Numbers(columns, title)] if columns else []


def change_by_change(summary: Summary) -> list[Block]:
    changes = main_changes(trusted(summary))
    blocks: list[Block] = []
    for change in changes[:MOST_CHANGES]:
        told = what_moved(change)
        shifts = [shift for _, shift in told]
        shown = told[: sum(not rank_of(shift.info) for shift in shifts) + MOST_MINOR]
        statements = [finding(*pair) for pair in shown]
        if left_out := len(told) - len(shown):
            statements.append(Statement(f"summary.json has {left_out} more, on counters."))
        statements += filter(None, [no_difference([change])])
        statements += [*other_kinds(summary, change), *not_compared(change)]
        gist = (
            f"differs in {listed([noun(s.info) for s in shifts], 2)}"
            if shifts
            else "no difference found"
        )
        title = f"{subject(change)} against {named(change.against)}"
        blocks.append(Points(title, statements, folded=True, gist=gist))
    if len(changes) > MOST_CHANGES:
        blocks.append(f"summary.json has the other {len(changes) - MOST_CHANGES:,}.")
    return [Points("Change by change", []), *blocks] if blocks else []
