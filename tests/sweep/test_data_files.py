"""Files that a game or a bot reads in play. One process runs all, as in a notebook."""

import json
import shutil
import sys

import pytest

from sim.sweep import resuming
from tests.commands import as_json, batch_files, refusal, rulesweep, stored_games
from tests.studies.claims.made_up import claim
from tests.sweep.reading_games import TEXT, WAYS, lay_out, put

QUICK = ("--no-report", "--workers", 1, "--out", "run")


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setenv("RULESWEEP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "home" / "mine"


def sweep(game, *more):
    return ("sweep", game, "--bots", "random", "--twins", 0, *QUICK, *more)


def turns(*words):
    return as_json(*words)["variants"][-1]["metrics"]["turns"]["value"]


def forget_the_files(run):
    """Make it a run of release 1."""
    manifest = json.loads((run / "run.json").read_text()) | {"rulesweep_code": "older"}
    del manifest["data_files"]
    (run / "run.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("way", WAYS)
def test_an_edit_is_named_and_takes_effect(mine, way):
    read, file = WAYS[way]
    words = sweep(lay_out(mine, read, file))
    assert turns(*words) == 3
    put(mine / file, 4)
    assert f"{file.lstrip('.')} has changed" in refusal(*words)
    assert turns(*words, "--fresh") == 4


def test_a_module_from_elsewhere_counts_with_what_it_reads(mine, tmp_path):
    lay_out(tmp_path / "shelf").rename(tmp_path / "shelf" / "shelved.py")
    sys.path.append(str(tmp_path / "shelf"))
    lay_out(mine).write_text("from shelved import *")
    words = sweep(mine / "game.py")
    assert turns(*words) == 3
    put(tmp_path / "shelf" / "n.txt", 4)
    assert "shelf/n.txt has changed" in refusal(*words)
    assert turns(*words, "--fresh") == 4
    with (tmp_path / "shelf" / "shelved.py").open("a") as file:
        file.write("def number(): return 5")
    assert "shelved.py has changed" in refusal(*words)
    assert turns(*words, "--fresh") == 5


def test_a_removal_and_a_new_folder_name_the_file(mine):
    words = ("sweep", lay_out(mine), "--bots", "random", "--no-report", "--workers", 1)
    rulesweep(*words)
    put(mine / "n.txt", 4)
    assert "n.txt has changed), so this goes to runs/game-2" in rulesweep(*words).stderr
    (mine / "n.txt").unlink()
    assert "n.txt has been removed" in refusal(*words, "--out", "runs/game")


@pytest.mark.parametrize(
    "count",
    [
        "(HERE / 'd/more.txt').exists() + 1",
        "len([*HERE.glob('d/*.txt')])",
        "len(glob.glob(f'{HERE}/d/*'))",
        "len(os.listdir(HERE / 'd'))",
    ],
)
def test_a_file_that_appears_where_the_game_looked_is_a_change(mine, count):
    words = sweep(lay_out(mine, f"return {count}", "d/n.txt"))
    assert turns(*words) == 1
    put(mine / "d/more.txt", 1)
    assert "mine/d/" in refusal(*words)
    assert turns(*words, "--fresh") == 2


@pytest.mark.parametrize("way", ["pathlib", "above", "importlib"])
def test_a_moved_game_resumes_without_playing_and_is_still_watched(mine, tmp_path, way):
    rulesweep(*sweep(lay_out(mine, *WAYS[way])))
    before = {file: file.stat().st_mtime_ns for file in batch_files(tmp_path / "run")}
    moved = mine.parent.rename(tmp_path / "moved") / "mine"
    assert "played again" not in rulesweep(*sweep(moved / "game.py")).stderr
    assert {file: file.stat().st_mtime_ns for file in batch_files(tmp_path / "run")} == before
    put(moved / WAYS[way][1], 4)
    assert "has changed" in refusal(*sweep(moved / "game.py"))


def test_a_copy_that_still_reads_the_original_is_watched_there(mine, tmp_path):
    rulesweep(*sweep(lay_out(mine, f"return open({str(mine / 'n.txt')!r}).read()")))
    copy = shutil.copytree(mine, tmp_path / "copy")
    put(mine / "n.txt", 4)
    assert "mine/n.txt has changed" in refusal(*sweep(copy / "game.py"))


def test_a_file_in_the_working_folder_is_sought_there(mine, tmp_path, monkeypatch):
    words = sweep(lay_out(mine, "return open('n.txt').read()"), "--out", tmp_path / "run")
    put(tmp_path / "n.txt", 4)
    monkeypatch.chdir(mine)
    assert turns(*words) == 3
    monkeypatch.chdir(tmp_path)
    assert "n.txt has changed" in refusal(*words)


def test_a_file_that_one_variant_seldom_reads_on_another_process_counts(mine, tmp_path):
    game = lay_out(mine, turns="number() if rules.long and rng.random() < 0.002 else 1")
    words = sweep(game, "long=false,true", "--games", 2000, "--workers", 2)
    rulesweep(*words)
    assert 0 < (stored_games(tmp_path / "run")["turns"] == 3).sum() < 12
    put(mine / "n.txt", 4)
    assert "n.txt has changed" in refusal(*words)


@pytest.mark.parametrize(
    "reader",
    [
        "    @model_validator(mode='after')\n    def check(self): number(); return self",
        "BOTS = {'wise': Bot(lambda moves: moves[0], book=lambda rules: [int(number())])}",
    ],
    ids=["validator", "book"],
)
def test_a_file_that_is_read_before_any_game_counts(mine, reader):
    words = ("sweep", lay_out(mine, turns=1, more=reader), *QUICK, "--bots")
    words += ("wise" if "wise" in reader else "random",)
    rulesweep(*words)
    put(mine / "n.txt", 4)
    assert "n.txt has changed" in refusal(*words)


def test_a_bots_file_counts_only_where_the_bot_plays(mine, tmp_path):
    (tmp_path / "bot.py").write_text("def bot(moves): open(__file__ + '.txt').close(); return 0")
    put(tmp_path / "bot.py.txt", 1)
    ladder = ("ladder", lay_out(mine), "--games", 4, *QUICK, "--rungs")
    rulesweep(*ladder, "random,bot.py:bot")
    put(tmp_path / "bot.py.txt", 2)
    rulesweep(*ladder, "random,mcts:2")
    assert "bot.py.txt has changed" in refusal(*ladder, "random,bot.py:bot")


def test_no_study_goes_on_after_an_edit(mine, tmp_path):
    game = lay_out(mine)
    (mine / "claims.toml").write_text(claim("long", 'metric = "turns"; at_least = 2'))
    studies = [
        ("ladder", game, "--rungs", "random,mcts:2", "--games", 4),
        ("tune", game, "long=false,true", "--bots", "random", "--target", "turns=2..4"),
        ("claims", game, "--quick"),
    ]
    studies = [(*words, *QUICK, "--out", words[0]) for words in studies]
    for words in studies:
        rulesweep(*words, *["--budget", 2000] * (words[0] == "tune"))
    put(mine / "n.txt", 4)
    assert all("n.txt has changed" in refusal(*words) for words in studies)


def test_a_replay_says_that_the_file_has_changed(mine):
    rulesweep(*sweep(lay_out(mine)))
    assert not as_json("replay", "run")["code_changed"]
    (mine / "n.txt").write_text("3\n")
    assert as_json("replay", "run")["code_changed"]
    (mine / "n.txt").unlink()
    assert "n.txt has been removed since" in rulesweep("replay", "run", status=1).stderr


@pytest.mark.parametrize("cached", [True, False])
def test_an_edit_in_the_middle_stops_the_run_and_no_game_is_mixed_in(mine, tmp_path, cached):
    editor = (  # another program, as far as rulesweep can tell
        "GAMES = []\n"
        "def played():\n"
        "    GAMES.append(0)\n"
        "    if len(GAMES) == 1000: os.system(f'echo 4 > {HERE}/n.txt')\n"
        f"    return number{'' if cached else '.__wrapped__'}()"
    )
    words = sweep(lay_out(mine, turns="played()", more=editor), "--games", 1001)
    assert "n.txt has changed during the run" in rulesweep(*words, status=1).stderr
    assert stored_games(tmp_path / "run")["turns"].unique().to_list() == [3]
    assert "n.txt has changed" in refusal(*words)


@pytest.mark.parametrize(
    "log",
    [
        "os.path.exists(LOG); open(LOG, 'a').write('x'); open(LOG).read()",
        "b = sqlite3.connect(LOG); b.execute('create table if not exists t (n)'); "
        "b.execute('insert into t values (1)'); b.commit()",
        "import polars; polars.DataFrame({'n': [1]}).write_csv(LOG); polars.read_csv(LOG)",
    ],
    ids=["text", "sqlite", "polars"],
)
def test_a_log_is_no_input(mine, log):
    more = f"LOG = HERE / 'log'\ndef logged():\n    {log}\n    return number()"
    words = sweep(lay_out(mine, turns="logged()", more=more))
    rulesweep(*words)
    (mine / "log").unlink()
    assert "holds 6 games already" in rulesweep(*words, "--games", 12).stderr


def test_an_entry_of_a_disk_cache_goes_with_the_data_behind_it(mine, tmp_path):
    read = (
        "kept = DiskCache('mine')\n"
        "    if not kept.holds(b'n'):\n"
        "        open(HERE / 'log', 'a').write('worked;')\n"
        "        kept.store(b'n', (HERE / 'n.txt').read_bytes())\n"
        "    return kept.fetch(b'n')"
    )
    rulesweep(*sweep(lay_out(mine, read), "--out", "first"))
    words = sweep(shutil.copy(mine / "game.py", mine / "again.py"))
    assert turns(*words) == 3 and (mine / "log").read_text() == "worked;"
    put(mine / "n.txt", 4)
    assert "n.txt has changed" in refusal(*words)
    assert turns(*words, "--fresh") == 4


def test_numbas_own_cache_does_not_outlive_an_edit(mine):
    more = "import numba\nN = int(number())\n@numba.njit(cache=True)\ndef quick(): return N"
    words = sweep(lay_out(mine, turns="quick()", more=more), "--fresh")
    assert turns(*words) == 3
    put(mine / "n.txt", 4)
    assert turns(*words) == 4


def test_a_run_without_a_record_is_compared_in_full_and_then_has_one(mine, tmp_path, monkeypatch):
    monkeypatch.setattr(resuming, "SECONDS", -1)
    game = lay_out(mine, TEXT, turns="number() if rng.random() < 0.03 else 1")
    words = sweep(game, "--games", 200)
    rulesweep(*words)
    forget_the_files(tmp_path / "run")
    put(mine / "n.txt", 4)
    assert "n.txt changed?" in refusal(*words)
    put(mine / "n.txt", 3)
    assert "200 of its 200 games were played again" in rulesweep(*words).stderr
    put(mine / "n.txt", 4)
    assert "n.txt has changed" in refusal(*words)
