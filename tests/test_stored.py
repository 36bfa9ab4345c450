"""What users stored with a release still opens. Never rewrite tests/stored: add a folder."""

import json
import shutil

import pytest

import sim
from tests.commands import ROOT, as_json


@pytest.fixture(params=sorted((ROOT / "tests" / "stored").iterdir()), ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def test_a_run_opens_whole(stored):
    then = json.loads((stored / "run" / "summary.json").read_text())
    now = as_json("report", stored / "run")
    assert not now["partial"] and sim.open_run(stored / "run").games().height == 4
    for old, new in zip(then["variants"], now["variants"], strict=True):
        assert set(old) <= set(new) and set(old["metrics"]) <= set(new["metrics"])
        for name in ("turns", "seat_wins.1", "counter.rounds", "long"):
            assert new["metrics"][name]["value"] == pytest.approx(old["metrics"][name]["value"])


def test_its_files_are_read(stored):
    summary = as_json("sweep", stored / "sweep.toml", "--no-report", "--out", stored / "again")
    assert [variant["name"] for variant in summary["variants"]] == ["pool=0", "pool=players"]
    assert as_json("moves", stored / "position.toml", "--winning")["moves"]
    claims = as_json("claims", stored / "claims.toml", "--quick", "--out", stored / "claims")
    assert claims["claims"][0]["verdict"] == "supported"
