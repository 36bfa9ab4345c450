"""Dealing boards, telling them apart, and refusing those that cannot be set up."""

from bisect import bisect
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest

from sim.engine import InputError
from sim.engine.play.batch import Batch
from sim.games.yama.board_checks import seeded_board
from sim.games.yama.layouts import is_playable
from tests.games.yama import reference
from tests.games.yama.drawn import GAME
from tests.games.yama.test_reference import terrain_of

SMALL = {"imps": 1, "guards": 0, "gargoyles": 0, "succubi": 1, "home_depth": 1}


def deals(count, **rules):
    dealt = GAME.rules(rules)
    return [GAME.table(dealt, index=i).state for i in range(count)]


def id_of(rows):
    return int(deals(1, board="\n".join(map("".join, rows)), **SMALL)[0].board_id)


def test_a_square_has_each_tile_once_in_any_place_and_turn():
    cells, corners = [(0, 0), (1, 2), (2, 1)], Counter()
    turns = [cells := [(c, 2 - r) for r, c in cells] for _ in range(4)]
    for state in deals(400):
        terrain, tiles = terrain_of(state), []
        assert Counter(terrain.values()) == {".": 54, "~": 15, "^": 12}
        for top, left in np.ndindex(3, 3):
            for turn, special in enumerate(turns):
                signs = [terrain[3 * top + r, 3 * left + c] for r, c in special]
                if "." not in signs:
                    tiles.append(sum((sign == "^") << i for i, sign in enumerate(signs)))
                    corners.update([(turn, tiles[-1])] if top == left == 0 else [])
        assert sorted(tiles) == [0, *range(8)]
    assert len(corners) == 32


def test_a_ring_lacks_its_middle_and_shifted_rows_slide_up_to_two_cells():
    ring = terrain_of(deals(1, layout="ring")[0])
    assert set(np.ndindex(9, 9)) - set(ring) == {(r + 3, c + 3) for r, c in np.ndindex(3, 3)}
    shifts = set()
    for terrain in map(terrain_of, deals(300, layout="shifted")):
        assert len(terrain) == 81
        shifts.add(tuple(min(c for r, c in terrain if r == row) for row in (0, 3, 6)))
    assert shifts == {shift for shift in np.ndindex(3, 3, 3) if min(shift) == 0}


def test_a_board_seed_fixes_the_board_whatever_the_other_rules():
    same = deals(3, board_seed=7) + deals(1, board_seed=7, lines="all")
    assert len({state.terrain.tobytes() for state in same}) == 1
    assert len({int(deals(1, board_seed=seed)[0].board_id) for seed in range(20)}) == 20


def test_boards_share_an_id_exactly_when_one_is_a_turn_of_the_other():
    board = np.array([list(row) for row in ("~...", "..^.", "...#")])
    assert len({id_of(np.rot90(board, turn)) for turn in range(4)}) == 1
    assert id_of(np.pad(board, ((1, 0), (2, 1)), constant_values="#")) == id_of(board)
    others = [board, np.fliplr(board)]
    for cell in np.ndindex(3, 3):
        others.append(board.copy())
        others[-1][cell] = "^" if board[cell] != "^" else "."
    assert len(set(map(id_of, others))) == len(others)


def test_a_random_edge_is_any_of_the_four():
    rules = GAME.rules({"edge_choice": "random", "max_turns": 1})
    edges = GAME.play(Batch(rules, ("random", "random"), end=2000)).rows["edge"]
    assert np.bincount(edges) == pytest.approx([500] * 4, abs=70)


def test_a_board_is_read_as_people_type_it():
    for typed in ("\r\n   . ~ .\r\n\t^ . #  \r\n . . .\r\n\r\n", ".~./^.#/..."):
        assert GAME.rules({"board": typed, **SMALL}).board == ".~.\n^.#\n..."


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"board": "...\n.x."}, "board: row 1 .* 'x' in column 1"),
        ({"board": "...\n.."}, "row 1 .* 2 cells, but row 0 has 3"),
        ({"board": "." * 16}, "16 cells; the most is 15"),
        ({"board": ".\n" * 16}, "16 rows; the most is 15"),
        ({"board": " \n"}, "empty"),
        ({"board": "...\n...\n..."}, "no edge can be had, as the homes overlap"),
        ({"board": "##\n##"}, "no room"),
        ({"board": "~~\n~~", **SMALL}, "no room for 2 pieces, 1 of them"),
        ({"board": "..\n..", "board_seed": 1}, "keep one"),
        ({"layout": "ring", "home_depth": 4}, "overlap"),
        ({"layout": "shifted", "edge_choice": "fixed"}, "another edge_choice"),
        ({"home_depth": 1}, "no room for 12 pieces"),
        ({"imps": 12}, "16 of them out of the lava"),
        ({"tile_cells": [[0, 0], [0, 0], [1, 1]]}, "three different cells"),
        ({"tile_cells": [[0, 0], [0, 3], [1, 1]]}, "from 0 to 2"),
    ],
)
def test_rules_that_cannot_be_set_up_are_refused(rules, cause):
    with pytest.raises(InputError, match=cause):
        GAME.rules(rules)


@pytest.mark.parametrize("layout", ["square", "shifted", "ring"])
@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("cells", [[[0, 0], [1, 2], [2, 1]], [[0, 0], [0, 1], [1, 1]]], ids=str)
def test_the_largest_army_without_a_note_fits_every_deal(layout, depth, cells):
    rules = {"layout": layout, "home_depth": depth, "tile_cells": cells, "gargoyles": 0}

    def army_of(walkers):
        return {"imps": walkers // 2, "guards": walkers - walkers // 2}

    def is_too_large(walkers):
        with suppress(InputError):
            return any(
                "dealt again" in note for note in GAME.rules(rules | army_of(walkers)).notes()
            )
        return True

    walkers = max(bisect(range(25), False, key=is_too_large) - 1, 0)
    accepted = GAME.rules(rules | (army := army_of(walkers)))
    assert all(is_playable(seeded_board(accepted, seed), accepted) for seed in range(60))
    states = deals(60, **rules, **army)
    assert all(reference.edges(terrain_of(state), accepted.as_json()) for state in states)
    # A home of two rows holds at most two cells of lava from each of its three tiles.
    if depth == 2 and cells[1] == [1, 2]:
        assert walkers == 18 - 6


@pytest.mark.parametrize("edge_choice", ["first_player", "random", "fixed"])
def test_a_board_without_room_is_dealt_again_with_a_note(edge_choice):
    given = {"imps": 10, "edge_choice": edge_choice}
    rules = GAME.rules(given)
    assert not all(is_playable(seeded_board(rules, seed), rules) for seed in range(60))
    assert all(reference.edges(terrain_of(state), rules.as_json()) for state in deals(200, **given))
    assert "dealt again" in rules.notes()[-1]
