"""A run's findings, warnings and table in a terminal."""

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sim.inputs.errors import shorten
from sim.report.prose import headline
from sim.report.prose.cautions import cautions, partial_run
from sim.report.prose.findings import has_more, non_findings, opening
from sim.report.prose.fitting import WIN_RATE, fitted, leads, role_of
from sim.report.prose.headline import ALWAYS, Cell, Column
from sim.report.prose.key_tables import KeyTable, key_tables
from sim.report.prose.scores import lowest_wins
from sim.report.prose.sheets import in_brief
from sim.report.prose.text import counted, plain
from sim.report.prose.trainings import who_played
from sim.report.terminal.printer import Printer
from sim.stats.summary import Summary
from sim.sweep.sheet_differences import sheet_differences

MOST_FINDINGS = 5
MOST_ROWS = 50
MOST_KEYS = 15
NAME_WIDTH = 28  # what a long name may claim before metrics are left out
WHOLE = ("team_wins", "bot_wins")  # families that get a table of their own if some do not fit


def print_summary(summary: Summary, console: Console) -> None:
    out, summary = _Printer(console), fitted(summary)
    game, title = summary.manifest.game.title, summary.manifest.title
    out.line(title if game in title else f"{game}: {title}", "bold")
    out.line(headline.what_was_played(summary), "dim")
    if partial := partial_run(summary):
        out.line(partial, "bold yellow")
    found = opening(summary, MOST_FINDINGS) + non_findings(summary)
    out.statements("Findings", found, "•", "cyan")
    if has_more(summary, MOST_FINDINGS):
        out.line("The report has further, smaller findings.", "dim")
    out.statements("Warnings", cautions(summary), "!", "yellow")
    sheets = sheet_differences(summary.manifest)[:MOST_ROWS]
    out.statements("Sheets", [in_brief(each) for each in sheets], "•", "cyan")
    out.statements("Bots", who_played(summary), "•", "cyan")
    out.table(summary)
    for table in key_tables(summary):
        out.keys(table)


class _Printer(Printer):
    def table(self, summary: Summary) -> None:
        rows = summary.variants[:MOST_ROWS]
        names = [self.text(plain(each.name)) for each in rows]
        room = self.width - min(max(7, *(name.cell_len for name in names)), NAME_WIDTH)
        tables = self._tables(headline.main_columns(summary), room)
        for columns in tables:
            self._table(names, headline.in_order(summary, columns))
        if tables:
            self.line(_legend(summary, [each for columns in tables for each in columns]), "dim")

    def keys(self, whole: KeyTable) -> None:
        """A dict counter, with as many of the variants as there is room for."""
        whole = whole.first_keys(MOST_KEYS)
        names = [self.text(shorten(plain(row.info.key), NAME_WIDTH)) for row in whole.rows]
        widest = max(self._cell(cell).cell_len for row in whole.rows for cell in row.cells)
        words = (word for heading in whole.headings for word in heading.split())
        width = max(widest, min(max(map(cell_len, words), default=0), NAME_WIDTH))
        room = self.width - max(3, *(name.cell_len for name in names))
        shown = whole.first_variants(max(room // (width + 2), 1))
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
        table.add_column("Key", overflow="fold")
        for heading in map(self.text, map(plain, shown.headings)):
            table.add_column(heading, justify="right", width=width, overflow="fold")
        for name, row in zip(names, shown.rows, strict=True):
            table.add_row(name, *map(self._cell, row.cells))
        self.console.print()
        self.line(f"{shown.title}, key by key", "bold")
        self.console.print(table, width=self.width)
        self.line(shown.legend("* differs from its baseline."), "dim")

    def _tables(self, wanted: list[Column], room: int) -> list[list[Column]]:
        apart: list[Column] = []
        for family in reversed(WHOLE):
            members = [c for c in wanted if c.info.family == family and not leads(c.info)]
            chosen = self._fitting(wanted, room)
            if any(column not in chosen for column in members):
                wanted, apart = [c for c in wanted if c not in members], members + apart
        tables = [self._fitting(wanted, room)] if wanted else []
        while apart:
            tables.append(self._fitting(apart, room))
            apart = apart[len(tables[-1]) :]
        return tables

    def _table(self, names: list[Text], columns: list[Column]) -> None:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
        table.add_column("Variant", overflow="fold")
        for column in columns:
            heading = self.text(column.heading)
            table.add_column(heading, justify="right", width=self._width(column), overflow="fold")
        for row, name in enumerate(names):
            table.add_row(name, *(self._cell(each.cells[row]) for each in columns))
        self.console.print()
        self.console.print(table, width=self.width)

    def _fitting(self, wanted: list[Column], room: int) -> list[Column]:
        chosen: list[Column] = []
        for column in wanted:
            room -= self._width(column) + 2
            if room >= 0 or not chosen:
                chosen.append(column)
        return chosen

    def _width(self, column: Column) -> int:
        cells = [self._cell(cell).cell_len for cell in column.cells[:MOST_ROWS]]
        words = [min(cell_len(word), 14) for word in column.heading.split()]
        return max(*cells, *words, min(len(column.heading), 8))

    def _cell(self, cell: Cell) -> Text:
        shown = self.text("*" * cell.differs + cell.value, "bold cyan" if cell.differs else "")
        return Text.assemble(shown, self.text(f" {cell.plus_minus}".rstrip(), "dim"))


def _legend(summary: Summary, columns: list[Column]) -> str:
    cells = [cell for column in columns for cell in column.cells[:MOST_ROWS]]
    shown = {column.info.name for column in columns}
    hidden = len(summary.variants) - MOST_ROWS
    notes = {
        "Ranges and ± are 95% intervals.": True,
        "* differs from its baseline.": any(cell.differs for cell in cells),
        "≥ at least: some games are unfinished.": any(cell.at_least for cell in cells),
        f"Minutes are an estimate, {headline.pace_words(summary)}.": "minutes" in shown,
        "The win rate is that of these bots.": any(role_of(c.info) == WIN_RATE for c in columns),
        "A shared win is divided among its winners.": any(
            each.outcomes.shared for each in summary.variants
        ),
        lowest_wins(summary): any(column.info.group == "scores" for column in columns),
        headline.bots_key(summary): any(column.info.family == "bot_wins" for column in columns),
        "Snowball is how much a lead grows in a step.": "snowball" in shown,
        "Settled is how much of the doubt about the result is gone.": "settled.50" in shown,
        f"“{ALWAYS}”: it never varied.": any(cell.plus_minus == ALWAYS for cell in cells),
        f"summary.csv has {counted(hidden, 'more variant')}.": hidden > 0,
    }
    return " ".join(note for note, wanted in notes.items() if note and wanted)
