"""What the report says of the deal, and of when a game is decided."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
import pytest

from sim.report.pages import balance as pages
from sim.report.prose import headline
from sim.report.prose.cautions import cautions
from sim.report.prose.decided import when_decided, why_not_measured
from sim.report.prose.description import describe_variant
from sim.report.prose.explanations import table_key
from sim.report.prose.findings import findings, non_findings, opening
from sim.report.prose.text import unmarked
from sim.stats.estimate import Estimate
from sim.stats.summarise import summarise
from sim.studies.decided import Settling, at_most, settling
from sim.sweep.manifest import Measure
from tests.report.runs import measured, only, printed, said, summary_of
from tests.report.test_standing import won_by_lot
from tests.stats.made_up import made_up_run, race, table

FAIR = (0, 0.16, 0.33, 0.54)


def twinned(games, settled, seed=0):
    """At each stage a twin keeps its game's winner with this chance, or else takes any game's."""
    rng, winners = np.random.default_rng(seed), games["winner"].fill_null(0).to_numpy()
    stages = [
        np.where(rng.random(len(games)) < kept, winners, rng.permutation(winners))
        for kept in settled
    ]
    return games.with_columns(twin_winners=pl.Series(np.column_stack(stages).tolist()))


def tosses(settled, games=2000, seed=0):
    return twinned(table(winner=[1, 2] * (games // 2), turns=[20] * games), settled, seed)


def answers(games):
    summary = summary_of(a=games)
    return [unmarked(each.claim) for each in when_decided(summary, summary.variants[0])]


@pytest.mark.parametrize(
    ("settled", "deal", "timing"),
    [
        ((0, 0.16, 0.33, 0.5), "little or nothing", "About half of the result is settled by three"),
        ((1, 1, 1, 1), "all but decides", "mostly decided before play starts."),
        ((0.7, 0.8, 0.9, 1), "most of the result", "mostly decided before play starts."),
        ((0.3, 0.7, 0.9, 1), "a good part", "by a quarter of the way. Far more is settled"),
        ((0, 0.16, 0.7, 0.9), "little", "by halfway. Far more is settled at halfway than"),
        ((0, 0, 0, 0.1), "little", "still open at three quarters. Far more hangs on the end"),
        ((0.35, 0.35, 0.35, 0.35), "a good part", "far more is settled than in a fair race, and"),
    ],
)
def test_the_two_answers(settled, deal, timing):
    first, second = answers(tosses(settled))
    assert deal in first and timing in second


def test_a_fair_race_is_never_called_early_or_late_or_decided_by_its_deal():
    for seed in range(5):
        deal, timing = answers(race(400, steps=21, logs=False, twins=400, seed=seed))
        assert "fair race" not in timing and "halfway" not in timing
        assert "little or nothing" in deal or "not found" in deal


@pytest.mark.parametrize(
    ("turns", "reached", "halfway"),
    [(2, [], 33), (3, [1, 2], 22), (5, [1, 2, 3], 26), (6, [1, 4], 33)],
)
def test_a_short_fair_race_is_compared_at_the_turns_where_its_twins_start(turns, reached, halfway):
    rng = np.random.default_rng(turns)
    steps = rng.normal(size=(5000, turns))

    def winners(kept):
        rest = rng.normal(size=(5000, turns - kept))
        return 1 + (steps[:, :kept].sum(axis=1) + rest.sum(axis=1) > 0)

    twins = np.column_stack([winners(stage * turns // 100) for stage in (0, 25, 50, 75)])
    games = table(winner=winners(turns).tolist(), turns=[turns] * 5000)
    summary = summary_of(a=games.with_columns(twin_winners=pl.Series(twins.tolist())))
    found = settling(summary, summary.variants[0])
    assert all(abs(at.value - found.fair(stage)) < 0.04 for stage, at in found.stages.items())
    _, timing = when_decided(summary, summary.variants[0])
    assert "fair race" not in timing.claim
    (told,) = said([timing])
    assert "quarter" not in told and ("halfway" in told) == (halfway == 33)
    assert re.findall(rf"after turn (\d) of {turns}", timing.evidence) == [*map(str, reached)]
    key = table_key(summary, headline.columns(summary, ["settled.50"]))
    assert (f"“halfway”, a fair race for two has {halfway}%" in key) == (halfway != 33)
    assert f" {halfway}%" in timing.evidence
    assert ("“a quarter” is really at the start" in key) == (turns < 4)


def test_in_a_game_of_three_turns_what_the_deal_decides_is_not_put_down_to_a_quarter():
    deal, timing = answers(tosses((0.3, 0.3, 0.3, 0.45)).with_columns(turns=pl.lit(3)))
    assert "a good part" in deal and "fair race" not in timing
    _, timing = answers(tosses((0, 0, 0, 0)).with_columns(turns=pl.lit(1)))
    assert timing == "The game has too few turns to say by when it is mostly decided."


@pytest.mark.parametrize(("low", "words"), [(0.04, "seems to decide"), (-0.01, "was not found")])
def test_the_words_on_the_deal_agree_with_its_interval(low, words):
    summary = summary_of(a=tosses(FAIR))
    metrics = summary.variants[0].metrics | {"settled.0": Estimate(0.14, low, 0.28 - low)}
    deal, _ = said(when_decided(summary, replace(summary.variants[0], metrics=metrics)))
    assert words in deal and ("14% (4% to 24%)" in deal) == (low > 0)


@pytest.mark.parametrize(("last", "told"), [(1, True), (0.95, False)])
def test_twins_that_all_end_alike_may_show_only_that_the_bots_never_vary(last, told):
    summary = summary_of(a=tosses((0, 0.2, 0.5, last)))
    _, timing = said(when_decided(summary, summary.variants[0]))
    assert ("bots that always choose alike" in timing) == told


def test_few_twins_give_only_what_their_intervals_support():
    summary = summary_of(a=tosses(FAIR, games=40))
    values = {"settled.0": 0.2, "settled.25": 0.4, "settled.50": 0.6, "settled.75": 0.7}
    wide = {name: Estimate(value, value - 0.3, value + 0.3) for name, value in values.items()}
    statements = when_decided(summary, replace(summary.variants[0], metrics=wide))
    assert [each.claim for each in statements] == [
        "The deal was not found to decide anything, but it may.",
        "The twins are too few to say by when the game is mostly decided.",
    ]


def test_no_share_of_the_result_is_said_to_be_below_0():
    summary = summary_of(a=tosses(FAIR))
    below = summary.variants[0].metrics | {"settled.0": Estimate(-0.03, -0.08, 0.021)}
    deal, _ = said(when_decided(summary, replace(summary.variants[0], metrics=below)))
    assert "At the start, at most 6% of the result is settled." in deal


@pytest.mark.parametrize(
    ("games", "reason"),
    [
        (table(winner=[1, 2] * 50), "no twins were played. To add them"),
        (twinned(table(winner=[1] * 100), FAIR), "every game had the same result."),
        (tosses(FAIR, games=10), "that takes twins of at least 30 games."),
    ],
)
def test_without_an_answer_the_report_says_why(games, reason):
    summary = summary_of(a=games)
    assert answers(games) == [] and only(why_not_measured(summary), reason)


def test_a_game_for_one_gets_the_answers_too():
    summary = summary_of(solo=twinned(table(1, winner=[1, None] * 500), (0.8, 0.9, 1, 1)))
    assert "The deal decides most of the result." in printed(summary)
    assert only(said(cautions(summary)), "mostly decided before play starts")


def test_a_users_measure_with_the_name_of_a_stage_is_not_taken_for_it():
    run = made_up_run({"a": tosses(FAIR)}, measures={"settled.50": Measure(expression="turns")})
    summary = summarise(run.manifest, run.scan)
    assert when_decided(summary, summary.variants[0]) == []
    assert "Settled" not in printed(summary) and only(why_not_measured(summary), "your measures")


def test_differences_at_several_stages_are_one_finding():
    summary = summary_of(old=tosses(FAIR), new=tosses((0.6, 0.6, 0.6, 0.3), seed=1))
    (line,) = said(findings(summary, 9))
    assert line.startswith("new lets the deal decide more of the result: ")
    assert all(f"% at {stage}" in line for stage in ("a quarter", "halfway", "three quarters"))


def test_alike_variants_get_the_baselines_answers_and_no_finding():
    summary = summary_of(old=tosses(FAIR), new=tosses(FAIR, seed=1))
    (line,) = said(opening(summary, 9))
    assert line.startswith("old: The deal decides little or nothing.")
    assert "points in how much is settled at halfway" in only(said(non_findings(summary)), "allow")


def test_settled_leads_in_place_of_a_weak_standing():
    def games(steps):
        return twinned(won_by_lot(race(600, steps=steps, logs=False)), FAIR)

    for summary in (summary_of(a=games(20)), summary_of(a=games(20), b=games(30))):
        first, *others = said(opening(summary, 9))
        assert "The deal" in first and others
        names = [column.info.name for column in headline.main_columns(summary)]
        assert "settled.50" in names and "snowball" not in names


def test_fields_that_twins_cannot_deal_again_are_named():
    run = made_up_run({"a": tosses((1, 1, 1, 1))})
    run.manifest.variants[0].exposed = ["deck", "hands"]
    summary = summarise(run.manifest, run.scan)
    for lines in (describe_variant(summary, summary.variants[0]), cautions(summary)):
        assert only(said(lines), "has no redraw, so deck and hands count as known")


@cache
def snowballing(deal):
    loop = race(600, feedback=0.05, logs=False, seed=2)
    return summary_of(fair=race(600, logs=False), loop=twinned(loop, (deal, 0.5, 0.7, 0.9)))


@pytest.mark.parametrize(("deal", "doubted"), [(0, False), (0.4, True)])
def test_a_snowball_may_be_the_deal_only_where_the_deal_matters(deal, doubted):
    summary = snowballing(deal)
    for lines in (
        describe_variant(summary, summary.variant("loop")),
        findings(summary, 20),
        cautions(summary),
    ):
        assert any("looks like a snowball" in line for line in said(lines)) == doubted


def test_the_section_has_words_a_figure_and_numbers_or_says_how_to_get_them():
    kinds = [type(block).__name__ for block in pages._decided(measured("twins")).blocks]
    assert kinds == ["str", "str", "Chart", "Points", "Numbers"]
    (sentence,) = pages._decided(measured("pair")).blocks
    assert "--twins" in sentence


def test_an_estimate_below_0_by_luck_does_not_prove_that_the_deal_decides_nothing():
    unlucky = Settling(dict.fromkeys((0, 25, 50, 75), Estimate(-0.13, -0.27, 0.01)))
    assert at_most(unlucky.stages[0]) == pytest.approx(0.14)
    assert unlucky.deal == "unclear"
