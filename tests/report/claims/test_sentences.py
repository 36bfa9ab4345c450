"""Sentences about claims that would be true and still mislead."""

from dataclasses import replace

import pytest

from sim.report.prose import claims as words
from sim.report.prose.claim_notes import beside_verdict, other_cautions
from sim.report.prose.claim_tests import requirement, threshold_words
from sim.report.prose.claims_guide import how_to_read
from sim.report.prose.text import unmarked
from sim.stats.estimate import Estimate
from sim.stats.samples import Mean
from sim.studies.claims.comparing import compare
from sim.studies.claims.form import ClaimForm
from sim.studies.claims.results import CheckResult, ClaimResult, Findings, Note, Target, Threshold
from tests.commands import as_json
from tests.studies.claims.made_up import SPRINT, claim, write

FORM = ClaimForm.read({"id": "x", "says": "So.", "metric": "turns", "label": "It", "at_most": 9})
HALVED = Threshold("change", Target(high=-0.5))


def check(kind, value, name="", **more):
    estimate = Estimate(value, value - 1, value + 1)
    reading = {name: 1} if kind == "reading" else {}
    return CheckResult(kind, name, [], reading, "value", Target(high=9), estimate, 0.95, 9, **more)


def checked(*checks):
    return ClaimResult(FORM, checks=list(checks))


def halved(a, b):
    samples = [Mean(value, 0.001, 1000, 999) for value in (a, b)]
    sides = [sample.estimate() for sample in samples]
    main = CheckResult("main", "", [], {}, *compare(*samples, HALVED, 0.95), 0.95, 9, sides)
    return replace(checked(main), unit="slope", threshold=HALVED, side_names=["a", "b"])


@pytest.mark.parametrize(
    ("a", "b", "number", "why"),
    [
        (-0.19, 0.039, "−19.0% a step against +3.9% a step; the first is −20.9", "across zero"),
        (0.04, 0.003, "+4.0% a step against +0.3% a step; the first is +3.9", "so near zero"),
        (0.04, 0.01, "+4.0% a step against +1.0% a step; the first is +3.5", "so near zero"),
        (0.03, 0.04, "−25", ""),
    ],
)
def test_no_percentage_is_given_across_zero_or_of_a_baseline_near_it(a, b, number, why):
    found = halved(a, b)
    assert words.deciding_number(found, alone=True).startswith(number)
    assert (f"{why} would mislead" in words.both_sides(found)) == bool(why)


def test_a_percentage_of_a_percentage_is_called_relative():
    assert "at least 50% lower, relatively, with a" in unmarked(requirement(halved(0.03, 0.04)))
    assert "relatively" not in requirement(replace(halved(3, 4), unit="turns"))


@pytest.mark.parametrize(
    ("threshold", "unit", "said"),
    [
        (Threshold("difference", Target(low=0.01)), "share", "at least 1 point higher"),
        (Threshold("value", Target(high=1)), "minutes", "at most 1 minute"),
        (Threshold("value", Target(low=1.5)), "turns", "at least 1.5 turns"),
        (Threshold("value", Target(1, 2)), "turns", "between 1 and 2 turns"),
    ],
)
def test_one_of_a_unit_is_singular(threshold, unit, said):
    assert threshold_words(threshold, unit) == said


def test_a_verdict_is_called_firm_only_if_another_check_found_the_same():
    main, agrees, undecided = check("main", 3), check("stronger", 3), check("reading", 9)
    assert words.verdict_of(checked(main)) == "supported"
    assert words.verdict_of(checked(main, undecided)) == "supported, unconfirmed (1 undecided)"
    assert words.verdict_of(checked(main, agrees, undecided)) == "supported, firm (1 undecided)"


def test_the_summary_names_the_reading_on_which_a_verdict_depends():
    other = check("reading", 20, "carry=beside")
    assert unmarked(beside_verdict(checked(check("main", 3), other))) == "refuted with carry=beside"
    assert unmarked(beside_verdict(checked(check("main", 9), other))) == "refuted with carry=beside"
    assert beside_verdict(checked(check("main", 30), other)) == ""


@pytest.mark.parametrize(
    ("flaws", "ending"), [(["weak", None], "winner with a"), (["weak", "weak"], "the winner")]
)
def test_a_standing_that_fails_on_one_side_only_names_that_side(flaws, ending):
    found = replace(checked(check("main", 3, flaws=flaws)), side_names=["a", "b"])
    assert not found.firm and unmarked(beside_verdict(found)).endswith(ending)


def test_a_caution_on_another_check_is_not_about_the_claims_verdict():
    stalled = check("reading", 3, "wide", notes=[Note("unfinished_games", unfinished=1, games=9)])
    (said,) = other_cautions(checked(check("main", 3), stalled))
    assert said.endswith("could overturn its verdict.")


@pytest.mark.parametrize("kinds", [(), ("stronger",), ("reading", "proof")])
def test_a_page_describes_only_the_checks_that_were_made(kinds):
    found = checked(check("main", 3), *(check(kind, 3) for kind in kinds))
    assert "--quick" not in " ".join(how_to_read(Findings(None, True, 9, [found], [])))
    found = replace(found, cut_short=not kinds)
    said = " ".join(how_to_read(Findings(None, not kinds, 9, [found], [])))
    marks = {"stronger": "stronger bot", "reading": "rules changed", "proof": "proven"}
    assert tuple(kind for kind, mark in marks.items() if mark in said) == kinds
    assert ("firm" in said, "--quick" in said) == (bool(kinds), not kinds)


def test_fewer_turns_that_take_more_minutes_say_so(tmp_path):
    keys = 'metric = "turns"; versus = {rounds = 4, choices = 2}; lower_by = "5%"; '
    slow, quick = (claim(n, keys + f"rules = {{rounds = 3, choices = {n}}}") for n in (99, 2))
    path = write(tmp_path, slow, quick, head="budget = 40", game=SPRINT)
    options = ("--quick", "--workers", 1, "--no-report", "--out", tmp_path / "run")
    slow, quick = (c["checks"][0] for c in as_json("claims", path, *options)["claims"])
    assert slow["verdict"] == quick["verdict"] == "supported"
    assert "The time at the table goes the other way" in slow["notes"][0] and not quick["notes"]
