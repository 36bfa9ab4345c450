"""The figure of real chances of winning against those in a race of coin tosses."""

from sim.engine.play.game import Game
from sim.report.figures.chart import Chart, chosen_note, labels
from sim.report.figures.leads import (
    BY_LEADER,
    by_leader,
    curve,
    left_out_note,
    sharing_note,
    with_leads,
)
from sim.report.figures.rows import key_above, tick_format
from sim.report.figures.style import COLOURS, INK, MARKERS, new_figure, to_png
from sim.report.prose.standing import side_word
from sim.stats.coin_toss import GAMES, against_coin
from sim.stats.stored_games import Scan
from sim.stats.summary import Summary


def coin_toss(summary: Summary, scan: Scan, game: Game) -> Chart | None:
    among = with_leads(summary)
    fair = game.part("fair_chances")
    curves = [
        (each, points)
        for each in by_leader(among)
        if (
            points := against_coin(
                scan(each.variant), fair, game.rules(each.variant.rules), each.variant
            )
        )
    ]
    if not curves:
        return None
    shown = [each for each, _ in curves]
    figure = new_figure(4.3)
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color=INK, linestyle="--", linewidth=1)
    marks = [
        curve(axes, points, colour, marker)
        for (_, points), colour, marker in zip(curves, COLOURS, MARKERS, strict=False)
    ]
    axes.set(xlim=(0, 1), xlabel="Chance of winning if every step were a coin toss")
    axes.set(ylim=(0, 1), ylabel="Share really won")
    axes.xaxis.set_major_formatter(tick_format("share"))
    axes.yaxis.set_major_formatter(tick_format("share"))
    key_above(figure, marks, labels(summary, shown, 34, 2), 2)
    caption = (
        "The dashes are the coin-toss line: what a position would be worth if nobody had an "
        "advantage in any step. A curve that sags below it on the left and rises above it on the "
        "right means that leaders win more than their lead alone explains. A snowball does that, "
        f"and so does a {side_word(shown)} or a bot that is steadily stronger. Bands are 95% "
        f"intervals, from up to {GAMES:,} games with a winner."
        + sharing_note(shown)
        + chosen_note(shown, among, BY_LEADER)
        + left_out_note(summary)
    )
    return Chart("coin-toss", "Against a coin toss", caption, to_png(figure))
