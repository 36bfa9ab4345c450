"""Real processes, stopped in every way. Each ends with the games of an unbroken run."""

import os
import re
import resource
import signal
import time

import pytest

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

SWEEP = ("sweep", GUESSING, "lives=2,3", "--bots", "mcts:60", "--games", 2000, "--no-report")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    rulesweep(*SWEEP, "--out", folder)
    return stored_games(folder)


def under_way(folder, files):
    process = start(*SWEEP, "--out", folder, "--workers", 1)
    wait_until(lambda: len(batch_files(folder)) >= files, process)
    return process


def test_ctrl_c_and_kill_9_lose_no_finished_game(unbroken, tmp_path):
    process = under_way(tmp_path, 2)
    os.killpg(process.pid, signal.SIGINT)
    _, said = process.communicate()
    assert (process.returncode, "Traceback" in said) == (130, False)
    assert as_json("report", tmp_path, "--no-report")["partial"]
    assert "partial" in rulesweep("report", tmp_path, "--no-report").stdout.lower()

    process = under_way(tmp_path, len(batch_files(tmp_path)) + 1)
    process.kill()
    process.communicate()
    kept = batch_files(tmp_path)
    assert len(stored_games(tmp_path)) < len(unbroken)

    assert not as_json(*SWEEP, "--out", tmp_path)["partial"]
    assert set(kept) < set(batch_files(tmp_path))
    assert stored_games(tmp_path).equals(unbroken)


def test_ctrl_c_ends_a_search_that_would_take_hours(unbroken, tmp_path):
    endless = ("--bots", "random", "--bots", "mcts:1000000", "lives=1000", "--games", 2)
    process = start("sweep", GUESSING, *endless, "--out", tmp_path, "--workers", 2)
    wait_until(lambda: batch_files(tmp_path), process)
    os.killpg(process.pid, signal.SIGINT)
    process.communicate(timeout=60)
    assert process.returncode == 130


def test_a_disk_that_takes_no_more_is_reported(unbroken, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    process = start(*SWEEP, "--out", tmp_path, preexec_fn=small_disk)
    _, said = process.communicate()
    assert (process.returncode, "Traceback" in said) == (1, False)
    assert "cannot write" in said and "the same command goes on" in said
    rulesweep(*SWEEP, "--out", tmp_path)
    assert stored_games(tmp_path).equals(unbroken)


def test_two_runs_cannot_write_to_one_folder(unbroken, tmp_path):
    process = under_way(tmp_path, 1)
    process.send_signal(signal.SIGSTOP)
    try:
        second = rulesweep(*SWEEP, "--out", tmp_path, "--fresh", status=1)
    finally:
        process.send_signal(signal.SIGCONT)
        process.communicate()
    assert "another rulesweep is writing" in second.stderr
    assert stored_games(tmp_path).equals(unbroken)


def in_processes(folder, body, **settings):
    """A sweep of a Python game on two worker processes, whose bot does this."""
    (folder / "bot.py").write_text(f"import os, time\ndef bot(moves):\n    {body}\n")
    words = (
        "--bots",
        f"{folder}/bot.py:bot",
        "--workers",
        2,
        "--no-report",
        "--out",
        folder / "run",
    )
    return start("sweep", COIN, *words, **settings)


def test_ctrl_c_while_workers_start_gives_no_traceback(tmp_path):
    hook = f"""import sys, time
if "worker_process.main" in " ".join(sys.orig_argv):
    open({str(tmp_path / "starting")!r}, "w").close()
    time.sleep(60)
"""
    (tmp_path / "sitecustomize.py").write_text(hook)
    process = in_processes(tmp_path, "pass", env={"PYTHONPATH": f"{ROOT}{os.pathsep}{tmp_path}"})
    wait_until((tmp_path / "starting").exists, process)
    time.sleep(0.5)
    os.killpg(process.pid, signal.SIGINT)
    _, said = process.communicate(timeout=50)
    assert (process.returncode, "Traceback" in said, "Warning" in said) == (130, False, False)


def test_kill_9_leaves_no_worker_behind_even_in_a_long_call_of_c(tmp_path):
    process = in_processes(tmp_path, f"open('{tmp_path}/playing', 'w'); sum(range(10**11))")
    wait_until((tmp_path / "playing").exists, process)
    process.kill()
    _, said = process.communicate(timeout=50)  # the workers hold the pipes open while they live
    assert (process.returncode, "Warning" in said) == (-signal.SIGKILL, False)


def test_a_worker_that_has_grown_is_replaced_without_a_word(tmp_path):
    pytest.importorskip("psutil")
    (seen := tmp_path / "seen").mkdir()
    (tmp_path / "sitecustomize.py").write_text(
        "import itertools, psutil, types\nsizes = itertools.count(1, 10**9)\n"
        "psutil.Process.memory_info = lambda _: types.SimpleNamespace(rss=next(sizes))\n"
    )
    body = f"open(f'{seen}/{{os.getpid()}}', 'w'); time.sleep(0.02); return moves[0]"
    process = in_processes(tmp_path, body, env={"PYTHONPATH": f"{ROOT}{os.pathsep}{tmp_path}"})
    wait_until(lambda: len(list(seen.iterdir())) > 2, process)
    os.killpg(process.pid, signal.SIGINT)
    _, said = process.communicate(timeout=50)
    assert (process.returncode, "Warning" in said) == (130, False)


def test_a_dying_worker_is_reported(tmp_path):
    process = in_processes(tmp_path, "os.kill(os.getpid(), 9)")
    said = process.communicate()[1]
    assert "a worker died (SIGKILL)" in said and process.returncode == 1
    assert re.search(r"In game \d+ of seed \d+, played by .*bot", said)
