import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from sim.inputs.errors import InputError
from sim.stats import tally
from sim.stats.catalogue import pick_metric
from sim.stats.estimate import Estimate
from sim.stats.samples import Share
from sim.stats.summarise import summarise
from sim.sweep.manifest import Measure
from tests.stats.made_up import GAME, made_up_grid, made_up_run, measured, race, table


def summary_of(run):
    summary = summarise(run.manifest, run.scan)
    json.dumps(summary.to_json(), allow_nan=False)
    return summary


def findings(items):
    return [item for item in items if item.significant]


def lengths(seed, mean=20.0, games=400, seats=2):
    rng = np.random.default_rng(seed)
    winners = rng.integers(1, seats + 1, games)
    return table(seats, turns=rng.poisson(mean, games), winner=winners)


def test_counts_that_can_be_checked_by_eye():
    games = table(
        turns=[4, 6, 6, 9, 30],
        winner=[1, 1, 2, None, None],
        ending=["ahead", "ahead", "ahead", "level", "unfinished"],
        bots=[["a", "mcts:1.5"], ["mcts:1.5", "a"]] * 2 + [["a", "mcts:1.5"]],
        margin=[2, 4, None, None, 6],
        points=[[1, 2], [3, None], None, [5, 4], [3, 3]],
        board=[1, 2, 3, 4, 5],
    )
    only = summary_of(made_up_run({"only": games})).variants[0]
    values = {name: estimate.value for name, estimate in only.metrics.items() if estimate}
    assert values == pytest.approx(
        {
            **{"turns": 11, "turns_median": 6, "turns_p10": 4.8, "turns_p90": 21.6},
            **{"seat_wins.1": 0.4, "seat_wins.2": 0.2, "draws": 0.2, "unfinished": 0.2},
            **{"first_player_edge": 2 / 3 - 1 / 2, "bot_wins.a": 0.2, "bot_wins.mcts:1.5": 0.4},
            **{"turns_p95": 25.8, "order_wins.1": 0.4, "order_wins.2": 0.2},
            **{"ending.ahead": 0.6, "ending.level": 0.2, "ending.unfinished": 0.2},
            **{"ending.resigned": 0, "counter.margin": 4, "shared_wins": 0, "losses": 0},
            **{"counter.points.1": 3, "counter.points.2": 3},
        }
    )
    assert (only.used["counter.margin"], only.used["first_player_edge"]) == (3, 3)
    assert only.lengths == {4: 1, 6: 2, 9: 1, 30: 1}
    assert only.at_least


def test_the_json_has_the_promised_shape():
    document = summary_of(made_up_run({"a": race(60), "b": race(60, seed=2)})).to_json()
    assert (document["game"], document["seed"], document["partial"]) == ("race", 1, False)
    first = document["variants"][0]
    assert (first["name"], first["bots"], first["games"]) == ("a", ["scripted"] * 2, 60)
    assert first["metrics"]["turns"].keys() == {"value", "low", "high"}
    comparison = document["comparisons"][0]
    assert [comparison[key] for key in ("variant", "baseline", "metric")] == ["b", "a", "turns"]
    assert comparison["difference"].keys() == {"value", "low", "high"}
    assert comparison["significant"] is False
    assert comparison["p"] <= comparison["p_adjusted"] <= 1


def test_one_game_gives_values_and_no_certainty():
    summary = summary_of(made_up_run({"a": race(1, steps=9), "b": race(1, steps=99)}))
    assert summary.variants[0].metrics["turns"] == Estimate(9)
    for estimate in filter(None, summary.variants[0].metrics.values()):
        assert estimate.bounds is None or estimate.high - estimate.low > 0.7
    assert not findings(summary.comparisons + summary.seat_edges)


def test_six_to_nil_is_not_certain():
    summary = summary_of(made_up_run({"a": table(winner=[1] * 6)}))
    assert summary.variants[0].metrics["seat_wins.1"].low == pytest.approx(0.61, abs=0.005)
    assert summary.seat_edges[0].p_adjusted == pytest.approx(2 / 64)


