"""The picture of a position, and the figures of boards."""

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from sim.engine import VariantGames
from sim.games.yama import picture
from sim.games.yama.display.figures import fairness_by_home, least_fair_boards
from tests.games.yama.drawn import GAME, go, position


def variant(name, winners, **rules):
    pillars = [[i % 2, 0] for i in range(len(winners))]
    games = pl.DataFrame(
        {"winner": winners, "edge": "left", "home_pillars": pillars},
        schema_overrides={"winner": pl.Int8},
    )
    return VariantGames(name, GAME.rules(rules), games, 1)


def drawn(function, variants):
    figure = Figure(layout="constrained")
    caption = function(figure, variants)
    figure.draw_without_rendering()
    return figure, caption


def test_a_step_changes_only_its_own_piece_in_the_picture():
    table = position("I . ~S\n^s # w")
    before = picture(table.state, table.rules)
    table.apply(go((0, 0), (0, 1)))
    after = picture(table.state, table.rules)
    assert [s.text for s in before.shapes if s not in after.shapes] == ["", "I"]
    points = np.array([point for shape in after.shapes for point in shape.points])
    assert (points >= 0).all() and (points <= (after.width, after.height)).all()


def test_luck_alone_makes_no_board_unfair_and_a_real_edge_comes_first():
    dice = np.random.default_rng(1)
    boards = [variant(f"b{i}", dice.integers(1, 3, 400), board_seed=i) for i in range(60)]
    boards.append(variant(r"$\oops$", [1] * 120 + [2] * 280, board_seed=99))
    figure, caption = drawn(least_fair_boards, boards)
    titles = [axes.get_title() for axes in figure.axes]
    assert titles[0].startswith("$\\oops$\nseat 1 wins 30%") and titles[0].endswith("unfair")
    assert [title.endswith("may be fair") for title in titles[1:]] == [True] * 5
    assert "in 1 of the 61" in caption.how_to_read


def test_dealt_boards_are_grouped_by_the_pillars_in_their_homes():
    games = [variant(r"_$\oops$", [2, 1] * 50)]
    figure, _ = drawn(fairness_by_home, games)
    assert figure.axes[0].containers[0][0].get_xydata().tolist() == [[0, 0], [1, 100]]
    assert drawn(least_fair_boards, games)[1] is None


def test_games_without_a_winner_draw_nothing():
    games = [variant("fixed", [None] * 99, board_seed=1), variant("dealt", [None] * 99)]
    assert drawn(least_fair_boards, games)[1] is drawn(fairness_by_home, games)[1] is None
