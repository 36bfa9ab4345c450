"""Laying a drawn figure out again for a phone.

The figure is not built a second time. Its panels move under each other, its labels are wrapped, and
its text keeps its size in points, so it is larger on the screen.
"""

import re
from collections.abc import Callable
from math import ceil

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, MaxNLocator
from matplotlib.transforms import Bbox

from sim.report.figures.ticks import Spaced

# All in inches.
WIDTH = 4.2  # at which 8 points are 9 pixels on a screen of 360
PAD, GAP = 0.06, 0.16  # round the figure, and between its panels
ROW_LABELS = 1.5, 1.95  # the second for names that would otherwise take many lines
LINE = 0.165
OVERHANG = 0.2  # of the last tick's label
KEY_MARK = 0.58  # a legend's mark, with the space on both sides

_MEASURER = RendererAgg(1, 1, 160)


def make_narrow(figure: Figure) -> None:
    """The figure must have been drawn, as its panels keep about the heights that they got."""
    panels, key = figure.axes, _take_key(figure)
    heights = [axes.bbox.height / figure.dpi for axes in panels]
    spec = panels[0].get_subplotspec()
    side_by_side = spec is not None and spec.get_geometry()[1] > 1
    across = 2 if side_by_side and len(panels) > 3 and not _has_rows(panels[0]) else 1
    figure.set_layout_engine("none")
    figure.set_size_inches(WIDTH, 1)  # so that a height in the figure is one in inches
    if side_by_side:
        _label_like_the_first(panels, across)
    heights = [_wrap_rows(axes, height) for axes, height in zip(panels, heights, strict=True)]
    if side_by_side and not _has_rows(panels[0]):
        heights = [min(height, 1.8) for height in heights]
    _place_across(panels, heights, across)
    _place_down(figure, heights, across, key)


def shown_texts(figure: Figure) -> list[Text]:
    """Of a drawn figure. An axis keeps labels for ticks that it does not draw."""
    texts = [*figure.texts, *(text for key in figure.legends for text in key.get_texts())]
    for axes in (each for panel in figure.axes for each in (panel, *panel.child_axes)):
        texts += [child for child in axes.get_children() if isinstance(child, Text)]
        key = axes.get_legend()
        texts += key.get_texts() if key else []
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            low, high = sorted(axis.get_view_interval())
            slack, used = 1e-9 * (high - low), axis.majorTicks[: len(axis.get_majorticklocs())]
            ticks = [tick for tick in used if low - slack <= tick.get_loc() <= high + slack]
            texts += [axis.label, *(text for t in ticks for text in (t.label1, t.label2))]
    return [text for text in texts if text.get_text().strip() and text.get_visible()]


def is_tidy(figure: Figure) -> bool:
    """Whether no text of a drawn figure covers another, or leaves the figure."""
    boxes = np.array([text.get_window_extent().padded(-1).extents for text in shown_texts(figure)])
    starts, ends = boxes[:, :2], boxes[:, 2:]
    before = (starts[:, None] < ends[None]).all(axis=2)
    inside = (starts >= 0).all() and (ends <= figure.bbox.max).all()
    return bool(inside and not np.triu(before & before.T, 1).any())


def _width(words: str, like: Text) -> float:
    font = like.get_fontproperties()
    sizes = (_MEASURER.get_text_width_height_descent(w, font, False) for w in words.split("\n"))
    return float(max(size[0] for size in sizes) / _MEASURER.dpi)


def _wrap(text: Text, room: float, breaks: str = " =_") -> str:
    """Its words on lines of at most `room`: broken at a space if that will do, or else anywhere."""

    def lines(line: str, marks: str) -> list[str]:
        if len(line) < 2 or _width(line.rstrip(), text) <= room:
            return [line]
        pieces = re.split(f"(?<={marks[0]})", line) if marks else list(line)
        found = [""]
        for piece in filter(None, pieces):
            if found[-1] and _width((found[-1] + piece).rstrip(), text) <= room:
                found[-1] += piece
            else:
                found += lines(piece, marks[1:])
        return found[1:]

    wrapped = (each for line in text.get_text().split("\n") for each in lines(line, breaks))
    return "\n".join(line.rstrip() for line in wrapped)


def _has_rows(axes: Axes) -> bool:
    return isinstance(axes.yaxis.get_major_locator(), FixedLocator)


def _label_like_the_first(panels: list[Axes], across: int) -> None:
    """Panels that stood beside the first have been read by its labels."""
    first = panels[0]
    names = first.get_yticklabels()
    for place, axes in enumerate(panels[1:], start=1):
        if _has_rows(first) and not len(axes.get_yticks()):
            words = [name.get_text() for name in names]
            axes.set_yticks(first.get_yticks(), words, color=names[0].get_color())
            axes.yaxis.grid(False)
        axes.tick_params(labelleft=True)
        axes.set_ylabel(first.get_ylabel() * (place % across == 0))


def _wrap_rows(axes: Axes, height: float) -> float:
    """Returns the height that the panel then needs."""
    if not _has_rows(axes) or not (names := axes.get_yticklabels()):
        return height
    crowded = bool(axes.child_axes or axes.get_ylabel())
    for room in ROW_LABELS:
        words = [_wrap(name, room - 0.3 * crowded) for name in names]
        if (lines := max(each.count("\n") + 1 for each in words)) <= 2:
            break
    if words != [name.get_text() for name in names]:
        axes.set_yticks(axes.get_yticks(), words)
    return max(height, (LINE * lines + 0.08) * float(np.ptp(axes.get_ylim())))


