"""The luck of training is in every interval and test."""

import json
from itertools import permutations
from statistics import fmean

import numpy as np
import polars as pl
import pytest
from scipy import stats

from sim.engine.play.seating import training_of
from sim.stats.coin_toss import against_coin
from sim.stats.contrast import difference, p_value, ratio
from sim.stats.estimate import Estimate
from sim.stats.means import Moments
from sim.stats.samples import Share, by_games, quantile
from sim.stats.summarise import summarise
from sim.stats.tags.matchups import Swaps, judge_matchup
from sim.stats.tags.reading import Block
from sim.stats.tags.standouts import judge_values
from sim.stats.tags.tables import Matchup
from sim.stats.trainings import Split
from sim.stats.variant_metrics import VariantMetrics
from sim.sweep.manifest import Lesson, Measure
from tests.stats.factions import FIVE, deal, dealt, faction_run, winners, with_results
from tests.stats.luck_study import ODD, drawn, holds
from tests.stats.made_up import made_up_grid, made_up_run, race, results, table, with_logs
from tests.stats.quirks import by_training, tosses, trained

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SPLIT = Split(8, lambda games: training_of(games, 2, 8), "shared")
NUMBERS = np.arange(1600)
OWNERS = SPLIT.training(NUMBERS)
QUIRKS = np.array([-3, 2, -1, 3, 1, -2, 3, 2]) / 3  # no evidence that they are not about 0


def mean_of(values, split=SPLIT):
    return split.sample(lambda each: Moments().add(each).mean(), NUMBERS, values)


def median_of(values, split=SPLIT):
    def median(each):
        return quantile(*(part * 1.0 for part in np.unique(each, return_counts=True)), 0.5)

    return split.sample(median, NUMBERS, values)


def measured(games, trainings=8):
    run = trained(made_up_run({"only": games}), trainings)
    return VariantMetrics(run.manifest, run.scan, run.manifest.variants[0])


def both_ways(run):
    """As if the trainings made no difference, and as they are."""
    return [summarise(trained(run, count).manifest, run.scan) for count in (1, 8)]


def test_trainings_that_differ_give_students_interval_and_welchs_test_of_their_means():
    rng = np.random.default_rng(1)
    a, b = (rng.normal(size=8)[OWNERS] + rng.normal(size=1600) for _ in "ab")
    means = [[each[k == OWNERS].mean() for k in range(8)] for each in (a, b)]
    first, second = mean_of(a), mean_of(b, Split(8, SPLIT.training, "other"))
    assert first.estimate().bounds == pytest.approx(
        stats.ttest_1samp(means[0], 0).confidence_interval()
    )
    apart = stats.ttest_ind(*means, equal_var=False)
    assert difference(first, second).bounds == pytest.approx(apart.confidence_interval())
    assert p_value(first, second) == pytest.approx(apart.pvalue)
    assert p_value(first, mean_of(b)) == pytest.approx(stats.ttest_rel(*means).pvalue)


def test_trainings_that_agree_by_luck_leave_the_interval_of_the_games():
    values = np.empty(1600)
    for training in range(8):
        values[training == OWNERS] = np.arange(200)
    same, higher = mean_of(values), mean_of(values + 3)
    assert same.luck.error == 0 and same.estimate() == by_games(same).estimate()
    assert p_value(same, higher) == p_value(by_games(same), by_games(higher)) > 0.1


@pytest.mark.parametrize("measure", [mean_of, median_of])
def test_shared_trainings_that_pull_two_line_ups_apart_are_no_finding(measure):
    rng, held = np.random.default_rng(1), []
    for _ in range(80):
        quirks = rng.normal(size=8)[OWNERS]
        a, b = (measure(20 + sign * quirks + rng.normal(size=1600)) for sign in (1, -1))
        held.append([holds(difference(a, b), 0), holds(ratio(a, b), 1), p_value(a, b) > 0.05])
    assert np.mean(held, axis=0).min() >= 0.9


def test_the_interval_of_a_median_covers():
    rng = np.random.default_rng(1)
    games = (rng.normal(size=8)[OWNERS] + rng.normal(size=1600) for _ in range(200))
    medians = [median_of(each) for each in games]
    assert 0.92 <= fmean(holds(each.estimate(), 0) for each in medians) < 0.995
    assert fmean(holds(by_games(each).estimate(), 0) for each in medians) < 0.3


@pytest.mark.parametrize(
    "case", ["a rare, uneven share", "all or nothing", "6 games", "2 trainings"]
)
def test_odd_trainings_are_still_covered(case):
    (rates, truth, kind, games), rng = ODD[case], np.random.default_rng(1)
    samples = [drawn(rng, rates(rng), kind, min(games, 800)) for _ in range(200)]
    assert fmean(holds(each.estimate(), truth) for each in samples) >= 0.9


