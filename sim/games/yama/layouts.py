"""Steps 1 and 2 of a game: laying the tiles, telling boards apart, and finding the homes.

`Rules` checks itself with these functions, so this module cannot import it, and `rules` is `Any`. A
`file` is a row or column that leads away from an edge.
"""

from typing import Any

from sim.engine import Choice, Ints, Rng, below, kernel, local_ints, mix
from sim.games.yama.grid import (
    BOTTOM,
    CELLS,
    COLUMN,
    EAST,
    GROUND,
    HOLE,
    INWARD,
    LAVA,
    LEFT,
    PILLAR,
    RIGHT,
    ROW,
    SIDE,
    SOUTH,
    cell_at,
)

TILES, MIDDLE_TILE = 9, 4
MOST_HOME_CELLS = 4 * SIDE
BOTH_HOMES = 2 * MOST_HOME_CELLS


class Layout(Choice):
    SQUARE = "The nine tiles form a 9×9 board."
    SHIFTED = "Each row of tiles slides 0 to 2 cells to the right."
    RING = "The square without its middle tile."


@kernel
def lay_tile(terrain: Ints, corner: int, tile: int, special: Ints) -> None:
    """A tile's number says in binary which of its special cells are pillars; the rest are lava."""
    for row in range(3):
        for column in range(3):
            terrain[corner + row * SOUTH + column] = GROUND
    for i in range(3):
        terrain[corner + int(special[i])] = PILLAR if tile >> i & 1 else LAVA


@kernel
def lay_tiles(terrain: Ints, rules: Any, rng: Rng) -> None:
    """Shuffle and turn the tiles, and lay them on a grid of holes."""
    tiles, shifts = local_ints(TILES), local_ints(3)
    # An inside-out Fisher-Yates shuffle. The ninth tile is number 0 again, which is all lava.
    for i in range(TILES):
        j = below(rng, i + 1)
        tiles[i] = tiles[j]
        tiles[j] = i % 8
    if rules.layout == Layout.SHIFTED:
        for i in range(3):
            shifts[i] = below(rng, 3)
    # The row of tiles that slid least starts in column 0.
    margin = min(shifts[0], shifts[1], shifts[2])
    for i in range(TILES):
        if rules.layout != Layout.RING or i != MIDDLE_TILE:
            corner = cell_at(i // 3 * 3, i % 3 * 3 + shifts[i // 3] - margin)
            lay_tile(terrain, corner, tiles[i], rules.turned_cells[below(rng, 4)])


@kernel
def extent(terrain: Ints) -> tuple[int, int, int, int]:
    """The first and last row, and the first and last column, that are not all holes."""
    top, bottom, left, right = SIDE, 0, SIDE, 0
    for cell in range(CELLS):
        if terrain[cell] != HOLE:
            row, column = int(ROW[cell]), int(COLUMN[cell])
            top, bottom = min(top, row), max(bottom, row)
            left, right = min(left, column), max(right, column)
    return top, bottom, left, right


@kernel
def board_hash(terrain: Ints) -> int:
    """A hash that a board shares with its quarter turns, but not with its mirror image."""
    top, bottom, left, right = extent(terrain)
    hashes = local_ints(4)
    for cell in range(cell_at(top, left), cell_at(bottom, right) + 1):
        if terrain[cell] != HOLE:
            row, column = int(ROW[cell]), int(COLUMN[cell])
            # Two neighbouring margins are a cell's row and column after some quarter turn. Each
            # turn gets a hash of its own, and the least of the four does not depend on how the
            # board lies.
            margins = (row - top, column - left, bottom - row, right - column)
            for turn in range(4):
                place = margins[turn] * SIDE + margins[(turn + 1) % 4]
                hashes[turn] ^= mix(0, place * 4 + int(terrain[cell]))
    return min(hashes[0], hashes[1], hashes[2], hashes[3])


@kernel
def list_home(terrain: Ints, edge: int, depth: int, home: Ints) -> int:
    """Write the first `depth` cells of each file that runs away from `edge`; say how many."""
    first = cell_at(SIDE - 1 if edge == BOTTOM else 0, SIDE - 1 if edge == RIGHT else 0)
    along, count = SOUTH if edge >= LEFT else EAST, 0
    for file in range(SIDE):
        full = count + depth
        for rank in range(SIDE):
            cell = first + file * along + rank * INWARD[edge]
            if terrain[cell] != HOLE:
                home[count] = cell
                count += 1
                if count == full:
                    break
    return count


@kernel
def homes_overlap(terrain: Ints, edge: int, depth: int) -> bool:
    """Whether some file is too short to hold both homes."""
    cells = local_ints(BOTH_HOMES)
    return list_home(terrain, edge, 2 * depth, cells) < 2 * list_home(terrain, edge, depth, cells)


@kernel
def has_room(terrain: Ints, edge: int, rules: Any) -> bool:
    """Whether a home holds an army, of which only the succubi may stand in lava."""
    home = local_ints(MOST_HOME_CELLS)
    count, dry = list_home(terrain, edge, rules.home_depth, home), 0
    for i in range(count):
        dry += terrain[home[i]] != LAVA
    return count >= rules.army and dry >= rules.army - rules.succubi


@kernel
def can_take_edge(terrain: Ints, edge: int, rules: Any) -> bool:
    """Whether the game can be set up with seat 1 on this edge."""
    if homes_overlap(terrain, edge, rules.home_depth):
        return False
    return has_room(terrain, edge, rules) and has_room(terrain, edge ^ 1, rules)


@kernel
def is_playable(terrain: Ints, rules: Any) -> bool:
    """Whether there is an edge that seat 1 can have. Opposite edges are alike in that."""
    sideways = not rules.only_bottom and can_take_edge(terrain, LEFT, rules)
    return sideways or can_take_edge(terrain, BOTTOM, rules)


@kernel
def deal_board(terrain: Ints, rules: Any, rng: Rng) -> None:
    """Lay the tiles, and again for as long as the board is refused."""
    while True:
        for cell in range(CELLS):
            terrain[cell] = HOLE
        lay_tiles(terrain, rules, rng)
        if is_playable(terrain, rules):
            return
