"""How the people did against each bot, and how long they thought."""

import numpy as np
from matplotlib.ticker import NullFormatter, ScalarFormatter

from sim.report.figures.chart import MOST_ROWS, Chart
from sim.report.figures.ladder import stacked
from sim.report.figures.style import BLUE, ORANGE, SOFT, new_figure, to_png
from sim.report.prose.played import setting
from sim.report.prose.text import counted
from sim.stats.pace import Pace
from sim.stats.pace_fit import PaceFit
from sim.studies.played.judging import Playtest

MOST_DOTS = 2_000


def scores_chart(found: Playtest) -> Chart | None:
    panels = {}
    for each in [each for each in found.meetings if each.score][-MOST_ROWS // 2 :]:
        title = ", ".join(filter(None, [each.bot, setting(found, each)]))
        rows = {f"people, {counted(each.unaided.games, 'game')}": each.score}
        rows["the bot in their seats"] = each.par
        panels[title] = {label: estimate for label, estimate in rows.items() if estimate}
    if not panels:
        return None
    figure, stack = stacked(panels, "share")
    stack[-1].set_xlabel("Share of the wins")
    caption = "Unaided games only. Lines are 95% intervals: the fewer the games, the longer."
    return Chart("scores", "The people against each bot", caption, to_png(figure))


def thinking_chart(fit: PaceFit | None) -> Chart | None:
    if fit is None:
        return None
    goes = fit.used[:: len(fit.used) // MOST_DOTS + 1]
    doublings, seconds = np.array([(go.doublings, go.seconds) for go in goes]).T
    axes = (figure := new_figure(3.2)).subplots()
    apart = np.random.default_rng(0).uniform(-0.04, 0.04, len(goes))  # so that equal ones show
    axes.plot(doublings + apart, seconds, "o", color=BLUE, alpha=0.35, ms=4, mew=0)
    across = np.linspace(max(doublings.min() - 0.3, 0), doublings.max() + 0.3)
    opens, usual = np.mean([go.opens for go in goes]), Pace()
    fitted = opens * fit.turn.value + fit.choice.value * across
    axes.plot(across, fitted, color=ORANGE, lw=2, label="fitted mean")
    assumed = opens * usual.turn + usual.choice * across
    axes.plot(across, assumed, color=SOFT, ls="--", label="normal pace")
    axes.set(yscale="log", xlabel="Doublings of the options (3 is 8 options)", ylabel="Seconds")
    low, high = axes.get_ylim()
    ticks = [m * 10.0**e for e in range(-2, 4) for m in (1, 2, 5) if low <= m * 10.0**e <= high]
    axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.yaxis.set_minor_formatter(NullFormatter() if len(ticks) > 1 else ScalarFormatter())
    figure.legend(loc="outside upper center", ncols=2)
    caption = "Each dot is one go of a person. A few long ones lift the mean above most dots."
    return Chart("thinking", "Time to think", caption, to_png(figure))
