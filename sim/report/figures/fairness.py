"""Seats against the fair line, and endings."""

from collections import defaultdict
from math import ceil
from typing import NamedTuple

import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sim.report.figures.chart import Chart, chosen_note, highest, labels
from sim.report.figures.rows import (
    LEFT_OVER,
    PARTS,
    dots,
    few_parts,
    row_figure,
    stacked,
    tick_format,
)
from sim.report.figures.style import INK, ORANGE, SOFT, Png, new_figure, to_png
from sim.report.prose.description import endings_seen
from sim.report.prose.teams import divided
from sim.stats.summary import SeatEdge, Summary, VariantSummary
from sim.studies.diagnosis import only_starter
from sim.studies.kinds import search_takes_sides
from sim.sweep.results import UNFINISHED

MOST_PANELS = 9
Edges = dict[str, list[SeatEdge]]


class _Words(NamedTuple):
    """How a figure names the seats, or the places in the order of play."""

    first: str
    second: str
    each: str
    axis: str


_SEATS = _Words("seat 1", "seat 2", "a seat", "Seat")
_ORDER = _Words("the first player", "the other", "a player", "Place in the order of play")


def seats(summary: Summary) -> Chart | None:
    if not (drawn := _edges(summary, summary.seat_edges, _SEATS)):
        return None
    caption, png = drawn
    starters = _starters(summary)
    if len(starters) > 1:
        caption += " Seat 1 is not always the first to move."
    elif starters - {1}:
        caption += f" Seat {starters.pop()} always moves first."
    return Chart("seats", "Does the seat matter?", caption, png)


def order(summary: Summary) -> Chart | None:
    """Only if the seats' figure does not already show the order."""
    if len(_starters(summary)) < 2:
        return None
    # Where seat 1 always starts, the seats are the order.
    first_starts = {each.name for each in summary.variants if only_starter(each) == 1}
    found = summary.order_edges + [e for e in summary.seat_edges if e.variant in first_starts]
    if not (drawn := _edges(summary, found, _ORDER)):
        return None
    caption, png = drawn
    caption += " The first player is whoever moves first; the others follow round the table."
    return Chart("order", "Does moving first matter?", caption, png)


def _starters(summary: Summary) -> set[int]:
    with_par = [each for each in summary.variants if each.outcomes.seats_have_par]
    return {seat for each in with_par for seat in each.starters}


def _edges(summary: Summary, found: list[SeatEdge], words: _Words) -> tuple[str, Png] | None:
    """A caption and its figure."""
    edges: Edges = defaultdict(list)
    for edge in found:
        edges[edge.variant].append(edge)
    if not (among := [each for each in summary.variants if each.name in edges]):
        return None

    def unfairness(each: VariantSummary) -> float:
        return max(abs(edge.edge.value) for edge in edges[each.name])

    if all(each.variant.seats == 2 for each in among):
        shown = highest(among, unfairness)
        figure = _two_seats(summary, shown, edges, words)
        how = (
            f"Each dot is {words.first}’s share of the games with a winner, with its 95% interval; "
            f"{words.second} wins the rest. The dashed line is a fair share. A solid dot is a real "
            "edge, and a hollow one may be chance."
        )
    else:
        shown = highest(among, unfairness, MOST_PANELS)
        figure = _many_seats(summary, shown, edges, words)
        how = (
            f"Each bar is {words.each}’s share of the games with a winner, with its 95% interval. "
            "The dashed line is a fair share. A dark bar really differs from it, and a pale one "
            "may differ by chance."
        )
    how += " A win that several seats hold is divided among them." * any(map(divided, shown))
    how += " Here the search may favour a seat, so an edge may not be the game’s." * any(
        map(search_takes_sides, shown)
    )
    return how + chosen_note(shown, among, "the least fair"), to_png(figure)


