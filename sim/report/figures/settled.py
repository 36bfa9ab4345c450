"""How much of the result is settled as a game goes on, beside a fair race."""

from collections.abc import Callable

import numpy as np

from sim.report.figures.chart import Chart, across_range, chosen_note, labels
from sim.report.figures.rows import key_above, tick_format
from sim.report.figures.style import COLOURS, INK, MARKERS, new_figure, to_png
from sim.report.prose.numbers import number
from sim.stats.settled import fair_race
from sim.stats.summary import Summary
from sim.studies.decided import STAGES, Settling, settling

MOST_CURVES = 4
APART = 1.3  # percent of the axis between the bars of two variants
TOO_CLOSE = 0.02  # for two lines to be told apart
_ALONG = [*range(0, 90, 5), *range(90, 101)]  # percents; the line is steep at its end
_TICKS = {0: "The deal", 25: "A quarter", 50: "Halfway", 75: "Three quarters", 100: "The end"}


def _races(shown: list[Settling]) -> tuple[dict[str, Callable[[int], float]], str]:
    """One or two lines to compare with, by their names, and the first of them in words."""
    races: dict[str, Callable[[int], float]] = {}
    if all(found.one_side for found in shown):
        by_evenness = sorted(shown, key=lambda found: abs(found.won - 0.5))
        even, uneven = by_evenness[0], by_evenness[-1]
        for found in [even] + [uneven] * (even.line(50) - uneven.line(50) > TOO_CLOSE):
            won = f", {number(found.won, 'share', 0)} won" * (found.question == "together")
            races[f"A steady race{won}"] = found.line
        return races, "a steady race to a target"
    races["A fair race for two"] = fair_race
    if (most := max(shown, key=lambda found: found.seats)).seats > 2:
        races[f"A fair race for {most.seats}"] = most.line
    return races, "a fair race for two"


def settled(summary: Summary) -> Chart | None:
    among = [(each, found) for each in summary.variants if (found := settling(summary, each))]
    shown = across_range(among, lambda pair: pair[1].stages[50].value, MOST_CURVES)
    if not shown:
        return None
    figure = new_figure(3.9)
    axes = figure.subplots()
    races, dashes = _races([found for _, found in shown])
    fair = [
        axes.plot(_ALONG, [race(at) for at in _ALONG], color=INK, ls=style, lw=1)[0]
        for race, style in zip(races.values(), ("--", ":"), strict=False)
    ]
    marks = []
    for place, (_, found) in enumerate(shown):
        colour, marker = COLOURS[place], MARKERS[place]
        reached = [found.reached[stage] for stage in STAGES]
        across = np.array(reached) + APART * (place - (len(shown) - 1) / 2)
        estimates = list(found.stages.values())
        lows, highs = zip(*(each.bounds or (0, 1) for each in estimates), strict=True)
        axes.vlines(across, lows, highs, color=colour, linewidth=1.3)
        marks += axes.plot(
            across, [each.value for each in estimates], color=colour, marker=marker, ms=5.5, lw=1.5
        )
    axes.set_xticks(list(_TICKS), list(_TICKS.values()))
    axes.set(xlim=(-5, 103), ylim=(min(-0.04, axes.get_ylim()[0]), 1.04))
    axes.set(xlabel="How far into the game’s turns", ylabel="Share of the result that is settled")
    axes.yaxis.set_major_formatter(tick_format("share"))
    names = labels(summary, [each for each, _ in shown], 34, 2)
    key_above(figure, [*marks, *fair], [*names, *races], 2)
    caption = (
        f"The first dot is how much the deal decides. The dashes are {dashes}, of a "
        "fixed number of small steps. Far above them, a game is decided early; far below, little "
        "matters until the end. Bars are 95% intervals; a dot may be below 0 by chance."
        + " In a short game a dot lies left of its mark, as twins start after a whole turn."
        * any(found.rounded for _, found in shown)
        + chosen_note(shown, among, "others from the least settled at halfway to the most")
    )
    return Chart("settled", "How much is settled, and when", caption, to_png(figure))
