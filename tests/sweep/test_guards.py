"""A game's code that hangs, exits, reads input or crashes is named, and a slow one is played."""

import gc
import os
import runpy
import signal
import sys
import threading
import time
import weakref
from concurrent.futures import Future
from unittest import mock

import pytest

import sim
from sim.loading import load_game
from sim.loading.guards import watchdog
from sim.loading.guards.move_limit import VARIABLE
from tests.commands import GUESSING, ROOT, refusal, rulesweep, start, stored_games, wait_until
from tests.sweep.unruly_games import IN_C, LOOP, SEED, WAIT, race

SWEEP = ("--bots", "scripted", "--games", 4, "--twins", 0, "--out", "run")
STUCK = "stuck for "


@pytest.fixture(autouse=True)
def _at_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    for thread in threading.enumerate():  # or a late warning would be heard in the next test
        if thread.name == "rulesweep warning":
            thread.join(60)


@pytest.mark.parametrize(
    ("place", "statement", "words"),
    [
        ("bot", LOOP, ("sweep", *SWEEP, "--workers", 1)),
        ("describe", WAIT, ("sweep", *SWEEP, "--workers", 1)),
        ("apply", WAIT, ("check",)),
        ("bot", LOOP, ("play", "--terminal", "--seat", 2, "--bots", "scripted")),
    ],
)
def test_a_call_that_never_returns_is_named(tmp_path, monkeypatch, place, statement, words):
    monkeypatch.setenv(VARIABLE, "0.5")
    game, line = race(tmp_path, place, statement)
    said = rulesweep(words[0], game, *words[1:], status=1).stderr
    assert line + STUCK in said and SEED.search(said)


@pytest.mark.parametrize("place", ["load", "bot", "describe"])
@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("sys.exit()", "the code called exit"),
        ("os._exit(0)", "the code called exit"),
        ("input()", "a game or a bot cannot read input"),
    ],
)
def test_an_exit_or_a_question_is_an_error(tmp_path, place, statement, words):
    game, line = race(tmp_path, place, statement)
    status = 2 if place == "load" else 1
    said = rulesweep("sweep", game, *SWEEP, "--workers", 1, status=status).stderr
    if place == "load":
        did = "read input" if "input" in statement else "called exit"
        assert f"{line}the file {did} as it was loaded" in said
    else:
        assert line + words in said and SEED.search(said)


def test_the_api_raises_and_leaves_the_process_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, "0.5")
    before = sys.stdin, input
    game, line = race(tmp_path, "bot", LOOP)
    with pytest.raises(sim.RulesweepError, match=line + STUCK):
        sim.run_sweep(game, bots="scripted", games=4, workers=1)
    assert (sys.stdin, input) == before


