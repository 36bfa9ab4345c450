from dataclasses import replace

import numpy as np
import pytest

from sim.engine.play.batch import Batch, new_stop
from sim.loading import load_game
from sim.sweep.rows import games_frame
from tests.commands import GUESSING


@pytest.fixture(scope="module")
def game():
    return load_game(str(GUESSING))


def table_of(game, batch):
    played = game.play(batch)
    assert played.fault is None
    return games_frame(game, "v", batch, played)


def test_a_game_depends_only_on_its_stream_and_index(game):
    bots = ("mcts:20", "scripted", "random")
    whole = Batch(game.rules({"players": 3}), bots, 0, 30, 7, True, 25, 12)
    parts = [table_of(game, replace(whole, first=a, end=b)) for a, b in ((0, 11), (11, 30))]
    assert parts[0].vstack(parts[1]).equals(table_of(game, whole))
    assert not table_of(game, replace(whole, stream=8)).equals(table_of(game, whole))


def test_standings_start_with_play_and_end_when_a_seat_goes_out(game):
    batch = Batch(game.rules({"players": 4}), ("random",) * 4, end=40, standings_until=30)
    games = table_of(game, batch)
    assert games["standings"].is_null().to_list() == [False] * 30 + [True] * 10
    for row in games.head(30).iter_rows(named=True):
        assert row["standings"][0] == [3, 3, 3, 3]
        assert len(row["standings"]) == row["turns"] + 1
        for seat, left_in in enumerate(row["left_in"]):
            own = [checkpoint[seat] for checkpoint in row["standings"]]
            assert (left_in is None) == (row["winner"] == seat + 1)
            if left_in is not None:
                assert own[left_in:] == [0] + [None] * (row["turns"] - left_in)
    assert set(games["weather"]) == {"sun", "rain"}


def test_long_games_are_recorded_whole(game):
    rules = game.rules({"lives": 1000})
    batch = Batch(rules, ("random",) * 2, end=3, standings_until=3, logs_until=3)
    games = table_of(game, batch)
    assert games["turns"].min() > 5000
    assert (games["standings"].list.len() == games["turns"] + 1).all()
    assert (games["table_log"].list.len() == games["turns"]).all()


def test_a_mixed_line_up_moves_through_the_seats(game):
    batch = Batch(game.rules({"players": 3}), ("bookish", "random", "random"), end=3, rotate=True)
    batch = replace(batch, logs_until=3)
    played = game.play(batch)
    for index, log in enumerate(np.split(played.log, played.log_end[:-1])):
        assert batch.bots_in(index).index("bookish") == index
        assert set(log["choice"][log["seat"] == index]) == {3}


def test_an_unfinished_game_has_no_winner(game):
    games = table_of(game, Batch(game.rules({"max_turns": 2}), ("random",) * 2, end=5))
    assert games.select("turns", "winner", "ending").unique().rows() == [(2, None, "unfinished")]


def test_an_illegal_move_is_an_error_that_names_the_bot(game):
    played = game.play(Batch(game.rules({"lives": 4}), ("random", "bookish")))
    assert len(played.rows) == 0
    assert str(played.fault) == "the bot bookish in seat 2 chose the illegal move 4"


def test_a_bot_that_tries_every_move_on_its_copy_learns_nothing(game):
    games = table_of(game, Batch(game.rules({"lives": 50}), ("cheat",) * 2, end=50))
    assert games["hits"].sum() / games["turns"].sum() == pytest.approx(0.25, abs=0.015)


def test_the_stop_flag_ends_even_a_long_search(game):
    stop = new_stop()
    stop[0] = 1
    played = game.play(Batch(game.rules(), ("mcts:1000000",) * 2, end=1000, stop=stop))
    assert (len(played.rows), played.fault) == (0, None)
