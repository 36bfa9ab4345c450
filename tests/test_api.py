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
