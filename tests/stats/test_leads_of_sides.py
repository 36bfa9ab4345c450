"""The metrics of leads with teams, shared wins and moves at once."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from sim.loading import load_game
from sim.report.prose.standing import what_to_do
from sim.stats.coin_toss import against_coin
from sim.stats.feedback import LATE_TEAMS, STREAKS
from sim.stats.snowballing import Snowballing
from sim.stats.standings import read_blocks
from sim.stats.summarise import summarise
from sim.studies.poor_standing import flaw_of, is_in_doubt
from sim.studies.trust_in_leads import seats_in, standing_fault
from sim.sweep.schema import LOWEST_WINS, SCORES, TEAMS, WINNERS
from tests.stats.made_up import made_up_run, measured, race, table
from tests.stats.played import holds, played

LEADS = "snowball volatility leader_wins.50 comebacks lead_changes dead_time".split()  # noqa: SIM905


@cache
def team_races():
    return load_game(str(Path(__file__).with_name("team_races.py")))


def raced(games=180, **rules):
    return played(team_races(), games, ["random"], **rules)


WITHOUT_FEEDBACK = [
    {"teams": "fixed", "twist": "team_capped", "goal": 60, "rounds": 99},
    {"teams": "random", "each_turn": True, "twist": "strong"},
    {"teams": "unequal", "own": True, "twist": "strong", "order": "at_once"},
    {"teams": "random", "own": True, "twist": "seat_capped", "goal": 30, "rounds": 99},
    {"teams": "random", "order": "by_team"},
    {"teams": "formed", "order": "at_once"},
    {"teams": "changed", "order": "at_once"},
    {"top_two": True},
    {"order": "at_once", "twist": "factions", "players": 6},
]


@pytest.mark.parametrize("rules", WITHOUT_FEEDBACK, ids=str)
def test_a_race_without_feedback_has_no_snowball(rules):
    found = raced(**rules).snowballing
    assert holds(found.snowball, 0)
    assert found.snowball.error < 0.03
    assert found.notes == [LATE_TEAMS] * (rules.get("teams") in ("formed", "changed"))


@pytest.mark.parametrize(
    "rules",
    [
        {"teams": "fixed"},
        {"teams": "random", "own": True, "order": "by_team"},
        {"teams": "unequal", "own": True, "order": "at_once"},
        {"top_two": True, "order": "at_once"},
    ],
    ids=str,
)
@pytest.mark.parametrize(("twist", "sign"), [("leader", 1), ("straggler", -1)])
def test_feedback_is_found_with_its_sign(rules, twist, sign):
    snowball = raced(120, twist=twist, **rules).sample("snowball")
    assert sign * snowball.value > 4 * snowball.error


def test_interest_of_a_tenth_is_a_snowball_of_a_tenth():
    snowball = raced(teams="unequal", twist="interest", order="at_once").sample("snowball")
    assert holds(snowball, 0.1)
    assert snowball.error < 0.015


def test_streaks_are_seen_through_when_a_round_is_one_go():
    found = raced(500, twist="missed_turn", order="at_once", rounds=10).snowballing
    assert holds(found.snowball, 0)
    assert found.notes == [STREAKS]


def in_teams(duels, sizes):
    """Each seat of these games becomes a team, of one of these sizes and in any seats."""
    rng, rows = np.random.default_rng(1), []
    for game in duels.iter_rows(named=True):
        sides = rng.permutation(np.repeat([0, 1], sizes[game["game"] % len(sizes)]))
        winners = [seat + 1 for seat, side in enumerate(sides) if side + 1 == game["winner"]]
        rows.append(
            {
                "turns": game["turns"],
                "ending": game["ending"],
                "standings": np.array(game["standings"])[:, sides].tolist(),
                WINNERS: winners,
                TEAMS: [("red", "blue")[side] for side in sides],
            }
        )
    return table(len(sides), **pl.DataFrame(rows).to_dict())


def test_two_teams_have_the_numbers_of_two_seats():
    duels = race(300, feedback=0.04, logs=False)
    alone, teams = measured(duels), measured(in_teams(duels, [(2, 2), (1, 3)]))
    for name in LEADS[1:]:
        assert teams.sample(name) == alone.sample(name) is not None
    assert teams.snowballing.prediction == alone.snowballing.prediction
    assert teams.snowballing.chance_curve == alone.snowballing.chance_curve
    assert (teams.snowballing.teams, teams.snowballing.last_seats_in) == (True, 2)


@pytest.mark.parametrize("whole", [False, True])
def test_two_teams_have_the_coin_toss_line_of_two_seats(whole):
    def duel(standings, rules):
        """A team is known by its standing, and level teams have even chances."""
        chances = [1 / (1 + 2 ** (max(standings) + min(standings) - 2 * s)) for s in standings]
        if whole:
            return chances
        level = len(set(standings)) == 1
        return [1 / len(chances) if level else c / chances.count(c) for c in chances]

    duels = race(100, steps=7, logs=False)
    alone, teams = (against_coin(g.lazy(), duel, None) for g in (duels, in_teams(duels, [(2, 2)])))
    assert teams == alone != []


@pytest.mark.parametrize(
    ("standings", "of_teams"),
    [
        ([[3, 2, 1], [3, 2, 0], [2, 2, None], [2, 0, None]], [[2, 1.5, 1, 1], [2, 2, 2, 0]]),
        ([[1, 2, 1], [3, 2, 3], [7, 2, None], [9, 0, None]], [[1, 3, 7, 9], [2, 2, 2, 0]]),
    ],
)
def test_a_team_neither_gains_nor_lags_by_a_partner_that_is_out(standings, of_teams):
    games = table(3, standings=[standings], **{TEAMS: [["a", "b", "a"]], WINNERS: [[1, 3]]})
    (block,) = read_blocks(games.lazy(), 1, 3, 3)
    assert block.standings.tolist() == of_teams


def led_by_seat_1(winners):
    standings = [[[0, 0, 0], *[[3, 2, 1]] * 4]] * len(winners)
    return table(3, standings=standings, ending=["ahead"] * len(winners), **{WINNERS: winners})


def test_a_shared_win_counts_at_its_share():
    games = measured(led_by_seat_1([[1], [1, 2], [1, 3], [2]] * 20))
    assert games.sample("leader_wins.50").value == (1 + 1 / 2 + 1 / 2) / 4
    assert games.sample("comebacks").value == 1 / 2 / 4
    chances = [p.chance.value for p in games.snowballing.chance_curve if p.phase == 50]
    assert chances == [1 / 8, 3 / 8, 4 / 8]


def test_where_two_always_win_a_standing_can_be_perfect_and_dead_time_has_no_value():
    found = measured(led_by_seat_1([[1, 2]] * 80)).snowballing
    assert (found.prediction.skill.value, found.dead_time) == (pytest.approx(1), None)


@pytest.mark.parametrize(
    ("seats", "result"), [(2, {TEAMS: ["all", "all"]}), (1, {SCORES: [5.0], LOWEST_WINS: False})]
)
def test_one_side_has_no_leader_and_no_notes(seats, result):
    result = {name: [value] * 40 for name, value in result.items()}
    games = table(seats, standings=[[[0] * seats, list(range(seats))]] * 40, **result)
    found = measured(games)
    assert found.snowballing == Snowballing(one_side=True)
    assert (flaw_of(found), is_in_doubt(found)) == (None, False)
    run = made_up_run({"only": games})
    assert standing_fault(summarise(run.manifest, run.scan).variants[0]) is None


def test_a_score_that_should_be_low_is_an_upside_down_standing():
    games = raced(100, teams="fixed", order="at_once", lowest_wins=True)
    summary = summarise(games.manifest, games._scan)
    assert (standing_fault(summary.variants[0]), seats_in(summary.variants)) == ("upside down", 2)
    advice = what_to_do(summary, "upside down")
    assert "a team’s standing" in advice and "The lowest score wins this game, so put" in advice
