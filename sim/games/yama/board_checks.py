"""Refusing, before any game, rules under which the game cannot be set up.

`Rules` calls `check_board` for a fixed board and `check_layout` for dealt ones. This runs as plain
Python, so nothing has to be compiled before a mistake is named. To `flood` a home is to deal so
much lava into it that the army no longer fits.
"""

from functools import cache
from itertools import islice, product
from typing import Any

import numpy as np

from sim.engine import InputError, Ints, Rng, mix, new_record
from sim.games.yama.grid import BOTTOM, CELLS, LEFT, cell_at
from sim.games.yama.layouts import (
    MIDDLE_TILE,
    MOST_HOME_CELLS,
    TILES,
    Layout,
    homes_overlap,
    is_playable,
    lay_tile,
    lay_tiles,
    list_home,
)

TRIED, NEEDED = 60, 15  # sample deals, and how many of them must be playable
Turns = tuple[tuple[int, ...], ...]  # a tile's special cells, in each quarter turn
Flood = tuple[frozenset[int], int]  # a home, and how many cells of lava leave it too small


def seeded_board(rules: Any, seed: int) -> Ints:
    """The layout with this number, whether or not it can be played."""
    terrain, rng = np.zeros(CELLS, np.int64), new_record(Rng)
    rng.word = mix(0, seed)
    lay_tiles(terrain, rules, rng)
    return terrain


def check_board(terrain: Ints, rules: Any, name: str) -> None:
    """Refuse a fixed board that has no edge to be had."""
    if is_playable(terrain, rules):
        return
    edges = (BOTTOM,) if rules.only_bottom else (BOTTOM, LEFT)
    if all(homes_overlap(terrain, edge, rules.home_depth) for edge in edges):
        cause = f"the homes overlap in a file of under {2 * rules.home_depth} cells"
        mend = "lower home_depth or use another board"
    else:
        cause, mend = _cramped(rules)
    subject = "the bottom edge cannot be had" if rules.only_bottom else "no edge can be had"
    raise InputError(f"{name}: {subject}, as {cause}; {mend}")


def check_layout(rules: Any) -> None:
    """Refuse a random layout if so few of its deals can be played that they are not typical."""
    if fault := layout_fault(rules):
        playable = (seed for seed in range(TRIED) if is_playable(seeded_board(rules, seed), rules))
        if len(list(islice(playable, NEEDED))) < NEEDED:
            layout = rules.layout.name.lower()
            raise InputError(f"layout={layout} mostly deals boards on which {fault}")


def layout_fault(rules: Any) -> str | None:
    """Why some deal of a random layout has no edge to be had, and the mend; None if all have."""
    edges = (BOTTOM,) if rules.only_bottom else (BOTTOM, LEFT)
    turns = tuple(map(tuple, rules.turned_cells.tolist()))
    for corners in _outlines(rules.layout):
        # The pairs of homes that do not overlap. A deal fails if it floods one home of each pair.
        axes = [homes for edge in edges if (homes := _homes(corners, edge, rules.home_depth))]
        floods = [[_flood(home, rules) for home in homes] for homes in axes]
        if not axes:
            cause = f"the homes overlap at home_depth={rules.home_depth}"
            mend = "lower it"
            if rules.only_bottom and _homes(corners, LEFT, rules.home_depth):
                mend += ", or choose another edge_choice"
        elif any(_can_flood(corners, turns, homes) for homes in product(*floods)):
            cause, mend = _cramped(rules)
        else:
            continue
        subject = "the bottom edge cannot be had" if rules.only_bottom else "no edge can be had"
        return f"{subject}, as {cause}; {mend}"
    return None


def _cramped(rules: Any) -> tuple[str, str]:
    """The cause and the mend, for a home that is too small."""
    return (
        f"a home has no room for {rules.army} pieces, {rules.army - rules.succubi} of them "
        "out of the lava",
        "use fewer pieces or another home_depth",
    )


def _flood(home: frozenset[int], rules: Any) -> Flood:
    """A home, and the cells of lava that flood it: none, if it is too small anyway."""
    return home, 0 if len(home) < rules.army else len(home) - (rules.army - rules.succubi) + 1


@cache
def _outlines(layout: Layout) -> list[tuple[int, ...]]:
    """The tiles' corners, for each shape that a layout can take."""
    slides = range(3 if layout == Layout.SHIFTED else 1)
    places = [i for i in range(TILES) if layout != Layout.RING or i != MIDDLE_TILE]
    return [
        tuple(cell_at(i // 3 * 3, i % 3 * 3 + shifts[i // 3]) for i in places)
        for shifts in product(slides, repeat=3)
        if min(shifts) == 0
    ]


@cache
def _homes(corners: tuple[int, ...], edge: int, depth: int) -> list[frozenset[int]]:
    """The homes of an edge and its opposite, or none if they overlap."""
    terrain, home = np.zeros(CELLS, np.int64), np.zeros(MOST_HOME_CELLS, np.int64)
    for corner in corners:
        lay_tile(terrain, corner, 0, np.zeros(3, np.int64))
    if homes_overlap(terrain, edge, depth):
        return []
    return [
        frozenset(home[: list_home(terrain, side, depth, home)].tolist())
        for side in (edge, edge ^ 1)
    ]


def _less(lack: int, added: int) -> int:
    return max(lack - added, 0)


@cache
def _can_flood(corners: tuple[int, ...], turns: Turns, floods: tuple[Flood, ...]) -> bool:
    """Whether one deal puts too much lava in each of these homes.

    A depth-first search gives each place a tile and a turn. It gives up on a branch when even
    all-lava tiles in the remaining places could not make up what is `lacking`.
    """

    def lava(corner: int, tile: int) -> set[tuple[int, ...]]:
        pools = ({corner + c for i, c in enumerate(turn) if not tile >> i & 1} for turn in turns)
        return {tuple(len(pool & home) for home, _ in floods) for pool in pools}

    # By place and tile: the lava that each of its turns would add to each home.
    places = [[lava(corner, tile % 8) for tile in range(TILES)] for corner in corners]

    @cache
    def most(place: int, home: int) -> int:
        return sum(max(adds[home] for adds in later[0]) for later in places[place:])

    @cache
    def deal(place: int, used: int, lacking: tuple[int, ...]) -> bool:
        if any(lack > most(place, home) for home, lack in enumerate(lacking)):
            return False
        return not any(lacking) or any(
            deal(place + 1, used | 1 << tile, tuple(map(_less, lacking, adds)))
            for tile in range(TILES)
            if not used >> tile & 1
            for adds in places[place][tile]
        )

    return deal(0, 0, tuple(needed for _, needed in floods))
