import polars as pl

from sim.stats import notable_games


def test_the_picks_are_the_typical_the_shortest_and_the_greatest_comeback():
    standings = [[[0, 0], [a, b], [0, 9]] for a, b in ((1, 2), (5, 1), (3, 1), (9, 0), (1, 1))]
    games = pl.LazyFrame(
        {
            "game": range(5),
            "turns": [4, 9, 6, 2, 30],
            "winner": [2, 2, 2, None, 2],
            "ending": ["won", "won", "won", "unfinished", "won"],
            "standings": standings,
        }
    )
    assert (notable_games.typical(games), notable_games.shortest(games)) == (2, 0)
    assert notable_games.greatest_comeback(games) == (1, 4)
    assert notable_games.greatest_comeback(games.head(1)) is None
