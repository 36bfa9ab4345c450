"""A skill ladder's scores, with their intervals."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from sim.report.figures.style import BLUE, INK, SOFT, Png, new_figure, styled, to_png
from sim.report.prose import ladder_together as together
from sim.report.prose import numbers
from sim.report.prose.ladder import MEAN, scores
from sim.report.prose.text import plain
from sim.stats.estimate import Estimate
from sim.stats.summary import Unit
from sim.studies.ladder.scores import Ladder
from sim.studies.ladder.together import OneSidedLadder

MOST_DRAWN = 16  # variants
Panels = dict[str, dict[str, Estimate]]  # by title, and then by row


def _draw_rows(axes: Axes, rows: dict[str, Estimate], unit: Unit) -> None:
    for place, (label, score) in enumerate(rows.items()):
        colour = INK if label == MEAN else BLUE
        unknown = (0, 1) if unit == "share" else (score.value, score.value)
        axes.plot(score.bounds or unknown, [place] * 2, color=colour, lw=2, clip_on=False)
        axes.plot(score.value, place, "o", color=colour, clip_on=False)
        text = numbers.value(score, unit)
        at = ("axes fraction", "data")
        axes.annotate(text, (1, place), (8, 0), at, "offset points", va="center")
    labels = [plain(label) for label in rows]
    short = [text if len(text) <= 44 else f"{text[:20]}…{text[-23:]}" for text in labels]
    axes.set_yticks(range(len(rows)), short)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.grid(axis="y", visible=False)


def stacked(panels: Panels, unit: Unit) -> tuple[Figure, list[Axes]]:
    """Panels of estimates with their intervals, one above another."""
    figure = new_figure(0.7 + 0.4 * len(panels) + 0.25 * sum(map(len, panels.values())))
    stack = list(figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0])
    for axes, (title, rows) in zip(stack, panels.items(), strict=True):
        _draw_rows(axes, rows, unit)
        axes.set_title(plain(title), loc="left", fontweight="bold")
    if unit == "share":
        stack[-1].set_xlim(0, 1)
        stack[-1].xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure, stack


def _against(ladder: Ladder) -> Figure:
    """A panel for each rung with a row for each variant; for one variant, a row for each rung."""
    shown = {variant.name: scores(variant) for variant in ladder.variants[:MOST_DRAWN]}
    first = next(iter(shown.values()))
    panels = {rung: {name: row[rung] for name, row in shown.items()} for rung in first}
    figure, stack = stacked(panels if len(shown) > 1 else {"": first}, "share")
    for axes in stack:
        axes.axvline(0.5, color=SOFT, lw=1, ls="--")
    lows = ((score.low or 0) - 0.03 for rows in shown.values() for score in rows.values())
    stack[-1].set_xlim(max(min(0.45, *lows), 0), 1)
    stack[-1].set_xlabel("The stronger bot's score (50% is no better)")
    return figure


def _together(ladder: OneSidedLadder) -> Figure:
    """A panel for each variant, with a row for each bot."""
    shown = ladder.variants[:MOST_DRAWN]
    panels = {v.name * (len(shown) > 1): together.values(ladder, v) for v in shown}
    figure, stack = stacked(panels, together.unit(ladder))
    lower = " (lower is better)" * together.lowest_wins(ladder)
    stack[-1].set_xlabel(together.measured(ladder).capitalize() + lower)
    return figure


def draw_ladder(ladder: Ladder | OneSidedLadder) -> Png:
    with styled():
        return to_png(_together(ladder) if isinstance(ladder, OneSidedLadder) else _against(ladder))
