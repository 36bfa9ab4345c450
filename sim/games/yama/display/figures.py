"""Yama's own figures: which boards are the least fair."""

from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np

from sim.engine import SEAT_COLOURS, Caption, VariantGames
from sim.games.yama.display.picture import COLOURS, SEAM
from sim.games.yama.grid import EDGES, GROUND, HOLE, LAVA, PILLAR, cell_at
from sim.games.yama.layouts import extent

MOST_BOARDS, MOST_VARIANTS = 6, 4
FEWEST_GAMES = 30  # with a winner, behind any share that is drawn
WIDEST_GAP = 3


class Share(NamedTuple):
    """Seat 1's share of the games with a winner, in percent."""

    value: float
    low: float
    high: float


def seat_1_share(winners: Any, among: int = 1) -> Share:
    """Wilson's interval, widened so that `among` of them all hold 95% of the time."""
    from scipy.stats import binomtest

    wins = int((winners == 1).sum())
    low, high = binomtest(wins, len(winners)).proportion_ci(1 - 0.05 / among, "wilson")
    return Share(100 * wins / len(winners), 100 * low, 100 * high)


def _label(name: str, width: int) -> str:
    return "\n".join(wrap(name, width, max_lines=2, placeholder="…"))


def _draw_board(axes: Any, variant: VariantGames) -> None:
    """The terrain, with a bar along the edge that seat 1 had most often."""
    from matplotlib.patches import Rectangle

    terrain = variant.rules.fixed_board
    top, bottom, left, right = extent(terrain)
    rows, columns = bottom - top + 1, right - left + 1
    for row, column in np.ndindex(rows, columns):
        ground = terrain[cell_at(top + row, left + column)]
        if ground != HOLE:
            axes.add_patch(Rectangle((column, row), 1, 1, fc=COLOURS[ground], ec=SEAM, lw=0.4))
    edges = variant.games["edge"].to_list()
    bars = (
        ((0, rows + 0.2), columns, 0.3),
        ((0, -0.5), columns, 0.3),
        ((-0.5, 0), 0.3, rows),
        ((columns + 0.2, 0), 0.3, rows),
    )
    for edge, bar in zip(EDGES, bars, strict=True):
        axes.add_patch(Rectangle(*bar, fc=SEAT_COLOURS[0], alpha=edges.count(edge) / len(edges)))
    axes.set(xlim=(-0.6, columns + 0.6), ylim=(rows + 0.6, -0.6), aspect="equal")
    axes.set_anchor("N")
    axes.axis("off")


def least_fair_boards(figure: Any, variants: list[VariantGames]) -> Caption | None:
    from matplotlib.patches import Patch

    fixed = [(v, v.games["winner"].drop_nulls()) for v in variants if v.rules.has_fixed_board]
    fixed = [(variant, winners) for variant, winners in fixed if len(winners) >= FEWEST_GAMES]
    if not fixed:
        return None
    rated = [(variant, seat_1_share(winners, len(fixed))) for variant, winners in fixed]
    rated.sort(key=lambda pair: -max(pair[1].low - 50, 50 - pair[1].high))
    shown = rated[:MOST_BOARDS]
    rows, columns = -(-len(shown) // 3), min(len(shown), 3)
    figure.set_size_inches(7, 0.5 + 3.0 * rows)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, 0.97))
    for place, (variant, share) in enumerate(shown, start=1):
        axes = figure.add_subplot(rows, columns, place)
        _draw_board(axes, variant)
        verdict = "may be fair" if share.low <= 50 <= share.high else "unfair"
        result = f"seat 1 wins {share.value:.0f}%\n{share.low:.0f}–{share.high:.0f}%: {verdict}"
        title = f"{_label(variant.name, 28)}\n{result}"
        axes.set_title(title, fontsize=9, fontweight="normal", loc="center", parse_math=False)
    key = {"ground": COLOURS[GROUND], "lava": COLOURS[LAVA], "pillar": COLOURS[PILLAR]}
    key["seat 1's edge"] = SEAT_COLOURS[0]
    handles = [Patch(fc=fill, ec=SEAM, label=name) for name, fill in key.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False)
    unfair = sum(not share.low <= 50 <= share.high for _, share in rated)
    return Caption(
        "The least fair boards",
        f"Seat 1's share of the games with a winner is clear of 50% in {unfair} of the "
        f"{len(rated)} variants with a fixed board; the clearest come first. The extremes of many "
        "owe something to luck, so the ranges are widened to hold for all at once, 95% of the "
        "time. The darker the bar along an edge, the more often seat 1 had that edge.",
    )


def _shares_by_gap(variant: VariantGames) -> dict[int, Share]:
    won = variant.games.drop_nulls("winner")
    gaps = won["home_pillars"].list.get(0) - won["home_pillars"].list.get(1)
    gaps = gaps.clip(-WIDEST_GAP, WIDEST_GAP)
    groups = {g: won["winner"].filter(gaps == g) for g in range(-WIDEST_GAP, WIDEST_GAP + 1)}
    return {gap: seat_1_share(w) for gap, w in groups.items() if len(w) >= FEWEST_GAMES}


def fairness_by_home(figure: Any, variants: list[VariantGames]) -> Caption | None:
    dealt = [variant for variant in variants if not variant.rules.has_fixed_board]
    lines = [(variant.name, _shares_by_gap(variant)) for variant in dealt[:MOST_VARIANTS]]
    lines = [(name, shares) for name, shares in lines if len(shares) > 1]
    if not lines:
        return None
    axes, handles = figure.add_subplot(), []
    axes.axhline(50, color="#777777", linestyle="--", linewidth=1)
    for place, (_, shares) in enumerate(lines):
        value, low, high = np.array(list(shares.values())).T
        gaps = np.array(list(shares)) + 0.12 * (place - (len(lines) - 1) / 2)
        errors = np.maximum([value - low, high - value], 0)
        style = {"fmt": "osD^"[place], "color": SEAT_COLOURS[place]}
        handles.append(axes.errorbar(gaps, value, errors, **style))
    ticks = range(-WIDEST_GAP, WIDEST_GAP + 1)
    names = [f"{gap:+d}".replace("-", "−") if gap else "0" for gap in ticks]
    axes.set_xticks(ticks, [f"≤ {names[0]}", *names[1:-1], f"≥ {names[-1]}"])
    axes.set_xlabel("Pillars in seat 1's home, less those in seat 2's")
    axes.set_ylabel("Seat 1's share of the wins (%)")
    labels = [_label(name, 36) for name, _ in lines]
    legend = figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    which = f"Only the first {MOST_VARIANTS} variants are drawn. " * (len(dealt) > MOST_VARIANTS)
    return Caption(
        "Does the terrain of the homes decide games?",
        "Each game had its own board, so boards are grouped by the pillars in the two homes; on "
        "the tiles, more pillars mean less lava. A slope means that the deal favours a side. Bars "
        f"are 95% intervals, and groups of under {FEWEST_GAMES} won games are left out. {which}"
        "To compare single boards, sweep board_seed.",
    )


FIGURES = (least_fair_boards, fairness_by_home)
