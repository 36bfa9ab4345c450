"""Bluff's own figures for the report."""

from math import erf, fsum, sqrt
from textwrap import fill
from typing import Any

import numpy as np

from sim.engine import SEAT_COLOURS, Caption, VariantGames
from sim.games.bluff.measures import fair_chances

SHOWN = 10  # variants, at the most
FEWEST_GAMES = 30  # for a share to be drawn
LOSSES = {1: "Lost the first round", 2: "The first two", 3: "The first three"}
CONFIDENCE = erf(1.96 / sqrt(2))  # 95%, taken as 1.96 standard errors


def _name_rows(figure: Any, axes: Any, variants: list[VariantGames]) -> None:
    names = [variant.name[:47] + "…" * (len(variant.name) > 47) for variant in variants]
    axes.set_yticks(range(len(names)), [fill(name, 26) for name in names], parse_math=False)
    axes.set_ylim(len(names) - 0.5, -0.5)
    figure.set_size_inches(7, 1.3 + 0.42 * len(names))


def _only_some(variants: list[VariantGames]) -> str:
    return f" The first {SHOWN} variants are shown." if len(variants) > SHOWN else ""


def after_losses(variant: VariantGames, losses: int) -> tuple[int, int, float] | None:
    """Finished games in which a seat lost the first rounds, its wins, and its coin-toss chance."""
    import polars as pl

    games = variant.games.drop_nulls(["winner", "standings"])
    games = games.filter(games["first_losses"] >= losses)
    if len(games) < FEWEST_GAMES:
        return None
    starts = games.group_by(pl.col("standings").list.get(losses), "first_loser").len().rows()
    fair = fsum(n * fair_chances(dice, variant.rules)[seat - 1] for dice, seat, n in starts)
    return len(games), int((games["winner"] == games["first_loser"]).sum()), fair / len(games)


def bad_start(figure: Any, variants: list[VariantGames]) -> Caption | None:
    from scipy.stats import binomtest

    shown = variants[:SHOWN]
    found = {(row, k): after_losses(v, k) for row, v in enumerate(shown) for k in LOSSES}
    if not any(found.values()):
        return None
    panels = figure.subplots(1, len(LOSSES), sharex=True, sharey=True)
    for (row, losses), result in found.items():
        if result:
            games, wins, fair = result
            axes, colour = panels[losses - 1], SEAT_COLOURS[0]
            interval = binomtest(wins, games).proportion_ci(CONFIDENCE, "wilson")
            axes.plot(np.multiply(100, interval), [row, row], color=colour)
            axes.plot(100 * wins / games, row, "o", color=colour, markersize=5)
            axes.plot(100 * fair, row, "|", color="black", markersize=14, markeredgewidth=1.5)
    for axes, title in zip(panels, LOSSES.values(), strict=True):
        axes.set_title(title, fontsize="medium")
        axes.set_xlim(left=0)
        axes.grid(axis="y", visible=False)
    panels[1].set_xlabel("Games that this seat still won (%)")
    _name_rows(figure, panels[0], shown)
    return Caption(
        "Winning after a bad start",
        "A dot is how often a seat that lost the first rounds won in the end, with its 95% "
        "interval. The black tick is its chance from the same dice if every later round were a "
        "coin toss. A dot left of its tick means that a bad start costs more than the dice lost. "
        f"Only finished games count, and a dot needs {FEWEST_GAMES} of them.{_only_some(variants)}",
    )


def rounds_by_players(variant: VariantGames) -> dict[int, float]:
    """The mean rounds a game that were played with each number of live players."""
    games, seats = variant.games, variant.rules.seats
    rounds = games["rounds"].to_numpy()[:, None]
    left_in = np.array(games["out_round"].to_list(), float).reshape(len(games), seats)
    ends = np.sort(np.where(np.isnan(left_in), rounds, left_in), axis=1).mean(axis=0)
    return dict(zip(range(seats, 1, -1), np.diff(ends, prepend=0).tolist(), strict=False))


def shrinking_table(figure: Any, variants: list[VariantGames]) -> Caption | None:
    from matplotlib import colormaps

    shown = [variant for variant in variants[:SHOWN] if len(variant.games)]
    most = max((variant.rules.seats for variant in shown), default=0)
    if most < 3:
        return None
    axes, bars = figure.subplots(), {}
    for row, variant in enumerate(shown):
        start = 0.0
        for live, rounds in rounds_by_players(variant).items():
            colour = colormaps["viridis"](0.15 + 0.75 * (most - live) / (most - 2))
            bars[live] = axes.barh(row, rounds, 0.65, start, color=colour, edgecolor="white")
            start += rounds
    order = sorted(bars, reverse=True)
    figure.legend(
        [bars[live] for live in order],
        [f"{live} players" if most < 6 or live == most else str(live) for live in order],
        loc="outside upper right",
        ncols=len(order),
        frameon=False,
        columnspacing=1,
        handlelength=1,
    )
    axes.set_xlabel("Rounds in an average game")
    axes.grid(axis="y", visible=False)
    _name_rows(figure, axes, shown)
    return Caption(
        "How the table shrinks",
        "A bar is an average game, split by how many players still had dice. After its first "
        "part, somebody is out and waiting. An unfinished game counts as far as it "
        f"got.{_only_some(variants)}",
    )


FIGURES = (bad_start, shrinking_table)
