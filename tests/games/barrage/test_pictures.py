"""The text, the picture and the map of wrecks."""

import polars as pl
from matplotlib.figure import Figure

from sim.engine import VariantGames
from sim.games.barrage.display.figures import where_ships_sink, wrecks
from sim.games.barrage.display.picture import BUOY, picture
from tests.games.barrage.tables import GAME, table_at

GAMES = pl.DataFrame(
    {
        "ending": ["sunk", "own_mine", "both_sunk", "chain", "unfinished"],
        "winner": [1, 2, None, 1, None],
        "ship_q": [[0, 1]] * 5,
        "ship_r": [[2, 3]] * 5,
    }
)


def test_the_text_has_north_at_the_top():
    table = table_at("NE", [(-1, 0)], [(0, 2), (0, -2)], board_side=3)
    assert table.draw().splitlines()[:-2] == [
        "q =  -2  -1   0   1   2",
        "        r=-2",
        "    r=-1      2",
        " r=0      ↑       ↓",
        "      .       .       .",
        " r=1      *↑      ↓",
        "      .       .       .",
        " r=2      ↑       ↓",
        "      .       .       .",
        "          ↑       ↓",
        "              1",
    ]


def test_pictures_stay_in_their_box_and_mark_the_new_mine():
    for side in (3, 8):
        table = GAME.table(GAME.rules({"board_side": side}))
        for seed in range(6):
            width, height, shapes = picture(table.state, table.rules)
            assert all(0 <= x <= width and 0 <= y <= height for s in shapes for x, y in s.points)
            assert sum(shape.fill == BUOY for shape in shapes) == (seed > 0)
            table.apply(table.choose("scripted", seed))


def test_only_sunken_ships_count_as_wrecks():
    assert wrecks(GAMES) == {(0, 2): 2, (1, 3): 2}


def test_the_map_shows_the_first_few_variants_and_needs_a_wreck():
    figure, rules = Figure(layout="constrained"), GAME.rules()
    caption = where_ships_sink(figure, [VariantGames("$x_$", rules, GAMES, 1)] * 200)
    figure.draw_without_rendering()
    assert "first 6 variants" in caption.how_to_read
    assert where_ships_sink(Figure(), [VariantGames("calm", rules, GAMES[3:], 1)]) is None
