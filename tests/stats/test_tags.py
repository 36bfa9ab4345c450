"""A tag by seat: its metrics, worked out by hand, and its verdicts on games with known chances."""

import json

import numpy as np
import polars as pl
import pytest
from pytest import approx

from sim.stats.summarise import summarise
from sim.stats.tags import reading
from sim.stats.tags.matchups import Swaps
from sim.stats.tags.reading import Block
from sim.stats.tags.standouts import judge_values
from sim.stats.tags.sums import TagSums
from sim.stats.tags.tables import MOST_VALUES
from sim.stats.trainings import Jackknife
from tests.stats.factions import (
    FIVE,
    deal,
    dealt,
    faction_run,
    measured,
    table_of,
    winners,
    with_results,
)

ABC = ("A", "B", "C")


def written(*games, teams=None, names=ABC):
    """A game is a letter a seat: a capital won, and a dot has no value."""
    values = [["abc.".index(letter) for letter in game.lower()] for game in games]
    won = np.array([[letter.isupper() for letter in game] for game in games])
    return with_results(np.array(values), won, (*names, None), teams and list(teams))


def value(games, metric):
    return measured(games, names=ABC).estimate(metric).value


def verdicts(table):
    return {each.value: each.verdict for each in table.standouts}


def pairs(table):
    return {(each.value, each.rival): each for each in table.matchups}


def test_a_draw_is_no_win_and_lowers_par():
    games = written("Ab", "Ab", "bA", "aB", "ab", "bC")
    assert value(games, "tag_wins.faction.A") == approx(3 / 5)
    assert value(games, "tag_edge.faction.A") == approx(3 / 5 - 4 / 5 / 2)
    assert value(games, "tag_edge.faction.B") == approx(1 / 6 - 5 / 6 / 2)


def test_a_shared_win_counts_at_its_share_and_a_mirror_once_for_each_seat():
    games = measured(written("ABc", "Aab", "AAc", "aBc"), names=ABC)
    wins = games.sample("tag_wins.faction.A")
    assert (wins.value, wins.games) == (approx((1 / 2 + 1 + 1) / 6), 4)
    assert games.sample("tag_edge.faction.A").value == approx(2.5 / 6 - 1 / 3)


def test_a_game_of_mirrors_is_one_game_and_not_two():
    """Both seats win or neither does, so 400 such games are as sure as 400, and not as 800."""
    games = written(*["AAb", "aaB"] * 200)
    assert measured(games, names=ABC).estimate("tag_wins.faction.A").margin == approx(
        1.96 * 0.25 / 400**0.5, rel=0.03
    )


def test_a_matchup_counts_each_winner_over_each_seat_that_did_not_win():
    table = table_of(written("Aab", "aAb", "aaB", "ABc", "abC", "abc", "Abc"), names=ABC)
    found = {pair: (each.games, each.share.value) for pair, each in pairs(table).items()}
    assert found == {
        ("A", "B"): (4, approx(3 / 5)),
        ("A", "C"): (3, approx(2 / 3)),
        ("B", "C"): (2, approx(1 / 2)),
    }
    seats = {each.seat: (each.games, each.wins.value) for each in table.values[0].by_seat}
    assert seats == {1: (7, approx(2.5 / 7)), 2: (3, approx(1 / 3))}


def test_partners_split_a_win_in_the_metric_but_the_table_counts_the_team():
    games = written("AbCb", "AbAc", "aBcB", teams="xyxy")
    assert value(games, "tag_wins.faction.A") == approx(1.5 / 4)
    assert value(games, "tag_edge.faction.A") == approx(1.5 / 4 - 1 / 4)
    table = table_of(games, names=ABC)
    assert (table.sides, table.values[0].wins.value, table.values[0].par) == (
        "teams",
        approx(2 / 3),
        0.5,
    )


def test_a_tag_that_names_even_teams_of_unequal_size_has_no_edge_and_no_verdict():
    rng = np.random.default_rng(1)
    lone = rng.permuted(np.tile([True, False, False, False], (600, 1)), axis=1)

    def played(lone_wins):
        won = lone == (np.arange(600) < lone_wins)[:, None]
        return with_results(1 - lone, won, ABC, np.where(lone, "traitor", "crew"))

    assert value(played(300), "tag_wins.faction.A") == 0.5
    assert [value(played(300), f"tag_edge.faction.{v}") for v in "AB"] == approx([0, 0])
    table = table_of(played(550), names=ABC)
    assert [each.tied_to for each in table.values] == ["team", "team"]
    assert not table.standouts and not table.matchups[0].lopsided


