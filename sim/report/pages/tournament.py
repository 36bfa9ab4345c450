"""The tournament's report, as one HTML file and as Markdown with figures."""

from collections.abc import Sequence
from functools import partial

from sim.inputs.shell import command_line
from sim.report.figures.chart import attempt
from sim.report.figures.tournament import heat_map, ranking_chart
from sim.report.pages.grids import Entry, Grid
from sim.report.pages.studies import Section, write_study
from sim.report.prose.tournament import guide, tables
from sim.report.prose.tournament.findings import findings
from sim.studies.tournament.judging import Tournament
from sim.studies.tournament.standings import Standings
from sim.sweep.run import Run

MOST_MAPS = 12  # variants that get a heat map


def _grid(title: str, rows: list[list[str]], key: str = "", bold: Sequence[bool] = ()) -> Grid:
    entries = [[*map(Entry, row)] for row in rows[1:]]
    for row, marked in zip(entries, bold, strict=False):
        row[1] = row[1]._replace(marked=marked)
    return Grid(title, rows[0], entries, key, folded=False)


def _section(own: Standings, number: int, title: str) -> Section:
    charts = attempt("The heat map", partial(heat_map, own, number)) if number <= MOST_MAPS else []
    clear = [bool(pair.sign) for pair in tables.in_order(own)]
    key = f"{guide.meaning(own)} " * (not charts) + "Bold results are significant."
    grids = [_grid("Ranking", tables.ranking(own)), _grid("Pairs", tables.pairs(own), key, clear)]
    return Section(title, charts, grids)


def write_report(run: Run, found: Tournament) -> None:
    ranking, several = attempt("The ranking", partial(ranking_chart, found)), found.variants[1:]
    sections = [
        _section(own, number, own.name if several else "The games")
        for number, own in enumerate(found.variants, start=1)
    ]
    notes = dict.fromkeys(note for own in found.variants for note in own.played.notes)
    match = found.variants[0].distinct[0].matches[0]
    write_study(
        run,
        kind="Tournament",
        title=f"{run.manifest.title}: is there a dominant strategy?",
        played=f"{guide.played(found)}. Every bot against every other.",
        findings=findings(found),
        warnings=guide.warnings(found),
        charts=ranking,
        sections=sections,
        method=[*guide.method(found), *notes],
        replay=command_line("rulesweep", "replay", "RUN", "--variant", match, "--game", 0),
    )
