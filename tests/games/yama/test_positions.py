"""Position files, the listing of moves, and their words."""

import tomllib
from pathlib import Path

import pytest

from sim.engine import InputError
from sim.games.yama import list_moves
from sim.games.yama.display import winning
from tests.games.yama.drawn import GAME, carry, go, position, push

EXAMPLE = {"terrain": "..~.\n.^^.\n...#", "pieces": "s..w\n.Ii.\nG.S."}
SHIPPED = sorted((Path(__file__).parents[3] / "configs/positions").glob("yama-*.toml"))


def read(rules=None, **changes):
    return GAME.position(GAME.rules(rules), EXAMPLE | changes)


def test_a_move_says_what_it_does_and_what_it_leaves():
    moves = {move.move: move for move in list_moves(read(acted=[[2, 0]]), False)}
    shove = moves["has imp [1,1] push the enemy imp from [1,2] to [1,3], where it dies of the fall"]
    assert shove[1:] == ({"pieces": "s..w\n.I..\nG.S."}, None, None)
    assert not any("guard" in words or "ends" in words for words in moves)


def test_a_position_is_read_as_people_type_it():
    typed = read(pieces="\r\n  s . . w\r\n  . I i .\r\n  G . S #\r\n  ")
    assert list_moves(typed, False) == list_moves(read(), False)


def test_a_spent_turn_has_no_moves():
    table = read({"actions_per_turn": 2}, acted=[[2, 0], [1, 1]])
    assert list_moves(table, False) == list_moves(table, True) == []


def test_a_position_may_hold_more_than_an_army():
    table = position("S # s # . " + "I " * 10 + "\n# # # # # " + "I " * 10)
    assert sum(move.move.startswith("steps") for move in list_moves(table, False)) == 2


def test_a_position_is_neither_the_first_turn_nor_the_last():
    table = read({"max_turns": 1, "first_turn_actions": 1}, acted=[[2, 0], [2, 2]])
    assert {move.ending for move in list_moves(table, False)} == {None}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"pieces": "s..w\n.Ii."}, "pieces has 2 rows of 4 cells, but terrain has 3"),
        ({"pieces": "s..w\n.Ix.\nG.S."}, "pieces: row 1 .* 'x' in column 2"),
        ({"pieces": "s.w.\n.Ii.\nG.S."}, "w in row 0, column 2 stands in lava"),
        ({"pieces": "s..w\n.Ii.\nG..S"}, "S in row 2, column 3 stands on a hole"),
        ({"pieces": "s~.w\n.Ii.\nG.S."}, "~ in row 0, column 1 is not the terrain"),
        ({"pieces": "...w\n.Ii.\nG.S."}, "seat 2 has no succubus"),
        ({"terrain": "." * 15, "pieces": "Ss" + "W" * 13}, "13 gargoyles; the most is 12"),
        ({"terrain": "......./" * 7 + "." * 7, "pieces": "IIIIIII/" * 7 + "Ss....."}, "50 pieces"),
        ({"terrain": "..~.\n.^^\n...#"}, "terrain: row 1"),
        ({"to_move": 3}, "to_move"),
        ({"acted": [[0, 3]]}, "no piece of seat 1"),
        ({"acted": [[-1, 0]]}, "off the board"),
        ({"acted": [[2, 0], [2, 0]]}, "twice"),
        ({"rules": {"actions_per_turn": 1}, "acted": [[2, 0], [1, 1]]}, "a turn has only 1"),
    ],
)
def test_an_impossible_position_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        read(**changes)


def test_a_win_is_listed_once_without_padding_or_reordering():
    table = position("""
        I . s . I
        # # # # #
        S . . . G""")
    (win,) = list_moves(table, True)
    assert win.move == (
        "steps imp [0,0] to [0,1]; then steps imp [0,4] to [0,3], "
        "which captures the enemy succubus on [0,2]"
    )
    assert win[1:] == ({"pieces": ".I.I.\n.....\nS...G"}, 1, "capture")
    assert list_moves(position("I . s . I S", acted=[[0, 0]]), True) == []


@pytest.mark.parametrize("limit", ["wins", "positions"])
def test_a_search_past_its_limit_says_what_can_be_listed(monkeypatch, limit):
    monkeypatch.setattr(winning, f"MOST_{limit.upper()}", 20)
    table = position(
        """
        I I I I I I . .
        W . I . I . W .
        . s . s . s . s
        W . I . I . W .
        G . G . G . S S""",
        actions_per_turn=6,
    )
    with pytest.raises(InputError, match=f"of 2 actions .* 20 {limit} .*actions_per_turn = 1"):
        list_moves(table, True)


def test_no_turn_kills_a_succubus_in_a_corner_unless_gargoyles_carry_from_beside():
    crowd = """
        ^s . I . .
        .  W ^I . .
        I ^I . W .
        W  . G G S"""
    assert list_moves(position(crowd, lines="all"), True) == []
    assert list_moves(position(crowd, carry="beside", actions_per_turn=1), True)


def test_deaths_are_put_in_words():
    table = position("W i . ~ S\nI I . . s\n. . i . i")
    assert table.describe(carry((0, 0), (0, 2), (0, 1), (0, 3))) == (
        "flies gargoyle [0,0] to [0,2], carrying the enemy imp from [0,1] to [0,3], where it burns"
    )
    assert table.describe(push((1, 0), (1, 1))) == "has imp [1,0] push own imp from [1,1] to [1,2]"
    assert table.describe(go((0, 4), (0, 3))) == "steps succubus [0,4] to [0,3]"


def test_the_drawing_shows_terrain_under_pieces_and_who_has_acted():
    lines = read(acted=[[2, 0]]).draw().splitlines()
    assert lines[:4] == ["    0  1  2  3", " 0  s  .  ~  w", " 1  . ^I ^i  .", " 2  G' .  S  #"]


def test_the_shipped_puzzle_takes_a_whole_turn():
    (puzzle,) = (tomllib.loads(path.read_text()) for path in SHIPPED if "win" in path.name)
    (win,) = list_moves(GAME.position(GAME.rules(puzzle.get("rules")), puzzle["position"]), True)
    assert win.move.count("; then") == 2
