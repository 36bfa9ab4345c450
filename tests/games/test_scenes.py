"""The built-in games' scenes and clicks, over random games under many rules."""

import random
from functools import cache
from itertools import pairwise

import pytest

from sim.engine import OVER
from sim.engine.contract.scenes import MOVE_CLICKS, REVEALS_ALL, SCENE, marked
from sim.games.barrage.board import STEPS, axial, hexagon, places_in
from sim.games.barrage.display import scene as barrage
from sim.games.barrage.display.picture import hexagon_at, point_of
from sim.games.barrage.state import Ending
from sim.games.bluff.display.picture import MATCH
from sim.games.bluff.state import CHALLENGE
from sim.games.yama.display import scene as yama
from sim.games.yama.display.picture import frame_of
from sim.games.yama.grid import cell_at
from sim.loading import load_game
from tests.games.barrage.tables import table_at
from tests.games.bluff.table import position as bluff_position
from tests.games.yama.drawn import position as yama_position

PHONE = 330  # pixels for the picture, on a screen of 360
SETTINGS = [
    ("bluff", {"dice": 2}),
    ("bluff", {"dice": 2, "believe_round": True, "help": True, "pool": 2, "pool_reroll": "bid"}),
    ("bluff", {"players": 10, "dice": 2, "help": True, "faces": 2, "wild_ones": False}),
    ("bluff", {"dice": 3, "pool": "players", "pool_visible": False, "pool_reroll": "bid"}),
    ("bluff", {"start_dice": [1, 97, 2], "faces": 20, "eating": True, "pool": 20, "max_rounds": 1}),
    ("barrage", {"drift_order": "chosen", "ship_range": 1}),
    ("barrage", {"board_side": 3, "mine_supply": 1, "wind_choices": 6, "max_turns": 12}),
    ("barrage", {"board_side": 8, "wind_choices": 1, "ship_path": "straight", "max_turns": 4}),
    ("yama", {"imps": 2, "gargoyles": 4}),
    ("yama", {"carry": "beside", "lines": "all", "deployment": "random", "gargoyles": 4}),
    ("yama", {"board": "..../.^~./..../....", "imps": 1, "guards": 0, "home_depth": 2}),
]
everywhere = pytest.mark.parametrize("setting", range(len(SETTINGS)))


@cache
def random_moves(setting):
    """The table before a move, the move, and the table after it."""
    name, rules = SETTINGS[setting]
    game, rng = load_game(name).in_python(), random.Random(setting)
    table, moves = game.table(game.rules(rules), setting), []
    while not table.over and len(moves) < 50:
        before, move = table.copy(), rng.choice(table.legal_moves())
        table.apply(move)
        moves.append((before, move, table.copy()))
    return moves


def scene_of(table, seat=None, before=None, move=None):
    draw = marked(table.game.module, SCENE)
    return draw(table.state, table.rules, seat, before and before.state, move)


def made(table, words):
    """The scene of the one move whose description has these words."""
    (move,) = (move for move in table.legal_moves() if words in table.describe(move))
    before = table.copy()
    table.apply(move)
    return scene_of(table, None, before, move)


def texts(picture):
    return [shape.text for shape in picture.shapes if shape.text]


def inside(picture, shapes):
    points = (point for shape in shapes for point in shape.points)
    return all(0 <= x <= picture.width and 0 <= y <= picture.height for x, y in points)


def middle(shape):
    return tuple(round(sum(axis) / len(axis)) for axis in zip(*shape.points, strict=True))


@everywhere
def test_each_move_has_clicks_of_its_own_that_a_finger_can_make(setting):
    for table, _, _ in random_moves(setting):
        clicks_for, by_clicks = marked(table.game.module, MOVE_CLICKS), {}
        for move in table.legal_moves():
            by_clicks.setdefault(tuple(clicks_for(table.state, table.rules, move)), []).append(move)
        for moves in by_clicks.values():  # only Bluff's decisions to raise are several moves
            assert len(moves) == 1 or {*map(table.describe, moves)} == {
                "decides to raise, and rolls the pool"
            }
        next_spots = {}
        for clicks in by_clicks:
            assert clicks and not any(clicks[:n] in by_clicks for n in range(len(clicks)))
            for n, spot in enumerate(clicks):
                next_spots.setdefault(clicks[:n], set()).add(spot)
        assert all(len({*map(middle, spots)}) == len(spots) for spots in next_spots.values())
        picture, spots = scene_of(table, int(table.state.mover)), set().union(*next_spots.values())
        assert inside(picture, spots) and all(spot.text for spot in spots)
        for spot in spots:
            least = min(max(axis) - min(axis) for axis in zip(*spot.points, strict=True))
            assert least * PHONE / picture.width >= (22 if spot.fill == "none" else 38)


