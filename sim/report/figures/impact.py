"""The moves in the order of their worth, worth against a column, and the cost of a slip."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from sim.report.figures.chart import Chart, wrapped
from sim.report.figures.rows import dots, key_above, row_figure, tick_format
from sim.report.figures.style import BLUE, FAINT, INK, ORANGE, SOFT, new_figure, to_png
from sim.report.prose.impact import terms
from sim.report.prose.text import plain
from sim.studies.impact.results import MoveImpact, VariantImpact

MOST_DRAWN = 40  # moves
_LOOKS = {  # a colour and a marker
    "must_take": (BLUE, "^"),
    "trap": (ORANGE, "v"),
    "fair": (INK, "o"),
    "unused": (SOFT, "s"),
    "unclear": (FAINT, "D"),
}


def _extremes(moves: list[MoveImpact]) -> tuple[list[MoveImpact], str]:
    if len(moves) <= MOST_DRAWN:
        return moves, ""
    half = MOST_DRAWN // 2
    return moves[:half] + moves[-half:], f" Shown are the first and the last {half} moves."


def _mark_nothing(axes: Axes, variant: VariantImpact) -> None:
    axes.axvline(0, color=SOFT, lw=1)
    axes.xaxis.set_major_formatter(tick_format(terms.unit(variant), signed=True))


def ranking(variant: VariantImpact, number: int) -> Chart | None:
    moves, cut = _extremes(variant.moves)
    if not moves:
        return None
    figure, panels = row_figure([wrapped(move.name, 24, 2) for move in moves], 2, 0.27, 1.0)
    panels[1].sharex(panels[0])
    titles = ("If a seat may never take it", "If it must, at its first chance")
    for axes, title, side in zip(panels, titles, ("banned", "forced"), strict=True):
        effects = [getattr(move, side) for move in moves]
        changes = [each.change for each in effects]
        costs = [each.status == "costs" for each in effects]
        dots(axes, changes, costs, BLUE if side == "banned" else ORANGE)
        _mark_nothing(axes, variant)
        little = np.array([variant.much * each.reach for each in effects])
        axes.barh(range(len(moves)), 2 * little, 1, -little, color=FAINT, alpha=0.25, lw=0)
        axes.use_sticky_edges = False
        axes.set_title(title)
    for row, move in enumerate(moves):
        stands_out = move.verdict in ("must_take", "trap")
        panels[1].annotate(
            *(terms.verdict(move), (1, row), (8, 0), ("axes fraction", "data")),
            textcoords="offset points",
            va="center",
            color=_LOOKS[move.verdict][0] if stands_out else SOFT,
            weight="bold" if stands_out else "normal",
        )
    figure.supxlabel(f"Change in the seat's {terms.measured(variant)}", color=SOFT, size=10)
    caption = (
        "The moves in the order of their worth. A solid dot is a change that clearly costs much: "
        f"its whole interval lies past the grey band, which reaches {terms.much(variant)}, or "
        f"less for a move that only some seats can choose.{cut}"
    )
    return Chart(f"moves-{number}", "What each move is worth", caption, to_png(figure))


def _spread_out(values: list[float]) -> list[float]:
    """Equal values move a little apart, so that their intervals can be told from each other."""
    distinct = sorted(set(values))
    step, placed = min(np.diff(distinct), default=1.0), []
    for place, value in enumerate(values):
        count = values.count(value)
        placed.append(value + (values[:place].count(value) - (count - 1) / 2) * step / (count + 3))
    return placed


def _label(axes: Axes, moves: Sequence[MoveImpact], xs: Sequence[float]) -> int:
    """Beside each dot that has room, those that stand out first. Returns how many had none."""
    points = axes.transData.transform([(x, m.worth.value) for x, m in zip(xs, moves, strict=True)])
    taken, left_out = [Bbox([point - 8, point + 8]) for point in points], 0
    for move, x in sorted(zip(moves, xs, strict=True), key=lambda pair: not pair[0].price):
        for up, right in product((0, 8, -8, 16, -16), (7, -7)):
            text = axes.annotate(
                *(wrapped(move.name, 22, 1), (x, move.worth.value), (right, up)),
                textcoords="offset points",
                ha="left" if right > 0 else "right",
                va="center",
                size=8.5,
                weight="bold" if move.price else "normal",
                bbox={"color": "white", "alpha": 0.75, "pad": 0.5},
                in_layout=False,
            )
            box = text.get_window_extent()
            if (
                axes.bbox.fully_containsx(box.x0)
                and axes.bbox.fully_containsx(box.x1)
                and not box.count_overlaps(taken)
            ):
                taken.append(box)
                break
            text.remove()
        else:
            left_out += 1
    return left_out


def against_column(variant: VariantImpact, column: str | None, number: int) -> Chart | None:
    moves = [move for move in variant.moves if column in move.columns]
    if column is None or len(moves) < 2:
        return None
    figure = new_figure(4.8)
    axes, values = figure.subplots(), [move.columns[column] for move in moves]
    xs = _spread_out(values)
    for move, x in zip(moves, xs, strict=True):
        colour, marker = _LOOKS[move.verdict]
        if move.worth.bounds:
            axes.vlines(x, *move.worth.bounds, color=colour, lw=1.2, alpha=0.45)
        axes.plot(x, move.worth.value, marker, color=colour, ms=7, zorder=3)
    axes.axhline(0, color=SOFT, lw=1)
    if trend := variant.trend(column):
        ends = np.array([min(values), max(values)])
        axes.plot(ends, trend[0] * ends + trend[1], ls="--", color=FAINT, lw=1.2, zorder=1)
    axes.margins(x=0.12)
    worths = [0, *(move.worth.value for move in moves)]
    room = max(np.ptp(worths) / 2, 2 * variant.much)  # a rare move's interval may be far wider
    low, high = axes.get_ylim()
    axes.set_ylim(max(low, min(worths) - room), min(high, max(worths) + room))
    axes.xaxis.set_major_locator(MaxNLocator(integer=all(x % 1 == 0 for x in values)))
    axes.yaxis.set_major_formatter(tick_format(terms.unit(variant), signed=True))
    axes.set(xlabel=wrapped(column, 60, 1), ylabel=f"Worth: {terms.measured(variant)}")
    verdicts = [each for each in _LOOKS if any(move.verdict == each for move in moves)]
    marks = [Line2D([], [], color=_LOOKS[v][0], marker=_LOOKS[v][1], ls="") for v in verdicts]
    key_above(figure, marks, [terms.VERDICTS[each] for each in verdicts], len(marks))
    figure.draw_without_rendering()
    unnamed = _label(axes, moves, xs)

    def label_again() -> bool:
        for text in list(axes.texts):
            text.remove()
        return _label(axes, moves, xs) <= unnamed

    caption = (
        "Worth is what taking a move at the first chance gains on never taking it, for a seat "
        "that gets the choice. "
        + "The dashed line is the usual worth, fitted so that outliers do not move it. "
        * bool(trend)
        + "Look at the moves that lie far above or below the rest."
        + f" There was no room for {unnamed} of the names." * bool(unnamed)
    )
    png = to_png(figure, label_again)
    return Chart(f"worth-{number}", f"Worth against {plain(column)}", caption, png)


def slips(variant: VariantImpact, number: int) -> Chart | None:
    effects = list(variant.slips.values())
    if not any(each.games for each in effects):
        return None
    figure, (axes,) = row_figure([third.capitalize() for third in variant.slips])
    changes = [each.change if each.games else None for each in effects]
    dots(axes, changes, list(map(terms.costs_something, effects)))
    _mark_nothing(axes, variant)
    axes.set_xlabel(f"Change in the seat's {terms.measured(variant)}")
    caption = (
        "One of a seat's choices in that third of the game is made at random, which may hit on the "
        "same move. A solid dot clearly costs something."
    )
    return Chart(f"slips-{number}", "What one slip costs", caption, to_png(figure))
