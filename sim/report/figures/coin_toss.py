"""Real chances of winning against the game's own exact chances for a race of coin tosses."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from sim.engine.play.game import Game
from sim.report.figures.chart import Chart, chosen_note, having, labels
from sim.report.figures.leads import WHICH, by_snowball, curve
from sim.report.figures.rows import key_above, tick_format
from sim.report.figures.style import COLOURS, INK, MARKERS, new_figure, to_png
from sim.stats.estimate import Estimate
from sim.stats.means import ratio_of_sums
from sim.stats.summary import Summary
from sim.sweep.manifest import Variant

GAMES = 2000
CHECKPOINTS = 40_000  # about; fewer games are used if they are long
FEWEST = 30  # games, in a variant and behind a point
EDGES = np.array([0.03, 0.08, 0.15, 0.22, 0.3, 0.4, 0.47, 0.53, 0.6, 0.7, 0.8, 0.9])
FairChances = Callable[[list[float], Any], list[float]]


def coin_toss(
    summary: Summary, scan: Callable[[Variant], pl.LazyFrame], game: Game
) -> Chart | None:
    among = having(summary, "snowball")
    curves = [
        (each, points)
        for each in by_snowball(among)
        if (
            points := against_coin(
                scan(each.variant), game.part("fair_chances"), game.rules(each.variant.rules)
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
        "right means that leaders win more than their lead alone explains. Bands are 95% "
        f"intervals, from up to {GAMES:,} games with a winner." + chosen_note(shown, among, WHICH)
    )
    return Chart("coin-toss", "Against a coin toss", caption, to_png(figure))


def against_coin(
    games: pl.LazyFrame, fair: FairChances, rules: Any
) -> list[tuple[float, Estimate]]:
    """For seats with about the same coin-toss chance: that chance, and the share that won.

    Every checkpoint counts. One picked by how far into its game it lies would give away how long
    the game still had to go, and bend the curve even for real coin tosses.
    """
    kept = games.select("winner", "standings").head(GAMES).collect().drop_nulls()
    if len(kept) < FEWEST:
        return []
    kept = kept.head(
        max(FEWEST, CHECKPOINTS * len(kept) // int(kept["standings"].list.len().sum()))
    )

    @cache
    def chances(standings: tuple[float | None, ...]) -> list[float]:
        return list(fair([standing or 0.0 for standing in standings], rules))

    played = kept["standings"].to_list()
    game = np.repeat(np.arange(len(kept)), [len(each) - 1 for each in played])
    expected = np.array([chances(tuple(at)) for each in played for at in each[:-1]])
    if not len(expected):
        return []
    won = kept["winner"].to_numpy()[game, None] == np.arange(1, expected.shape[1] + 1)
    bins = np.where((expected > 0) & (expected < 1), np.searchsorted(EDGES, expected), -1)
    points = []
    for place in range(len(EDGES) + 1):
        inside = bins == place
        visits = np.bincount(game, inside.sum(axis=1)).astype(float)
        wins = np.bincount(game, (inside & won).sum(axis=1)).astype(float)
        if np.count_nonzero(visits) >= FEWEST and (
            share := ratio_of_sums(wins[visits > 0], visits[visits > 0], floor=0, ceiling=1)
        ):
            points.append((float(expected[inside].mean()), share.estimate()))
    return points
