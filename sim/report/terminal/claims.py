"""Tested claims in the terminal."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from sim.report.prose import claims as words
from sim.report.prose.numbers import with_interval
from sim.report.prose.text import plain, unmarked
from sim.studies.claims.results import ClaimResult, Findings, ShownMetrics

_STYLES = {"supported": "green", "refuted": "red", "inconclusive": "yellow", "not_testable": "dim"}


def print_findings(findings: Findings, console: Console) -> None:
    console.print(Text(plain(findings.title), "bold"))
    for claim in findings.claims:
        verdict = words.verdict_of(claim), f"bold {_STYLES[claim.verdict]}"
        console.print()
        console.print(Text.assemble((plain(claim.id), "bold"), ": ", verdict))
        for line in _lines(claim, findings.quick):
            for part in Text(unmarked(line)).wrap(console, max(console.width - 2, 20)):
                console.print(Text(f"  {part.plain.rstrip()}"))
        if claim.table:
            console.print(Padding.indent(_side_table(claim.table), 2))
    console.print()
    for note in findings.notes:
        console.print(Text(f"Note: {unmarked(note)}"))
    console.print(Text(words.tally(findings), "bold"))


def _lines(claim: ClaimResult, quick: bool) -> list[str]:
    lines = [f"{'Implied: ' * claim.implied}“{plain(claim.says)}”"]
    if claim.checks:
        found = f"Found: {words.deciding_number(claim)}. {words.both_sides(claim)}"
        lines += [f"Test: {claim.test}", found.strip()]
    if not quick or claim.verdict in ("inconclusive", "not_testable"):
        lines.append(words.depends_on(claim))
    return [*lines, *(f"Caution: {note}" for note in words.cautions(claim)), *claim.facts]


def _side_table(shown: ShownMetrics) -> Table:
    headings = ["", *(plain(column.heading) for column in shown.columns)]
    columns = (Column(Text(heading), overflow="fold") for heading in headings)
    table = Table(*columns, box=None, pad_edge=False)
    for row in shown.rows:
        cells = zip(row.cells, shown.columns, strict=True)
        name = plain(row.name) + f" ({row.unfinished:,} unfinished)" * bool(row.unfinished)
        table.add_row(Text(name), *(with_interval(cell, column.unit) for cell, column in cells))
    return table
