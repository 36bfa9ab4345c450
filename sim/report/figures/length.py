"""How long games are, in turns and at the table."""

from math import ceil

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import Affine2D

from sim.report.figures.chart import Chart, across_range, chosen_note, having, labels
from sim.report.figures.rows import PARTS, row_figure, stacked
from sim.report.figures.style import BLUE, INK, to_png
from sim.report.prose.headline import pace_words
from sim.stats.summary import Summary, VariantSummary

BINS = 45
TAIL = 0.01  # of the games are not drawn, so that a few long ones do not squeeze the rest
_WHICH = "others from the shortest games to the longest"


def lengths(summary: Summary) -> Chart | None:
    among = having(summary, "turns")
    if not (shown := across_range(among, lambda each: each.value("turns"))):
        return None
    spans = [_span(each) for each in shown]
    first, last = min(span[0] for span in spans), max(span[1] for span in spans)
    figure, (axes,) = row_figure(
        labels(summary, shown), row=float(np.clip(3 / len(shown), 0.4, 1.2))
    )
    for row, each in enumerate(shown):
        _ridge(axes, row, each, _edges(*spans[row], last - first))
    axes.set_xlim(first - 1 - (last - first) / 100, last + 1 + (last - first) / 100)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel="Turns", ylabel="")
    longest = max(max(each.lengths) for each in shown)
    caption = (
        "The taller the shape, the more games had that length. Under it, the dot is the median "
        "and the line covers eight games in ten."
        + f" The rare longest games are not drawn; one had {longest:,} turns." * (longest > last)
        + " A lone bar is a length that never varied."
        * any(len(v.lengths) == 1 < v.games for v in shown)
        + " Unfinished games pile up at the limit." * any(each.at_least for each in shown)
        + chosen_note(shown, among, _WHICH)
    )
    return Chart("length", "How long a game lasts", caption, to_png(figure))


def _span(each: VariantSummary) -> tuple[int, int]:
    turns, games = np.array(list(each.lengths.items())).T
    return int(turns[0]), int(turns[np.searchsorted(games.cumsum(), (1 - TAIL) * games.sum())])


def _edges(first: int, last: int, whole_axis: int) -> np.ndarray:
    step = max(ceil((last - first + 1) / BINS), whole_axis // (4 * BINS))
    step += step % 2 * (step > 1)  # Two players' games often end on odd turns more than even ones.
    return np.arange(first, last + step + 1, step) - 0.5


def _ridge(axes: Axes, row: int, each: VariantSummary, edges: np.ndarray) -> None:
    turns, games = list(each.lengths), list(each.lengths.values())
    tallest, floor = np.histogram(turns, edges, weights=games)[0].max(), row + 0.28
    sns.histplot(
        x=turns,
        weights=games,
        bins=edges.tolist(),
        element="step",
        color=BLUE,
        alpha=0.55,
        lw=0,
        ax=axes,
    )
    into_row = Affine2D().scale(1, -0.72 / tallest).translate(0, floor)
    axes.collections[-1].set_transform(into_row + axes.transData)
    short, median, long = (each.value(f"turns_{part}") for part in ("p10", "median", "p90"))
    axes.plot([short, long], [floor + 0.07] * 2, color=INK, linewidth=1.3)
    axes.plot(median, floor + 0.07, "o", color=INK, markersize=5)


def table_time(summary: Summary) -> Chart | None:
    among = [each for each in summary.variants if each.table_time and each.value("minutes")]
    if not (shown := across_range(among, lambda each: each.value("minutes"))):
        return None
    spent = [each.table_time.breakdown for each in shown if each.table_time]
    parts = {activity: [each[activity] for each in spent] for activity in spent[0]}
    parts = {activity: minutes for activity, minutes in parts.items() if any(minutes)}
    written = FuncFormatter(lambda minutes, _: f"{minutes:,.{int(minutes < 10)}f}")
    figure, axes = stacked(labels(summary, shown), parts, PARTS, written)
    for row, each in enumerate(shown):
        total = each.value("minutes")
        label = f" {'≥' * each.at_least}{written(total)}"
        axes.text(total, row, label, size=9, weight="bold", va="center_baseline")
    axes.set_xlim(0, 1.1 * axes.get_xlim()[1])
    axes.set_xlabel("Estimated minutes a game")
    caption = (
        f"Each bar is an average game {pace_words(summary)}, divided by what the table is busy "
        "with, from left to right in the order of the key." + chosen_note(shown, among, _WHICH)
    )
    return Chart("table-time", "Where the time goes", caption, to_png(figure))
