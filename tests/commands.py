"""Running rulesweep in tests: in this process, or as a real one."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
from typer.testing import CliRunner

from sim.cli.app import app

ROOT = Path(__file__).parent.parent
GUESSING = ROOT / "tests" / "engine" / "guessing.py"
COIN = ROOT / "tests" / "studies" / "claims" / "coin.py"
CONNECT_FOUR = ROOT / "configs" / "games" / "connect_four.py"


def rulesweep(*words, status=0):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def as_json(*words):
    return json.loads(rulesweep(*words, "--json").stdout)


def refusal(*words):
    """The message for bad input."""
    result = rulesweep(*words, status=2)
    assert result.stdout == ""
    return result.stderr


def start(*words, module="sim", env=None, **settings):
    """A real process, in a group of its own."""
    return subprocess.Popen(
        [sys.executable, "-m", module, *map(str, words)],
        env=os.environ | {"PYTHONPATH": str(ROOT)} | (env or {}),
        text=True,
        start_new_session=True,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | settings,
    )


def wait_until(happened, process=None):
    """The limit only keeps a broken test from hanging."""
    limit = time.monotonic() + 240
    while not happened():
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < limit
        time.sleep(0.01)


def batch_files(folder):
    return sorted((folder / "games").glob("*.parquet"))


def stored_games(folder):
    return pl.read_parquet(batch_files(folder), glob=False).sort("variant", "game")
