"""A tag by seat: each value's wins against par, its match-ups, and its wins by seat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.report.figures.chart import Chart, chosen_note, fits, highest, labels, wrapped
from sim.report.figures.rows import dots, row_figure, tick_format
from sim.report.figures.style import FAINT, INK, ORANGE, SOFT, new_figure, to_png
from sim.report.prose.tag_words import tag_noun
from sim.report.prose.text import plain
from sim.stats.estimate import Estimate
from sim.stats.summary import Summary
from sim.stats.tags.tables import TagTable
from sim.studies import tags
from sim.studies.tags import Tagged

NAME_WIDTH = 24
MOST_PANELS = 4
MOST_CELLS_ACROSS = 17  # in all of a figure's heat maps, if there are several
MOST_NUMBERS_ACROSS = 22  # past which a cell is too small for its number
FULL_COLOUR = 0.25  # the least distance from par that gets the darkest colour
VAGUE = 0.25  # a cell whose interval reaches farther than this is left without colour
_WHICH = "the least balanced"


@dataclass(frozen=True)
class _Cell:
    share: Estimate
    par: float
    real: bool = False


Cells = dict[tuple[str, int], _Cell]  # by the row's value and the column


def value_order(among: Sequence[Tagged]) -> list[str]:
    """The strongest first, as in the first variant that has the value. Numbers keep their order."""
    edges: dict[str, float] = {}
    for each in among:
        for value in each.table.values:
            edges.setdefault(value.value, tags.edge_of(each.table, value))
    try:
        return sorted(edges, key=float)
    except ValueError:
        return sorted(edges, key=lambda name: -edges[name])


def are_cut(order: list[str]) -> bool:
    return not all(fits(plain(name), NAME_WIDTH, _lines(order)) for name in order)


def _lines(order: list[str]) -> int:
    return 2 if len(order) <= 10 else 1


def value_labels(order: list[str], numbered: bool = False) -> list[str]:
    """Names, wrapped. If one has to be cut, all are numbered as in the section's table."""
    numbered |= are_cut(order)
    names = [_cut(name, NAME_WIDTH, _lines(order)) for name in order]
    return [f"{row}. " * numbered + name for row, name in enumerate(names, start=1)]


def _cut(name: str, width: int, lines: int) -> str:
    text = wrapped(name, width, 2)
    if lines > 1 or "\n" not in text:
        return text
    start, end = text.split("\n")
    return f"{start[: len(start) // 2 + 2]}…{end[-(len(start) // 2 - 1 or 1) :]}"


def wins(summary: Summary, among: list[Tagged], name: str) -> Chart | None:
    order, first = value_order(among), among[0].table
    shown = highest(among, lambda each: tags.imbalance(each.table), MOST_PANELS)
    figure, panels = row_figure(value_labels(order), len(shown), row=0.28, extra=0.75)
    for axes, each in zip(panels, shown, strict=True):
        _against_par(axes, each.table, order)
    _name_panels(summary, figure, panels, shown)
    low, high = (end(end(axes.dataLim.intervalx) for axes in panels) for end in (min, max))
    room = max(0.08 * (high - low), (0.2 - (high - low)) / 2)
    for axes in panels:
        axes.set_xlim(max(low - room, -0.02), min(high + room, 1.02))
    figure.supxlabel("Share of its games won", color=SOFT, size=10)
    tag = tag_noun(first.tag)
    marks = ["the wins without it" if e.table.sides == "together" else "par" for e in shown]
    mark = ", or with no rivals ".join(sorted(set(marks)))
    uneven = any(tags.is_uneven(e.table, value) for e in shown for value in e.table.values)
    caption = (
        f"Each dot is the wins with one {tag}, with its 95% interval, and the upright stroke is "
        f"{mark}."
        + " Where one had better or worse seats or bots, the stroke is what those win."
        * uneven
        + " A solid dot really stands out from the rest. A hollow one may be off the stroke by "
        "chance, or only because another is strong or weak."
        * any(each.table.origin != "play" for each in shown)
        + chosen_note(shown, among, _WHICH)
    )
    return Chart(f"{name}-wins", f"Does the {tag} matter?", caption, to_png(figure))


def _against_par(axes: Axes, table: TagTable, order: list[str]) -> None:
    values = {each.value: each for each in table.values}
    rows = [values.get(name) for name in order]
    real = [bool(each and each.verdict) for each in rows]
    dots(axes, [each.wins if each else None for each in rows], real, ORANGE)
    marks = [(row, tags.mark_of(table, each)) for row, each in enumerate(rows) if each]
    at, pars = np.array([pair for pair in marks if pair[1] is not None]).reshape(-1, 2).T
    axes.vlines(pars, at - 0.36, at + 0.36, color=INK, linewidth=1.2, zorder=2)
    axes.xaxis.set_major_formatter(tick_format("share"))


def matchups(summary: Summary, among: list[Tagged], name: str) -> Chart | None:
    order = value_order(among)
    if len(order) < 3 or not (among := [each for each in among if each.table.matchups]):
        return None

    def cells(table: TagTable) -> Cells:
        return {
            (row, order.index(column)): _Cell(each.share_of(row), 0.5, each.lopsided)
            for each in table.matchups
            for row, column in ((each.value, each.rival), (each.rival, each.value))
        }

    shown = _with_room(among, len(order))
    room = 62 // (len(order) * len(shown))  # letters under a column
    by_name = all(fits(plain(value), room, 1) for value in order)
    columns = [plain(value) if by_name else str(row) for row, value in enumerate(order, start=1)]
    rows = value_labels(order, numbered=not by_name)
    tag = tag_noun(among[0].table.tag)
    figure = _maps(
        summary, shown, order, rows, [columns] * len(shown), cells, f"Against this {tag}"
    )
    caption = (
        "Each cell is the row’s share, in percent, of the games in which one of the two won and "
        "the other did not, so 50 is even."
        + " Games that neither won, or both, are left out."
        + " Orange favours the row, and purple the column. A framed cell is really lopsided."
        + " Seats or bots were dealt unevenly, so a dark cell with no frame may be their doing."
        * any(v.tied_to or tags.is_uneven(e.table, v) for e in shown for v in e.table.values)
        + _blanks(shown, among)
    )
    return Chart(f"{name}-matchups", "Match-ups", caption, to_png(figure))