def test_when_no_game_finishes_what_needs_a_winner_is_null():
    summary = summary_of(made_up_run({"a": race(80, limit=5)}))
    metrics = summary.to_json()["variants"][0]["metrics"]
    missing = {name for name, estimate in metrics.items() if estimate is None}
    leaders = {f"leader_wins.{phase}" for phase in (25, 50, 75)}
    no_twins = {f"settled.{phase}" for phase in (0, 25, 50, 75)}
    assert missing == {"first_player_edge", "comebacks", "dead_time"} | leaders | no_twins
    assert (metrics["unfinished"]["value"], metrics["draws"]["value"]) == (1, 0)
    assert summary.seat_edges == []


def test_a_partial_run_with_an_empty_baseline():
    run = made_up_run({"a": race(1).clear(), "b": race(40)}, pace={"median_minutes": 5})
    summary = summary_of(run)
    assert summary.partial
    assert [variant.partial for variant in summary.variants] == [True, False]
    assert set(summary.variants[0].metrics.values()) == {None}
    assert (summary.comparisons, summary.pace_scale) == ([], None)


def test_the_files_that_hold_the_games_change_no_digit(tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "BATCH", 128)
    run = made_up_run({"a": race(700, seats=3)})
    documents = [summary_of(run).to_json()]
    for size in 50, 333:
        paths = [tmp_path / f"{size}-{first}.parquet" for first in range(0, 700, size)]
        for path, part in zip(paths, run.tables["a"].iter_slices(size), strict=True):
            part.write_parquet(path)

        def scan(variant, table="games", paths=paths):
            return pl.scan_parquet(paths) if table == "games" else run.scan(variant, table)

        documents.append(summarise(run.manifest, scan).to_json())
    assert documents[0] == documents[1] == documents[2]
    margin = documents[0]["variants"][0]["metrics"]["counter.margin"]["value"]
    assert margin == pytest.approx(run.tables["a"]["margin"].mean())


def test_a_sweep_over_rules_that_do_nothing_almost_never_finds_anything():
    found = []
    for seed in range(40):
        games = [8, 60, 300, 300][seed % 4]
        run = made_up_grid(
            {"a": "01", "b": "01"},
            lambda i, s=seed, n=games, **_: race(n, 3, (4, 9), limit=8, seed=4 * s + i),
        )
        summary = summarise(run.manifest, run.scan)
        tests = summary.comparisons + summary.effects + summary.interactions
        found.append([bool(findings(tests)), bool(findings(summary.seat_edges))])
    assert np.sum(found, axis=0).max() <= 3


def test_real_changes_are_found_and_only_those():
    run = made_up_run(
        {
            "base": race(3000),
            "loop": race(3000, feedback=0.02, seed=2),
            "first": race(3000, edge=0.02, seed=3),
        }
    )
    summary = summary_of(run)
    found = {(each.variant, each.metric) for each in findings(summary.comparisons)}
    assert {("loop", "snowball"), ("first", "first_player_edge")} <= found
    assert not found & {("loop", "turns"), ("first", "turns"), ("loop", "first_player_edge")}
    edges = [(each.variant, each.seat, each.edge.low > 0) for each in findings(summary.seat_edges)]
    assert edges == [("first", 1, True), ("first", 2, False)]


def test_more_players_winning_less_each_is_no_finding():
    summary = summary_of(made_up_run({"2": lengths(1), "5": lengths(2, seats=5)}))
    compared = {each.metric for each in summary.comparisons}
    assert "first_player_edge" in compared
    assert not [name for name in compared if name.startswith(("seat_wins", "bot_wins"))]
    assert not findings(summary.comparisons)


def test_variants_with_the_same_games_do_not_differ_or_count_twice():
    run = made_up_grid({"a": "01", "b": "01"}, lambda _, a, b: lengths(int(a), 20 + 5 * int(a)))
    for variant in run.manifest.variants:
        variant.key = variant.levels["a"]
    summary = summary_of(run)
    same = [each for each in summary.comparisons if each.variant == "a=0 b=1"]
    assert {(each.same_games, each.difference, each.p_adjusted) for each in same} == {
        (True, Estimate(0, 0, 0), 1)
    }
    (effect,) = (each for each in summary.effects if each.metric == "turns")
    single = next(each for each in summary.comparisons if each.variant == "a=1 b=0")
    assert effect.difference.bounds == pytest.approx(single.difference.bounds)