def _two_seats(
    summary: Summary, shown: list[VariantSummary], edges: Edges, words: _Words
) -> Figure:
    figure, (axes,) = row_figure(labels(summary, shown))
    firsts = [edges[each.name][0] for each in shown]
    shares = [edge.share(2) for edge in firsts]
    dots(axes, shares, [edge.significant for edge in firsts], ORANGE)
    axes.axvline(0.5, color=INK, linestyle="--", linewidth=1)
    reach = min(max(0.1, *(1.1 * (edge.edge.farthest or 1) for edge in firsts)), 0.52)
    axes.set(
        xlim=(0.5 - reach, 0.5 + reach), xlabel=f"{words.first.capitalize()}’s share of the wins"
    )
    axes.xaxis.set_major_formatter(tick_format("share"))
    return figure


def _many_seats(
    summary: Summary, shown: list[VariantSummary], edges: Edges, words: _Words
) -> Figure:
    across = 2 if len(shown) == 4 else min(len(shown), 3)
    down = ceil(len(shown) / across)
    titles = labels(summary, shown, 75 // across)
    lines = max(title.count("\n") + 1 for title in titles)
    figure = new_figure(0.5 + down * (1.35 + 0.17 * lines))
    panels = [figure.add_subplot(down, across, place + 1) for place in range(len(shown))]
    for axes, each, title in zip(panels, shown, titles, strict=True):
        _bars(axes, edges[each.name])
        axes.set_title(title)
    figure.get_layout_engine().set(hspace=0.08, wspace=0.05)  # type: ignore[call-arg,union-attr]
    top = min(max(axes.get_ylim()[1] for axes in panels), 1.02)
    for place, axes in enumerate(panels):
        axes.set_ylim(0, top)
        axes.tick_params(labelleft=place % across == 0)
    figure.supxlabel(words.axis, color=SOFT, size=10)
    return figure


def _bars(axes: Axes, edges: list[SeatEdge]) -> None:
    numbers = [edge.seat for edge in edges]
    shares = [edge.share(len(edges)) for edge in edges]
    colours = [ORANGE if edge.significant else "#c9d3dc" for edge in edges]
    heights = [share.value for share in shares]
    sns.barplot(x=numbers, y=heights, width=0.7, errorbar=None, native_scale=True, lw=0, ax=axes)
    for bar, colour in zip(axes.patches, colours, strict=True):
        bar.set_facecolor(colour)
    lows, highs = zip(*(share.bounds or (0, 1) for share in shares), strict=True)
    axes.vlines(numbers, lows, highs, color=INK, linewidth=1.2)
    axes.axhline(1 / len(edges), color=INK, linestyle="--", linewidth=1)
    axes.set_xticks(numbers)
    axes.xaxis.grid(False)
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(tick_format("share"))


def endings(summary: Summary) -> Chart | None:
    among = [each for each in summary.variants if each.games]
    if len(names := endings_seen(summary)) < 2:
        return None

    def unusualness(each: VariantSummary) -> float:
        metrics = [f"ending.{name}" for name in names]
        return sum(abs(each.value(m) - among[0].value(m)) for m in metrics)

    shown = highest(among, unusualness)
    shares = {name: [each.value(f"ending.{name}") for each in shown] for name in names}
    parts = _parts(shares)
    colours = [*PARTS[: len(parts) - (UNFINISHED in parts)], LEFT_OVER]
    written = FuncFormatter(lambda share, _: f"{share:.{int(0.995 <= share < 1)}%}")
    figure, axes = stacked(labels(summary, shown), parts, colours, written)
    axes.xaxis.set_major_formatter(tick_format("share"))
    axes.set_xlabel("Share of all games")
    caption = (
        "Each bar is all of a variant’s games, divided by how they ended, from left to right in "
        "the order of the key. An ending that never happened is left out."
        + chosen_note(shown, among, "those that differ most from it")
    )
    return Chart("endings", "How games end", caption, to_png(figure))


def _parts(shares: dict[str, list[float]]) -> dict[str, list[float]]:
    """The commonest endings, the rest as one if colours run out, and unfinished games last."""
    finished = {name: each for name, each in shares.items() if name != UNFINISHED}
    parts = few_parts({name.replace("_", " "): each for name, each in finished.items()})
    return parts | ({UNFINISHED: shares[UNFINISHED]} if UNFINISHED in shares else {})