def by_seat(summary: Summary, among: list[Tagged], name: str) -> Chart | None:
    order = value_order(among)
    among = [e for e in among if any(len(value.by_seat) > 1 for value in e.table.values)]
    if not among:
        return None

    def cells(table: TagTable) -> Cells:
        return {
            (each.value, seat.seat - 1): _Cell(seat.wins, _par(table))
            for each in table.values
            for seat in each.by_seat
        }

    shown = _with_room(among, max(each.variant.variant.seats for each in among))
    columns = [[str(seat + 1) for seat in range(each.variant.variant.seats)] for each in shown]
    figure = _maps(summary, shown, order, value_labels(order), columns, cells, "Seat")
    tag = tag_noun(among[0].table.tag)
    caption = (
        f"Each cell is the percentage of its games that a {tag} won from that seat. Orange is "
        "above the mean of all, and purple below. The cells are not tested, and each rests on few "
        "of the games, so read a pattern and not one cell." + _blanks(shown, among)
    )
    return Chart(f"{name}-seats", f"{tag[:1].upper()}{tag[1:]} by seat", caption, to_png(figure))


def _par(table: TagTable) -> float:
    seats = [seat for each in table.values for seat in each.by_seat]
    return sum(s.wins.value * s.games for s in seats) / sum(s.games for s in seats)


def _with_room(among: list[Tagged], columns: int) -> list[Tagged]:
    most = min(MOST_CELLS_ACROSS // columns, MOST_PANELS)
    return highest(among, lambda each: tags.imbalance(each.table), max(most, 1))


def _blanks(shown: list[Tagged], among: list[Tagged]) -> str:
    note = " A cell with too few games has no colour, and one with none is empty."
    if len(shown) == 1 < len(among):
        return f"{note} Only the first variant is shown; summary.json has the others."
    return note + chosen_note(shown, among, _WHICH)


def _maps(
    summary: Summary,
    shown: list[Tagged],
    order: list[str],
    rows: list[str],
    columns: list[list[str]],
    cells_of: Callable[[TagTable], Cells],
    axis: str,
) -> Figure:
    """A heat map for each variant, side by side and on one scale of colour."""
    lines, across = max(row.count("\n") + 1 for row in rows), sum(map(len, columns))
    figure = new_figure(0.7 + len(rows) * max(0.17 * lines + 0.1, 0.36 if len(rows) <= 10 else 0))
    panels = list(
        figure.subplots(1, len(shown), squeeze=False, width_ratios=list(map(len, columns)))[0]
    )
    maps = [cells_of(each.table) for each in shown]
    sure = [cell for cells in maps for cell in cells.values() if (cell.share.margin or 1) <= VAGUE]
    reach = max([FULL_COLOUR, *(abs(cell.share.value - cell.par) for cell in sure)])
    colours = sns.color_palette("PuOr_r", as_cmap=True)
    frame = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) * [[0.5 - 0.004 * across], [0.43]]
    for axes, cells, names in zip(panels, maps, columns, strict=True):
        image = np.ones((len(rows), len(names), 3))
        for (value, column), cell in cells.items():
            row, vague = order.index(value), (cell.share.margin or 1) > VAGUE
            shade = 0.4 * (cell.share.value - cell.par) / reach
            image[row, column] = 1 if vague else colours(0.5 + shade)[:3]
            ink = FAINT if vague else "white" if abs(shade) > 0.3 else INK
            if across <= MOST_NUMBERS_ACROSS:
                size = 9.5 if across <= 12 else 8
                text = f"{100 * cell.share.value:.0f}"
                axes.text(column, row, text, color=ink, size=size, ha="center", va="center")
            if cell.real:
                axes.plot(column + frame[0], row + frame[1], color=INK, linewidth=0.8)
        edges = (np.arange(count + 1) - 0.5 for count in (len(names), len(rows)))
        axes.pcolormesh(*edges, image, edgecolors="white", linewidth=1)
        axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(rows) - 0.5, -0.5), yticks=[])
        axes.set_xticks(range(len(names)), names, color=INK, size=9.5 if across <= 16 else 8)
        axes.grid(False)
        axes.spines["bottom"].set_visible(False)
    panels[0].set_yticks(range(len(rows)), rows, color=INK)
    _name_panels(summary, figure, panels, shown)
    figure.supxlabel(axis, color=SOFT, size=10)
    return figure


def _name_panels(summary: Summary, figure: Figure, panels: list[Axes], shown: list[Tagged]) -> None:
    if len(summary.variants) > 1:
        titles = labels(summary, [each.variant for each in shown], 64 // len(shown))
        for axes, title in zip(panels, titles, strict=True):
            axes.set_title(title, size=9 if len(shown) > 2 else 10)
        lines = max(title.count("\n") + 1 for title in titles)
        figure.set_figheight(figure.get_figheight() + 0.1 + 0.17 * lines)
    figure.get_layout_engine().set(wspace=0.06)  # type: ignore[call-arg,union-attr]
