import json
import os
import pty
import re
import shlex
import shutil

import pytest

from sim.workflows import balance
from tests.commands import COIN, GUESSING, as_json, refusal, rulesweep, start, stored_games


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_sweep_prints_findings_and_fills_its_folder(tmp_path):
    result = rulesweep("sweep", GUESSING, "lives=2,4", "--games", 300)
    run = tmp_path / "runs" / "guessing-lives"
    assert "as long" in result.stdout and "runs/guessing-lives/report.html" in result.stdout
    files = {"run.json", "summary.json", "summary.csv", "report.html", "report.md", "figures"}
    assert files < {path.name for path in run.iterdir()}
    assert json.loads((run / "run.json").read_text())["format"] == 1
    assert stored_games(run).columns[:6] == ["variant", "game", "turns", "winner", "ending", "bots"]
    assert as_json("report", run, "--no-report") == json.loads((run / "summary.json").read_text())


def test_the_stored_command_reproduces_the_run(tmp_path):
    words = ("lives=2,3", "--bots", "random, cheat", "--fixed-seats", "--pace", "slow", "--seed", 5)
    more = ("--measure", "long=turns > 9", "--games", "0.1k", "--no-report")
    first = as_json("sweep", GUESSING, *words, *more, "--out", "a")
    command = json.loads((tmp_path / "a" / "run.json").read_text())["command"]
    assert as_json(*shlex.split(command)[1:], "--no-report", "--out", "b") == first


def test_a_report_needs_only_the_folder(tmp_path):
    game = shutil.copy(GUESSING, tmp_path / "gone.py")
    summary = as_json("sweep", game, "--games", 50, "--no-report", "--out", "run")
    game.unlink()
    moved = (tmp_path / "run").rename(tmp_path / "[moved] *")
    assert as_json("report", moved) == summary
    assert (moved / "report.html").exists()


def test_a_new_pace_or_measure_needs_no_new_games(tmp_path):
    def metric(name, *words):
        summary = as_json("report", "run", "--no-report", *words)
        return summary["variants"][0]["metrics"][name]["value"]

    rulesweep("sweep", GUESSING, "--games", 100, "--no-report", "--out", "run")
    assert (
        metric("minutes", "--pace", "brisk") < metric("minutes") < metric("minutes", "--pace=slow")
    )
    assert metric("minutes_median", "--pace", "median_minutes=25") == pytest.approx(25, rel=0.01)
    (tmp_path / "more.toml").write_text('[measures]\ntwice = "2 * turns"')
    assert metric("twice", "--from", "more.toml") == pytest.approx(2 * metric("turns"))


@pytest.mark.parametrize(
    "words",
    [["--games", 1], ["max_turns=1,2", "--games", 20], ["lives=1,2", "--games", 6]],
    ids=["one game", "none finishes", "six games"],
)
def test_thin_runs_give_a_report_without_nan(tmp_path, words):
    texts = [rulesweep("sweep", GUESSING, *words, "--out", "run").stdout]
    texts += [
        (tmp_path / "run" / n).read_text() for n in ("summary.json", "summary.csv", "report.md")
    ]
    assert [re.findall(r"\b(?:nan|NaN|inf|Infinity)\b", text) for text in texts] == [[]] * 4


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["barage"], "barage is not a game; did you mean barrage?"),
        (
            ["barrage", "shiprange=2"],
            "shiprange is not a rule of barrage; did you mean ship_range?",
        ),
        (["barrage", "ship_range=2,9"], "ship_range: 9 is too large; the most is 6"),
        (["barrage", "--bots", "bolt"], "bolt is not a bot of barrage; did you mean bold?"),
        (["bluff", "max_rounds=1..1000000000"], "past the limit"),
        (["bluff", "--games", "0"], "games: 0 is too small"),
        (["bluff", "--workers", "many"], "workers: many is not a number"),
        (["bluff", "--pace", "glacial"], "glacial"),
        (["bluff", "--measure", "x=round_s > 3"], "did you mean rounds"),
        (["bluff", "--measure", "turns>=3"], "put a name first"),
        (["bluff", "--measure", "winner=1"], '"mine=winner = 1"'),
        (["bluff", "--bots", "random,", "scripted"], "join a list with commas"),
        (["bluff", "--out", "\udcff"], "is not UTF-8"),
        (["missing.toml"], "missing.toml: there is no such file"),
        (["bluff", "\x1b[2J=1"], "[2J is not a rule"),
    ],
)
def test_bad_input_is_refused_before_anything_is_played(tmp_path, words, message):
    said = refusal("sweep", *words)
    assert message in said and "\x1b" not in said
    assert list(tmp_path.iterdir()) == []