def test_a_slow_move_is_named_once_and_played(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.loading.guards.move_limit.WARNING_SECONDS", 0.1)
    slow = "time.sleep(len(SEEN) < 2); SEEN.append(1)"
    game, line = race(tmp_path, "bot", slow)
    said = rulesweep("sweep", game, *SWEEP, "--workers", 1, "--no-report").stderr
    assert 1 <= said.count(slow) <= 2  # in a trial, and in a real game
    assert line + "one call has run" in said
    assert len(stored_games(tmp_path / "run")) == 4


@pytest.mark.parametrize("compiled", [False, True])
def test_a_long_search_is_not_mistaken_for_it(tmp_path, monkeypatch, compiled):
    game = load_game(str(GUESSING if compiled else race(tmp_path, "bot", "pass")[0]))
    table = game.table(game.rules({"lives": 200} if compiled else {}))
    table.choose("mcts:2")
    monkeypatch.setenv(VARIABLE, "0.5")
    took, budget = 0, 500
    while took < 1:
        began, budget = time.monotonic(), 2 * budget
        move = watchdog.interruptibly(lambda: table.choose(f"mcts:{budget}"))  # noqa: B023
        took = time.monotonic() - began
    assert move in table.legal_moves()


def test_a_solver_may_take_long(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, "0.3")
    assert "40" in rulesweep("solve", race(tmp_path, "solve", "time.sleep(1)")[0]).stdout


def test_a_limit_that_is_no_number_is_refused(monkeypatch):
    monkeypatch.setenv(VARIABLE, "soon")
    assert f"{VARIABLE} must be a number of seconds" in refusal("games")


def ended(*words, limit=2):
    process = start(*words, env={VARIABLE: str(limit)})
    said = process.communicate(timeout=200)[1]
    assert "Traceback" not in said
    return process.returncode, said


@pytest.mark.parametrize("workers", [1, 2])
def test_a_call_of_c_that_holds_the_gil_is_named(tmp_path, workers):
    idly = "import ctypes; ctypes.PyDLL(None).read(os.pipe()[0], b' ', 1)"
    game, line = race(tmp_path, "bot", idly)
    status, said = ended("sweep", game, *SWEEP, "--workers", workers)
    assert status and line + STUCK in said and SEED.search(said)


@pytest.mark.parametrize(
    "call", [IN_C, "__import__('hashlib').pbkdf2_hmac('sha1', b'', b'', 10**9)"]
)
def test_ctrl_c_ends_a_call_of_c_with_the_gil_or_without(tmp_path, call):
    game, _ = race(tmp_path, "load", f"open('begun', 'w'); {call}")
    process = start("check", game, env={VARIABLE: "8"})
    wait_until((tmp_path / "begun").exists, process)
    time.sleep(0.3)
    process.send_signal(signal.SIGINT)
    assert "Interrupted" in process.communicate(timeout=50)[1] and process.returncode


def test_a_crash_of_the_commands_own_process_is_named(tmp_path):
    game, line = race(tmp_path, "bot", "os.abort()")
    status, said = ended("sweep", game, *SWEEP, "--workers", 1)
    assert status and line + "the process crashed" in said and SEED.search(said)


KERNELS = """from sim.engine import GameRules, GameState, below, finish, kernel
MAX_MOVES = 1
class Rules(GameRules): pass
class State(GameState):
    at: int
@kernel
def start(state, rules, rng): state.at = 1 + (below(rng, 20_000) == 0)  # so no trial game meets it
@kernel
def legal_moves(state, rules, moves):
    moves[0] = 0
    return 1
@kernel
def apply(state, rules, move, rng):
    while state.at != 1: state.at = state.at * 2 % 6
    finish(state, 0)
"""


def test_a_kernel_that_never_returns_is_named(tmp_path):
    (tmp_path / "spin.py").write_text(KERNELS)
    status, said = ended("sweep", "spin.py", "--bots", "random", "--games", 10**6, limit=1)
    assert status == 1 and "spin.py, line 14: " + STUCK in said
    assert "played by random" in said and "rulesweep check spin.py --seed" in said


def test_a_pause_does_not_count_and_a_random_py_hides_nothing(tmp_path):
    for name in ("random", "queue", "signal", "typing"):
        (tmp_path / f"{name}.py").write_text("raise RuntimeError('the wrong module')")
    once = "SEEN or [open('waiting', 'w').close(), *map(time.sleep, [0.01] * 50)]; SEEN.append(1)"
    game, _ = race(tmp_path, "bot", once)
    words = ("sweep", game, *SWEEP, "--workers", 2, "--no-report")
    process = start(*words, env={VARIABLE: "3"})
    wait_until((tmp_path / "waiting").exists, process)
    os.killpg(process.pid, signal.SIGSTOP)
    time.sleep(3.5)
    os.killpg(process.pid, signal.SIGCONT)
    said = process.communicate(timeout=200)[1]
    assert process.returncode == 0, said


def test_ctrl_c_during_the_first_imports_gives_no_traceback(tmp_path):
    (tmp_path / "typer.py").write_text("import time\nopen('importing', 'w')\ntime.sleep(100)")
    process = start("games", env={"PYTHONPATH": f"{ROOT}{os.pathsep}{tmp_path}"})
    wait_until((tmp_path / "importing").exists, process)
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=50)[1]
    assert (process.returncode, "Traceback" in said) == (130, False)


def test_work_that_the_watchdog_has_looked_at_leaves_nothing_to_the_garbage_collector(tmp_path):
    """Big arrays hardly ever start a collection, so a sweep would keep all its batches."""
    (path := tmp_path / "waits.py").write_text("def wait(seen, batch):\n    seen.wait(60)\n")
    wait, seen, kept = runpy.run_path(str(path))["wait"], threading.Event(), []

    def work():
        kept.append(weakref.ref(batch := Batch()))
        wait(seen, batch)

    def looked(self, *arguments):
        age = look(self, *arguments)
        if age:
            seen.set()
        return age

    look, Batch = watchdog.Stopwatch.look, type("Batch", (), {})
    gc.disable()
    try:
        with mock.patch.object(watchdog.Stopwatch, "look", looked):
            watchdog.settle(Future(), work, 300.0)
        assert seen.is_set() and kept[0]() is None
    finally:
        gc.enable()
