"""The worth of each move, in the terminal."""

from rich.console import Console

from sim.report.prose import bots, numbers
from sim.report.prose.impact import terms
from sim.report.prose.impact.cautions import cautions
from sim.report.prose.impact.findings import findings, findings_of
from sim.report.prose.sheets import in_brief
from sim.report.prose.text import plain
from sim.report.terminal.columns import in_columns
from sim.report.terminal.printer import Printer
from sim.studies.impact.results import Impact, MoveImpact, VariantImpact
from sim.sweep.manifest import Manifest
from sim.sweep.sheet_differences import sheet_differences


def _row(move: MoveImpact, variant: VariantImpact) -> list[str]:
    shares = (numbers.number(each.value, "share", 0) for each in (move.offered, move.taken))
    changes = (terms.signed(each.change, variant) for each in (move.banned, move.forced))
    shown = (value + f" ({bounds})" * bool(bounds) for value, bounds in changes)
    return [move.name, *shares, *shown, terms.verdict(move)]


def print_impact(manifest: Manifest, impact: Impact, console: Console) -> None:
    out = Printer(console)
    out.line(f"{plain(manifest.title)}: {terms.played(impact)}", "bold")
    for variant in impact.variants:
        if several := len(impact.variants) > 1:
            console.print()
            out.line(plain(variant.name), "bold")
        headings = ["move", "offered", "taken", "banned", "forced", "verdict"]
        table = in_columns(headings, (_row(move, variant) for move in variant.moves))
        for column in table.columns[1:-1]:
            column.justify, column.no_wrap = "right", True
        console.print()
        console.print(table)
        console.print()
        out.line(terms.key(variant), "dim")
        if several:
            out.statements("Findings", findings_of(variant, impact.column), "•", "cyan")
    out.statements("What changes" if several else "Findings", findings(impact), "•", "cyan")
    out.statements("Warnings", cautions(impact) + bots.doubts(manifest), "!", "yellow")
    out.statements("Sheets", [*map(in_brief, sheet_differences(manifest))], "•", "cyan")
    out.statements("Bots", bots.about(manifest), "•", "cyan")
