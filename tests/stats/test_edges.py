"""The edges of seats, teams, bots and the first player, where there is none and where there is."""

from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest

from sim.engine.contract.result import Result
from sim.stats.summarise import BOTS_TOGETHER, summarise
from sim.stats.turn_order import NO_FIRST, SAME_TEAM_FIRST, TEAM_FOR_TEAM, TurnOrder
from tests.stats.made_up import made_up_run, measured, results

PAIRS, HUNT, COURT = tuple("abab"), tuple("fhhh"), tuple("kkrj")


def dealt(teams):
    return sorted(set(permutations(teams)))


def chances(lineups, starts, wins):
    """Of each first mover and result. `starts` and `wins` give weights, which need not add up."""
    found = Counter()
    for teams, first in product(lineups, range(1, 5)):
        for team, chance in wins(teams, first).items():
            winners = tuple(seat for seat in range(1, 5) if teams[seat - 1] == team)
            found[first, Result(winners, "ahead", teams)] += starts(teams, first) * chance
    return +found


def by_lot(teams, first):
    return 1


def seat_1(teams, first):
    return first == 1


def fox_by_a_coin(teams, first):
    return 3 if teams[first - 1] == "f" else 1


def fox_wins(tenths, bonus=0):
    def wins(teams, first):
        fox = tenths + bonus * (teams[first - 1] == "f")
        return {"f": fox, "h": 10 - fox}

    return wins


def summary_of(counts, times=50, bots=None):
    """Of games in exactly these proportions."""
    firsts, ends = zip(*list(counts.elements()) * times, strict=True)
    more = {"bots": [list(bots)] * len(ends)} if bots else {}
    games = results(
        [e.winners for e in ends], 4, [e.teams for e in ends], None, False, firsts, **more
    )
    run = made_up_run({"only": games})
    run.manifest.variants[0].rotate = False
    return summarise(run.manifest, run.scan)


def real(edges):
    return {getattr(each, "name", 0) or each.seat for each in edges if each.significant}


def test_fixed_teams_have_edges_in_place_of_their_seats():
    uneven = summary_of(chances([PAIRS], seat_1, lambda *_: {"a": 7, "b": 3}))
    assert uneven.seat_edges == uneven.order_edges == [] and real(uneven.team_edges) == {"a", "b"}
    a = uneven.team_edges[0]
    assert (a.share.value, a.par, a.edge.value, a.games) == pytest.approx((0.7, 0.5, 0.2, 500))
    assert uneven.variants[0].value("first_player_edge") == pytest.approx(0.2)
    even = summary_of(chances([PAIRS], by_lot, lambda *_: {"a": 1, "b": 1}))
    assert even.order_edges == [] and not real(even.team_edges)


def test_dealt_teams_keep_the_edges_of_their_seats():
    fair = summary_of(chances(dealt(HUNT), by_lot, fox_wins(8)), 5)
    assert [each.edge.value for each in fair.seat_edges + fair.order_edges] == pytest.approx(
        [0] * 8
    )
    assert real(fair.team_edges) == {"f", "h"} and not fair.variants[0].outcomes.equal_teams
    lucky = summary_of(chances(dealt(PAIRS), seat_1, lambda t, _: {"a": 1, "b": 1, t[2]: 3}))
    assert 3 in real(lucky.seat_edges) and not real(lucky.team_edges)
    assert lucky.seat_edges[2].edge.value == pytest.approx(3 / 4 / 2 - 1 / 4)


def test_a_seat_that_is_always_the_fox_has_no_par():
    lineups = [("f", *rest) for rest in dealt("hhj")]
    assert summary_of(chances(lineups, by_lot, fox_wins(5)), 1).seat_edges == []


UNEQUAL = {
    "fixed teams, started by lot": ([HUNT], by_lot),
    "dealt teams, started by seat 1": (dealt(HUNT), seat_1),
    "a coin says which team starts": (dealt(HUNT), fox_by_a_coin),
}


