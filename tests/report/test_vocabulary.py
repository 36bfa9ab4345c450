"""A page explains the terms that it uses, and a ladder says when its games are too few."""

import re
from io import StringIO

import pytest
from rich.console import Console

from sim.report.pages.ladder import write_report
from sim.report.prose.ladder_doubts import too_few
from sim.report.prose.vocabulary import TERMS, terms_in
from sim.report.terminal.ladder import print_ladder
from sim.studies.ladder.scores import Rung, VariantRungs, judge
from tests.report.runs import stored


def ladder(*results, stronger="mcts:40"):
    """A variant for each pair of wins and losses."""
    rungs = [Rung(stronger, "random", 2, wins, losses, 0, 0) for wins, losses in results]
    return judge([VariantRungs(f"v{place}", {}, [rung]) for place, rung in enumerate(rungs)])


def test_the_terms_are_in_alphabetical_order():
    names = [term.name.lower() for term in TERMS]
    assert names == sorted(set(names))


@pytest.mark.parametrize(
    ("text", "page", "names"),
    [
        ("Snowball must be at least 0.2% a step.", "claims", ["snowball", "step"]),
        ("supported, firm", "claims", ["firm"]),
        ("a firm part, sprung at random with par=3", "report", []),
    ],
)
def test_only_the_terms_in_a_text_are_explained(text, page, names):
    assert [term.name for term in terms_in(text, page)] == names


@pytest.mark.parametrize("bot", ["mcts:40", "careful"])
def test_a_small_ladder_warns_and_explains_its_words_in_every_output(bot, tmp_path):
    run, found = stored("one game", tmp_path), ladder((12, 8), stronger=bot)
    write_report(run, found)
    console = Console(file=StringIO(), width=300)
    print_ladder(run.manifest, found, console)
    pages = [(tmp_path / f"report.{kind}").read_text("utf-8") for kind in ("html", "md")]
    for text in (*pages, console.file.getvalue()):
        assert "too few games" in text and f"{bot} may score anything from 39% to 78%" in text
        assert re.search(r"rung\W.{0,9}A bot on the ladder", text) and "earns more" not in text
        assert ("Monte Carlo tree search" in text) == (bot == "mcts:40")


@pytest.mark.parametrize(
    ("results", "words"),
    [
        ([(100, 100)], None),
        ([(100, 100), (104, 96)], None),
        ([(50, 0)], None),
        ([(25, 25)], "A real gap between two bots could go unseen"),
        ([(20, 0)], "only roughly by how much"),
        ([(32, 8), (32, 8)], "in the reward for skill could go unseen"),
    ],
)
def test_games_are_too_few_only_where_they_leave_something_open(results, words):
    told = too_few(ladder(*results))
    assert words in told[0] if words else told == []
