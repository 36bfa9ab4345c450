"""Tested claims in the terminal."""

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from sim.report.prose import claims as words
from sim.report.prose.claim_notes import cautions, facts
from sim.report.prose.claim_tests import heading, requirement
from sim.report.prose.text import plain, unmarked
from sim.report.terminal.bots import print_bots
from sim.report.terminal.columns import in_columns
from sim.report.terminal.sheets import print_differences
from sim.studies.claims.results import ClaimResult, Findings, Row

_STYLES = {"supported": "green", "refuted": "red", "inconclusive": "yellow", "not_testable": "dim"}


def print_findings(findings: Findings, console: Console) -> None:
    console.print(Text(plain(findings.manifest.title), "bold"))
    for claim in findings.claims:
        style = _STYLES["inconclusive" if claim.poor_standing else claim.verdict]
        verdict = words.verdict_of(claim), f"bold {style}"
        console.print()
        console.print(Text.assemble((plain(claim.form.id), "bold"), ": ", verdict))
        for line in _lines(claim, findings.quick):
            for part in Text(unmarked(line)).wrap(console, max(console.width - 2, 20)):
                console.print(Text(f"  {part.plain.rstrip()}"))
        if rows := [_cells(claim, row) for row in claim.rows]:
            console.print(Padding.indent(in_columns(["", *map(heading, claim.columns)], rows), 2))
    console.print()
    print_differences(findings.manifest, console, before="")
    print_bots(findings.manifest, console, before="")
    for note in findings.notes:
        console.print(Text(f"Note: {unmarked(note)}"))
    console.print(Text(words.tally(findings), "bold"))


def _lines(claim: ClaimResult, quick: bool) -> list[str]:
    lines = [f"{'Implied: ' * claim.form.implied}“{plain(claim.form.says)}”"]
    if claim.checks:
        found = f"Found: {words.deciding_number(claim)}. {words.both_sides(claim)}"
        lines += [f"Test: {requirement(claim)}", found.strip()]
    if not quick or claim.poor_standing or claim.verdict in ("inconclusive", "not_testable"):
        lines.append(words.depends_on(claim))
    return [*lines, *(f"Caution: {note}" for note in cautions(claim)), *facts(claim)]


def _cells(claim: ClaimResult, row: Row) -> list[str]:
    name = row.name + f" ({row.unfinished:,} unfinished)" * bool(row.unfinished)
    return [name, *words.cells_in_a_line(claim, row)]
