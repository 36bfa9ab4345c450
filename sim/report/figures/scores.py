"""How scores are spread, and how close games are."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from sim.report.figures.chart import Chart, across_range, chosen_note, labels
from sim.report.figures.rows import key_above, row_figure, tick_format
from sim.report.figures.style import BLUE, INK, ORANGE, to_png
from sim.report.prose.scores import lowest_wins
from sim.report.prose.text import unmarked
from sim.stats.samples import Floats
from sim.stats.scores import Histogram
from sim.stats.summary import Summary, VariantSummary

BINS = 40
TAIL = 0.005  # of the values are not drawn at each end, so that a few do not squeeze the rest
FLOOR, TALLEST = 0.28, 0.72  # of a row
_UNDER = "Under it, the dot is the median and the line covers eight in ten."
_Row = tuple[Histogram, Histogram | None]  # a filled shape, and one in outline


def spread(summary: Summary) -> Chart | None:
    among = [each for each in summary.variants if each.outcomes.scored]
    if len({score for each in among for score in each.outcomes.scores.every.counts}) < 2:
        return None
    shown = across_range(among, lambda each: each.outcomes.scores.every.quantile(0.5))
    rows = [(each.outcomes.scores.every, _winning(each)) for each in shown]
    figure, cut = _ridges(labels(summary, shown), rows, "Score")
    if winners := any(outline for _, outline in rows):
        marks = [Patch(color=BLUE, alpha=0.5, lw=0), Line2D([], [], color=ORANGE)]
        key_above(figure, marks, ["All scores", "Winning scores"], 2)
    caption = (
        f"The taller the shape, the more often that score came up. {_UNDER}"
        + " The outline is the same for the winning scores alone." * winners
        + f" {unmarked(lowest_wins(summary))}".rstrip()
        + " The rarest at either end are not drawn." * cut
        + chosen_note(shown, among, "others from the lowest scores to the highest")
    )
    return Chart("scores", "How scores are spread", caption, to_png(figure))


def _winning(each: VariantSummary) -> Histogram | None:
    scores = each.outcomes.scores
    return scores.winning if scores.winning.total and not each.outcomes.only_scored else None


def margins(summary: Summary) -> Chart | None:
    among = [each for each in summary.variants if each.outcomes.scores.margins.total]
    if len({margin for each in among for margin in each.outcomes.scores.margins.counts}) < 2:
        return None
    shown = across_range(among, lambda each: each.outcomes.scores.margins.quantile(0.5))
    rows: list[_Row] = [(each.outcomes.scores.margins, None) for each in shown]
    figure, cut = _ridges(labels(summary, shown), rows, "Winner’s margin over the runner-up")
    caption = (
        f"The taller the shape, the more games were decided by that margin. {_UNDER} The more of "
        "it lies near 0, the closer the games are."
        + " Below 0, the winner did not have the best score."
        * any(each.outcomes.scores.upsets for each in shown)
        + " The rarest margins are not drawn." * cut
        + chosen_note(shown, among, "others from the closest games to the least close")
    )
    return Chart("margins", "How close games are", caption, to_png(figure))


def _ridges(names: Sequence[str], rows: Sequence[_Row], axis: str) -> tuple[Figure, bool]:
    """A figure, and whether any values lie outside it."""
    spans = [_span(row) for row in rows]
    whole = max(high for _, high in spans) - min(low for low, _ in spans)
    figure, (axes,) = row_figure(names, row=float(np.clip(3 / len(rows), 0.4, 1.3)), extra=0.9)
    bins = [_edges(row[0], *span, whole) for row, span in zip(rows, spans, strict=True)]
    for place, (row, edges) in enumerate(zip(rows, bins, strict=True)):
        _ridge(axes, place + FLOOR, row, edges)
    first, last = min(edges[0] for edges in bins), max(edges[-1] for edges in bins)
    axes.set(xlim=(first - (last - first) / 50, last + (last - first) / 50), xlabel=axis)
    whole_numbers = all(float(score).is_integer() for every, _ in rows for score in every.counts)
    ticks = 8 if max(abs(first), abs(last)) < 1e4 else 4
    axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=whole_numbers, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(tick_format("number"))
    ends = [(min(every.counts), max(every.counts)) for every, _ in rows]
    return figure, any(
        low < at[0] or high > at[-1] for (low, high), at in zip(ends, bins, strict=True)
    )


def _span(row: _Row) -> tuple[float, float]:
    shapes = [shape for shape in row if shape]
    low, high = min(s.quantile(TAIL) for s in shapes), max(s.quantile(1 - TAIL) for s in shapes)
    # The bins are centred on `low`, and a quantile may lie between two values that occur.
    values = np.concatenate([_values(shape) for shape in shapes])
    return float(values[values <= low + 1e-9].max(initial=values.min())), high


def _values(shape: Histogram) -> Floats:
    return np.array(list(shape.counts)) + shape.width / 2


def _edges(shape: Histogram, low: float, high: float, whole_axis: float) -> Floats:
    """Each bin holds as many of the values that can occur, or scores in fives would make a comb."""
    gaps = np.diff(_values(shape))
    gap = float(gaps.min()) if gaps.size else 0.0
    wanted = max((high - low) / BINS, whole_axis / (4 * BINS))
    if gap > max(whole_axis / 4, 1) or not gap:  # one value, or a few far apart: narrow bars
        gap = max(whole_axis / BINS, 1.0 if whole_axis >= 1 else 0.0) or 1.0
    step = gap * max(ceil(wanted / gap - 1e-9), 1)
    return low - gap / 2 + step * np.arange(int((high - low + gap / 2) / step) + 2)


def _ridge(axes: Axes, floor: float, row: _Row, edges: Floats) -> None:
    filled, outline = row
    shares = [
        np.histogram(_values(shape), edges, weights=list(shape.counts.values()))[0] / shape.total
        for shape in row
        if shape
    ]
    tops = floor - TALLEST * np.array(shares) / (np.max(shares) or 1)
    axes.stairs(tops[0], edges, baseline=floor, fill=True, color=BLUE, alpha=0.5, lw=0)
    if outline and (held := np.flatnonzero(shares[1])).size:
        first, end = held[0], held[-1] + 1
        axes.stairs(tops[1, first:end], edges[first : end + 1], baseline=floor, ec=ORANGE, lw=1.3)
    low, median, high = map(filled.quantile, (0.1, 0.5, 0.9))
    axes.plot([low, high], [floor + 0.08] * 2, color=INK, linewidth=1.3)
    axes.plot(median, floor + 0.08, "o", color=INK, markersize=5)
