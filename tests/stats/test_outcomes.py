"""The metrics of teams, shared wins, losses and scores."""

from fractions import Fraction
from functools import cache

import numpy as np
import polars as pl
import pytest

from sim.inputs.errors import InputError
from sim.stats import tally
from sim.stats.catalogue import list_metrics, pick_metric
from sim.stats.scores import MOST_VALUES, Histogram
from sim.stats.summarise import summarise
from sim.sweep import kinds
from sim.sweep.manifest import Measure
from sim.sweep.plan import game_info
from tests.commands import as_json
from tests.stats.made_up import made_up_grid, made_up_run, measured, results, table
from tests.stats.played import holds, played, written

PAIRS = ["north", "east"] * 2


def summary_of(measures=(), **tables):
    run = made_up_run(tables, measures=dict(measures))
    return summarise(run.manifest, run.scan)


def values(each, *families):
    found = each.metrics.items()
    return {name: e and e.value for name, e in found if name.partition(".")[0] in families}


def together(won, lost, seats=2, **columns):
    winners = [range(1, seats + 1)] * won + [[]] * lost
    return results(winners, seats, [["all"] * seats] * (won + lost), **columns)


def test_shared_wins_count_in_parts_that_add_up():
    games = results(
        [[1], [1, 2], [1, 2, 4], [], [], [3]],
        ending=["ahead"] * 3 + ["level", "unfinished", "ahead"],
        bots=[["a", "a", "b", "b"], ["b", "a", "a", "b"], ["a", "a", "b", "b"]] * 2,
        first_mover=[1, 2, 2, 1, 1, 3],
    )
    (only,) = summary_of(only=games).variants
    in_sixths = {
        **{"seat_wins.1": 11 / 6, "seat_wins.2": 5 / 6, "seat_wins.3": 1, "seat_wins.4": 1 / 3},
        **{"order_wins.1": 17 / 6, "order_wins.2": 0, "order_wins.3": 1 / 3, "order_wins.4": 5 / 6},
        **{"bot_wins.a": 13 / 6, "bot_wins.b": 11 / 6},
        **{"shared_wins": 2, "draws": 1, "losses": 0, "unfinished": 1},
    }
    assert {name: only.value(name) * 6 for name in in_sixths} == pytest.approx(in_sixths)
    assert only.value("first_player_edge") == pytest.approx(17 / 6 / 4 - 1 / 4)
    assert only.applies("shared_wins") and not only.applies("losses")


def test_games_stored_with_and_without_details_count_together():
    games = pl.concat([table(3, winner=[1, 2, None]), results([[1, 3]], 3)])
    outcomes = measured(games).outcomes
    assert [outcomes.wins(seat) for seat in (1, 2, 3)] == [1.5, 1, 0.5] and outcomes.draws == 1


def test_teams_share_a_win_and_an_absent_one_has_no_value():
    three, two = ["St. Ives", "St. Ives", "b", "c"], ["St. Ives", "St. Ives", "b", "b"]
    some = results([[1, 2], [1, 2, 4], [3, 4], []], teams=[three, three, two, None])
    summary = summary_of(some=some, never=results([[1, 2]], teams=[two]), none=table(4, winner=[1]))
    some, never, none = (values(each, "team_wins") for each in summary.variants)
    assert some == {"team_wins.St. Ives": 1.5 / 4, "team_wins.b": 1 / 4, "team_wins.c": 0.5 / 4}
    assert never == {"team_wins.St. Ives": 1, "team_wins.b": 0} and none == {}
    assert set(some) <= set(summary.metrics)
    assert any("Not every game has every team (c)" in note for note in summary.variants[0].notes)
    games = measured(results([[1, 2]], teams=[two]))
    assert games.sample("Team_Wins.st._ives").value == 1
    assert games.sample("team_wins.c") is None and "the team c" in games.why_idle("team_wins.c")


def test_a_cooperative_game_has_losses_and_is_compared_by_its_win_rate_alone():
    endings = ["ahead"] * 60 + ["ahead"] * 10 + ["level"] * 30
    summary = summary_of(two=together(60, 40, ending=endings), solo=together(20, 80, seats=1))
    two = summary.variants[0]
    assert values(two, "team_wins", "losses", "draws", "shared_wins", "first_player_edge") == {
        **{"team_wins.all": 0.6, "losses": 0.4, "draws": 0, "shared_wins": 0},
        "first_player_edge": None,
    }
    assert two.outcomes.cooperative and two.outcomes.lost_by == {"level": 30, "ahead": 10}
    assert summary.seat_edges == summary.team_edges == []
    tested = {
        each.metric: each.significant
        for each in summary.comparisons
        if summary.metrics[each.metric].group == "fairness" and "ending" not in each.metric
    }
    assert tested == {"team_wins.all": True, "unfinished": False}


