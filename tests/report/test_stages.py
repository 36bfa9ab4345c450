"""A fair race is no other race because its "halfway" is rounded to another turn."""

import re
from functools import cache

import numpy as np
import polars as pl
import pytest

from sim.report.prose.findings import findings
from sim.stats.stages import in_a_fair_race
from sim.stats.summarise import summarise
from sim.studies.trust_in_leads import trusted
from tests.commands import as_json
from tests.report.runs import only, said, summary_of
from tests.stats.made_up import made_up_grid, table
from tests.studies.claims.made_up import claim, write

STAGED = re.compile("settled|leader_wins|comebacks")
RACE = """
from sim.engine import *
class Rules(GameRules):
    turns: int = variant(4, doc="How long it is.")
class State(GameState):
    lead: float
def start(state, rules, rng): state.mover = 0
def legal_moves(state, rules): return ["go"]
def standing(state, rules, seat): return -state.lead if seat else state.lead
def apply(state, rules, move, rng):
    state.lead += rng.gauss(0, 1)
    end_turn(state)
    if state.turns == rules.turns:
        finish(state, int(state.lead < 0))
"""


@cache
def race(turns, seats=2, first_turn=1, seed=0, games=8000):
    """Every seat takes a normal step in each turn. `first_turn` scales the first."""
    rng = np.random.default_rng([turns, seats, seed])
    steps = rng.normal(size=(games, turns, seats))
    scale = np.array([first_turn] + [1] * (turns - 1))[:, None]

    def winners(kept):
        fresh = rng.normal(size=(games, turns - kept, seats))
        return 1 + (np.hstack([steps[:, :kept], fresh]) * scale).sum(axis=1).argmax(axis=1)

    standings = np.hstack([np.zeros((games, 1, seats)), (steps * scale).cumsum(axis=1)])
    twins = np.column_stack([winners(stage * turns // 100) for stage in (0, 25, 50, 75)])
    made = table(seats, winner=winners(turns), turns=[turns] * games)
    return made.with_columns(
        standings=pl.Series(standings).cast(made.schema["standings"]),
        twin_winners=pl.Series(twins.tolist()),
    )


def real(tests):
    return {each.metric for each in tests if each.significant and STAGED.match(each.metric)}


@pytest.mark.parametrize("turns", [3, 4, 7])
def test_the_fair_races_are_those_that_are_played(turns):
    (found,) = summary_of(a=race(turns)).variants
    for metric in ("settled.25", "settled.50", "leader_wins.50", "leader_wins.75", "comebacks"):
        expected = in_a_fair_race(metric, found.lengths, found.snowballing.steps)
        assert found.value(metric) == pytest.approx(expected, abs=0.025), metric


@pytest.mark.parametrize("other", [{"turns": 3}, {"turns": 5}, {"turns": 4, "seats": 6}])
def test_fair_races_do_not_differ_in_when_they_are_decided(other):
    summary = summary_of(old=race(4), new=race(**other))
    assert any(metric.startswith("settled") for metric in real(summary.comparisons))
    assert real(trusted(summary).comparisons) == set()


@pytest.mark.parametrize("turns", [3, 4])
def test_a_first_turn_that_decides_is_found_at_any_length(turns):
    summary = summary_of(old=race(5), new=race(turns, first_turn=6))
    assert {"settled.50", "leader_wins.50", "comebacks"} <= real(trusted(summary).comparisons)
    assert only(said(findings(summary, 20)), "new settles more of the result")


def test_two_rules_that_set_the_length_have_no_effect_and_do_not_interact():
    def games(index, base, extra):
        return race(int(base) + int(extra), seed=index)

    run = made_up_grid({"base": ["2", "3"], "extra": ["0", "1"]}, games)
    summary = summarise(run.manifest, run.scan)
    assert real(summary.interactions) and real(summary.effects)
    assert real([*trusted(summary).interactions, *trusted(summary).effects]) == set()


def test_a_claim_is_told_that_the_lengths_make_the_difference(tmp_path):
    (game := tmp_path / "race.py").write_text(RACE)
    versus = "rules = {{turns = 4}}; versus = {{turns = {}}}; higher_by = 0.01"
    claims = (
        claim("rounded", 'metric = "leader_wins.75"; ' + versus.format(2)),
        claim("alike", 'metric = "leader_wins.50"; ' + versus.format(2).replace("0.01", "0.2")),
    )
    path = write(tmp_path, *claims, head='bots = "random"; budget = 1500', game=game)
    options = ("--quick", "--workers", 1, "--no-report", "--out", tmp_path / "run")
    rounded, alike = (each["checks"][0] for each in as_json("claims", path, *options)["claims"])
    assert only(rounded["notes"], "That alone can make this difference")
    assert (alike["verdict"], alike["notes"]) == ("refuted", [])
