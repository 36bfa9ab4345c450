import json
import shlex

import numpy as np
import polars as pl
import pytest

import sim
from tests.commands import GUESSING


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    return sim.run_sweep(GUESSING, {"lives": range(2, 4)}, games=200, out=out, report=False)


def test_the_tables_agree_with_each_other(run):
    means = dict(run.games().group_by("variant").agg(pl.col("turns").mean()).rows())
    turns = pl.col("metric") == "turns"
    assert dict(run.metrics().filter(turns)["variant", "value"].rows()) == pytest.approx(means)
    change = run.comparisons().filter(turns).row(0, named=True)
    assert change["value"] == pytest.approx(means["lives=3"] - means["lives=2"])
    assert change["significant"] and run.variants == ["lives=2", "lives=3"]
    assert run.games("lives=3")["game"].to_list() == list(range(200))


def test_a_run_opens_again(run):
    opened = sim.open_run(run.path)
    assert opened.summary == run.summary == json.loads((run.path / "summary.json").read_text())
    assert opened.report(measures={"long": "turns > 9"}).exists()
    assert "long" in opened.metrics()["metric"]


def test_the_stored_command_reproduces_named_variants(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    named = {"Base": {}, "It's short": {"lives": 1}}
    run = sim.run_sweep(GUESSING, variants=named, games=20, report=False, out="first")
    *_, code = shlex.split(json.loads((run.path / "run.json").read_text())["command"])
    exec(code)
    assert sim.open_run("runs/guessing-variants").summary == run.summary


def test_bad_input_raises_an_input_error(tmp_path):
    with pytest.raises(sim.InputError, match="did you mean lives"):
        sim.run_sweep(GUESSING, {"lifes": [1, 2]})
    with pytest.raises(sim.InputError, match="not a run's folder"):
        sim.open_run(tmp_path)


def test_values_may_come_from_numpy_or_a_column(tmp_path):
    swept = {"lives": np.arange(1, 3), "players": pl.Series([3])}
    run = sim.run_sweep(GUESSING, swept, games=np.int64(5), out=tmp_path, report=False)
    assert run.variants == ["lives=1", "lives=2"] and len(run.games()) == 10
    with pytest.raises(sim.InputError, match="limit of 2,000"):
        sim.run_sweep(GUESSING, {"max_turns": range(1, 10**12)})


def test_a_pace_may_be_a_word_and_a_run_outlives_a_change_of_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = sim.run_sweep(GUESSING, games=5, pace="slow", report=False)
    monkeypatch.chdir(tmp_path / "runs")
    assert json.loads((run.path / "run.json").read_text())["pace"] == {"preset": "slow"}
    assert len(run.games()) == 5
    with pytest.raises(sim.InputError, match="sweep: lives=1,2 is not a table"):
        sim.run_sweep(GUESSING, "lives=1,2")


MODES = """
import sim.engine as engine  # so that only the files that need them get the details
class Rules(engine.GameRules):
    players: int = engine.variant(2, doc="How many play.")
    mode: int = engine.variant(0, doc="Alone, in teams, together, or by score.")
def start(state, rules, rng):
    if rules.mode in (1, 2):
        engine.set_teams(state, [seat % (3 - rules.mode) for seat in range(rules.players)])
def legal_moves(state, rules): return ["roll"]
def apply(state, rules, move, rng):
    engine.end_turn(state)
    if rules.mode == 3:
        engine.finish_by_score(state, [rng.randrange(3) for _ in range(rules.players)])
    else:
        engine.finish(state, rng.randrange(-1, rules.players))
"""


@pytest.mark.parametrize("aligned", [True, False])
def test_one_table_holds_every_kind_of_result(tmp_path, monkeypatch, aligned):
    if not aligned:  # as an interrupted sweep leaves its files
        monkeypatch.setattr("sim.sweep.session.align_columns", lambda run: None)
    (path := tmp_path / "modes.py").write_text(MODES)
    swept, out = {"mode": range(4), "players": [2, 3]}, tmp_path / "run[1]"
    run = sim.run_sweep(path, swept, bots="random", games=40, workers=1, out=out, report=False)
    widths = {len(pl.read_parquet_schema(f.read_bytes())) for f in out.glob("games/*.parquet")}
    assert len(widths) == (1 if aligned else 2)
    winners = pl.col("result.winners")
    share = (winners.list.contains(1) / winners.list.len()).fill_nan(0).mean()
    wins = run.metrics().filter(metric="seat_wins.1")["variant", "value"]
    by_games = run.scan().group_by("variant").agg(share).collect()
    assert dict(wins.rows()) == pytest.approx(dict(by_games.rows()))
    assert all(run.games(name).schema == run.games().schema for name in run.variants)
    assert sim.open_run(out).summary == run.summary
    assert set(run.comparisons()["variant"]) == set(run.variants[1:])


def test_a_simple_game_has_no_details(run):
    assert not [name for name in run.games().columns if "." in name]
