"""A report's section on each counter that is a dict: one figure and one table."""

from dataclasses import replace
from functools import partial

from sim.report.figures.chart import attempt
from sim.report.figures.dict_counters import are_cut, by_key
from sim.report.pages.grids import Entry, Grid
from sim.report.pages.sections import Block, Section
from sim.report.prose.headline import Cell
from sim.report.prose.key_tables import KeyTable, key_tables
from sim.report.prose.text import plain
from sim.stats.summary import Summary

MOST_VARIANTS = 24  # on the page, whose table scrolls
FITTING = 6  # variants that fit a page without that
MARKDOWN_KEYS = 30


def _grid(table: KeyTable) -> Grid:
    wide = len(table.variants) > FITTING

    def entry(cell: Cell) -> Entry:
        return Entry(cell.value, cell.plus_minus if wide else cell.interval, cell.differs)

    numbered = table.ranked if are_cut(table) else []
    places = {row.info.key: f"no. {place}" for place, row in enumerate(numbered, start=1)}
    rows = [
        [Entry(row.info.key, places.get(row.info.key, "")), *map(entry, row.cells)]
        for row in table.rows
    ]
    headings = ["Key", *table.headings]
    legend = table.legend("A bold one really differs from its baseline.")
    legend += " Where the table is too wide, it scrolls sideways." * wide
    return Grid("The numbers", headings, rows, legend, folded=False)


def counter_sections(summary: Summary) -> list[Section]:
    sections = []
    for place, table in enumerate(key_tables(summary), start=1):
        anchor = f"counter-{place}"
        shorter = _grid(table.first_keys(MARKDOWN_KEYS).first_variants(FITTING))
        blocks: list[Block] = [
            plain(table.counter.doc),
            *attempt("A figure", partial(by_key, summary, table, anchor)),
            replace(_grid(table.first_variants(MOST_VARIANTS)), shorter=shorter),
        ]
        sections.append(Section(anchor, f"{table.title}, key by key", blocks, table.title))
    return sections
