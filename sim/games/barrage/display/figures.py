"""The report's map of where ships sink."""

from collections import Counter
from typing import Any

from sim.engine import Caption, VariantGames
from sim.games.barrage.board import Axial, hexagon
from sim.games.barrage.display.picture import FAINT, INK, centre_of, corners, towards

MOST_MAPS, COLUMNS = 6, 3
NAME_WIDTH, NAME_LINES = 24, 3
_SCALE = 100  # `towards` rounds to a tenth


def wrecks(games: Any) -> Counter[Axial]:
    """How many ships sank on each cell."""
    found: Counter[Axial] = Counter()
    for ending, winner, qs, rs in games.select("ending", "winner", "ship_q", "ship_r").iter_rows():
        if ending == "both_sunk":
            found.update(zip(qs, rs, strict=True))
        elif ending in ("sunk", "own_mine"):
            loser = 2 - winner
            found[qs[loser], rs[loser]] += 1
    return found


def _draw_map(axes: Any, variant: VariantGames, sunk: Counter[Axial], top: float) -> Any:
    from textwrap import fill

    from matplotlib.collections import PolyCollection

    board, total = hexagon(variant.rules.radius), sunk.total()
    outlines = [corners(centre_of(place, _SCALE), _SCALE) for place in board]
    cells = PolyCollection(outlines, cmap="Oranges", edgecolors=FAINT, linewidths=0.5)
    cells.set_array([100 * sunk[place] / max(total, 1) for place in board])
    cells.set_clim(0, top)
    axes.add_collection(cells)
    for place, way in variant.rules.flows().items():
        tail, head = (towards(centre_of(place, _SCALE), way, end * _SCALE) for end in (-0.4, 0.4))
        dark = 100 * sunk[place] / max(total, 1) > 0.6 * top
        step, colour = (head[0] - tail[0], head[1] - tail[1]), "white" if dark else INK
        axes.arrow(*tail, *step, width=6, head_width=36, length_includes_head=True, fc=colour, lw=0)
    name = fill(variant.name, NAME_WIDTH, max_lines=NAME_LINES, placeholder="…")
    axes.set_title(f"{name}\n{total:,} sunk in {len(variant.games):,} games", parse_math=False)
    axes.autoscale_view()
    axes.invert_yaxis()
    axes.set_aspect("equal")
    return cells


def where_ships_sink(figure: Any, variants: list[VariantGames]) -> Caption | None:
    shown = variants[:MOST_MAPS]
    counts = [wrecks(variant.games) for variant in shown]
    if not any(counts):
        return None
    top = max(100 * max(sunk.values()) / sunk.total() for sunk in counts if sunk)
    columns = 2 if len(shown) == 4 else min(len(shown), COLUMNS)
    rows = -(-len(shown) // columns)
    figure.set_size_inches(figure.get_figwidth(), rows * (3.0 if columns == COLUMNS else 3.7))
    grid = figure.subplots(rows, columns, squeeze=False).ravel()
    for axes in grid:
        axes.set_axis_off()
    for axes, variant, sunk in zip(grid, shown, counts, strict=False):
        cells = _draw_map(axes, variant, sunk, top)
    figure.colorbar(cells, ax=grid, shrink=0.7 / rows, label="% of the ships that sank")
    rest = f" These are the first {len(shown)} variants." if len(variants) > len(shown) else ""
    return Caption(
        "Where ships sink",
        "The darker a cell, the more of a variant's sunken ships went down on it. North is up, and "
        f"arrows are currents. With few sinkings, much of the pattern is chance.{rest}",
    )


FIGURES = [where_ships_sink]
