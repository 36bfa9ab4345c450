"""A tournament in the terminal."""

from rich.console import Console

from sim.report.prose.text import plain, unmarked
from sim.report.prose.tournament import guide, tables
from sim.report.prose.tournament.findings import findings
from sim.report.terminal.bots import print_bots
from sim.report.terminal.columns import in_columns
from sim.report.terminal.sheets import print_sheets
from sim.studies.tournament.judging import Tournament
from sim.sweep.manifest import Manifest

MOST_PAIRS = 30  # of all the variants together; more would bury the findings


def print_tournament(manifest: Manifest, found: Tournament, console: Console) -> None:
    console.print(f"{plain(manifest.title)}: {guide.played(found)}", style="bold")
    few = sum(len(own.distinct) for own in found.variants) <= MOST_PAIRS
    for own in found.variants:
        if len(found.variants) > 1:
            console.print(f"\n{plain(own.name)}", style="bold")
        console.print()
        headings, *rows = tables.ranking(own)
        console.print(in_columns(headings, rows))
        if few:
            headings, *rows = tables.pairs(own)
            table = in_columns(headings, rows)
            for column in table.columns[2:]:
                column.justify = "right"
            console.print()
            console.print(table)
    for meaning in dict.fromkeys(map(guide.meaning, found.variants)):
        console.print(f"\n{meaning}", style="dim")
    for mark, statements in (("", findings(found)), ("Caution: ", guide.warnings(found))):
        for statement in statements:
            console.print(f"\n{mark}{unmarked(str(statement))}")
    print_sheets(manifest, console)
    print_bots(manifest, console)
