"""What the report on people's games says, where the truth is known."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binom

import sim
from sim.engine.contract.result import Result
from sim.stats.few_games import Wins, games_to_see, lead
from sim.stats.pace_fit import Go, time_goes
from sim.studies.played.judging import score
from tests.commands import as_json, refusal, rulesweep
from tests.played.people import sit


def meetings(folder):
    return as_json("report", folder, "--no-report")["bots"]


def test_an_equal_player_in_the_better_seat_is_no_finding():
    (met,) = meetings(sit(40))
    assert met["score"]["low"] > 0.5
    assert met["par"]["low"] < 0.8 < met["par"]["high"]
    assert met["verdict"] == "unclear"


def test_better_and_worse_people_are_found():
    sit(12, pick=0)
    found = meetings(sit(12, seats=["1"], bots="loser", seed="2"))
    assert [(met["bot"], met["verdict"]) for met in found] == [
        ("scripted", "worse"),
        ("loser", "unclear"),  # in the first seat, it too wins against itself
    ]
    (met,) = meetings(sit(6, seats=["2"], bots="loser", out=Path("second")))
    assert (met["unaided"]["won"], met["verdict"]) == (6, "better")


def test_games_that_were_left_aided_or_dealt_before_count_apart():
    how = {"seats": ["2"], "bots": "random"}
    sit(20, **how, seed="1")
    sit(2, **how, seed="1")
    sit(3, **how, seed="2", undos=1)
    (met,) = meetings(sit(4, **how, seed="3", moves=2))
    assert [sum(met[kind].values()) for kind in ("unaided", "aided")] == [20, 5]
    assert met["left"] == 4


def test_losses_that_were_left_may_undo_a_finding():
    sit(20, pick=0)
    assert meetings(sit(60, seed="2", moves=1))[0]["verdict"] == "seems_worse"


def test_people_among_themselves_get_no_verdict():
    report = as_json("report", sit(3, seats=["1,2"], pick=0), "--no-report")
    assert (report["bots"], report["among_people"][0]["wins"]) == ([], [3, 0])


@pytest.mark.parametrize(
    ("winners", "teams", "people", "part"),
    [
        ((2,), "", [1, 2], 1),
        ((1, 3), "", [1], 1 / 2),
        ((), "", [1], 1 / 4),
        ((1, 3), "abab", [3], 1),
        ((), "abab", [1, 3], 1 / 2),
        ((), "aaaa", [1], 0),
        ((1, 2, 3, 4), "aaaa", [1], 1),
    ],
)
def test_the_peoples_part_of_a_win(winners, teams, people, part):
    assert score(Result(winners, "finished", tuple(teams)), people, 4) == part


def chance_of_a_finding(games, share, par):
    gaps = [lead(Wins(won, games), Wins(par * 1e6, 1e6)) for won in range(games + 1)]
    return sum(binom.pmf(n, games, share) for n, gap in enumerate(gaps) if gap.low * gap.high > 0)


@pytest.mark.parametrize("par", [0.1, 0.25, 0.5, 0.8])
def test_equals_rarely_get_a_finding_and_the_games_said_to_be_needed_suffice(par):
    assert max(chance_of_a_finding(games, par, par) for games in (1, 3, 8, 30)) <= 0.05
    better = par + 0.1 if par <= 0.5 else par - 0.1
    assert 0.75 < chance_of_a_finding(games_to_see(0.1, par), better, par) < 0.9


def made_up(rng, games, doublings=(1, 2, 3, 5), turn=3.0, choice=0.8, goes=25):
    """Each game has a person of its own."""
    made = []
    for game in range(games):
        person, work = rng.lognormal(-0.045, 0.3), rng.choice(doublings, goes)
        seconds = person * (turn + choice * work) * rng.lognormal(-0.125, 0.5, goes)
        made += [Go(game, 1, 1, *each, 1) for each in zip(work, seconds, strict=True)]
    return made


def test_the_fit_recovers_a_planted_pace_and_its_intervals_cover():
    rng = np.random.default_rng(1)
    fits = [time_goes(made_up(rng, 6)).fit for _ in range(60)]
    for name, truth in (("turn", 3), ("choice", 0.8), ("decision_spread", 0.5)):
        found = [getattr(fit, name) for fit in fits]
        assert np.mean([each.value for each in found]) == pytest.approx(truth, rel=0.08)
        assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.88


def test_the_interval_covers_where_options_take_no_time():
    rng = np.random.default_rng(4)
    fits = [time_goes(made_up(rng, 6, turn=8, choice=0)).fit for _ in range(40)]
    assert np.mean([fit.choice.low == 0 for fit in fits]) >= 0.88


def test_a_walk_away_is_left_out():
    goes = made_up(np.random.default_rng(2), 4)
    timing = time_goes([*goes, Go(0, 1, 1, 2, 400, 1)])
    assert (timing.breaks, timing.fit.table) == ([400], time_goes(goes).fit.table)


def test_equal_options_give_only_a_scale_and_few_moves_or_games_less():
    rng = np.random.default_rng(3)
    fit = time_goes(made_up(rng, 30, doublings=[1])).fit
    assert (fit.apart, fit.turn.low) == (False, None)
    assert fit.turn.value + fit.choice.value == pytest.approx(fit.seconds_a_go.value, abs=0.001)
    assert fit.seconds_a_go.low < 3.8 < fit.seconds_a_go.high
    assert time_goes(made_up(rng, 2)).fit.seconds_a_go.low is None
    assert time_goes(made_up(rng, 1, goes=19)).fit is None


def test_a_sweep_at_the_fitted_pace_thinks_as_long_as_the_people_did():
    folder = sit(12, seats=["1,2"])
    games = sim.open_run(folder).games()["moves"].to_list()
    minutes = np.mean([sum(move["seconds"] for move in moves) for moves in games]) / 60
    sweep = ("sweep", "uneven.py", "--games", 200, "--workers", 1, "--no-report", "--out", "swept")
    summary = as_json(*sweep, "--pace", folder, "--pace", "slow", "--pace", "person_spread=0")
    thinking = summary["variants"][0]["table_time"]["breakdown"]["thinking"]
    assert thinking == pytest.approx(minutes, rel=0.03)
    assert (summary["pace"]["move"], summary["pace"]["timed_moves"]) == (3, 96)
    said = " ".join(rulesweep("report", "swept", "--no-report", "--pace", folder).stdout.split())
    assert "96 moves of 12 played games" in said
    changed = as_json("report", "swept", "--no-report", "--pace", folder, "--pace", "turn=1")
    assert changed["pace"]["timed_moves"] is None
    assert "games of bots" in refusal(*sweep, "--pace", "swept")
    assert "too few timed moves" in refusal(*sweep, "--pace", sit(1, out=Path("short")))


def test_the_pages_have_the_findings_the_figures_and_the_replays():
    page = sim.open_run(folder := sit(6)).report().read_text()
    assert "6 unaided games cannot tell" in page and "very few games" in page
    assert page.count('class="replay"') == 3 and "picks <b>" not in page
    assert len(list(folder.glob("figures/*.png"))) == 2
    assert "timed_moves = 24" in (folder / "report.md").read_text()