@pytest.mark.parametrize("kind", UNEQUAL)
@pytest.mark.parametrize("bonus", [0, 2])
def test_moving_first_is_worth_what_it_adds_to_a_team(kind, bonus):
    """By lot, the first player gains 1/4 × bonus as the fox; an average seat, −1/8 × bonus."""
    summary = summary_of(chances(*UNEQUAL[kind], fox_wins(7, bonus)), 10)
    only, coin = summary.variants[0], "coin" in kind
    assert only.value("first_player_edge") == pytest.approx(3 / 8 * bonus / 10, abs=1e-12)
    assert (TEAM_FOR_TEAM in only.notes) == coin and summary.order_edges == []


def test_with_equal_dealt_teams_it_is_the_first_teams_share_above_a_half():
    counts = chances(dealt(PAIRS), by_lot, lambda t, first: {"a": 2, "b": 2, t[first - 1]: 3})
    assert TurnOrder(4, counts).edge().value == pytest.approx(3 / 5 - 1 / 2)


@pytest.mark.parametrize("lineups", [[HUNT], dealt(HUNT), dealt("ffhh")], ids=len)
def test_a_team_that_always_starts_leaves_no_first_players_edge(lineups):
    counts = chances(lineups, lambda teams, first: teams[first - 1] == "f", fox_wins(8))
    summary = summary_of(counts, 5)
    (only,) = summary.variants
    assert only.metrics["first_player_edge"] is None and summary.order_edges == []
    assert SAME_TEAM_FIRST in only.notes and only.idle["first_player_edge"] == SAME_TEAM_FIRST


def test_a_first_move_at_once_has_no_first_player():
    games = measured(results([[1], [2]], 2, first_mover=[None, None]))
    assert games.sample("first_player_edge") is games.sample("order_wins.1") is None
    assert games.why_idle("first_player_edge") == NO_FIRST


@pytest.mark.parametrize(
    ("counts", "truth"),
    [
        (chances([HUNT], fox_by_a_coin, fox_wins(1)), 0),
        (chances([HUNT], by_lot, fox_wins(3, 2)), 3 / 40),
        (chances([COURT], by_lot, lambda *_: {"k": 6, "r": 3, "j": 1}), 0),
    ],
)
def test_the_first_players_interval_covers(counts, truth):
    weights = np.array(list(counts.values())) / counts.total()
    runs = np.random.default_rng(1).multinomial(400, weights, 500).tolist()
    found = (TurnOrder(4, +Counter(dict(zip(counts, run, strict=True)))).edge() for run in runs)
    covered = [low <= truth <= high for low, high in (each.estimate().bounds for each in found)]
    assert 0.93 < np.mean(covered) < 0.985


def test_bots_that_go_round_are_held_to_their_share_of_the_seats():
    def summary(wins_of_a):
        seatings = [np.roll(list("abbb"), game).tolist() for game in range(400)]
        winners = [[(game + (game >= wins_of_a)) % 4 + 1] for game in range(400)]
        run = made_up_run({"only": results(winners, bots=seatings)})
        return summarise(run.manifest, run.scan)

    assert not real(summary(100).bot_edges)
    a, b = summary(160).bot_edges
    assert (a.par, a.edge.value, b.par, b.edge.value) == pytest.approx((0.25, 0.15, 0.75, -0.15))
    assert a.significant and not a.confounded


def test_bots_that_stay_in_their_teams_have_no_edge_of_their_own():
    counts = chances([PAIRS], seat_1, lambda *_: {"a": 7, "b": 3})
    apart, mixed = summary_of(counts, bots="xyxy"), summary_of(counts, bots="xxyy")
    assert apart.bot_edges == [] and apart.team_edges[0].confounded
    assert BOTS_TOGETHER in mixed.variants[0].notes and BOTS_TOGETHER not in apart.variants[0].notes
