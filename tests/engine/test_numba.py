"""Plain games do without Numba, and compiled ones without its private classes."""

import copy
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest
from polars.testing import assert_frame_equal

from sim.check import Findings
from sim.check.choosing import Choosing
from sim.check.hiding import Hiding
from sim.check.walk import Walk
from sim.engine import kernel, mix
from sim.engine.compiled import compiler, private_numba, public_numba
from sim.engine.play.backend import SearchBackend
from sim.engine.play.batch import new_stop
from sim.loading import load_game
from sim.loading.faults import Trial
from tests.commands import ROOT, start, stored_games
from tests.released.cases import HERE, STUDIES, SWEEPS


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "games", tmp_path / "games"))


@pytest.fixture
def without_numba(tmp_path):
    """Runs a command, and its workers, where importing Numba fails and leaves a mark."""
    for name in ("numba", "llvmlite"):
        (tmp_path / f"{name}.py").write_text(
            f"open({str(tmp_path / 'tried')!r}, 'w').close()\nraise ImportError('not here')"
        )

    def run(*words):
        process = start(*words, env={"PYTHONPATH": f"{tmp_path}:{ROOT}"})
        return process.communicate()[1], process.returncode, (tmp_path / "tried").exists()

    return run


def test_a_plain_game_never_imports_numba(without_numba):
    bots = ("--bots", "mcts:5,guest.py:wary,scripted")
    for command in (
        ("sweep", "duel.py", "cards=2,3", *bots, "--games", 20, "--workers", 2, "--out", "run"),
        ("report", "run"),
        ("replay", "run", "--html"),
        ("check", "duel.py", "--seconds", 0.1),
        ("sweep", "openspiel:kuhn_poker", "--games", 4, "--workers", 1, "--no-report"),
        ("games",),
        *((*study, "--workers", 1) for study in STUDIES.values()),
    ):
        notes, status, tried = without_numba(*command)
        assert (status, tried) == (0, False), (command, notes)
    assert "A typical game" in Path("run/report.html").read_text("utf-8")


def test_a_compiled_game_says_that_it_needs_numba(without_numba):
    notes, status, tried = without_numba("sweep", "towers.py")
    assert (status, tried) == (1, True)
    assert notes.startswith("rulesweep: a compiled game needs Numba") and notes.count("\n") == 1


def test_public_numba_gives_the_released_games(tmp_path):
    cache = tmp_path / "cache"
    settings = {"RULESWEEP_PUBLIC_NUMBA": "1", "RULESWEEP_CACHE": str(cache)}
    process = start(*SWEEPS["towers"], "--workers", 1, "--out", "run", env=settings)
    assert (process.communicate(), process.returncode)[1] == 0
    then = stored_games(HERE / "release-1" / "towers")
    assert_frame_equal(stored_games(Path("run")).select(then.columns), then)
    assert not cache.exists()  # which only the private classes write


def test_a_later_numba_is_tried_out_and_else_falls_back(monkeypatch, caplog):
    monkeypatch.delenv("RULESWEEP_PUBLIC_NUMBA", raising=False)
    monkeypatch.setattr(compiler, "NEWEST_TESTED", (0, 1))
    assert compiler.chosen.__wrapped__() is private_numba and not caplog.text
    monkeypatch.delattr(private_numba.CompileResult, "_rebuild")
    assert compiler.chosen.__wrapped__() is public_numba
    assert f"Numba {numba.__version__} is new" in caplog.text


def test_a_users_own_njit_function_can_call_a_kernel():
    code = "import numba, towers as t; print(numba.njit(lambda n: t.triangle(t.bit_count(n)))(7))"
    printed = subprocess.check_output([sys.executable, "-c", code], env={"PYTHONPATH": str(ROOT)})
    assert printed == b"6\n"


def test_in_python_a_kernel_is_like_a_function():
    class Card:
        worth = kernel(lambda self, times: 3 * times)

    assert Card().worth(2) == 6
    assert copy.deepcopy(mix) is pickle.loads(pickle.dumps(mix)) is mix


@pytest.mark.filterwarnings("ignore:overflow")  # of its bytes, when it runs as Python
def test_a_book_need_not_be_hashable_and_a_kernel_may_describe_with_all_the_rules():
    Path("mine.py").write_text(
        Path("towers.py").read_text()
        + "class Maker(list):\n    def __call__(self, rules): return self\n"
        + "BOTS = {'scripted': Bot(scripted, book=Maker([3.0]))}\n"
        + "@kernel\ndef describe(state, rules, move): return str(rules.notes())\n"
    )
    game = load_game("mine.py").in_python()
    assert game.table(game.rules()).choose("scripted") == 1
    trial = Trial(game.rules(), ("random",) * 2, 1, 0)
    walk = Walk(game, trial, Hiding(game), Choosing(), Findings())
    walk.examine(new_stop())
    assert len(walk.steps) > 3


def test_the_compiled_backend_has_the_whole_interface():
    declared = {name for name in dir(SearchBackend) if not name.startswith("_")}
    declared |= {name for cls in SearchBackend.__mro__[:2] for name in cls.__annotations__}
    never_compiled = {"describe", "draw", "picture", "hurry", "hurry_playout"}
    assert declared - set(vars(load_game("towers.py").backend)) == never_compiled