def test_games_of_a_single_training_give_no_interval_and_no_finding():
    first = pl.Series(np.where(OWNERS == 3, 1, 2))
    games = measured(table(winner=first, turns=10 + NUMBERS % 3))
    turns = games.sample(Measure(expression="turns", where="winner = 1"))
    fixed = games.sample(Measure(expression="7", where="winner = 1"))
    rate = games.sample(Measure(expression="turns > 10", where="winner = 1"))
    assert turns.games == 200 and turns.estimate().bounds is None
    assert not fixed.never_varied and rate.estimate().bounds == (0, 1)
    assert p_value(turns, fixed) == 1 and difference(turns, fixed).bounds is None


@pytest.mark.parametrize("games", [1, 5, 40])
def test_fewer_games_than_the_trainings_can_share_are_measured(games):
    runs = [
        made_up_run({name: race(games, seed=ord(name), twins=games) for name in "ab"}),
        faction_run(dealt(games)),
    ]
    for run in runs:
        summary = summarise(trained(run).manifest, run.scan)
        json.dumps(summary.to_json(), allow_nan=False)
        assert not any(each.significant for each in [*summary.comparisons, *summary.seat_edges])


def test_every_metric_and_curve_of_a_variant_is_widened():
    def play(training, count):
        quirk, steps = QUIRKS[training], (20 + 2 * training, 24 + 2 * training)
        return race(count, 2, steps, 0.04 * quirk, 0.08 * quirk, None, False, training, count)

    run = made_up_run({"only": with_logs(by_training(1600, play), 2)})
    run.manifest.measures = {"long": Measure(expression="turns > 28")}
    plain, summary = (each.variants[0] for each in both_ways(run))
    names = """turns minutes seat_wins.1 first_player_edge order_wins.2 snowball
        lead_changes counter.margin counter.points.1 long"""
    assert set(names.split()) <= summary.trainings_differ.keys()
    assert plain.trainings_differ == plain.widened == {}
    assert summary.widened.keys() == {name for name, each in summary.metrics.items() if each}
    for name in [*names.split(), "turns_median", "minutes_median", "settled.50", "dead_time"]:
        assert summary.widened[name] > 1.5, name
    width, plain_width = (each.metrics["turns"].margin for each in (summary, plain))
    assert summary.trainings_differ["turns"] == pytest.approx(width / plain_width)

    def margins(each, variant):
        def fair(standings, rules):
            return (chance := stats.norm.cdf((standings[0] - standings[1]) / 4)), 1 - chance

        leads, coin = each.snowballing, against_coin(run.scan(each.variant), fair, None, variant)
        estimates = (
            [point.chance for point in leads.chance_curve],
            [point.change for point in leads.change_curve],
            [leads.prediction.skill],
            [share for _, share in coin],
        )
        return np.array([fmean(one.margin for one in each) for each in estimates])

    assert (margins(summary, summary.variant) > 1.25 * margins(plain, None)).all()


def test_what_a_training_decides_is_neither_the_deal_nor_a_snowball():
    def play(training, count):
        return race(count, edge=0.15 * (-1) ** training, logs=False, seed=training, twins=count)

    games = by_training(1600, play)
    for metric in ("settled.0", "snowball"):
        assert measured(games, 1).estimate(metric).low > 0.03
        assert holds(measured(games).estimate(metric), 0)