def test_a_team_is_compared_when_a_traitor_joins_but_not_when_more_equals_do():
    def compared(before, after):
        old, new = (results([[]], 6, [list(teams)]) for teams in (before, after))
        return "team_wins.a" in {each.metric for each in summary_of(old=old, new=new).comparisons}

    assert compared("aaaaaa", "aaaaat") and not compared("ababab", "abcabc")


def test_a_grid_tests_teams_and_not_their_seats():
    def play(index, a, b):
        north = 80 if a == "1" else 50
        return results([[1, 3]] * north + [[2, 4]] * (100 - north), teams=[PAIRS] * 100)

    run = made_up_grid({"a": "01", "b": "01"}, play)
    effects = summarise(run.manifest, run.scan).effects
    (north,) = (each for each in effects if (each.rule, each.metric) == ("a", "team_wins.north"))
    assert north.significant and north.difference.value == pytest.approx(0.3)
    assert not {"seat_wins.1", "losses", "shared_wins"} & {each.metric for each in effects}


SCORED = [  # winners, scores
    ([1], [9, 4, 2]),
    ([2], [5, 5, 2]),  # a tie-break
    ([1, 3], [6, 0, 6]),
    ([], [3, 3, 3]),
    ([3], [8, 1, 6]),  # the game named the winner
    ([], [7, 1, 1]),  # or said that there is none
    ([2], None),
    ([], [90, 0, 0]),  # unfinished
]


@pytest.mark.parametrize("sign", [1, -1])
def test_scores_that_can_be_checked_by_eye(sign):
    winners, scores = zip(*SCORED, strict=True)
    scores = [each and [sign * score for score in each] for each in scores]
    games = results(winners, 3, None, scores, sign < 0, ending=["ahead"] * 7 + ["unfinished"])
    (only,) = summary_of(only=games).variants
    means = {"mean": 4, "winner": 26 / 4, "1": 38 / 6, "2": 14 / 6, "3": 20 / 6}
    expected = {f"score.{key}": sign * mean for key, mean in means.items()}
    assert values(only, "score") == pytest.approx(expected | {"score.margin": 3 / 5})
    found = only.outcomes.scores
    assert found.margins.counts == {-2: 1, 0: 3, 5: 1} and found.lowest_wins == (sign < 0)
    assert found.winning.counts == {sign * 5: 1, sign * 6: 2, sign * 9: 1}
    assert found.every.total == 18 and only.used["score.margin"] == 5
    assert "6 of 8 games" in " ".join(only.notes) and "In 1 of the games" in " ".join(only.notes)


def test_a_margin_is_from_the_next_side_and_one_side_has_none():
    teams = results([[1, 3], [2, 4]], teams=[PAIRS] * 2, scores=[[7, 3] * 2, [4, 6] * 2])
    alone = together(1, 1, scores=[[20, 20], [10, 10]])
    teams, alone = summary_of(teams=teams, alone=alone).variants
    assert teams.value("score.margin") == 3 and not teams.applies("score.3")
    assert alone.metrics["score.margin"] is None and not alone.outcomes.only_scored
    assert (alone.value("score.mean"), alone.value("score.winner")) == (15, 20)


def test_scores_that_cancel_have_a_mean_of_exactly_nothing():
    games = results([[2]] * 20, 3, scores=[[0.1, 0.2, -0.3]] * 20)
    (only,) = summary_of(only=games).variants
    assert only.value("score.mean") == 0 and not only.applies("score.mean")


def test_scores_are_summed_batch_by_batch(monkeypatch):
    scores = np.random.default_rng(1).normal(50, 10, (900, 2))
    games = results(scores.argmax(axis=1)[:, None] + 1, 2, scores=scores)
    whole = measured(games).outcomes.scores
    monkeypatch.setattr(tally, "BATCH", 200)
    parts = measured(games).outcomes.scores
    assert (parts.every, parts.margins) == (whole.every, whole.margins)
    assert parts.sample("margin").value == pytest.approx(np.ptp(scores, axis=1).mean())


def test_a_histogram_stays_small_and_true():
    numbers, found = np.append(np.random.default_rng(1).normal(0, 3, 50_000), 1e299), Histogram()
    for batch in np.array_split(numbers, 7):
        found.add(batch)
    assert MOST_VALUES / 4 < len(found.counts) <= MOST_VALUES and found.total == len(numbers)
    assert sum(n for start, n in found.counts.items() if start < 1) == (numbers < 1).sum()
    assert found.quantile(0.9) == pytest.approx(np.quantile(numbers, 0.9), abs=found.width)


