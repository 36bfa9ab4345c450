from pathlib import Path

import pytest

from sim.engine import InputError
from sim.games.bluff import list_moves
from sim.studies.positions import read_position
from tests.games.bluff.table import GAME, position

EXAMPLES = Path(__file__).parents[3] / "configs" / "positions"


def test_the_last_die():
    table = read_position(EXAMPLES / "bluff-last-die.toml")
    lowest, *others, challenge = list_moves(table, False)
    assert (lowest.move, len(others)) == ("bids 3 sixes", 10)
    assert lowest.after == {
        "dice": [1, 4],
        "bid": [3, 6],
        "bidder": 1,
        "to_move": 2,
        "phase": "bid",
        "chips": [0, 0],
    }
    assert (challenge.winner, challenge.ending) == (2, "last_standing")
    assert list_moves(table, True) == []


def test_the_last_pass():
    table = read_position(EXAMPLES / "bluff-last-pass.toml")
    assert list_moves(table, False)[-1].after["dice"] == [3, 2, 0, 3]
    assert table.draw().splitlines() == [
        "Seat 1  1 4 4",
        "Seat 2  2 3",
        "Seat 3  out",
        "Seat 4  4 5 6 6",
        "Pool    2 4 6",
        "Bid     5 fours, by seat 1",
        "Seat 4 is to raise or pass.",
    ]


def test_a_winning_challenge_is_found():
    (win,) = list_moves(position("2 | 3", bid=[1, 5]), True)
    assert win.move == "challenges 1 five: there are none, so seat 2 loses a die and is out"


def test_the_decision_to_raise_is_listed_once():
    listed = list_moves(position("2 | 3", "4", bid=[1, 5], pool_reroll="bid"), False)
    assert [outcome.after["phase"] for outcome in listed] == ["name", None]


@pytest.mark.parametrize(
    ("rules", "given", "complaint"),
    [
        ({"players": 4}, {}, "there are 4 players"),
        ({}, {"hands": [[2], [], []]}, "at least two seats"),
        ({}, {"hands": [[7], [2], [2]]}, "cannot show 7"),
        ({}, {"hands": [[2] * 6, [2], [2]]}, "grows only"),
        ({"help": True}, {"hands": [[2] * 14, [2], [2]]}, "15 were dealt"),
        ({"eating": True}, {}, "never changes"),
        ({"pool": "players"}, {"pool": [1, 2]}, "call for 3"),
        ({"pool": 1}, {"pool": [0]}, "pool: a die cannot show 0"),
        ({}, {"bid": [4, 2]}, "from 1 to 3"),
        ({}, {"bid": [1, 1]}, "ones are wild"),
        ({}, {"to_move": 4}, "no seat 4"),
        ({}, {"hands": [[], [2], [2]]}, "seat 1 is out"),
        ({}, {"bid": [1, 2], "bidder": 1}, "their own bid"),
        ({}, {"bid": [1, 2], "bidder": 2}, "seat 3's"),
        ({}, {"bid": [1, 2], "phase": "raise"}, "needs the rule believe_round"),
        ({}, {"bidder": 2}, "need a bid"),
    ],
)
def test_an_impossible_position_is_refused(rules, given, complaint):
    with pytest.raises(InputError, match=complaint):
        GAME.position(GAME.rules({"players": 3} | rules), {"hands": [[2], [3], [4]]} | given)