def test_in_coop_the_games_with_a_role_are_held_against_those_without():
    games = written("ABC", "AAC", "abc", "bbc", "BBC", "bbc", "bcc", teams="xxx")
    assert value(games, "tag_wins.faction.A") == approx(2 / 3)
    assert value(games, "tag_edge.faction.A") == approx(2 / 3 - 1 / 4)
    assert measured(games, names=ABC).estimate("tag_edge.faction.C") is None
    table = table_of(games, names=ABC)
    assert (table.sides, table.matchups, table.values[2].tied_to) == ("together", [], "every_game")


def test_a_strong_role_in_coop_does_not_make_the_others_weak():
    rng = np.random.default_rng(1)
    roles = deal(rng, 3000, 3, 5)
    won = rng.random((3000, 1)) < 0.3 + 0.4 * (roles == 1).any(axis=1, keepdims=True)
    table = table_of(with_results(roles, won.repeat(3, axis=1), teams=["all"] * 3))
    assert verdicts(table) == {"Dwarves": "strong"}


def test_nulls_absent_values_and_odd_names():
    odd = ("St. John", "a b", "never")
    games = measured(written("A.", "bA", "a.", "Ba", names=odd), names=odd)
    assert games.estimate("tag_wins.faction.St. John").value == 0.5
    assert games.estimate("tag_wins.faction.never") is None
    (table,) = games.tags.tables
    assert (table.absent, table.without_value, table.matchups[0].games) == (["never"], 0.25, 2)


@pytest.mark.parametrize(("names", "keys"), [((10, 2, -1), "-1 2 10"), ((0.5, 2.0, 3), "0.5 2 3")])
def test_the_values_of_a_number_come_from_the_games(names, keys):
    names = [type(names[0])(name) for name in names]
    run = faction_run(written("Ab", "bC", names=names))
    summary = summarise(run.manifest, run.scan)
    found = [name for name in summary.metrics if name.startswith("tag_wins")]
    assert found == [f"tag_wins.faction.{key}" for key in keys.split()]
    assert summary.variants[0].value(f"tag_wins.faction.{names[0]}") == 1


def test_why_there_is_no_table():
    many = range(MOST_VALUES + 1)
    assert len(table_of(dealt(600, names=many[1:])).values) == MOST_VALUES
    assert table_of(dealt(600, names=many)).omitted == "too_many_values"
    assert table_of(written("..")).omitted == "no_values"
    grown = dealt(9).with_columns(pl.col("faction").list.concat(pl.lit("Orcs")))
    assert table_of(grown).omitted == "not_by_seat"


def test_blocks_add_up_to_the_whole(monkeypatch):
    games = dealt(700, 3, draws=0.2, mirrors=True)
    whole = table_of(games)
    monkeypatch.setattr(reading, "TESTED", 300)
    parts = table_of(games)
    for ours, theirs in zip(whole.values, parts.values, strict=True):
        assert (ours.games, *ours.wins.bounds) == approx((theirs.games, *theirs.wins.bounds))
    assert [each.share for each in whole.matchups] == [each.share for each in parts.matchups]


@pytest.mark.parametrize("seats", [2, 4, 5])
def test_only_the_planted_values_stand_out(seats):
    strength = {"Dwarves": 3, "Elves": 0.3}
    table = table_of(dealt(3000, seats, strength=strength, first=2, draws=0.2))
    assert verdicts(table) == {"Dwarves": "strong", "Elves": "weak"}
    low, high = pairs(table)["Dwarves", "Elves"].share.bounds
    assert low < 0.905 < high  # 3 / 3.3, less a little for the first seat


def test_two_strong_values_are_named_and_not_the_three_others():
    table = table_of(dealt(3000, 4, strength={"Dwarves": 3, "Orcs": 3}))
    assert verdicts(table) == {"Dwarves": "strong", "Orcs": "strong"}


def test_a_value_is_not_blamed_for_its_seat():
    rng = np.random.default_rng(1)
    won = winners(rng, np.tile([4.0, 1], (4000, 1)))
    fixed = table_of(with_results(np.tile([0, 1], (4000, 1)), won))
    assert [each.tied_to for each in fixed.values] == ["seat", "seat"]
    values = deal(rng, 4000, 2, 5)
    swapped = (values[:, 1] == 0) & (rng.random(4000) < 0.8)
    values[swapped] = values[swapped, ::-1]
    uneven = table_of(with_results(values, won))
    humans = uneven.values[0]
    assert humans.wins.low > 0.7 and humans.from_seating == approx(0.24, abs=0.02)
    for table in (fixed, uneven):
        assert not table.standouts and not any(each.lopsided for each in table.matchups)


