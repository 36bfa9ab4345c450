import pytest

from sim.stats import notable_games
from sim.sweep.schema import LOWEST_WINS, SCORES, TEAMS, WINNERS
from tests.stats.made_up import table


def picks(games):
    return {each.kind: each.game for each in notable_games.notable_games(games.lazy())}


def test_the_picks_are_the_typical_the_shortest_the_longest_and_the_greatest_comeback():
    games = table(
        turns=[4, 9, 6, 2, 30],
        winner=[2, 2, 2, None, 2],
        ending=["won", "won", "won", "unfinished", "won"],
        standings=[[[0, 0], [a, b], [0, 9]] for a, b in ((1, 2), (5, 1), (3, 1), (9, 0), (1, 1))],
    ).lazy()
    assert picks(games) == {"typical": 2, "shortest": 0, "longest": 4, "comeback": 1}
    assert notable_games.greatest_comeback(games) == (1, 4)
    assert notable_games.greatest_comeback(games.head(1)) is None


def test_the_longest_game_is_the_first_of_the_longest_that_were_finished():
    games = table(
        turns=[4, 50, 9, 9], winner=[1, None, 1, 1], ending=["won", "unfinished", "won", "won"]
    )
    assert notable_games.longest(games.lazy()) == 2


def test_a_comeback_is_a_teams():
    halfway = [9, 4, 0, 4], [1, 4, 1, 4]  # in the first game only seat 3 is behind
    games = table(
        4,
        standings=[[[0] * 4, each, [9, 5, 9, 5]] for each in halfway],
        **{TEAMS: [["a", "b", "a", "b"]] * 2, WINNERS: [[1, 3]] * 2},
    )
    assert notable_games.greatest_comeback(games.lazy()) == (1, 3)


def together(winners, **more):
    result = {TEAMS: [["all"] * 2] * 4, WINNERS: winners}
    return table(turns=[5, 9, 3, 7], standings=[[[0, 5], [9, 9]]] * 4, **result, **more)


def test_a_cooperative_game_shows_a_win_and_a_loss():
    ends = {"shortest": 2, "longest": 1}
    assert picks(together([[], [1, 2], [], []])) == {"win": 1, "loss": 0} | ends
    assert picks(together([[1, 2]] * 4)) == {"win": 0} | ends


@pytest.mark.parametrize(("lowest_wins", "best", "worst"), [(False, 1, 3), (True, 3, 1)])
def test_a_game_that_is_about_its_score_shows_the_best_and_the_worst(lowest_wins, best, worst):
    scores = {SCORES: [[n, n] for n in (4, 8, 8, 1)], LOWEST_WINS: [lowest_wins] * 4}
    found = picks(together([[1, 2]] * 4, **scores))
    assert found == {"typical": 0, "best": best, "worst": worst, "longest": 1}
