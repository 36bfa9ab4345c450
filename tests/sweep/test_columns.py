"""A run's files read as one table, whichever of its games need the columns of a result."""

import polars as pl

import sim
from sim.sweep.schema import DETAILS

GAME = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant(3, doc="How many play.")
    shared: bool = variant(False, doc="Whether two seats win.")

def start(state, rules, rng): pass
def legal_moves(state, rules): return [0]
def apply(state, rules, move, rng): finish(state, [0, 2] if rules.shared else 1)
"""


def sweep(tmp_path, shared, games):
    (path := tmp_path / "game.py").write_text(GAME)
    options = {"bots": "random", "workers": 1, "out": tmp_path / "run", "report": False}
    run = sim.run_sweep(path, {"shared": shared}, games=games, twins=games, **options)
    for table in ("goes", "twins"):
        pl.read_parquet(run.path / table / "*.parquet")
    return run, pl.read_parquet(run.path / "games/*.parquet")


def test_the_columns_come_with_the_first_shared_win_and_then_to_every_file(tmp_path):
    _, simple = sweep(tmp_path, [False], 3)
    assert DETAILS.keys().isdisjoint(simple.columns)  # although it imports every call
    for games in (3, 5):
        run, stored = sweep(tmp_path, [False, True], games)
        stored = stored.sort("variant", "game")
        assert stored["winner"].to_list() == [2] * games + [None] * games
        assert stored["result.winners"].to_list() == [None] * games + [[1, 3]] * games
        assert run.games()["result.winners"].to_list() == [[2]] * games + [[1, 3]] * games
