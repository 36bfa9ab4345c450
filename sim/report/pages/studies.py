"""The pages of a study that has findings, and then figures and tables for each variant."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sim.report.figures.chart import Chart
from sim.report.pages.bots import page_values
from sim.report.pages.grids import Grid
from sim.report.pages.templating import write_pages
from sim.report.prose.text import Statement
from sim.sweep.run import Run


class Section(NamedTuple):
    """Of one variant. A figure that could not be drawn is a sentence."""

    title: str
    charts: list[Chart | str]
    grids: list[Grid]
    findings: Sequence[Statement] = ()


def write_study(run: Run, charts: list[Chart | str], sections: list[Section], **words: Any) -> None:
    """`charts` come before the sections. templates/study.html says which `words` it needs."""
    every = [*charts, *(chart for section in sections for chart in section.charts)]
    figures = {chart.path: chart.png for chart in every if isinstance(chart, Chart)}
    words |= page_values(run.manifest)
    write_pages(run, "study", figures, charts=charts, sections=sections, **words)