def test_a_change_to_a_seat_is_not_laid_to_the_value_that_mostly_sits_there():
    rng = np.random.default_rng(1)
    values = np.where(rng.random((2000, 1)) < 0.9, [0, 1], [1, 0])
    won = (winners(rng, np.tile([first, 1.0], (2000, 1))) for first in (1, 4))
    run = faction_run(*(with_results(values, each) for each in won))
    found = [c.metric for c in summarise(run.manifest, run.scan).comparisons if c.significant]
    assert "seat_wins.1" in found and not [name for name in found if name.startswith("tag")]


def test_a_value_is_not_blamed_for_its_bot():
    rng = np.random.default_rng(1)
    good = (np.arange(3000)[:, None] + np.arange(2)) % 2 == 0
    won, bots = winners(rng, np.where(good, 4.0, 1)), np.where(good, "good", "poor")
    tied = table_of(with_results(1 - good, won, bots=bots))
    assert [each.tied_to for each in tied.values] == ["bot", "bot"]
    values = np.where(good & (rng.random((3000, 1)) < 0.7), 0, deal(rng, 3000, 2, 5))
    uneven = table_of(with_results(values, won, bots=bots))
    assert uneven.values[0].wins.low > 0.65
    assert not uneven.standouts and not any(each.lopsided for each in uneven.matchups)


def test_even_needs_a_narrow_interval():
    few, many = (table_of(dealt(games, seed=2)).matchups for games in (300, 10_000))
    assert not any(each.even or each.lopsided for each in few)
    assert all(each.even for each in many)


def test_what_play_decides_gets_no_verdict():
    table = table_of(dealt(2000, strength={"Dwarves": 9}), origin="play")
    assert table.values[1].wins.low > 0.85
    assert not table.standouts and not any(each.lopsided for each in table.matchups)


def test_variants_are_compared_by_the_edge_which_draws_leave_alone():
    run = faction_run(
        dealt(2000), dealt(2000, draws=0.4, seed=2), dealt(2000, strength={"Orcs": 4})
    )
    summary = summarise(run.manifest, run.scan)
    found = [(c.variant, c.metric) for c in summary.comparisons if c.significant]
    assert [pair for pair in found if pair[0] == "v2" and "tag" in pair[1]] == []
    assert ("v3", "tag_edge.faction.Orcs") in found
    (table,) = json.loads(json.dumps(summary.to_json(), allow_nan=False))["variants"][2]["tags"]
    assert [each["value"] for each in table["values"] if each["verdict"]] == ["Orcs"]
    assert table["matchups"][0]["share"].keys() == {"value", "low", "high"}


def block(values, won):
    return Block(len(FIVE), values, won, *[np.full(values.shape, -1)] * 2, together=False)


@pytest.mark.parametrize(("seats", "mirrors"), [(2, False), (4, True)])
def test_equal_factions_seldom_give_a_finding(seats, mirrors):
    """With draws and a strong first seat."""
    rng, found = np.random.default_rng(1), 0
    for _ in range(400):
        weights = np.tile([3.0, 1, 1, 1][:seats], (500, 1))
        games = block(deal(rng, 500, seats, 5, mirrors), winners(rng, weights, draws=0.2))
        lopsided = abs(Swaps(games).z).max() > 3.023  # 5% over two families of ten tests
        found += lopsided or any(each.direction for each in judge_values(Jackknife(games), 2))
    assert found <= 20


def test_the_intervals_cover_with_mirrors_and_draws():
    """Each of two seats gets any of five values. Humans have 3 times the weight."""
    rng, covered = np.random.default_rng(1), np.zeros(3)
    wins = 0.8 * (1 / 5 * 1 / 2 + 4 / 5 * 3 / 4)
    for _ in range(1000):
        values, sums = deal(rng, 200, 2, 5, mirrors=True), TagSums(5, 2, together=False)
        sums.add(block(values, winners(rng, np.where(values == 0, 3.0, 1), draws=0.2)))
        samples = sums.wins(0), sums.edge(0), sums.pairs.sample((0, 1))
        for place, truth in enumerate([wins, wins - 0.4, 3 / 4]):
            low, high = samples[place].estimate().bounds
            covered[place] += low <= truth <= high
    assert (covered > 930).all() and (covered < 980).all()
