import polars as pl
import pytest
from matplotlib.figure import Figure

from sim.engine import VariantGames
from sim.games.bluff import FIGURES, picture
from sim.games.bluff.display.figures import after_losses, rounds_by_players
from sim.games.bluff.display.picture import MATCH
from tests.games.bluff.table import GAME, position


def test_the_dice_that_count_are_marked():
    table = position("1 5 2 | 5 6", "5 3", bid=[2, 5])
    shapes = picture(table.state, table.rules).shapes
    assert sum(shape.fill == MATCH for shape in shapes) == 4
    assert "Bid: 2 fives · on the table: 4" in [shape.text for shape in shapes]


@pytest.mark.parametrize(
    "rules",
    [
        {"dice": 2, "believe_round": True, "help": True, "pool": 2, "pool_reroll": "bid"},
        {"start_dice": [1, 60, 2], "faces": 20, "eating": True, "pool": 20, "max_rounds": 6},
    ],
)
def test_a_game_is_drawn_inside_one_frame_from_start_to_end(rules):
    table = GAME.table(GAME.rules(rules))
    first = picture(table.state, table.rules)
    while not table.over:
        table.apply(table.choose("scripted", int(table.state.turns)))
        width, height, shapes = picture(table.state, table.rules)
        assert (width, height) == first[:2]
        assert all(0 <= x <= width and 0 <= y <= height for s in shapes for x, y in s.points)
        assert len(table.draw().splitlines()) >= table.rules.seats


def made_up(name="$x_1$", copies=20):
    """Seat 1 always loses the first round, and wins one of the two finished games."""
    start = [[2.0, 1.0, 1.0], [1.0, 1.0, 1.0]]
    games = pl.DataFrame(
        {
            "winner": [1, 2, None],
            "first_loser": [1, 1, 1],
            "first_losses": [1, 1, 1],
            "rounds": [3, 3, 3],
            "out_round": [[None, 2, 3], [3, None, 2], [None, None, None]],
            "standings": [start] * 3,
        }
    )
    return VariantGames(name, GAME.rules({"start_dice": [2, 1, 1]}), pl.concat([games] * copies), 1)


def test_the_figures_numbers():
    assert after_losses(made_up(), 1) == pytest.approx((40, 20, 1 / 3))
    assert after_losses(made_up(), 2) is None
    assert rounds_by_players(made_up()) == pytest.approx({3: 7 / 3, 2: 2 / 3})


@pytest.mark.parametrize("draw", FIGURES)
def test_figures_show_the_first_few_of_many_variants_with_names_as_text(draw):
    figure = Figure(layout="constrained")
    assert "first 10 variants" in draw(figure, [made_up(r"$\nonsense$")] * 200).how_to_read
    figure.draw_without_rendering()
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == [r"$\nonsense$"] * 10
