"""A co-operative game's win rate, and how its games are lost."""

from collections import Counter, defaultdict
from statistics import fmean

import numpy as np
from matplotlib.ticker import FuncFormatter

from sim.report.figures.chart import Chart, across_range, chosen_note, fits, labels, wrapped
from sim.report.figures.rows import (
    PARTS,
    few_parts,
    key_above,
    row_figure,
    stacked,
    tick_format,
)
from sim.report.figures.style import BLUE, COLOURS, INK, MARKERS, new_figure, to_png
from sim.report.prose.numbers import number
from sim.report.prose.text import plain
from sim.report.prose.together import bots_of
from sim.stats.changes import level_name
from sim.stats.summary import Summary, VariantSummary
from sim.studies.kinds import of_kind, players_axis, win_rate

APART = 0.035  # of a step along the axis, between the bars of two lines
_WHICH = "others from the hardest to the easiest"


def win_rates(summary: Summary) -> Chart | None:
    among = of_kind(summary, "together")
    if not (shown := across_range(among, lambda each: win_rate(each).value)):
        return None
    figure, (axes,) = row_figure(labels(summary, shown))
    rates, rows = [win_rate(each) for each in shown], range(len(shown))
    lows, highs = zip(*(rate.bounds or (0, 1) for rate in rates), strict=True)
    axes.barh(rows, [rate.value for rate in rates], 0.62, color=BLUE, alpha=0.55, lw=0)
    axes.hlines(rows, lows, highs, color=INK, linewidth=1.3)
    for row, rate in enumerate(rates):
        text = "  " + number(rate.value, "share", 0)
        axes.text(highs[row], row, text, size=9, weight="bold", va="center_baseline")
    axes.set(xlim=(0, 1.12), xticks=np.linspace(0, 1, 6), xlabel="Share of games won")
    axes.xaxis.set_major_formatter(tick_format("share"))
    caption = (
        f"Each bar is the share of games that {bots_of(shown)} won, and the line is its 95% "
        "interval." + chosen_note(shown, among, _WHICH)
    )
    return Chart("win-rate", "How often the game is won", caption, to_png(figure))


def by_players(summary: Summary) -> Chart | None:
    """A line for each combination of the other rules."""
    variants = of_kind(summary, "together")
    if (axis := players_axis(summary, variants)) is None:
        return None
    others = [name for name, levels in summary.manifest.axes.items() if len(levels) > 1]
    lines: dict[str, list[VariantSummary]] = defaultdict(list)
    for each in sorted(variants, key=lambda each: each.variant.seats):
        levels = each.variant.levels
        lines[" ".join(level_name(a, levels[a]) for a in others if a != axis)].append(each)
    among = [name for name in lines if len(lines[name]) > 1]

    def ease(name: str) -> float:
        return fmean(win_rate(each).value for each in lines[name])

    if not (shown := sorted(across_range(among, ease, len(MARKERS)), key=ease, reverse=True)):
        return None
    figure = new_figure(3.6 + 0.1 * len(shown))
    axes, marks = figure.subplots(), []
    for place, name in enumerate(shown):
        aside = APART * (place - (len(shown) - 1) / 2)
        across = [each.variant.seats + aside for each in lines[name]]
        rates = [win_rate(each) for each in lines[name]]
        lows, highs = zip(*(rate.bounds or (0, 1) for rate in rates), strict=True)
        axes.vlines(across, lows, highs, color=COLOURS[place], linewidth=1.3)
        style = {"color": COLOURS[place], "marker": MARKERS[place], "ms": 5.5, "lw": 1.5}
        marks += axes.plot(across, [rate.value for rate in rates], **style)  # type: ignore[arg-type]
    counts = sorted({each.variant.seats for name in shown for each in lines[name]})
    axes.set(xticks=counts, xlim=(counts[0] - 0.3, counts[-1] + 0.3), ylim=(-0.03, 1.03))
    axes.set(xlabel="Players", ylabel="Share of games won")
    axes.yaxis.set_major_formatter(tick_format("share"))
    if shown != [""]:
        short = all(fits(plain(name), 20, 1) for name in shown)
        key_above(figure, marks, [wrapped(name, 34, 2) for name in shown], 3 if short else 2)
    caption = (
        f"Each dot is the share of games that {bots_of(variants)} won, with its 95% interval. A "
        "level line is a game that is equally hard for any number of players."
        + f" Shown are {len(shown)} of {len(among):,} lines: the first, and {_WHICH}."
        * (len(shown) < len(among))
    )
    return Chart("win-rate-players", "Win rate by number of players", caption, to_png(figure))


def losses(summary: Summary) -> Chart | None:
    """Only if games were lost in more than one way."""
    among = [each for each in of_kind(summary, "together") if each.outcomes.losses]
    lost: Counter[str] = Counter()
    for each in among:
        lost.update(each.outcomes.lost_by)
    if len(lost) < 2:
        return None
    shown = across_range(among, lambda each: win_rate(each).value)
    parts = few_parts(
        {
            name.replace("_", " "): [v.outcomes.lost_by.get(name, 0) / v.games for v in shown]
            for name, _ in lost.most_common()
        }
    )
    written = FuncFormatter(lambda share, _: number(share, "share", 0))
    figure, axes = stacked(labels(summary, shown), parts, PARTS, written)
    axes.xaxis.set_major_formatter(tick_format("share"))
    axes.set_xlabel("Share of all games")
    caption = (
        "Each bar is a variant’s lost games, divided by how they ended, from left to right in the "
        "order of the key. The longer the bar, the more often the game is lost."
        + chosen_note(shown, among, _WHICH)
    )
    return Chart("losses", "How games are lost", caption, to_png(figure))
