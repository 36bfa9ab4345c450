import pytest

from benchmarks import plain, released
from benchmarks.plain_cases import timed


def test_without_the_released_commit_the_benchmark_says_so_and_measures_the_rest(monkeypatch):
    monkeypatch.setattr(released, "COMMIT", "0" * 40)
    monkeypatch.setattr(plain, "BOTS", {"teams": plain.BOTS["teams"]})
    monkeypatch.setattr(plain, "GAMES", {"teams": 3})
    monkeypatch.setattr(plain, "SEARCHED_GAMES", {"teams": 1})
    ratios, notes = plain.plain_ratios(1)
    measured = ("moves", "moves_recorded", "state", "state_recorded", "mcts_in_game")
    assert list(ratios) == [f"teams_{name}" for name in measured]
    assert len(notes) == 1 and "Nothing is compared with the release" in notes[0]


def test_times_of_games_that_differ_from_the_releases_are_not_compared():
    def other_engine(name, bot, first, count):
        return timed(name, bot, first + 1, count)

    assert plain._now_and_before(timed, "teams", "sensible", 0, 12)[1] is not None
    with pytest.raises(RuntimeError, match="other games"):
        plain._now_and_before(other_engine, "teams", "sensible", 0, 12)
