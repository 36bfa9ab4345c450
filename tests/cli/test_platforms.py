"""What Windows and macOS do differently, as far as it can be had on any system."""

import os
import site
import subprocess
import sys
from pathlib import Path

import pytest

from sim.inputs.shell import arguments_as_meant
from sim.loading import game_files, libraries, load_game
from tests.commands import ROOT

FOREIGN = Path(__file__).with_name("foreign.py")
IN_ONE_PROCESS = """
import sys
from sim.cli import main
for command in sys.argv[1:]:
    sys.argv[1:] = command.split()
    try:
        main()
    except SystemExit as ended:
        assert not ended.code, command
"""


def test_commands_work_where_neither_the_console_nor_the_locale_is_utf8(tmp_path):
    (tmp_path / "mine.py").write_bytes(FOREIGN.read_bytes().replace(b"\n", b"\r\n"))
    commands = [
        "games mine.py",
        "sweep mine.py --games 20 --bots random --workers 1 --out run",
        "replay run",
        "replay run --html page.html",
        "play mine.py --terminal --bots random",
        "new deck.py --kind deckbuilder",
        "sweep --help",
    ]
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run(
        [sys.executable, "-X", "warn_default_encoding", "-c", IN_ONE_PROCESS, *commands],
        cwd=tmp_path,
        env=os.environ | ascii_only | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(ROOT)},
        input=b"\x81\r\n" + b"1\r\n" * 9,
        capture_output=True,
        timeout=240,
    )
    printed, said = done.stdout.decode("cp1252"), done.stderr.decode("cp1252")
    assert done.returncode == 0, said
    assert not [line for line in said.splitlines() if line.startswith(str(ROOT / "sim"))]
    assert "-> Café" in printed and "\\u0448\\u0430\\u0433 ->" in printed
    assert "Values to try" in printed
    for page in ("run/report.md", "run/report.html", "page.html"):
        assert "Ёж → Café 🎲" in (tmp_path / page).read_text("utf-8")


def test_an_import_does_not_take_a_file_whose_name_has_another_case(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_bytes(FOREIGN.read_bytes() + b"import math\nmath.pi\n")
    (tmp_path / "Math.py").write_text("raise ValueError")
    if not (tmp_path / "math.py").exists():  # have it open under either name, and list only one
        (tmp_path / "math.py").symlink_to("Math.py")
        listed = Path.iterdir
        monkeypatch.setattr(Path, "iterdir", lambda p: (x for x in listed(p) if not x.is_symlink()))
    assert [file.name for file in game_files(load_game(str(tmp_path / "mine.py")))] == ["mine.py"]


def test_an_environment_in_the_users_folder_does_not_make_a_library_of_it(tmp_path, monkeypatch):
    packages = tmp_path / "Lib" / "site-packages"
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(site, "getsitepackages", lambda: [str(tmp_path), str(packages)])
    monkeypatch.setattr(libraries, "_libraries", libraries._libraries.__wrapped__)
    assert libraries.is_library(packages / "x.py") and not libraries.is_library(tmp_path / "x.py")


@pytest.mark.parametrize("platform", ["win32", "linux"])
def test_on_windows_only_a_home_folder_and_a_wildcard_for_files_are_expanded(
    tmp_path, monkeypatch, platform
):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, "home")
    for name in ("a.toml", "b.toml"):
        (tmp_path / name).touch()
    text = ["Costs $HOME", "10%%", "*", "~20 turns", "c*.toml"]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        words = arguments_as_meant([*text, "~/x.py", "*.toml"])
    paths = ["home/x.py", "a.toml", "b.toml"] if platform == "win32" else ["~/x.py", "*.toml"]
    assert words == text + paths
