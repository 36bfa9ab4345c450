"""A tournament's ranking, and its heat map of every bot against every other."""

import numpy as np
import seaborn as sns

from sim.report.figures.chart import Chart, wrapped
from sim.report.figures.ladder import stacked
from sim.report.figures.style import GRID, SOFT, new_figure, to_png
from sim.report.prose import numbers
from sim.report.prose.tournament.guide import meaning
from sim.report.prose.tournament.tables import unit_of_pairs
from sim.report.prose.tournament.terms import measured, unit
from sim.studies.tournament.judging import Tournament
from sim.studies.tournament.standings import Standings

MOST_ROWS = 60  # of the ranking, over all its variants
ROOMY = 6  # bots, up to which a cell has room for its interval


def ranking_chart(found: Tournament) -> Chart:
    """The bots keep the baseline's order, so that what a rule does shows as a move sideways."""
    first = found.variants[0]
    shown = found.variants[: MOST_ROWS // (len(first.bots) + 2)]
    panels = {
        own.name * (len(found.variants) > 1): {bot: own.ranking[bot] for bot in first.ranking}
        for own in shown
    }
    figure, stack = stacked(panels, unit(first))
    for axes in stack if not first.tables else ():
        axes.axvline(0.5, color=SOFT, lw=1, ls="--")
    label = measured(first).capitalize() + " against the others (50% is even)" * (not first.tables)
    stack[-1].set_xlabel(label)
    cut = f" Shown are the first {len(shown)} variants." * (len(shown) < len(found.variants))
    return Chart("ranking", "The ranking", f"Lines are 95% intervals.{cut}", to_png(figure))


def heat_map(own: Standings, number: int) -> Chart:
    bots, par = list(own.ranking), 0.5 * (not own.tables)
    pairs = {(bots.index(a), bots.index(b)): pair for (a, b), pair in own.pairs.items()}
    edges = np.full((len(bots), len(bots)), np.nan)
    for cell, pair in pairs.items():
        edges[cell] = (pair.score.value - par) * abs(pair.sign)
    reach = 1.3 * (par or max(np.nanmax(np.abs(edges)), 1e-9))
    roomy, width = len(bots) <= ROOMY, max(62 // len(bots), 8)
    figure = new_figure(1.2 + len(bots) * (0.62 if roomy else 0.3) + 0.7 * (not roomy))
    axes = figure.subplots()
    colours = sns.blend_palette(
        ["#a04a00", "#f0b46e", "#e2e5e9", "#85b8dc", "#084c7d"], as_cmap=True
    )
    mesh = axes.pcolormesh(edges, cmap=colours, vmin=-reach, vmax=reach, edgecolors="white", lw=2)
    for (row, column), pair in pairs.items():
        dark = np.dot(mesh.to_rgba(edges[row, column])[:3], (0.3, 0.6, 0.1)) < 0.52
        colour = "white" if dark else "black" if pair.sign else SOFT
        shown, x, y = unit_of_pairs(own), column + 0.5, row + 0.5
        style = {"color": colour, "ha": "center", "va": "center", "in_layout": False}
        places = None if shown == "number" else 0
        text = numbers.value(pair.score, shown, places)
        text = text.removesuffix("%") if len(bots) > 2 * ROOMY else text
        weight = "bold" if pair.sign else "normal"
        axes.text(x, y - 0.12 * roomy, text, style, size=11 if roomy else 8, weight=weight)
        if roomy:
            bounds = numbers.interval(pair.score, shown, places=places).replace("%", "")
            axes.text(x, y + 0.22, numbers.NEVER_VARIED if pair.repeats else bounds, style, size=8)
    axes.axline((0, 0), (1, 1), color=GRID, lw=1, zorder=0)
    middles = np.arange(len(bots)) + 0.5
    across = [wrapped(bot, *((width, 3) if roomy else (18, 1))) for bot in bots]
    axes.set_xticks(middles, across, rotation=0 if roomy else 90)
    axes.set_yticks(middles, [wrapped(bot, 22, 3 if roomy else 1) for bot in bots])
    axes.set(xlim=(0, len(bots)), ylim=(len(bots), 0))
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.set_xlabel("Lead over" if own.tables else "Alone among" if own.places > 2 else "Against")
    axes.tick_params(length=0)
    axes.grid(False)
    sns.despine(ax=axes, left=True, bottom=True)
    caption = (
        f"{meaning(own)} Blue is where the row's bot does better, orange is where it does worse, "
        "and grey is where these games cannot tell."
    )
    return Chart(f"pairs-{number}", "Every bot against every other", caption, to_png(figure))
