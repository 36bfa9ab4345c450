"""What a run says and keeps does not depend on which worker was quicker."""

import threading
import time

import pytest

from sim.sweep import session, workers
from sim.sweep.jobs import Job
from tests.commands import rulesweep, stored_games
from tests.sweep.unruly_games import race


@pytest.fixture
def sweep(tmp_path, monkeypatch):
    """On two threads. The first game begins only when the second, which fails, has come back."""
    second_is_back, perform = threading.Event(), workers.perform

    def out_of_order(game, task, stop):
        first = task.first if isinstance(task, Job) else None
        if first == 0:
            assert second_is_back.wait(60)
            time.sleep(0.1)
        monkeypatch.setenv("GAME", str(first))
        done = perform(game, task, stop)
        if first == 1:
            second_is_back.set()
        return done

    def play(statement):
        game, _ = race(tmp_path, "bot", statement)
        options = ("--bots", "scripted", "--games", 2, "--twins", 0, "--workers", 2, "--no-report")
        return rulesweep("sweep", game, *options, "--out", tmp_path / "run", status=1).stderr

    monkeypatch.setattr(workers, "perform", out_of_order)
    monkeypatch.setattr(session, "Processes", workers.Threads)
    return play


def test_the_earliest_game_that_fails_is_the_one_named(sweep):
    assert "--game 0" in sweep("assert os.getenv('GAME') not in ('0', '1')")


def test_the_games_before_a_fault_are_kept(sweep, tmp_path):
    assert "--game 1" in sweep("assert os.getenv('GAME') != '1'")
    assert stored_games(tmp_path / "run")["game"].to_list() == [0]
