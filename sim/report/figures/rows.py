"""Figures with one labelled row for each variant or change."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sim.report.figures.chart import wrapped
from sim.report.figures.style import BLUE, GRID, INK, SOFT, new_figure
from sim.report.figures.ticks import LETTER, Spaced
from sim.report.prose.numbers import scale
from sim.stats.estimate import Estimate
from sim.stats.summary import Unit

# After Paul Tol's muted colours. They are not the seats', and neighbours differ in lightness too.
PARTS = ("#33679a", "#ddcc77", "#44aa99", "#882255", "#88ccee", "#117733", "#cc6677", "#332288")
LEFT_OVER = "#d5d9de"


def row_figure(
    names: Sequence[str], panels: int = 1, row: float = 0.32, extra: float = 0.7
) -> tuple[Figure, list[Axes]]:
    """Row i is at y = i, from the top. `row` and `extra` are heights in inches."""
    lines = max(name.count("\n") + 1 for name in names)
    figure = new_figure(extra + len(names) * max(row, 0.17 * lines + 0.1))
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for panel in axes:
        panel.set_ylim(len(names) - 0.5, -0.5)
        panel.set_yticks([])
        panel.xaxis.set_major_locator(Spaced(MaxNLocator(7, steps=[1, 2, 5, 10], min_n_ticks=3)))
    axes[0].set_yticks(range(len(names)), names, color=INK)
    axes[0].yaxis.grid(False)
    return figure, axes


def tick_format(unit: Unit, signed: bool = False) -> FuncFormatter:
    """For an axis that holds stored values."""
    percent = "%" * (unit == "share" and not signed)

    def label(value: float, _: int) -> str:
        shown = float(f"{value * scale(unit):.10g}") if abs(value) > 1e-14 else 0
        return f"{shown:{'+' * (signed and shown != 0)},g}".replace("-", "−") + percent

    return FuncFormatter(label)


def dots(
    axes: Axes, estimates: Sequence[Estimate | None], filled: Sequence[bool], colour: str = BLUE
) -> None:
    """A dot and its interval in each row: solid for what is real, hollow for what may be chance."""
    rows = [(row, each) for row, each in enumerate(estimates) if each]
    axes.hlines(range(len(estimates)), 0, 1, GRID, transform=axes.get_yaxis_transform(), lw=0.8)
    if bounded := [(row, *each.bounds) for row, each in rows if each.bounds]:
        colours = [colour if filled[int(row)] else SOFT for row, *_ in bounded]
        at, lows, highs = np.array(bounded).T
        axes.hlines(at, lows, highs, colors=colours, linewidth=1.6, zorder=3)
    if rows:
        axes.scatter(
            x=[each.value for _, each in rows],
            y=[row for row, _ in rows],
            s=30,
            facecolor=[colour if filled[row] else "white" for row, _ in rows],
            edgecolor=[colour if filled[row] else SOFT for row, _ in rows],
            linewidth=1.2,
            zorder=4,
        )


class _InPart(Text):
    """A number in a part of a bar. It shows only while the part has room for it."""

    def __init__(self, start: float, width: float, row: int, text: str, ink: str) -> None:
        super().__init__(start + width / 2, row, text, color=ink, size=9, in_layout=False)
        self.set(ha="center", va="center_baseline")
        self.ends = [(start, row), (start + width, row)]

    def get_visible(self) -> bool:
        room = np.ptp(self.get_transform().transform(self.ends)[:, 0])
        letters = len(self.get_text()) + 0.5 * self.get_text().count("%")
        return bool(self.figure and room >= letters * LETTER * self.figure.dpi)


def stacked(
    names: Sequence[str],
    parts: Mapping[str, Sequence[float]],
    colours: Sequence[str],
    written: FuncFormatter,
) -> tuple[Figure, Axes]:
    """Bars made of parts, with a key above and a number in each part that has room for one."""
    keys = [wrapped(name, 22, 2) for name in parts]
    across = min(len(keys), max(2, 78 // (max(map(len, "\n".join(keys).split("\n"))) + 6)))
    across = len(keys) if sum(len(key) + 7 for key in keys) <= 80 else across
    figure, (axes,) = row_figure(names, row=0.36, extra=0.75 + 0.24 * ceil(len(keys) / across))
    widths = np.array(list(parts.values()))
    starts, longest = widths.cumsum(axis=0) - widths, widths.sum(axis=0).max() or 1
    for start, width, colour in zip(starts, widths, colours, strict=False):
        rows = np.flatnonzero(width)
        axes.barh(rows, width[rows], 0.72, start[rows], color=colour, edgecolor="white")
        ink = "white" if np.dot(to_rgb(colour), (0.3, 0.6, 0.1)) < 0.5 else INK
        for row in np.flatnonzero(width > 0.085 * longest).tolist():
            axes.add_artist(_InPart(start[row], width[row], row, written(width[row]), ink))
    axes.set_xlim(0, longest)
    key_above(figure, [Patch(color=colour) for colour in colours[: len(keys)]], keys, across)
    return figure, axes


def few_parts(parts: dict[str, list[float]]) -> dict[str, list[float]]:
    """The first parts, and the rest as one if colours run out."""
    named = list(parts.items())
    if len(named) > len(PARTS):
        rest = [each for _, each in named[len(PARTS) - 1 :]]
        named[len(PARTS) - 1 :] = [("all others", list(map(sum, zip(*rest, strict=True))))]
    return dict(named)


def key_above(figure: Figure, marks: Sequence[Artist], names: Sequence[str], across: int) -> None:
    """A legend that reads in rows. Matplotlib would fill columns, and hide a name such as _x."""
    order = sorted(range(len(names)), key=lambda index: index % across)
    figure.legend(
        [marks[index] for index in order],
        [" " * names[index].startswith("_") + names[index] for index in order],
        loc="outside upper center",
        ncols=across,
        columnspacing=1.4,
    )
