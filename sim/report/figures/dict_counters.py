"""A counter that is a dict: each key's mean in each variant."""

from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from sim.report.figures.chart import MOST_ROWS, Chart, fits, labels, wrapped
from sim.report.figures.rows import key_above, row_figure, tick_format
from sim.report.figures.style import (
    BLUE,
    COLOURS,
    FAINT,
    GRID,
    MARKERS,
    SOFT,
    new_figure,
    to_png,
)
from sim.report.prose.headline import Column
from sim.report.prose.key_tables import KeyTable
from sim.report.prose.text import plain
from sim.stats.summary import Summary, VariantSummary

FEW = 3  # variants that fit into a key's row. With more, each key gets a panel
MOST_PANELS, ACROSS = 15, 3
LABEL = 24, 2  # characters, and lines


def by_key(summary: Summary, table: KeyTable, name: str) -> Chart:
    if len(table.variants) <= FEW:
        table = table.first_keys(MOST_ROWS)
        figure, how = _rows(summary, table), ""
    else:
        table = table.first_keys(MOST_PANELS).first_variants(MOST_ROWS)
        figure = _panels(summary, table)
        how = "Each key has its own scale, and the dashed line is the first variant’s value."
    if summary.compared:
        how += " A solid dot really differs from its baseline."
    caption = f"Each dot is the {table.what}, and the bar through it is the 95% interval."
    caption = " ".join(filter(None, [caption, how.strip(), table.left_out]))
    return Chart(name, "Each key’s mean", caption, to_png(figure))


def are_cut(table: KeyTable) -> bool:
    """Whether a key that may be drawn is too long, or has letters that the font lacks."""
    return not all(fits(plain(row.info.key), *LABEL) for row in table.ranked[:MOST_ROWS])


def _key_labels(table: KeyTable) -> list[str]:
    """If one cannot be shown whole, all are numbered as in the table."""
    numbered = are_cut(table)
    places = {row.info.key: place for place, row in enumerate(table.ranked, start=1)}
    keys = (row.info.key for row in table.rows)
    return [wrapped(f"{places[key]}. " * numbered + key, *LABEL) for key in keys]


def _point(each: VariantSummary, row: Column) -> tuple[float, float, float]:
    """A value and its bounds. NaN, which is not drawn, for what the games do not give."""
    estimate = each.metrics.get(row.info.name)
    if estimate is None:
        return np.nan, np.nan, np.nan
    return estimate.value, *(estimate.bounds or (np.nan, np.nan))


def _rows(summary: Summary, table: KeyTable) -> Figure:
    rows, count = table.rows, len(table.variants)
    names = _key_labels(table)
    figure, (axes,) = row_figure(names, row=0.16 + 0.1 * count, extra=0.7 + 0.35 * (count > 1))
    for place in range(0, len(rows), 2):
        axes.axhspan(place - 0.5, place + 0.5, color=GRID, alpha=0.7, linewidth=0, zorder=0)
    marks = []
    for place, each in enumerate(table.variants):
        colour, marker = COLOURS[place], MARKERS[place]
        values, lows, highs = np.array([_point(each, row) for row in rows]).T
        at = np.arange(len(rows)) + (place - (count - 1) / 2) * 0.8 / count
        solid = [row.cells[place].differs or not summary.compared for row in rows]
        fills = [colour if is_solid else "white" for is_solid in solid]
        axes.hlines(at, lows, highs, colors=colour, linewidth=1.4, zorder=3)
        axes.scatter(values, at, 22, fills, marker=marker, edgecolors=colour, zorder=4)
        marks.append(Line2D([], [], color=colour, marker=marker, markerfacecolor="white"))
    axes.axvline(0, color=FAINT, linewidth=1)
    axes.xaxis.set_major_formatter(tick_format("number"))
    axes.set_xlabel(table.what)
    if count > 1:
        across = count if all(fits(v.name, 66 // count, 1) for v in table.variants) else 2
        key_above(figure, marks, labels(summary, table.variants, 72 // across, 2), across)
    return figure


def _ticks(summary: Summary, table: KeyTable) -> tuple[list[str], str]:
    """What stands under each variant, and what that is: a rule's value, or else a number."""
    axes = [axis for axis, levels in summary.manifest.axes.items() if len(levels) > 1]
    levels = [each.variant.levels.get(axes[0], "") for each in table.variants if len(axes) == 1]
    numbers = all(level.replace(".", "").lstrip("-").isdigit() for level in levels)
    if levels and (numbers or sum(len(level) + 1 for level in levels) <= 22):
        return [wrapped(level, 12, 1) for level in levels], wrapped(axes[0], 70, 1)
    places = {each.name: str(place) for place, each in enumerate(summary.variants, start=1)}
    return [
        places[each.name] for each in table.variants
    ], "variant, by its number in the first table"


def _panel(axes: Axes, table: KeyTable, row: Column) -> None:
    values, lows, highs = np.array([_point(each, row) for each in table.variants]).T
    at = np.arange(len(values))
    colours = [BLUE if cell.differs else SOFT for cell in row.cells]
    fills = [BLUE if cell.differs else "white" for cell in row.cells]
    axes.axhline(0, color=FAINT, linewidth=0.8)
    axes.axhline(values[0], color=FAINT, linewidth=0.8, linestyle="--")
    axes.vlines(at, lows, highs, colors=colours, linewidth=1.1, zorder=3)
    size = 20 if len(at) <= 10 else 10
    axes.scatter(at, values, size, fills, edgecolors=colours, linewidths=0.9, zorder=4)
    axes.margins(y=0.12)
    axes.set_xlim(-0.7, len(at) - 0.3)
    axes.xaxis.grid(False)
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(tick_format("number"))


def _panels(summary: Summary, table: KeyTable) -> Figure:
    rows, (ticks, meaning) = table.rows, _ticks(summary, table)
    across = min(len(rows), ACROSS)
    down = ceil(len(rows) / across)
    figure = new_figure(0.7 + 1.45 * down)
    step = ceil(sum(len(tick) + 1 for tick in ticks) / (66 // across))
    for place, (row, label) in enumerate(zip(rows, _key_labels(table), strict=True)):
        axes = figure.add_subplot(down, across, place + 1)
        _panel(axes, table, row)
        axes.set_title(label)
        axes.set_xticks(range(0, len(ticks), step), ticks[::step])
        axes.tick_params(labelsize=8.5)
    figure.get_layout_engine().set(hspace=0.08, wspace=0.04)  # type: ignore[call-arg,union-attr]
    figure.supxlabel(meaning, size=10, color=SOFT)
    return figure
