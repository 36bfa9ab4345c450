"""A skill ladder's scores, with their intervals."""

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sim.report.figures.style import BLUE, INK, SOFT, new_figure, styled, to_png
from sim.report.prose import numbers
from sim.report.prose.ladder import MEAN, scores
from sim.report.prose.text import plain
from sim.stats.estimate import Estimate
from sim.studies.ladder.scores import Ladder

MOST_DRAWN = 16  # variants


def _draw_rows(axes: Axes, rows: dict[str, Estimate]) -> None:
    for place, (label, score) in enumerate(rows.items()):
        colour = INK if label == MEAN else BLUE
        axes.plot(score.bounds or (0, 1), [place] * 2, color=colour, lw=2, clip_on=False)
        axes.plot(score.value, place, "o", color=colour, clip_on=False)
        text = numbers.value(score, "share")
        axes.annotate(text, (1, place), (8, 0), textcoords="offset points", va="center")
    labels = [plain(label) for label in rows]
    short = [text if len(text) <= 44 else f"{text[:20]}…{text[-23:]}" for text in labels]
    axes.set_yticks(range(len(rows)), short)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.axvline(0.5, color=SOFT, lw=1, ls="--")
    axes.grid(axis="y", visible=False)


def draw_ladder(ladder: Ladder) -> bytes:
    """A panel for each rung with a row for each variant; for one variant, a row for each rung."""
    shown = {variant.name: scores(variant) for variant in ladder.variants[:MOST_DRAWN]}
    first = next(iter(shown.values()))
    panels = {rung: {name: row[rung] for name, row in shown.items()} for rung in first}
    panels = panels if len(shown) > 1 else {"": first}
    every = [score for rows in panels.values() for score in rows.values()]
    with styled():
        figure = new_figure(0.7 + 0.4 * len(panels) + 0.25 * len(every))
        stack = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
        for axes, (title, rows) in zip(stack, panels.items(), strict=True):
            _draw_rows(axes, rows)
            axes.set_title(plain(title), loc="left", fontweight="bold")
        stack[-1].set_xlim(max(min(0.45, *((score.low or 0) - 0.03 for score in every)), 0), 1)
        stack[-1].xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        stack[-1].set_xlabel("The stronger bot's score (50% is no better)")
        return to_png(figure)
