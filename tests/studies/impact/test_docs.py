"""The tutorial and the manual. A buying list stands in for the bots that take minutes to learn."""

import re
import shlex
from pathlib import Path

import pytest

from tests.commands import rulesweep
from tests.pages import blocks, words

LIST = "list=priority:Castle+Dragon_Hoard+Gold+Silver"
QUICK = ["--workers", 1, "--no-report"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def printed_by(block, extra):
    lines = (shlex.split(line)[1:] for line in block.splitlines())
    return "".join(rulesweep(*typed, *extra.get(typed[0], [])).stdout for typed in lines)


def test_the_tutorial_finds_the_card_its_cost_and_the_change():
    extra = {
        "check": ["--seconds", 0.1, "--bots", "random"],
        "impact": ["--bots", LIST, "--games", 50, *QUICK],
        "sweep": ["--games", 30, "--twins", 0, *QUICK],
    }
    printed, shown = [], []
    for kind, text in blocks("broken-card.md"):
        if kind == "sh":
            printed.append(words(printed_by(text.replace("learned", LIST), extra)))
        elif kind == "text":
            shown.append(text.splitlines())
        else:
            sheet = Path("cards.csv").read_text()
            for row in text.splitlines():
                sheet = re.sub(rf"(?m)^{row.partition(',')[0]},.*", row, sheet)
            Path("cards_v2.csv").write_text(sheet)
    _, found, swept, checked = printed
    assert shown[0][0] in found and shown[0][1] in found
    assert re.search(r"Rusty Spoon \S+ \S+ 0 \(.*?\) −\d+ \(", found)
    bought = re.search(r"Dragon Hoard 8 always" + r" \*?([\d.]+) \S+" * 4, swept)
    assert float(bought[4]) < 1 < float(bought[3]) < 8
    assert shown[1][2] in checked and "cards=cards_v2.csv move offered" in checked


def test_the_manual_shows_what_its_commands_print():
    printed = ""
    for kind, text in blocks("impact.md"):
        if kind == "sh":
            printed = words(printed_by(text, {"impact": QUICK}))
        else:
            assert words(text) in printed
    assert "Seat 1 buys Gold" in printed or "Seat 1 passes" in printed
    assert "Seat 2 buys Gold" not in printed