@everywhere
def test_a_scene_stays_in_its_box_and_shows_every_move(setting):
    moves = random_moves(setting)
    scenes = [scene_of(after, None, before, move) for before, move, after in moves]
    assert all(inside(picture, picture.shapes) for picture in scenes)
    assert all(one != other for one, other in pairwise(scenes))


@pytest.mark.parametrize("setting", range(5))
def test_a_seat_at_bluff_is_shown_nothing_that_is_hidden_from_it(setting):
    for before, move, after in random_moves(setting)[:25]:
        for seat in (0, 2):
            guess = after.copy()
            guess.redraw(seat, 7)
            assert scene_of(guess, seat) == scene_of(after, seat)
        reveals = marked(before.game.module, REVEALS_ALL)(before.state, before.rules, move)
        assert reveals == (after.state.rounds > before.state.rounds)
        if reveals:  # nor the dice of the next round
            assert scene_of(guess, 2, before, move) == scene_of(after, 2, before, move)


def test_a_challenge_shows_the_dice_that_count_and_names_the_loser():
    table = bluff_position("1 5 2 | 5 6", "5 3", bid=[2, 5])
    assert sum(shape.fill == MATCH for shape in scene_of(table, 0).shapes) == 3
    before = table.copy()
    table.apply(CHALLENGE)
    shown = scene_of(table, 0, before, CHALLENGE)
    assert sum(shape.fill == MATCH for shape in shown.shapes) == 4
    assert {"Bid: 2 fives · on the table: 4", "The bid holds, so seat 1 loses a die."} <= {
        *texts(shown)
    }


def test_yama_crosses_out_the_captured_where_they_stood():
    table = yama_position("S . . .\nI g . I\n. . . .\n. . . s")
    shown, frame = made(table, "imp [1,3] to [1,2]"), frame_of(table.state)
    crosses = {middle(shape) for shape in shown.shapes if shape.fill == yama.DEAD}
    assert crosses == {tuple(map(round, frame.point(cell_at(1, 1))))}
    (arrow,) = (shape for shape in shown.shapes if shape.kind == "arrow")
    assert arrow.points[0] == frame.point(cell_at(1, 3))
    assert not any(shape.fill == yama.DEAD for shape in made(table, "[0,0] to [0,1]").shapes)


@pytest.mark.parametrize("setting", [5, 6, 7])
def test_barrages_arrows_lead_from_where_mines_were_to_where_they_are(setting):
    for before, move, after in random_moves(setting):
        if after.state.turns > before.state.turns:
            points = {place: point_of(after.rules, place) for place in hexagon(after.rules.radius)}

            def cell(x, y, points=points):
                return min(points, key=lambda p: (points[p][0] - x) ** 2 + (points[p][1] - y) ** 2)

            shapes = scene_of(after, None, before, move).shapes
            ways = {
                cell(*s.points[0]): cell(*s.points[1]) for s in shapes if s.fill == barrage.DRIFT
            }
            ends = {ways.get(place, place) for place in places_in(before.state.minefield)}
            laid = {axial(after.state.new_mine)} & set(points)
            assert ends | laid == set(places_in(after.state.minefield))


@pytest.mark.parametrize(
    ("way", "sides"),
    [
        (2, "east side to the west"),
        (3, "south-west side to the north-east"),
        (1, "east side to the west"),
    ],
)
def test_barrages_winning_chain_is_marked_and_explained(way, sides):
    chain = [(n * STEPS[way][0], n * STEPS[way][1]) for n in range(-2, 3)]
    table = table_at("N", [*chain, (1, 1)], [(-1, -1), (-2, 1)], board_side=3)
    table.state.mover, table.state.winner, table.state.ending = OVER, 1, Ending.CHAIN
    shown = scene_of(table)
    green = {shape for shape in shown.shapes if shape.fill == barrage.CHAIN}
    assert len(green) == 5 and hexagon_at(table.rules, (0, 0), barrage.CHAIN) in green
    assert {"Seat 2 wins with the green chain of mines.", f"It joins the {sides} side."} <= {
        *texts(shown)
    }
    assert {"0,0", "-2,2"} <= {*texts(shown)}