def test_an_edge_with_fixed_seats_may_be_the_bots():
    run = made_up_run({"a": table(winner=[1] * 30, bots=[["strong", "weak"]] * 30)})
    assert not summary_of(run).seat_edges[0].confounded
    run.manifest.variants[0].rotate = False
    assert summary_of(run).seat_edges[0].confounded


def test_a_grid_gives_average_effects_and_the_pair_that_interacts():
    def play(index, a, b, c):
        return lengths(index, 20 + 2 * int(a) + 3 * int(c) + 4 * (a == "1" and b == "2"))

    summary = summary_of(made_up_grid({"a": "01", "b": "012", "c": "01"}, play))
    effects = {(e.rule, e.level): e.difference for e in summary.effects if e.metric == "turns"}
    truths = {("a", "1"): 2 + 4 / 3, ("b", "1"): 0, ("b", "2"): 2, ("c", "1"): 3}
    assert {key: e.value for key, e in effects.items()} == pytest.approx(truths, abs=0.4)
    assert {(e.rule, e.level) for e in findings(summary.effects)} == set(truths) - {("b", "1")}
    (pair,) = findings(summary.interactions)
    assert (pair.rule, pair.other, pair.other_level, pair.metric) == ("a", "b", "2", "turns")
    assert (pair.alone, pair.together) == pytest.approx((2, 6), abs=0.6)
    # Eight variants of 400 games, each weighted by a half, with a variance near 23.5.
    reach = pair.difference.high - pair.difference.value
    assert reach == pytest.approx(1.96 * np.sqrt(8 / 4 * 23.5 / 400), rel=0.05)


def test_there_are_no_effects_without_a_grid_or_with_few_games():
    axes = {"a": "01", "b": "01"}
    assert not summary_of(made_up_grid(axes, lambda i, **_: lengths(i), grid=False)).effects
    assert not summary_of(made_up_grid(axes, lambda i, **_: lengths(i, games=29))).effects
    assert not summary_of(
        made_up_grid({"a": "01", "bots": "xy"}, lambda i, **_: lengths(i))
    ).effects


def test_a_result_flips_only_if_both_directions_are_real():
    change = {("1", "x"): 3, ("1", "y"): -3, ("2", "x"): 3, ("2", "y"): -0.1}
    run = made_up_grid(
        {"a": "012", "bots": "xy"}, lambda i, a, bots: lengths(i, 20 + change.get((a, bots), 0))
    )
    flips = {(flip.up.variant, flip.down.variant) for flip in summary_of(run).flips}
    assert flips == {("a=1 bots=x", "a=1 bots=y")}


def test_a_typed_metric_is_found_or_mended():
    assert pick_metric("First-Player Edge", GAME, 2).unit == "points"
    assert pick_metric("counter.points.3", GAME, 3).label == "Points, seat 3"
    assert measured(table(winner=[1, 2])).sample("Seat_Wins.2") == Share(1, 2)
    with pytest.raises(InputError, match="not a metric of race; did you mean snowball"):
        pick_metric("snowbal", GAME, 2)
    with pytest.raises(InputError):
        pick_metric("counter.board", GAME, 2)


def test_measuring_imports_nothing_slow():
    code = "import sys, sim.stats.summarise; print({'scipy.stats', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("scale", [1e-200, 1e-100, 1e60, 1e100, 1e200, 1e308])
def test_extreme_numbers_give_strict_json(scale):
    def play(index, **_):
        games = race(60, steps=6, seed=index, logs=False)
        scaled = (np.array(games["standings"].to_list()) / 6 * scale).tolist()
        return games.with_columns(standings=pl.Series(scaled), board=index + 1)

    measures = {name: Measure(expression=f"{name} / 6 * {scale}") for name in ("margin", "board")}
    summary = summary_of(made_up_grid({"a": "01", "b": "01"}, play, measures=measures))
    assert (summary.variants[0].metrics["margin"] is None) == (scale > 1e70)
