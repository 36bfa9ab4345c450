"""Going on with a run after an edit to rulesweep itself."""

import json
import shutil

import pytest

from sim.engine import DiskCache
from sim.loading import load_game
from sim.sweep import resuming
from tests.commands import ROOT, as_json, batch_files, refusal, rulesweep, start, stored_games

PIG = ROOT / "tests" / "released" / "games" / "pig.py"
SWEEP = ("sweep", "pig.py", "target=20,30", "--no-report", "--workers", 1)


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(PIG, tmp_path)
    rulesweep(*SWEEP, "--games", 30)
    return tmp_path / "runs" / "pig-target"


def with_an_edit(folder, file, old, new, *words):
    """The status and the notes of a command, from a copy of rulesweep with one change."""
    path = shutil.copytree(ROOT / "sim", folder / "edited" / "sim", dirs_exist_ok=True) / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    process = start(*words, env={"PYTHONPATH": str(folder / "edited")})
    return process.communicate()[1], process.returncode


def age(run, **changes):
    """Make it a run that other code of ours has played."""
    manifest = json.loads((run / "run.json").read_text()) | {"rulesweep_code": "older"}
    for variant in manifest["variants"]:
        variant["rules"] |= changes
    (run / "run.json").write_text(json.dumps(manifest))


def test_an_edit_that_leaves_the_games_alone_costs_none_of_them(run, tmp_path):
    before = set(batch_files(run))
    edit = ("engine/play/loop.py", "The play loop", "The loop")
    notes, status = with_an_edit(tmp_path, *edit, *SWEEP, "--games", 40)
    assert status == 0 and "60 of its 60 games were played again" in notes
    assert before < set(batch_files(run)) and len(stored_games(run)) == 80
    assert not as_json("replay", run)["code_changed"]


def test_an_edit_that_changes_the_games_never_mixes_them(run, tmp_path):
    before = stored_games(run)
    edit = ("engine/contract/chance.py", "CHANCE = -1", "CHANCE = -2")
    notes, status = with_an_edit(tmp_path, *edit, *SWEEP, "--games", 40, "--out", run)
    assert status == 2 and "other code" in notes
    notes, status = with_an_edit(tmp_path, *edit, *SWEEP, "--games", 40)
    assert status == 0 and "runs/pig-target-2" in notes
    assert stored_games(run).equals(before)


def test_a_change_to_one_late_game_is_found(run, tmp_path):
    edit = (
        "engine/play/loop.py",
        "progress.game, CHANCE",
        "progress.game, -1 - (progress.game == 29)",
    )
    notes, status = with_an_edit(tmp_path, *edit, *SWEEP, "--games", 40, "--out", run)
    assert status == 2 and "other code" in notes


def test_the_games_of_a_bot_that_sits_out_this_time_are_compared_too(tmp_path):
    shutil.copy(PIG.with_name("guest.py"), tmp_path)
    ladder = ("ladder", "pig.py", "target=15", "--games", 4, "--no-report", "--workers", 1)
    rulesweep(*ladder, "--rungs", "random,guest.py:wary", "--out", "run")
    others = (*ladder, "--rungs", "random,scripted", "--out", "run")
    edit = ("engine/play/python_bots.py", "rng.getrandbits(63)", "rng.getrandbits(127) >> 64")
    notes, status = with_an_edit(tmp_path, *edit, *others)
    assert status == 2 and "other code" in notes
    age(tmp_path / "run")
    assert "4 of its 4 games" in rulesweep(*others).stderr


def test_chance_that_bypasses_the_seed_is_named_as_a_cause(tmp_path):
    (tmp_path / "loose.py").write_text("import random\ndef bot(moves): return random.choice(moves)")
    words = (*SWEEP, "--bots", "loose.py:bot", "--games", 20, "--out", "run")
    rulesweep(*words)
    age(tmp_path / "run")
    assert "elsewhere than rng" in refusal(*words)


def test_a_damaged_file_is_named_once(run):
    age(run)
    batch_files(run)[0].write_bytes(b"cut")
    assert rulesweep(*SWEEP, "--games", 30).stderr.count("is damaged") == 1


def test_the_cache_is_no_part_of_a_games_version(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESWEEP_CACHE", str(tmp_path / "cache"))
    reads = "from sim.engine import DiskCache\nDiskCache('pig').fetch(b'table')\n"
    cold, warm = (tmp_path / name for name in ("cold.py", "warm.py"))
    for file in (cold, warm):
        file.write_text(PIG.read_text() + reads)
    before = load_game(str(cold)).code
    DiskCache("pig").store(b"table", b"worked out")
    assert load_game(str(warm)).code == before


def test_the_games_are_compared_once(run):
    age(run)
    assert rulesweep(*SWEEP, "--games", 30).stderr.count("played again") == 1
    assert "played again" not in rulesweep(*SWEEP, "--games", 30).stderr


def test_a_long_run_is_compared_in_part_and_says_so(run, monkeypatch):
    age(run)
    monkeypatch.setattr(resuming, "SECONDS", -1)
    assert "2 of its 60 games were played again" in rulesweep(*SWEEP, "--games", 30).stderr


@pytest.mark.parametrize("changes", [{"max_turns": 999}, {"dropped": 1}], ids=["default", "rule"])
def test_a_run_under_rules_that_have_changed_is_refused_though_it_plays_the_same(run, changes):
    age(run, **changes)
    assert "other code" in refusal(*SWEEP, "--out", run)


def test_an_edit_to_the_users_game_is_refused_though_it_plays_the_same(run, tmp_path):
    age(run)
    (tmp_path / "pig.py").write_text(PIG.read_text() + "\n# a rare case may have changed\n")
    assert "other code" in refusal(*SWEEP, "--out", run)


def test_a_users_game_with_a_built_in_ones_name_is_another_game(tmp_path):
    (tmp_path / "bluff.py").write_text(PIG.read_text().replace("variant(2,", "variant(4,"))
    rulesweep("sweep", "bluff.py", "--games", 3, "--no-report", "--out", "mine")
    assert "other code" in refusal("sweep", "bluff", "--out", "mine")