def test_a_measure_takes_the_place_of_a_metric_with_its_name():
    measures = {name: Measure(expression="turns") for name in ("score", "losses", "score.mean")}
    games = results([[1], [2]], 2, scores=[[3, 1], [0, 4]])
    (only,) = summary_of(measures, only=games).variants
    assert all(only.applies(name) and only.value(name) == 10 for name in measures)
    assert only.value("score.winner") == 3.5


FLOOD = '''
    """Each seat holds two sandbags. In turn they bail, by a die, or spend one for a sure step."""
    class Rules(GameRules):
        players: int = variant(2, ge=1, le=4, doc="Seats.")
    class State(GameState):
        bags: list[int]
        wall: int
        water: int
    def start(state, rules, rng):
        set_teams(state, ["all"] * rules.players)
        state.bags = [2] * rules.players
    def legal_moves(state, rules):
        return ["bail"] + ["bag"] * (state.bags[state.mover] > 0)
    def apply(state, rules, move, rng):
        if move == "bag":
            state.bags[state.mover] -= 1
        if move == "bag" or rng.randint(1, 6) == 6:
            state.wall += 1
        else:
            state.water += 1
        state.mover = (state.mover + 1) % rules.players
        end_turn(state)
        if state.wall == 5 or state.water == 4:
            finish(state, 0 if state.wall == 5 else NOBODY)
'''


@cache
def flood_is_won(bags, wall=0, water=0):
    """With random moves. `bags` starts with the mover's."""
    if wall == 5 or water == 4:
        return Fraction(wall == 5)
    mine, *others = bags
    kept = (*others, mine)
    bail = (flood_is_won(kept, wall + 1, water) + 5 * flood_is_won(kept, wall, water + 1)) / 6
    return (bail + flood_is_won((*others, mine - 1), wall + 1, water)) / 2 if mine else bail


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_a_cooperative_games_win_rate_is_the_exact_one(tmp_path, players):
    games = played(written(tmp_path, FLOOD), 3000, ["random"], players=players)
    truth = float(flood_is_won((2,) * players))
    assert holds(games.sample("team_wins.all"), truth) and holds(games.sample("losses"), 1 - truth)
    assert holds(games.sample("seat_wins.1"), truth / players) and games.outcomes.draws == 0
    assert games.manifest.game.cooperative


def test_precision_is_that_of_the_win_rate_and_not_of_a_seats_part(tmp_path):
    game = written(tmp_path, FLOOD).source
    options = "--bots", "random", "--twins", 0, "--workers", 1, "--no-report"
    summary = as_json(
        "sweep", game, "players=4", "--precision", 0.05, *options, "--out", tmp_path / "r"
    )
    rate = summary["variants"][0]["metrics"]["team_wins.all"]
    assert 0.04 < max(rate["high"] - rate["value"], rate["value"] - rate["low"]) <= 0.05


RARE = """
    import sim.engine as engine
    class Rules(GameRules):
        length: int = variant(1, ge=1, doc="Turns.")
    class State(GameState):
        pass
    def start(state, rules, rng):
        engine.set_teams(state, ["Old Guard", "jester" if rng.random() < 1e-6 else "rebels"])
    def legal_moves(state, rules):
        return [0]
    def apply(state, rules, move, rng):
        end_turn(state)
        if state.turns == rules.length:
            engine.finish_by_score(state, [1, 0])
"""


def test_metrics_are_known_before_play(tmp_path):
    game = written(tmp_path, RARE)
    info = game_info(game)
    assert {"team_wins.Old Guard", "team_wins.rebels", "score.2"} <= set(list_metrics(info, 2))
    assert pick_metric("team_wins.old_guard", info, 2).name == "team_wins.Old Guard"
    assert pick_metric("team_wins.jester", info, 2).unit == "share"
    with pytest.raises(InputError, match=r"did you mean team_wins\.rebels"):
        pick_metric("team_wins.rebles", info, 2)
    endless = game_info(game, [game.rules({"length": 10**9})])
    assert endless.teams == ["Old Guard", "rebels"] and not endless.scored
    assert pick_metric("score.margin", endless, 2).group == "scores"
    with pytest.raises(InputError):
        pick_metric("score.3", endless, 2)


def test_a_simple_game_plays_no_trials_and_has_no_such_metrics(tmp_path, monkeypatch):
    monkeypatch.setattr(kinds, "trial_results", None)
    info = game_info(written(tmp_path, FLOOD.replace("set_teams", "print")))
    for name in ("team_wins.all", "score.mean"):
        with pytest.raises(InputError, match="is not a metric"):
            pick_metric(name, info, 2)
