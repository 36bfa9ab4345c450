"""The report of `impact`, as one HTML file and as Markdown with figures."""

from functools import partial

from sim.inputs.shell import command_line
from sim.report.figures import impact as figures
from sim.report.figures.chart import attempt
from sim.report.pages.grids import Entry, Grid
from sim.report.pages.studies import Section, write_study
from sim.report.prose import numbers
from sim.report.prose.impact import terms
from sim.report.prose.impact.cautions import METHOD, cautions
from sim.report.prose.impact.findings import findings, findings_of
from sim.stats.estimate import Estimate
from sim.studies.impact.results import Effect, Impact, MoveImpact, VariantImpact
from sim.sweep.run import Run


def _share(share: Estimate) -> Entry:
    return Entry(
        numbers.number(share.value, "share", 0), numbers.interval(share, "share", places=0)
    )


def _change(effect: Effect, variant: VariantImpact) -> Entry:
    return Entry(*terms.signed(effect.change, variant), marked=effect.status == "costs")


def _row(move: MoveImpact, variant: VariantImpact, column: str | None) -> list[Entry]:
    number = f"{column} {move.columns[column]:g}" if column in move.columns and column else ""
    return [
        *(Entry(move.name, number), _share(move.offered), _share(move.taken)),
        *(_change(move.banned, variant), _change(move.forced, variant)),
        Entry(*terms.signed(move.worth, variant)),
        Entry(terms.verdict(move), f"{move.banned.games + move.forced.games:,} games"),
    ]


def _section(impact: Impact, variant: VariantImpact, number: int) -> Section:
    column = impact.column
    charts = [
        *attempt("The ranking", partial(figures.ranking, variant, number)),
        *attempt("The plot of worth", partial(figures.against_column, variant, column, number)),
        *attempt("The figure of slips", partial(figures.slips, variant, number)),
    ]
    headings = ["Move", "Offered", "Taken", "Banned", "Forced", "Worth", "Verdict"]
    key = (
        "Offered is the share of seats that ever could make the move, and taken the share of "
        f"offers that were taken. {terms.key(variant)} "
        "Worth is forced less banned, for each such seat."
    )
    rows = [_row(move, variant, column) for move in variant.moves]
    grids = [Grid("All the figures", headings, rows, key, folded=False)]
    if len(impact.variants) == 1:
        return Section("The moves", charts, grids)
    return Section(variant.name, charts, grids, findings_of(variant, column))


def write_report(run: Run, impact: Impact) -> None:
    arms = (move.banned.stored_as for move in impact.variants[0].moves)
    example = next(filter(None, arms), run.manifest.variants[0].name)
    write_study(
        run,
        kind="Impact",
        title=f"{run.manifest.title}: which moves matter?",
        played=f"{terms.played(impact)}, by {run.manifest.variants[0].players[0]}.",
        findings=findings(impact),
        warnings=cautions(impact),
        charts=[],
        sections=[_section(impact, each, n) for n, each in enumerate(impact.variants, start=1)],
        method=METHOD,
        replay=command_line("rulesweep", "replay", "RUN", "--variant", example, "--game", 0),
    )
