"""`settled` with teams, shared wins, one side and scores."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import multivariate_normal, norm

from sim.report.prose.decided import when_decided, why_not_measured
from sim.stats.settled import fair_race, race_to_target
from sim.stats.summarise import summarise
from sim.studies.trust_in_leads import trusted
from sim.sweep.schema import TEAMS
from tests.stats.made_up import made_up_run, table
from tests.stats.played import holds, played, written

# Four turns, and then a number from 0 to 3 names the result. It is dealt face up, or drawn last.
GAME = """
    class Rules(GameRules):
        players: int = variant(4, doc="Four.")
        dealt: bool = variant(False, doc="Whether the deal decides.")
    class State(GameState):
        team: list[str]
        fate: int = 0
    def deal(state, rng, teams):
        state.team = rng.sample(teams, 4)
        set_teams(state, state.team)
    def start(state, rules, rng):
        state.fate = rng.randrange(4)
        {start}
    def legal_moves(state, rules): return ["wait"]
    def apply(state, rules, move, rng):
        end_turn(state)
        if state.turns == 1: {later}
        if state.turns == 4:
            fate = state.fate if rules.dealt else rng.randrange(4)
            {end}
"""
HIDDEN = """
    def redraw(state, rules, seat, rng):
        own = state.team.pop(seat)
        rng.shuffle(state.team)
        state.team.insert(seat, own)
        set_teams(state, state.team)
"""
PAIRS, WOLF = "deal(state, rng, list('aabb'))", "deal(state, rng, list('abbb'))"
BY_NAME = "finish(state, state.team.index('ab'[fate > 0]))"
COOP = "set_teams(state, ['all'] * 4)"
KINDS = {
    "fixed teams": {"start": "set_teams(state, list('abab'))"},
    "random teams": {"start": PAIRS},
    "unequal teams": {"start": WOLF},
    "hidden teams": {"start": WOLF, "end": BY_NAME, "more": HIDDEN},
    "names from a pool": {"start": "deal(state, rng, rng.sample('abcd', 2) * 2)"},
    "shared wins": {"end": "finish(state, [fate, (fate + 1) % 4])"},
    "co-op": {"start": COOP, "end": "finish(state, 0 if fate else NOBODY)"},
    "score": {"start": COOP, "end": "finish_by_score(state, [fate] * 4)"},
}


def game(folder, start="", later="pass", end="finish(state, fate)", more=""):
    return written(folder, GAME.format(start=start, later=later, end=end) + more)


def settled(games):
    return [games.sample(f"settled.{phase}") for phase in (0, 25, 50, 75)]


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_0_if_the_end_decides_and_1_if_the_deal_does(tmp_path, kind):
    loaded = game(tmp_path, **KINDS[kind])
    late = settled(played(loaded, 300, ["random"], twins=True))
    assert all(holds(each, 0) and each.error < 0.1 for each in late)
    early = settled(played(loaded, 30, ["random"], twins=True, dealt=True))
    assert [each.value for each in early] == [1] * 4


def test_teams_that_form_in_play_are_no_part_of_the_result(tmp_path):
    late = settled(played(game(tmp_path, later=PAIRS), 200, ["random"], twins=True))
    assert all(holds(each, 0) and each.error < 0.09 for each in late)


def test_a_declarer_who_always_wins_is_settled_once_it_is_known_who_declares(tmp_path):
    loaded = game(tmp_path, later=WOLF, end="finish(state, state.team.index('a'))")
    deal, *later = settled(played(loaded, 200, ["random"], twins=True))
    assert holds(deal, 0) and [each.value for each in later] == [1] * 3


def summary_of(loaded, games=60, **rules):
    found = played(loaded, games, ["random"], twins=True, **rules)
    return summarise(found.manifest, found._scan)


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"start": WOLF, "end": "finish(state, state.team.index('a'))"}, "the same team won"),
        ({"start": COOP, "end": "finish(state, NOBODY)"}, "the players lost every game"),
        ({"start": COOP, "end": "finish_by_score(state, [7] * 4)"}, "the same score"),
        (
            {"start": COOP, "end": "finish(state, 0 if rng.random() < 0.03 else NOBODY)"},
            "nearly all",
        ),
    ],
)
def test_with_nothing_to_decide_there_is_a_reason(tmp_path, parts, reason):
    assert reason in why_not_measured(summary_of(game(tmp_path, **parts)))[0]


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("fixed teams", "a fair race for two"),
        ("random teams", "which team wins"),
        ("co-op", "whether the players win or lose"),
        ("score", "whether the score is in the better half"),
    ],
)
def test_the_words_fit_the_game(tmp_path, kind, words):
    summary = summary_of(game(tmp_path, **KINDS[kind]))
    text = str(when_decided(summary, summary.variants[0]))
    assert words in text and ("leader" in text) == ("teams" in kind)


def test_a_rarer_win_is_not_told_as_a_later_decision():
    """Both variants are the same steady race, to a target that is even or far off."""
    rng = np.random.default_rng(1)
    steps, fresh = rng.standard_normal((2, 8000, 4))
    totals = [steps[:, :fork].sum(axis=1) + fresh[:, fork:].sum(axis=1) for fork in range(5)]

    def variant(target):
        *twins, won = (total > target for total in totals)
        games = table(
            1, winner=pl.Series(won * 1).replace(0, None), **{TEAMS: [["all"]] * len(won)}
        )
        return games.with_columns(twin_winners=pl.Series(np.transpose(twins).astype(int).tolist()))

    run = made_up_run({"even": variant(0), "hard": variant(3.5)})
    summary = summarise(run.manifest, run.scan)
    found = [
        [c.metric for c in s.comparisons if c.significant] for s in (summary, trusted(summary))
    ]
    assert "settled.75" in found[0] and "settled.75" not in found[1]


def test_the_line_of_a_race_to_a_target():
    assert race_to_target(25, 0.5) == pytest.approx(fair_race(25))
    both = multivariate_normal(cov=[[1, 0.75], [0.75, 1]]).cdf([norm.ppf(0.1)] * 2)
    assert race_to_target(75, 0.1) == pytest.approx((both - 0.01) / 0.09, abs=1e-3)
    assert [race_to_target(at, 0.9) for at in (0, 100)] == pytest.approx([0, 1])