def test_a_tag_that_few_games_of_a_training_share_does_not_cost_the_snowball_its_games():
    assert (
        measured(race(1000, logs=False).with_columns(board=pl.col("game") // 3))
        .sample("snowball")
        .games
        == 1000
    )


def test_quirks_are_no_findings_in_a_grid_but_a_rule_that_works_is():
    rng = np.random.default_rng(1)

    def play(_, idle, other, pace):
        return tosses(rng, 1600, 0.1, length=20 + 10 * int(pace))

    run = made_up_grid({"idle": "01", "other": "01", "pace": "01"}, play)
    plain, summary = both_ways(run)
    for kind in ("comparisons", "effects", "interactions", "seat_edges"):
        assert any(each.significant for each in getattr(plain, kind))
    assert {(e.rule, e.metric) for e in summary.effects if e.significant} == {("pace", "turns")}
    assert all("pace=1" in each.variant for each in summary.comparisons if each.significant)
    assert not any(each.significant for each in [*summary.interactions, *summary.seat_edges])


def _won(rng, quirk, edge, games=1600, seats=2):
    """Whether the favoured side won each game."""
    owners = training_of(np.arange(games), seats, 8)
    return rng.random(games) < 0.5 + edge + quirk * QUIRKS[owners]


def _by_seat(won):
    return table(winner=2 - won)


def _by_order(won):
    first = np.random.default_rng(2).integers(1, 3, len(won))
    return table(winner=np.where(won, first, 3 - first)).with_columns(first_mover=first)


def _by_bot(won):
    seat = NUMBERS % 2 + 1
    bots = [["learned", "random"], ["random", "learned"]] * 800
    return table(winner=np.where(won, seat, 3 - seat), bots=bots)


def _by_team(won):
    return results([[1] if each else [2] for each in won], 2, ["ab"] * len(won))


def _by_first_team(won):
    first = np.random.default_rng(2).integers(1, 3, len(won))
    return results(np.where(won, first, 3 - first)[:, None], 2, ["ab"] * 1600, first_mover=first)


@pytest.mark.parametrize(
    ("kind", "play"),
    [
        ("seat_edges", _by_seat),
        ("order_edges", _by_order),
        ("bot_edges", _by_bot),
        ("team_edges", _by_team),
        ("first_team_edges", _by_first_team),
    ],
)
def test_an_edge_must_be_more_than_the_quirks_of_the_trainings(kind, play):
    rng = np.random.default_rng(1)
    plain, summary = both_ways(made_up_run({"only": play(_won(rng, 0.3, 0))}))
    assert getattr(plain, kind)[0].significant
    assert not getattr(summary, kind)[0].significant and holds(getattr(summary, kind)[0].edge, 0)
    run = trained(made_up_run({"only": play(_won(rng, 0.05, 0.1))}))
    assert getattr(summarise(run.manifest, run.scan), kind)[0].significant


def _factions(rng, dwarves=0.0, quirk=0.5):
    """Each training is better with some factions than with others."""
    values = deal(rng, 1600, 2, 5)
    skills = quirk * rng.normal(size=(8, 5)) + [0, dwarves, 0, 0, 0]
    return values, winners(rng, np.exp(skills[OWNERS[:, None], values]))


def test_factions_that_only_some_trainings_play_well_seldom_stand_out():
    rng, found, lopsided = np.random.default_rng(1), {1: 0, 8: 0}, {1: 0, 8: 0}
    plain, wins = Matchup("a", "b", 2, Estimate(0.5)), Share(1, 2)
    for _ in range(30):
        block = Block(5, *_factions(rng), *[np.full((1600, 2), -1)] * 2, together=False)
        for count in found:
            split = Split(count, SPLIT.training)
            blocks = split.jackknife(block, lambda k, block=block: block.only(k != OWNERS))
            found[count] += any(each.direction for each in judge_values(blocks, families=1))
            swaps = blocks.map(Swaps)
            pairs = (
                judge_matchup(swaps, plain, pair, wins, 1) for pair in permutations(range(5), 2)
            )
            lopsided[count] += any(each.lopsided for each in pairs)
    assert min(found[1], lopsided[1]) >= 15 and max(found[8], lopsided[8]) <= 3


def test_a_table_of_factions_is_widened_and_a_strong_one_is_found():
    games = with_results(*_factions(np.random.default_rng(1), dwarves=1.5))
    plain, summary = (each.variants[0] for each in both_ways(faction_run(games)))
    assert [each.value for each in summary.tags[0].standouts] == ["Dwarves"]
    assert {"tag_wins.faction.Orcs", "tag_edge.faction.Orcs"} <= summary.trainings_differ.keys()

    def lopsided(each):
        return {pair.value for pair in each.tags[0].matchups if pair.lopsided}

    def margins(each):
        values, pairs = each.tags[0].values, each.tags[0].matchups
        rows = [(v.wins, v.adjusted_edge, v.by_seat[0].wins) for v in values]
        rows = [
            *zip(*rows, strict=True),
            *zip(*((p.share, p.adjusted_share) for p in pairs), strict=True),
        ]
        return np.array([fmean(one.margin for one in row) for row in rows])

    assert lopsided(summary) == {"Dwarves"}
    assert (margins(summary) > 1.4 * margins(plain)).all()


def test_a_faction_that_only_one_training_picks_gets_no_verdict():
    rng = np.random.default_rng(1)
    values = deal(rng, 1600, 2, 4)
    values[OWNERS == 0, 0] = 4
    games = with_results(values, winners(rng, np.where(values == 4, 9.0, 1.0)))
    plain, summary = (each.variants[0].tags[0] for each in both_ways(faction_run(games)))
    assert [each.value for each in plain.standouts] == [FIVE[4]]
    assert not summary.standouts and not any(each.lopsided for each in summary.matchups)


def test_the_json_tells_of_trainings_only_where_there_are_any():
    run = made_up_run({"only": tosses(np.random.default_rng(1), 400, 0.2)})
    before = summarise(run.manifest, run.scan).to_json()
    (variant,) = trained(run).manifest.variants
    lesson = {"games": 64, "improving": True, "against_random": 0.7, "par": 0.5}
    variant.bots, variant.stand_ins = ["auto"] * 2, {"auto": "learned"}
    variant.lessons = {"learned": [Lesson(**lesson, digest="ab")] * 8}
    (after,) = summarise(run.manifest, run.scan).to_json()["variants"]
    new = {key: after[key] for key in after.keys() - before["variants"][0].keys()}
    assert "auto" not in before and new.pop("trainings_differ")["turns"] > 2
    assert new == {"players": ["learned"] * 2, "trainings": 8, "lessons": {"learned": [lesson] * 8}}
