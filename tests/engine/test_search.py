import numpy as np
import pytest

from sim.engine.play.batch import Batch
from sim.loading import load_game
from tests.commands import CONNECT_FOUR, ROOT


@pytest.fixture(scope="module")
def connect_four():
    return load_game(str(CONNECT_FOUR))


@pytest.fixture(scope="module")
def takeaway():
    return load_game(str(ROOT / "tests" / "engine" / "takeaway.py"))


def after(game, columns):
    table = game.table(game.rules())
    for column in columns:
        table.apply(int(column))
    return table


@pytest.mark.parametrize(
    ("columns", "best"),
    [("010101", {0}), ("01010", {0}), ("2233", {1, 4})],
    ids=["wins", "blocks", "sets up two threats"],
)
def test_it_sees_wins_and_losses(connect_four, columns, best):
    assert {after(connect_four, columns).choose("mcts:3000", seed) for seed in range(20)} <= best


def test_connect_four_has_its_known_numbers_of_positions(connect_four):
    tables, counts = [after(connect_four, "")], []
    for _ in range(5):
        following = {}
        for table in tables:
            for move in table.legal_moves():
                (child := table.copy()).apply(move)
                following[child.draw()] = child
        tables = list(following.values())
        counts.append(len(tables))
    assert counts == [7, 49, 238, 1120, 4263]


@pytest.mark.parametrize("columns", ["0011223", "01122323353", "65544343313"])
def test_connect_four_is_won_across_and_on_both_diagonals(connect_four, columns):
    assert not after(connect_four, columns[:-1]).over
    assert after(connect_four, columns).winner == 1


def test_more_simulations_play_better(connect_four):
    batch = Batch(connect_four.rules(), ("mcts:400", "mcts:25"), end=100, rotate=True)
    winners = connect_four.play(batch).rows["winner"]
    assert (winners == np.arange(100) % 2).mean() > 0.85


def test_ties_favour_no_side(connect_four):
    choices = np.bincount([after(connect_four, "").choose("mcts:7", seed) for seed in range(1400)])
    assert abs(choices[:3].sum() - choices[4:].sum()) < 100


@pytest.mark.parametrize("stones", [5, 7, 10, 14])
def test_proofs_carry_through_several_moves_by_one_seat(takeaway, stones):
    rules = takeaway.rules({"stones": stones})
    winners = takeaway.play(Batch(rules, ("mcts:4000", "mcts:4000"), end=10)).rows["winner"]
    assert set(winners) == {0}


@pytest.mark.parametrize("players", [2, 3, 10])
def test_a_lucky_roll_is_not_taken_for_a_proof(takeaway, players):
    rules = takeaway.rules({"stones": 2, "gamble": 5, "players": players})
    games = takeaway.play(Batch(rules, ("mcts:300",) * players, end=60)).rows
    assert set(games["winner"]) == {0}


def test_a_good_gamble_is_taken_in_a_lost_position(takeaway):
    rules = takeaway.rules({"stones": 4, "gamble": 3})
    winners = takeaway.play(Batch(rules, ("mcts:500", "mcts:500"), end=400)).rows["winner"]
    assert (winners == 0).mean() == pytest.approx(0.5, abs=0.08)
