"""Ladders, claims, tuning and `--precision` allow for the luck of training."""

from statistics import fmean
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from sim.engine.play.seating import training_of
from sim.stats.samples import by_games
from sim.stats.summarise import summarise
from sim.studies.claims.judging import judge as judge_claims
from sim.studies.claims.spread import spread
from sim.studies.diagnosis import missing_endings, too_few_games, too_few_trainings
from sim.studies.ladder.counting import count_record, count_rung
from sim.studies.ladder.scores import VariantRungs, judge
from sim.studies.ladder.together import VariantRecords, judge_steps
from sim.studies.precision import first_games, out_of_reach, play_to_precision
from sim.studies.tune.targets import Target
from sim.sweep.tables import GAMES
from tests.stats.luck_study import drawn, holds
from tests.stats.made_up import made_up_run, results, table
from tests.stats.quirks import tosses, trained
from tests.studies.claims.made_up import claim, made_up_games, study, write

OWNERS = training_of(np.arange(1600), 2, 8)
QUIRKS = np.array([-3, 2, -1, 3, 1, -2, 3, 2]) / 10  # no evidence that they are not about 0


def won_by(chances, seed=1):
    return np.random.default_rng(seed).random(1600) < np.broadcast_to(chances, 8)[OWNERS]


def match(games, trainings, key="rules"):
    run = trained(made_up_run({"only": games}), trainings)
    run.manifest.variants[0].training_key = key
    return run, run.manifest.variants[0]


def rung(chances, trainings=8, key="rules", teams=False):
    seat, bots = np.arange(1600) % 2 + 1, [["strong", "weak"], ["weak", "strong"]] * 800
    winners = np.where(won_by(chances), seat, 3 - seat)[:, None]
    run, variant = match(
        results(winners, 2, ["ab"] * 1600 if teams else None, bots=bots), trainings, key
    )
    return count_rung(run, [variant], [(1,), (2,)], "weak", "strong")


@pytest.mark.parametrize("teams", [False, True])
def test_a_rung_must_be_more_than_the_quirks_of_the_trainings(teams):
    plain, found = (rung(0.5 + QUIRKS, count, teams=teams) for count in (1, 8))
    assert plain.p_value < 0.001 and found.p_value > 0.3
    assert found.score.value == plain.score.value and found.score.low < 0.5 < plain.score.low
    assert rung(0.7 + QUIRKS / 5, teams=teams).p_value < 0.001


@pytest.mark.parametrize(("trainings", "significant"), [(1, True), (8, False)])
def test_ladders_are_compared_between_trainings(trainings, significant):
    rungs = {"a": rung(0.5 + QUIRKS, trainings, "a"), "b": rung(0.5 - QUIRKS, trainings, "b")}
    (found,) = judge([VariantRungs(name, {}, [each]) for name, each in rungs.items()]).comparisons
    assert found.significant == significant != holds(found.difference, 0)


def test_the_rungs_of_a_variant_share_their_trainings():
    def margin(sign):
        return VariantRungs(
            "a", {}, [rung(0.5 + QUIRKS), rung(0.5 + sign * QUIRKS)]
        ).mean_score.margin

    assert margin(1) == pytest.approx(rung(0.5 + QUIRKS).sample.estimate().margin)
    assert margin(-1) < margin(1) / 4


@pytest.mark.parametrize("scored", [False, True])
@pytest.mark.parametrize(("trainings", "significant"), [(1, True), (8, False)])
def test_a_step_of_a_game_with_one_side_allows_for_the_trainings(scored, trainings, significant):
    def record(chances, trainings):
        won = won_by(chances)
        winners = [[1, 2] * bool(scored or each) for each in won]
        scores = np.repeat(5.0 + won[:, None], 2, axis=1) if scored else None
        return count_record(*match(results(winners, 2, ["aa"] * 1600, scores), trainings))

    records = [record(0.5, 1), record(0.52 + QUIRKS, trainings)]
    ladder = judge_steps([VariantRecords("a", {}, records, [])])
    step = ladder.variants[0].climb
    assert ladder.measure == ("score" if scored else "win_rate")
    assert step.significant == significant != holds(step.gain, 0)
    assert holds(step.sample.estimate(), 0) != significant


@pytest.mark.parametrize(
    ("bots", "mark", "verdict"),
    [("random", 0.5, "supported"), ("learned", 0.5, "inconclusive"), ("learned", 0.2, "supported")],
)
def test_a_claim_is_not_decided_by_the_quirks_of_the_trainings(tmp_path, bots, mark, verdict):
    text = claim("x", f'metric = "seat_wins.1"; at_least = {mark}')
    planned = study(write(tmp_path, text, head=f'budget = 1600; bots = "{bots}"'), quick=True)
    games = table(winner=2 - won_by(0.52 + QUIRKS))
    (result,) = judge_claims(planned.claims, made_up_games(planned, lambda _: games)).values()
    assert result.verdict == verdict
    assert result.needs_trainings == (verdict == "inconclusive")


def test_the_spread_over_a_rules_values_leaves_out_that_between_trainings():
    rng = np.random.default_rng(1)
    samples = [drawn(rng, rng.normal(0.5, 0.15, 8), key=str(i)) for i in range(30)]
    assert spread(samples, 0.95).low == 0 < spread([*map(by_games, samples)], 0.95).low


def test_a_target_that_is_just_missed_is_seldom_met():
    rng, target = np.random.default_rng(1), Target("seat_wins.1", 0.501, 1)
    samples = [drawn(rng, rng.normal(0.5, 0.1, 8)) for _ in range(200)]
    assert fmean(target.verdict(each) == "met" for each in samples) <= 0.04
    assert fmean(target.verdict(by_games(each)) == "met" for each in samples) > 0.2


def to_precision(quirk, seed, precision=0.03):
    run = trained(made_up_run({"only": tosses(np.random.default_rng(seed), 12_000, quirk)}))
    whole, run.manifest.precision = run.scan, precision
    run.manifest.variants[0].games = first_games(precision)

    def scan(variant, table=GAMES):
        return whole(variant, table).filter(pl.col("game") < variant.games)

    def play(variants):
        run.manifest.variants = variants

    run.scan = scan
    play_to_precision(SimpleNamespace(run=run, play=play), precision)
    return summarise(run.manifest, run.scan)


def test_precision_is_reached_if_the_trainings_are_alike():
    summaries = [to_precision(0, seed) for seed in range(3)]
    assert all(each.variants[0].metrics["seat_wins.1"].margin <= 0.03 for each in summaries)
    assert not any(map(out_of_reach, summaries))
    assert 2000 < max(each.variants[0].games for each in summaries) < 5000


def test_precision_stops_where_only_more_trainings_would_help():
    summary = to_precision(0.2, 1)
    (short,) = out_of_reach(summary)
    assert short.variant.games < 1200
    assert 0.06 < short.margin == pytest.approx(short.variant.metrics["seat_wins.1"].margin)
    assert 0.5 < short.trainings / (8 * (short.margin / 0.03) ** 2) < 1.2
    assert too_few_trainings(summary) == summary.variants and not too_few_games(summary)


@pytest.mark.parametrize(("having", "news"), [(1, False), (8, True)])
def test_an_ending_that_few_trainings_bring_about_is_not_missed_elsewhere(having, news):
    drawn = (having > OWNERS) & won_by(0.3)
    games = {
        "a": table(winner=pl.Series(1 - drawn).replace(0, None)),
        "b": table(winner=[1] * 1600),
    }
    run = trained(made_up_run(games))
    missing = missing_endings(summarise(run.manifest, run.scan))
    assert any("level" in endings for _, endings in missing) == news