def test_a_bots_illegal_move_fails_the_run_and_keeps_the_other_games(tmp_path):
    words = ("sweep", GUESSING, "lives=3,4", "--bots", "bookish,random", "--workers", 1)
    said = rulesweep(*words, "--out", "run", status=1).stderr
    assert "bookish" in said and "illegal move" in said and "guessing" in said
    assert set(stored_games(tmp_path / "run")["variant"]) == {"lives=3"}


def test_the_first_run_says_that_it_compiles_and_a_terminal_gets_a_bar(tmp_path):
    ours, theirs = pty.openpty()
    settings = {"RULESWEEP_CACHE": str(tmp_path / "cache"), "TERM": "xterm"}
    process = start("sweep", GUESSING, "--no-report", "--json", stderr=theirs, env=settings)
    os.close(theirs)
    shown = b""
    with pytest.raises(OSError):  # how a terminal says that its program has ended
        while True:
            shown += os.read(ours, 4096)
    assert json.loads(process.communicate()[0])["game"] == "guessing"
    assert "Compiling guessing" in shown.decode() and "of 4,000 games" in shown.decode()


def test_the_command_shown_after_a_new_pace_reproduces_that_report(tmp_path):
    first = ("--pace", "slow", "--pace", "move=9", "--measure", "long=turns > 9", "--no-report")
    before = as_json("sweep", GUESSING, "--games", 40, *first, "--out", "run")
    run, summary = balance.report(
        tmp_path / "run", {"preset": "brisk"}, {"long": "turns > 20"}, pages=False
    )
    again = as_json(*shlex.split(run.manifest.command)[1:], "--no-report")
    assert again == summary.to_json() != before
    assert as_json("report", "run", "--no-report") == before


def test_a_moved_game_is_found_again_as_the_message_says(tmp_path):
    words = ("--games", 5, "--no-report", "--out", "run")
    rulesweep("sweep", shutil.copy(GUESSING, tmp_path / "mine.py"), *words)
    (tmp_path / "new").mkdir()
    moved = (tmp_path / "mine.py").rename(tmp_path / "new" / "mine.py")
    assert "with its new path and --out run" in refusal("replay", "run")
    assert "holds 5 games already" in rulesweep("sweep", moved, *words).stderr
    assert as_json("replay", "run")["matches_stored"]


def test_a_crash_of_a_users_game_outside_play_names_its_line(tmp_path):
    game = tmp_path / "mine.py"
    game.write_text(GUESSING.read_text() + "\ndef draw(state, rules):\n    return 1 / 0\n")
    rulesweep("sweep", game, "--games", 1, "--no-report", "--out", "run")
    said = rulesweep("replay", "run", status=1).stderr
    assert "mine.py" in said and "ZeroDivisionError" in said and "return 1 / 0" in said


def test_a_real_process_keeps_its_json_clean_and_spells_out_signs(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import os\ndef bot(moves):\n    os.write(1, b'noise')\n    return moves[0]"
    )
    words = ("--bots", "bot.py:bot", "--games", 2, "--workers", 1, "--no-report", "--json")
    process = start("sweep", COIN, *words, "--out", "a→я", env={"PYTHONIOENCODING": "ascii"})
    printed, said = process.communicate()
    assert json.loads(printed)["game"] == "coin"
    assert "noise" in said and "a->\\u044f" in said


def test_options_as_people_type_them(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    words = ("--precision", "20%", "--title", "caf\udce9", "--out=~/run", "--workers", 1)
    summary = as_json("sweep", COIN, *words, "--no-report")
    stored = json.loads((tmp_path / "home" / "run" / "run.json").read_text())
    assert (stored["precision"], stored["title"]) == (0.2, "caf?")
    assert as_json("report", "~/run", "--no-report") == summary
