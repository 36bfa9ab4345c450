"""The notes on a line-up, from the plan to the warnings."""

from pathlib import Path

import pytest

from tests.commands import ROOT, rulesweep
from tests.studies.claims.made_up import claim, write

TUG, HATS = (ROOT / "tests" / "studies" / name for name in ("sides.py", "hats.py"))
SMALL = ("--workers", 1, "--no-report", "--twins", 0, "--games")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def said(*words):
    return " ".join(rulesweep(*words).stdout.split())


def test_mixed_partners_get_one_warning_with_the_options_that_part_them():
    text = said("sweep", TUG, "--bots", "low,low,middle,middle", *SMALL, 20)
    assert (
        "which bot is stronger. For team against team, give --bots low,middle,low,middle"
    ) in text
    assert "This line-up makes" not in text and "Order the line-up" not in text


@pytest.mark.parametrize(("bots", "told"), [("", True), ("scripted", True), ("mcts:50", False)])
def test_the_default_bot_is_told_of_unless_it_was_named(bots, told):
    text = said("sweep", HATS, *["--bots", bots] * bool(bots), *SMALL, 1)
    assert ("its default, mcts:50, plays" in text) == told


def test_a_claims_file_that_names_its_bot_is_not_told_of_the_default():
    keys = claim("c", 'metric = "turns"; at_most = 9')
    path = write(Path(), keys, head='bots = "mcts:50"; budget = 20', game=HATS)
    assert "its default" not in said("claims", path, "--quick", *SMALL[:3])
