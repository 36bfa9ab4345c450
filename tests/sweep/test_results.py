import polars as pl

from sim.engine.contract.result import Result
from sim.sweep.results import HAS_WINNER, IS_FINISHED, of_winner, read_result, seats_that_won
from sim.sweep.schema import DETAILS

GAMES = pl.DataFrame(
    {"winner": [2, None, None], "ending": ["sunk", "level", "unfinished"], "points": [[3, 8]] * 3}
).with_columns(pl.lit(None, dtype).alias(name) for name, dtype in DETAILS.items())


def test_a_win_a_draw_and_a_stopped_game_read_the_same_in_every_form():
    results = [read_result(row) for row in GAMES.iter_rows(named=True)]
    assert results == [Result((2,), "sunk"), Result((), "level"), Result((), "unfinished")]
    read = GAMES.select(won=HAS_WINNER, finished=IS_FINISHED)
    assert read.rows() == [(bool(result.winners), result.finished) for result in results]
    assert seats_that_won(GAMES, 2).tolist() == [[False, False, False], [True, False, False]]
    assert GAMES.select(of_winner(pl.col("points"))).to_series().to_list() == [8, None, None]
