"""The parts of a report, in a form that both the page and the Markdown file are made from."""

from dataclasses import dataclass

from sim.report import headline
from sim.report.changes import main_changes
from sim.report.figures.plate import Plate
from sim.report.headline import Column
from sim.report.text import counted, listed, named, plain
from sim.report.topics import rank_of, telling
from sim.report.wording import Statement, finding, no_difference
from sim.stats.results import Summary

MOST_MINOR = 4  # findings on counters and the like, for one change
MOST_COUNTERS = 24


@dataclass(frozen=True)
class Points:
    """A list of statements. On the page, one that is `folded` opens with a click."""

    title: str
    statements: list[Statement]
    folded: bool = False
    gist: str = ""


@dataclass(frozen=True)
class Numbers:
    """A table of all variants by some metrics."""

    columns: list[Column]
    title: str = ""  # if it has one, the page folds it
    key: str = ""
    in_markdown: bool = True  # which cannot fold


@dataclass(frozen=True)
class Glossary:
    title: str
    entries: list[tuple[str, str]]


Block = str | Plate | Points | Numbers | Glossary  # a string is a paragraph


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: list[Block]
    short: str = ""  # in the list of contents


def numbers(
    summary: Summary, metrics: list[str], title: str = "", in_markdown: bool = True
) -> list[Block]:
    """Tables of these metrics, a few columns each."""
    columns = headline.columns(summary, metrics)
    tables = -(-len(columns) // 6)
    width = -(-len(columns) // (tables or 1)) or 1
    chunks = [columns[first : first + width] for first in range(0, len(columns), width)]
    if title and len(chunks) > 1:
        titles = [f"{title}: {listed([each.heading for each in chunk], 2)}" for chunk in chunks]
        return [Numbers(*pair, "", in_markdown) for pair in zip(chunks, titles, strict=True)]
    return [Numbers(chunk, title, "", in_markdown) for chunk in chunks]


def in_group(summary: Summary, group: str) -> list[str]:
    return [name for name, info in summary.metrics.items() if info.group == group]


def change_by_change(summary: Summary) -> list[Block]:
    changes = main_changes(summary)
    blocks: list[Block] = []
    for change in changes:
        shifts = telling(change)
        main = [shift for shift in shifts if not rank_of(shift.info)]
        shown = shifts[: len(main) + MOST_MINOR]
        statements = [finding(change, shift) for shift in shown]
        if left_out := len(shifts) - len(shown):
            statements.append(Statement(f"summary.json has {left_out} more, on counters."))
        statements += filter(None, [no_difference([change])])
        gist = counted(len(shifts), "difference") if shifts else "no difference found"
        title = f"{change.subject} against {named(change.against)}"
        blocks.append(Points(title, statements, folded=True, gist=gist))
    return blocks


def glossary(summary: Summary, metrics: list[str], title: str) -> Glossary:
    infos = [summary.metrics[name] for name in metrics]
    return Glossary(title, [(plain(info.label), plain(info.meaning)) for info in infos])
