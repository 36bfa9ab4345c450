import re
from typing import get_args
from urllib.parse import unquote

import pytest

from sim.report.figures import claims as figure
from sim.report.prose import claims as words
from sim.report.prose.claim_notes import sentences
from sim.report.prose.text import unmarked
from sim.stats.estimate import Estimate
from sim.studies.claims.form import ClaimForm
from sim.studies.claims.results import CheckResult, ClaimResult, Note, Reason, Target
from tests.commands import rulesweep
from tests.report.browser import DESKTOP, PHONE, browser, visit  # noqa: F401
from tests.studies.claims.made_up import claim, write

HOSTILE = r"<script>alert(1)</script> [red] $x^$ | ../../up \u001b[2J"
FORM = ClaimForm.read({"id": "x", "says": "So it is.", "metric": "turns", "at_most": 9})
WINS = 'metric = "seat_wins.1"; '


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("claims")
    hostile = f'{WINS}label = "{HOSTILE}"; at_most = 0.5; rules = {{chance = 0.1, best = 0.2}}; '
    hostile += "best_play = true; coin_toss = [1, 3]; show_over = {length = [10, 20]}; "
    hostile += f'[[claim.check]]; name = "{HOSTILE}"; rules = {{length = 9}}'
    two_scales = WINS + 'rules = {chance = 0.2}; versus = {chance = 0}; higher_by = "50%"'
    claims = [
        claim(HOSTILE, hostile).replace("So it is.", HOSTILE),
        claim("two scales", two_scales),
        claim("no value", 'measure = "turns"; where = "turns > 99"; at_least = 3'),
        claim("fun", f'not_testable = "{HOSTILE}"; implied = true'),
    ]
    head = f'title = "{HOSTILE}"; stronger_bots = "clever"; budget = 200'
    path = write(folder, *claims, head=head)
    return folder / "run", rulesweep("claims", path, "--out", folder / "run", "--workers", 1).stdout


def test_the_terminal_gives_verdict_test_and_number(run):
    said = " ".join(run[1].split())
    assert "supported, not firm" in said and "19.0% to 21.0%, proven for best play" in said
    assert "4 claims: 2 supported, 1 inconclusive and 1 not testable." in said
    assert "[red]" in said and "\x1b" not in said


def test_the_markdown_has_a_row_for_each_claim_and_a_figure_for_each_tested_one(run):
    folder = run[0]
    text = (folder / "report.md").read_text("utf-8")
    table = text.split("\n\n")[2].splitlines()
    assert [len(re.findall(r"(?<!\\)\|", row)) for row in table] == [5] * 6
    linked = [folder / unquote(name) for name in re.findall(r"\]\((figures/.*)\)", text)]
    assert len(linked) == 3 and linked == sorted(folder.parent.rglob("*.png"))
    assert "<script" not in text and "\x1b" not in text and "\x02" not in text


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_page_needs_nothing_else_and_keeps_text_as_text(run, visit, width):  # noqa: F811
    opened = visit(run[0] / "report.html", width=width)
    opened.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert opened.problems == [] and opened.overflowing() == []
    assert opened.page.inner_text("h1").startswith("<script>alert(1)</script>")
    assert opened.page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == 3


@pytest.mark.parametrize(
    ("low", "target", "shown"),
    [
        (0.24996, Target(low=0.25), "30% (24% to 35%)"),
        (0.25004, Target(low=0.25), "30% (25% to 35%)"),
        (0.25004, Target(high=0.25), "30.000% (25.004% to 35.000%)"),
    ],
)
def test_rounding_never_moves_an_interval_across_its_threshold(low, target, shown):
    check = CheckResult("main", "", [], {}, "value", target, Estimate(0.3, low, 0.35), 1, 9)
    assert words.found(check, "share") == shown


@pytest.mark.parametrize(
    ("value", "ending"), [(-0.03, "short of the threshold."), (0.03, "other way."), (0, "with b.")]
)
def test_a_refuted_comparison_says_which_way_the_effect_goes(value, ending):
    change, sides = Estimate(value, value - 0.01, value + 0.01), [Estimate(1), Estimate(1)]
    check = CheckResult("main", "", [], {}, "change", Target(high=-0.05), change, 1, 9, sides)
    said = words.both_sides(ClaimResult(FORM, side_names=["a", "b"], checks=[check]))
    assert unmarked(said).endswith(ending)


def test_a_wild_check_is_written_out_and_does_not_squash_the_others(monkeypatch):
    checks = [
        CheckResult("main", "", [], {}, "value", Target(8, 15), Estimate(x, x - 1, x + 1), 0.95, 9)
        for x in (17, 16, 9, 208, 14)
    ]
    monkeypatch.setattr(figure, "to_png", lambda drawn: drawn.axes[0])
    axes = figure.draw_claim(ClaimResult(FORM, unit="minutes", checks=checks))
    assert 5 < axes.get_xlim()[0] < 8 and 18 < axes.get_xlim()[1] < 20
    assert [text.get_text() for text in axes.texts] == ["208.0 minutes (207.0 to 209.0) →"]


@pytest.mark.parametrize("reason", get_args(Reason))
def test_every_reason_that_a_study_can_give_has_a_sentence(reason):
    (said,) = sentences(ClaimResult(FORM), [Note(reason, ["{name}"], "a {cause}.")])
    assert said.endswith(".")