def _margins(axes: Axes) -> np.ndarray:
    """What its labels take to the left, below, to the right and above."""
    whole = axes.get_tightbbox(bbox_extra_artists=[*_notes(axes)], for_layout_only=True)
    assert whole is not None
    return np.abs(np.subtract(whole.extents, axes.bbox.extents)) / axes.figure.dpi


def _notes(axes: Axes) -> list[Artist]:
    return [each for each in (*axes.texts, *axes.child_axes) if each.get_in_layout()]


def _sides(axes: Axes) -> tuple[float, float]:
    """What its labels take to the left and to the right."""
    parts = [each.get_tightbbox() for each in (axes.yaxis, *_notes(axes)) if each.get_visible()]
    whole, dpi = Bbox.union([axes.bbox, *filter(None, parts)]), axes.figure.dpi
    return (axes.bbox.x0 - whole.x0) / dpi, (whole.x1 - axes.bbox.x1) / dpi


def _place_across(panels: list[Axes], heights: list[float], across: int) -> None:
    column = WIDTH / across
    for axes, height in zip(panels, heights, strict=True):
        axes.set_position((0.3, 0, 0.5 / across, height))  # a first guess, to measure by
    left, right = np.max([_sides(axes) for axes in panels], axis=0) + PAD
    left, right = max(left, OVERHANG), max(right, OVERHANG / across)
    width = max(column - left - right, 0.3)
    for place, (axes, height) in enumerate(zip(panels, heights, strict=True)):
        axes.set_position(((place % across * column + left) / WIDTH, 0, width / WIDTH, height))
        _fit_ticks(axes, width)
        titles = [c for c in axes.get_children() if isinstance(c, Text) and c not in axes.texts]
        for text in filter(Text.get_text, (axes.xaxis.label, *titles)):
            # It may use the whole column, and stays as near to its place as that allows.
            text.set_text(_wrap(text, column - 3 * PAD))
            size = _width(text.get_text(), text) + PAD
            anchor = 0.0 if text.get_horizontalalignment() == "left" else 0.5
            start = np.clip(left + anchor * (width - size), PAD, column - PAD - size)
            text.set_x((start + anchor * size - left) / width)


def _fit_ticks(axes: Axes, width: float) -> None:
    locator = axes.xaxis.get_major_locator()
    if isinstance(locator, MaxNLocator):
        axes.xaxis.set_major_locator(Spaced(locator))
    elif isinstance(locator, FixedLocator) and len(names := axes.get_xticklabels()) > 1:
        ticks = axes.get_xticks()
        room = width * float(np.diff(ticks).min() / np.ptp(axes.get_xlim())) - 0.03
        if names[0].get_rotation() or all(_width(n.get_text(), n) <= room for n in names):
            return
        if all(_width(word, n) <= room for n in names for word in n.get_text().split()):
            axes.set_xticks(ticks, [_wrap(name, room) for name in names])
        else:
            axes.tick_params("x", labelrotation=90)


def _take_key(figure: Figure) -> Callable[[], float]:
    """Removes the legend. The function puts it back in fewer columns, and returns its height."""
    if not figure.legends:
        return lambda: 0.0
    old = figure.legends.pop()

    def reading_order(entry: tuple[object, Text]) -> tuple[int, float]:
        box = entry[1].get_window_extent()
        return sum(x == box.x0 and y > box.y0 for x, y in corners), box.x0

    corners = [tuple(text.get_window_extent().min) for text in old.get_texts()]
    entries = sorted(
        zip(filter(None, old.legend_handles), old.get_texts(), strict=True), key=reading_order
    )
    names = [_wrap(text, WIDTH - KEY_MARK - 2 * PAD) for _, text in entries]
    widths = [_width(name, entries[0][1]) + KEY_MARK for name in names]
    across = max(
        count
        for count in range(1, len(names) + 1)
        if count == 1 or sum(max(widths[first::count]) for first in range(count)) <= WIDTH - PAD
    )

    def put_back() -> float:
        order = sorted(range(len(names)), key=lambda index: index % across)
        marks, words = [entries[i][0] for i in order], [names[i] for i in order]
        key = figure.legend(marks, words, loc="upper center", ncols=across, columnspacing=1.2)
        return key.get_window_extent().height / figure.dpi + GAP / 2

    return put_back


def _place_down(
    figure: Figure, heights: list[float], across: int, key: Callable[[], float]
) -> None:
    panels, depth, floors = figure.axes, PAD + key(), []
    margins = np.array([_margins(axes) for axes in panels])
    for row in range(ceil(len(panels) / across)):
        own = slice(row * across, (row + 1) * across)
        depth += margins[own, 3].max() + max(heights[own])
        floors += [depth] * len(heights[own])
        depth += margins[own, 1].max() + GAP
    for label in figure.texts:  # the one under all panels
        label.set_text(_wrap(label, WIDTH - 3 * PAD))
        depth += LINE * (label.get_text().count("\n") + 1) + PAD
    depth += PAD - GAP
    figure.set_size_inches(WIDTH, depth)
    for label in figure.texts:
        label.set_y(PAD / depth)
    for axes, floor, height in zip(panels, floors, heights, strict=True):
        box = axes.get_position()
        axes.set_position((box.x0, 1 - floor / depth, box.width, height / depth))
