"""Whole games against a linear program, the limits, and the cache."""

import re
from dataclasses import replace

import pytest

from sim.engine import InputError
from sim.games.bluff.bots.solver import budget, saved
from sim.games.bluff.bots.solver.chain import Match
from sim.games.bluff.bots.solver.rounds import SURE, Rung, lay_out
from sim.games.bluff.bots.solver.whole import pairs_of, solve_match
from tests.games.bluff.solver import reference


def exact(match):
    def opener_wins(dice):
        pool = match.face_up, match.face_down
        return reference.round_value(dice, match.faces, match.wild_ones, *pool)

    rounds = min(match.max_rounds, 150)
    house_rules = match.eating, match.winner_opens, rounds, match.help
    return reference.game_value(match.dice, opener_wins, *house_rules)


TINY = [
    Match((1, 1), faces=4, wild_ones=False),
    Match((1, 1), faces=5),
    Match((1, 2), faces=3),
    Match((2, 1), faces=3, wild_ones=False, winner_opens=False),
    Match((2, 2), faces=2, wild_ones=False),
    Match((1, 3), faces=2),
    Match((1, 3), faces=2, wild_ones=False, eating=True),
    Match((1, 2), faces=3, eating=True, winner_opens=False),
    Match((1, 2), faces=3, eating=True, max_rounds=2),
    Match((1, 2), faces=3, help=True),
    Match((1, 2), faces=3, face_up=1),
    Match((1, 1), faces=3, face_up=2),
    Match((1, 1), faces=3, wild_ones=False, face_up=1),
    Match((1, 1), faces=2, wild_ones=False, face_up=3),
    Match((1, 1), faces=4, face_up=1),
    Match((1, 1), faces=3, face_down=2),
    Match((2, 1), faces=2, wild_ones=False, face_down=1),
]


@pytest.mark.parametrize("match", TINY, ids=repr)
def test_the_bounds_are_close_and_enclose_the_value_of_the_full_linear_program(match):
    low, high = solve_match(match)
    assert low - 1e-7 <= exact(match) <= high + 1e-7
    assert high - low < 0.001


@pytest.mark.parametrize("match", [TINY[3], TINY[6], TINY[10]], ids=repr)
def test_bounds_from_hardly_any_search_are_wide_and_still_hold(match, monkeypatch):
    monkeypatch.setattr(budget, "MAX_DEPTH", 3)
    low, high = solve_match(match)
    assert low - 1e-7 <= exact(match) <= high + 1e-7
    assert high - low > 0.01


@pytest.mark.parametrize("wild_ones", [True, False])
def test_one_die_against_four_is_bounded_within_half_a_point(wild_ones, monkeypatch):
    monkeypatch.setattr(budget, "MAX_DEPTH", budget.MAX_DEPTH // 8)
    low, high = solve_match(Match((1, 4), wild_ones=wild_ones))
    assert 0 < low <= high < low + 0.005 < 1 / 16


def test_a_face_up_pool_leaves_one_sure_bid_for_each_run_and_no_impossible_one():
    layout = lay_out((1, 1), 3, True, face_up=(0, 1, 1))  # three twos and one three, with the one
    three, two = layout.label[2], layout.label[1]
    needs = [Rung(1, three), SURE, Rung(2, three), Rung(1, two), Rung(2, two)]
    assert layout.round.ladder == (SURE, *needs)
    assert (4, 2) not in layout.rung_of


@pytest.mark.parametrize(
    ("match", "why"),
    [
        (Match((5, 5)), "45 bids, and 126 against 252|45 bids, and 252 against 126"),
        (Match((10, 10), eating=True, face_up=20), "different hands"),
        (Match((1, 4), faces=20), "different hands"),
        (Match((1, 4), face_up=20), "53,130 different pools"),
        (Match((3, 4), face_up=5), "times the work"),
        (Match((1, 1), faces=6, face_down=15), "too many throws"),
    ],
)
def test_a_large_game_is_refused_before_any_search_with_one_that_fits(match, why, rounds_folder):
    with pytest.raises(InputError, match=why) as refusal:
        solve_match(match)
    assert not rounds_folder.exists()
    advice = re.search(r"start_dice=\[(\d+),(\d+)\]( pool=0)? would fit", str(refusal.value))
    smaller = replace(match, dice=(int(advice[1]), int(advice[2])))
    smaller = replace(smaller, face_up=0, face_down=0) if advice[3] else smaller
    assert budget.efforts(smaller, pairs_of(smaller))


@pytest.mark.parametrize("dice", [(1, 4), (4, 1)])
@pytest.mark.parametrize("wild_ones", [True, False])
@pytest.mark.parametrize("pool", [2, 5])
def test_the_endgames_with_a_pool_fit(dice, wild_ones, pool):
    match = Match(dice, wild_ones=wild_ones, face_up=pool)
    assert 0 < sum(budget.efforts(match, pairs_of(match)).values()) <= budget.EFFORT


def test_rounds_are_solved_once_and_a_damaged_file_is_made_again(rounds_folder, monkeypatch):
    match = Match((1, 2), faces=4)
    first = solve_match(match)
    files = {file: file.read_bytes() for file in rounds_folder.iterdir()}
    with monkeypatch.context() as patch:
        patch.setattr(saved, "solve_round", None)
        assert solve_match(match) == first
    cut, flipped = files
    cut.write_bytes(files[cut][:100])
    flipped.write_bytes(files[flipped][:-1] + b"\xff")
    assert solve_match(match) == first
    assert {file: file.read_bytes() for file in files} == files


def test_other_solver_code_shares_no_rounds_and_old_ones_are_forgotten(rounds_folder, monkeypatch):
    solve_match(Match((1, 1), faces=3))
    monkeypatch.setattr(saved, "_code", lambda: b"edited")
    solve_match(Match((1, 1), faces=3))
    assert len(list(rounds_folder.iterdir())) == 2
    monkeypatch.setattr(saved.SOLVED, "entries_kept", 1)
    solve_match(Match((1, 1), faces=3))
    assert len(list(rounds_folder.iterdir())) == 1
