"""A real scheduler and real workers, on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import suppress

import polars as pl
import pytest

from sim.loading.guards.move_limit import VARIABLE
from tests.commands import (
    COIN,
    GUESSING,
    ROOT,
    as_json,
    batch_files,
    rulesweep,
    start,
    stored_games,
    wait_until,
)
from tests.studies.claims.made_up import claim, write
from tests.sweep.reading_games import WAYS, lay_out, put
from tests.sweep.unruly_games import LOOP, race

distributed = pytest.importorskip("distributed")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "module": "dask"}
LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Farm:
    def __init__(self, folder):
        self.folder, card = folder, folder / "scheduler.json"
        self.processes = [
            start("scheduler", *LOCAL, "--port", 0, "--scheduler-file", card, **QUIET)
        ]
        wait_until(lambda: card.exists() and card.read_text().endswith("}"), self.processes[0])
        self.address = json.loads(card.read_text())["address"]

    def add_worker(self, code=ROOT):
        words = ("worker", self.address, *LOCAL, "--nthreads", 1, "--no-nanny")
        with distributed.Client(self.address, set_as_default=False) as client:
            before = set(client.nthreads())
            worker = start(*words, cwd=self.folder, env={"PYTHONPATH": str(code)}, **QUIET)
            self.processes.append(worker)
            wait_until(lambda: set(client.nthreads()) - before, worker)
        return worker

    def close(self):
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture
def farm(tmp_path_factory):
    started = Farm(tmp_path_factory.mktemp("farm"))
    yield started
    started.close()


def test_a_users_game_travels_and_outlives_a_killed_worker(farm, tmp_path):
    mine = tmp_path / "mine"
    mine.mkdir()
    (mine / "game.py").write_text("import beside\n" + GUESSING.read_text())
    (mine / "beside.py").write_text("NOTHING = 0\n")
    sweep = ("sweep", mine / "game.py", "lives=2,3", "--bots", "mcts:60", "--games", 2000)
    rulesweep(*sweep, "--no-report", "--out", tmp_path / "local")
    doomed, _ = farm.add_worker(), farm.add_worker()

    out = tmp_path / "far"
    process = start(*sweep, "--no-report", "--out", out, "--scheduler", farm.address)
    wait_until(lambda: (out / "run.json").exists(), process)
    shutil.rmtree(mine)  # so the workers cannot be reading it
    wait_until(lambda: len(batch_files(out)) >= 4, process)
    doomed.kill()
    assert len(stored_games(out)) < 4000
    _, said = process.communicate(timeout=240)
    assert process.returncode == 0, said
    for table in ("games", "goes", "twins"):
        far, near = (
            pl.read_parquet(run / table / "*.parquet") for run in (out, tmp_path / "local")
        )
        order = [name for name, kind in far.schema.items() if not kind.is_nested()]
        assert len(far) >= 800 and far.sort(order).equals(near.sort(order))


def test_a_game_that_hangs_is_named_and_frees_its_worker(farm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    farm.add_worker()

    def sweep(statement):
        game, line = race(tmp_path, "bot", statement)
        words = ("--bots", "scripted", "--games", 4, "--no-report", "--out", "run", "--fresh")
        return ("sweep", game, *words, "--scheduler", farm.address), line

    monkeypatch.setenv(VARIABLE, "2")
    words, line = sweep(LOOP)
    said = rulesweep(*words, status=1).stderr
    assert line + "one call has run" in said and line + "stuck for" in said
    assert "rulesweep check race.py" in said and "rulesweep-" not in said
    assert f"rulesweep check {words[1]} " in rulesweep(*sweep("1 / 0")[0], status=1).stderr

    monkeypatch.setenv(VARIABLE, "0")
    for ctrl_c in (True, False):
        (begun := tmp_path / "begun").unlink(missing_ok=True)
        process = start(*sweep(f"open({str(begun)!r}, 'w'); time.sleep(1000)")[0])
        wait_until(begun.exists, process)  # so the only worker was free again
        process.send_signal(signal.SIGINT) if ctrl_c else farm.processes[0].kill()
        said = process.communicate(timeout=100)[1]
        assert process.returncode and "Traceback" not in said
    assert "the scheduler is gone" in said


def test_a_worker_with_other_code_is_refused(farm, tmp_path):
    shutil.copytree(ROOT / "sim", tmp_path / "other" / "sim")
    with (tmp_path / "other" / "sim" / "engine" / "loop.py").open("a") as file:
        file.write("# changed\n")
    farm.add_worker(tmp_path / "other")
    out = tmp_path / "run"
    refused = rulesweep("sweep", GUESSING, "--scheduler", farm.address, "--out", out, status=1)
    assert "other rulesweep code" in refused.stderr
    assert not out.exists()


def test_an_unreachable_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.sweep.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and never listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = rulesweep("sweep", GUESSING, "--scheduler", address, "--out", tmp_path, status=1)
    assert f"no Dask scheduler answers at {address}" in result.stderr


def check_that_data_files_travel(address, folder):
    far = ("--bots", "random", "--no-report", "--scheduler", address, "--out")
    ways = {way: WAYS[way] for way in ("above", "scan", "sqlite", "importlib", "sys.path")}
    ways["optional"] = ("return 3 + (HERE / 'n.txt').exists()", "n.txt")
    for way, (read, file) in ways.items():
        words = ("sweep", lay_out(folder / way / "mine", read, file), *far, folder / way / "run")
        put(folder / way / "mine" / file, 4)
        assert as_json(*words)["variants"][0]["metrics"]["turns"]["value"] == 4, way
        (folder / way / "mine" / file).unlink()
        assert "has been removed" in rulesweep(*words, status=2).stderr, way
    put(folder / "n.txt", 3)  # in the working folder, which is not the worker's
    words = ("sweep", lay_out(folder / "loose", "return open('n.txt').read()"), *far, "loose/run")
    assert "n.txt is missing on a worker" in rulesweep(*words, status=1).stderr


def test_every_study_gives_its_local_results_with_a_users_bot_and_files(
    farm, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots").mkdir()
    shutil.copy(ROOT / "configs" / "games" / "own_bot.py", tmp_path / "bots")
    bot = "bots/own_bot.py:greedy"
    claims = write(tmp_path, claim("long", 'metric = "turns"; at_least = 10'))
    farm.add_worker()
    for words in [
        ("sweep", COIN, "--bots", bot, "--games", 20),
        ("sweep", COIN, "--bots", f"learned:4,{bot}", "--trainings", 2, "--games", 20),
        ("ladder", COIN, "--rungs", f"random,{bot}", "--games", 20),
        ("tune", COIN, "length=10,20", "--bots", bot, "--target", "turns=8..12", "--budget", 2000),
        ("claims", claims, "--quick"),
    ]:
        words = (*words, "--no-report", "--out", words[0], "--fresh")
        assert as_json(*words, "--scheduler", farm.address) == as_json(*words, "--workers", 1)
    check_that_data_files_travel(farm.address, tmp_path)  # here, as a cluster is slow to start
