"""Running a sweep into a folder again."""

import json
import shutil

import pytest

from sim.sweep.run import locked
from tests.commands import GUESSING, as_json, batch_files, refusal, rulesweep, stored_games

SWEEP = ("sweep", GUESSING, "--no-report", "--bots", "mcts:10,scripted")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(tmp_path):
    rulesweep(*SWEEP, "lives=2,3", "--games", 60, "--out", tmp_path / "run")
    return tmp_path / "run"


def unbroken(folder, *words):
    rulesweep(*SWEEP, *words, "--out", folder / "unbroken", "--workers", 1)
    return stored_games(folder / "unbroken")


def test_one_worker_and_two_play_the_same_games(tmp_path):
    rulesweep(*SWEEP, "players=2,3", "--games", 500, "--workers", 2, "--out", tmp_path / "two")
    assert stored_games(tmp_path / "two").equals(unbroken(tmp_path, "players=2,3", "--games", 500))


def test_more_games_and_values_play_only_what_is_missing(run, tmp_path):
    before = {path: path.stat().st_mtime_ns for path in batch_files(run)}
    larger = ("lives=2,3,4", "--games", 100)
    rulesweep(*SWEEP, *larger, "--out", run)
    assert {path: path.stat().st_mtime_ns for path in before} == before
    assert stored_games(run).equals(unbroken(tmp_path, *larger))


def test_stored_rows_follow_a_change_of_name(run, tmp_path):
    wider = ("lives=2,3", "paint=false,true", "--games", 60)
    rulesweep(*SWEEP, *wider, "--out", run)
    assert stored_games(run).equals(unbroken(tmp_path, *wider))


def test_fewer_games_give_the_smaller_runs_results_and_lose_nothing(run):
    smaller = (*SWEEP, "lives=2,3", "--games", 25)
    assert as_json(*smaller, "--out", run) == as_json(*smaller)
    assert len(stored_games(run)) == 120


@pytest.mark.parametrize(
    "other", [["lives=2,4"], ["lives=2,3", "--seed", 2], ["lives=2,3", "--fixed-seats"]]
)
def test_another_sweep_is_refused_without_fresh(run, other):
    before = stored_games(run)
    assert "--fresh" in refusal(*SWEEP, *other, "--games", 60, "--out", run)
    assert stored_games(run).equals(before)


def test_games_of_other_code_are_never_mixed_in(tmp_path):
    game = shutil.copy(GUESSING, tmp_path / "mine.py")
    rulesweep("sweep", game, "--games", 5, "--no-report")
    game.write_text(game.read_text() + "\n# changed\n")
    assert "other code" in refusal("sweep", game, "--no-report", "--out", "runs/mine")
    assert "runs/mine-2" in rulesweep("sweep", game, "--games", 7, "--no-report").stdout
    assert [len(stored_games(tmp_path / "runs" / name)) for name in ("mine", "mine-2")] == [5, 7]


def test_fresh_removes_only_our_files(run):
    (run / "figures").mkdir()
    mine = [run / "notes.txt", run / "games" / "mine.parquet", run / "figures" / "mine.png"]
    for path in mine:
        path.write_text("mine")
    summary = as_json(*SWEEP, "--games", 3, "--out", run, "--fresh")
    assert [path.read_text() for path in mine] == ["mine"] * 3
    mine[1].unlink()
    assert (summary["variants"][0]["games"], len(stored_games(run))) == (3, 3)


