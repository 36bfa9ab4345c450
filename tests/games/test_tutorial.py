"""docs/own-game.md, followed from top to bottom."""

import re
import shlex

from tests.games.files import ROOT, run


def words(text):
    return " ".join(text.split())


def test_the_tutorial_works_and_prints_what_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/own-game.md").read_text("utf-8")
    printed, quoted = "", 0
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "python":  # a later definition replaces an earlier one
            with (tmp_path / ("mybot.py" if "def careful" in block else "duel.py")).open("a") as f:
                f.write(f"{block}\n\n")
        elif kind == "sh":
            printed = ""
            for _, command, *arguments in map(shlex.split, block.splitlines()):
                quick = {"sweep": ["--workers", 1, "--no-report"], "check": ["--seconds", 0.5]}
                quick["sweep"] += ["--games", 20] * ("200" in arguments)  # the slow searches
                printed += run(command, *arguments, *quick.get(command, [])).stdout
        else:
            for line in block.splitlines():
                assert words(line) in words(printed), printed
                quoted += 1
    assert quoted >= 5