@pytest.mark.parametrize("name", ["report.md", "run.json"])
def test_a_users_own_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("{}")
    assert name in refusal(*SWEEP, "--out", tmp_path, "--fresh")
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("harm", [lambda b: b[: len(b) // 2], lambda b: b[:50] + b"?" + b[51:]])
def test_a_damaged_batch_is_named_and_played_again(run, harm):
    before, damaged = stored_games(run), batch_files(run)[1]
    damaged.write_bytes(harm(damaged.read_bytes()))
    partial = rulesweep("report", run, "--no-report", "--json")
    assert json.loads(partial.stdout)["partial"] and damaged.name in partial.stderr
    assert damaged.name in rulesweep(*SWEEP, "lives=2,3", "--games", 60, "--out", run).stderr
    assert stored_games(run).equals(before)


def test_a_folder_has_one_writer(run):
    with locked(run):
        assert "another rulesweep" in rulesweep("report", run, status=1).stderr


def test_variants_with_the_same_rules_each_get_their_rows(tmp_path):
    (tmp_path / "twins.toml").write_text(f'game = "{GUESSING}"\n[variants.A]\n[variants.B]')
    summary = as_json("sweep", "twins.toml", "--games", 9, "--no-report")
    assert stored_games(tmp_path / "runs" / "twins")["variant"].to_list() == ["A"] * 9 + ["B"] * 9
    assert "same rules" in summary["variants"][1]["notes"][0]
    (tmp_path / "twins.toml").write_text(f'game = "{GUESSING}"\n[variants.B]')
    rulesweep("sweep", "twins.toml", "--games", 9, "--no-report")
    assert stored_games(tmp_path / "runs" / "twins")["variant"].to_list() == ["B"] * 9


def test_a_newer_format_is_refused_by_name(run):
    manifest = json.loads((run / "run.json").read_text())
    (run / "run.json").write_text(json.dumps(manifest | {"format": 2}))
    assert "newer rulesweep" in refusal("report", run)


def test_precision_plays_until_every_seat_is_known_and_no_further():
    precise = (*SWEEP, "players=2,6", "--precision", 0.02)
    summary = as_json(*precise)
    for variant in summary["variants"]:
        shares = [v for name, v in variant["metrics"].items() if name.startswith("seat_wins.")]
        widest = max(max(s["high"] - s["value"], s["value"] - s["low"]) for s in shares)
        assert 0.018 < widest <= 0.02
    assert as_json(*precise) == summary


@pytest.mark.parametrize("more", [[], ["--fresh"]])
def test_a_bot_that_refuses_its_rules_leaves_the_folder_as_it_was(tmp_path, monkeypatch, more):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.glob("run/**/*.*") if path.is_file()}

    monkeypatch.setattr("numba.core.config.DISABLE_JIT", True)
    picky = "from sim.engine import InputError\ndef no(rules): raise InputError('too large')\n"
    game = tmp_path / "picky.py"
    game.write_text(f"{GUESSING.read_text()}{picky}BOTS['picky'] = Bot(bookish, book=no)\n")
    words = ("sweep", game, "--games", 5, "--no-report", "--out", "run", "--bots", "random")
    rulesweep(*words)
    before = contents()
    assert "too large" in refusal(*words, "--bots", "picky", *more)
    assert contents() == before and len(before) > 3


def test_a_variant_that_never_got_a_game_may_be_dropped(tmp_path):
    words = ("sweep", GUESSING, "--bots", "bookish", "--no-report", "--games", 5, "--out", "run")
    rulesweep(*words, "lives=4", "--seed", 9, status=1)  # its first move is illegal
    rulesweep(*words, "lives=3", "max_turns=9")
    rulesweep(*words, "lives=3,4", "max_turns=9", status=1)
    assert as_json(*words, "lives=3", "max_turns=9")["variants"][0]["games"] == 5


def test_a_sweep_that_is_just_starting_keeps_its_default_folder(tmp_path):
    rulesweep("sweep", GUESSING, "lives=4", "--bots", "bookish", status=1)
    with locked(tmp_path / "runs" / "guessing"):
        assert "runs/guessing-2" in rulesweep(*SWEEP, "--games", 5).stdout


@pytest.mark.parametrize(
    "harm",
    [
        lambda text: text[:200],
        lambda text: json.dumps(json.loads(text) | {"variants": []}),
        lambda text: json.dumps(json.loads(text) | {"axes": {"paint": ["a", "b"]}}),
        lambda text: text.replace('"name": "lives=2"', '"name": "Mine"'),
    ],
)
def test_a_damaged_run_json_is_named(run, harm):
    (run / "run.json").write_text(harm((run / "run.json").read_text()))
    assert "run.json is damaged" in refusal("report", run)


def test_a_mistyped_folder_gets_the_nearest_run(run):
    assert "does not exist; did you mean run?" in refusal("report", "rnu")


def test_precision_stopped_between_two_looks_is_partial_and_loses_nothing(monkeypatch):
    def stopped():
        def stop(*_):
            raise OSError("stopped")

        with monkeypatch.context() as patch:
            patch.setattr("sim.studies.precision._games_needed", stop)
            rulesweep(*precise, status=1)
        return as_json("report", "run", "--no-report")

    precise = ("sweep", GUESSING, "--no-report", "--precision", 0.05, "--out", "run")
    assert stopped()["partial"]
    whole = as_json(*precise)
    assert stopped() == whole and not whole["partial"]


@pytest.mark.parametrize("words", [["--precision", 0.5], ["max_turns=1", "--precision", 0.1]])
def test_precision_ends_with_one_game_and_with_no_winners(words):
    assert not as_json(*SWEEP, *words)["partial"]


def test_a_folder_in_use_or_read_only_can_still_be_looked_at(run, monkeypatch):
    def read_only(*_, **__):
        raise PermissionError(13, "Permission denied")

    written = (run / "summary.json").read_text()
    with locked(run):
        busy = rulesweep("report", run, "--json", status=1)
    monkeypatch.setattr("sim.sweep.run.FileLock.acquire", read_only)
    closed = rulesweep("report", run, "--json", status=1)
    assert json.loads(busy.stdout) == json.loads(closed.stdout) == json.loads(written)
    assert "no report was written: cannot write to" in closed.stderr
