"""What the report says, and leaves unsaid, when leads cannot be trusted."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
import pytest

from sim.loading import load_game
from sim.report.csv import csv_bytes
from sim.report.figures import effects, grid, leads
from sim.report.pages.sections import change_by_change
from sim.report.prose import explanations, headline
from sim.report.prose.cautions import cautions
from sim.report.prose.description import describe_variant
from sim.report.prose.findings import findings, non_findings
from sim.report.prose.interactions import independent, interactions
from sim.report.prose.trainings import who_played
from sim.stats.summarise import summarise
from sim.studies.trust_in_leads import standing_fault
from tests.report.runs import measured, only, printed, said, summary_of
from tests.stats.made_up import made_up_grid, made_up_run, race

ON_LEADS = re.compile("snowball|a lead|the lead|leader|comeback|swing|decided|dead time", re.I)


def looping(seed=2, feedback=0.06, **options):
    return race(600, steps=(30, 40), feedback=feedback, seed=seed, logs=False, **options)


def fair(seed=1, **options):
    return looping(seed, 0.0, **options)


def won_by_lot(games):
    """The same standings, but they have nothing to do with the result."""
    winners = np.random.default_rng(0).integers(1, 3, len(games))
    return games.with_columns(
        winner=pl.Series(winners).cast(games.schema["winner"]),
        ending=pl.lit("ahead").cast(games.schema["ending"]),
    )


def lowest_wins(games):
    return games.with_columns(winner=(3 - pl.col("winner")).cast(games.schema["winner"]))


FAULTS = {"barely predicts the winner": won_by_lot, "is upside down": lowest_wins}


@cache
def pair(fault, both):
    spoil = FAULTS[fault]
    return summary_of(old=spoil(fair()) if both else fair(), new=spoil(looping()))


def change_lines(summary):
    return said(each for block in change_by_change(summary) for each in block.statements)


def test_a_sound_standing_gives_findings_on_leads():
    summary = summary_of(old=fair(), new=looping())
    assert len([line for line in said(findings(summary, 20)) if ON_LEADS.search(line)]) >= 3
    assert not any("standing" in line for line in said(cautions(summary)))
    assert "Snowball" in printed(summary)


@pytest.mark.parametrize("both", [False, True])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_standing_at_fault_on_either_side_gives_no_finding_and_no_all_clear(fault, both):
    summary = pair(fault, both)
    assert any(each.significant for each in summary.comparisons if each.metric == "snowball")
    lines = said(findings(summary, 20) + non_findings(summary))
    lines += said(describe_variant(summary, summary.variant("new")))
    assert [line for line in lines if ON_LEADS.search(line)] == []
    assert [line for line in change_lines(summary) if ON_LEADS.search(line) or fault in line] == [
        f"Leads are not compared, as the standing {fault}{'' if both else ' with new'}."
    ]
    (warning,) = [line for line in said(cautions(summary)) if ON_LEADS.search(line)]
    assert warning.startswith(f"The standing {fault} {'in both variants' if both else 'with new'}.")


def test_a_standing_that_is_upside_down_is_told_how_to_be_mended():
    summary = pair("is upside down", True)
    assert "minus sign" in only(said(cautions(summary)), "upside down")
    assert "barely" not in printed(summary) + " ".join(explanations.standing(summary))
    assert csv_bytes(summary).rstrip().endswith(b",upside down")


def test_a_few_games_that_cannot_vouch_for_the_standing_give_no_verdict():
    summary = summary_of(few=won_by_lot(looping().head(40)))
    (each,) = summary.variants
    assert standing_fault(each) == "unproven" and each.metrics["snowball"].low > 0.03
    assert not any(map(ON_LEADS.search, said(describe_variant(summary, each))))
    assert only(said(cautions(summary)), "has not been shown to predict the winner")


def test_the_headline_table_and_figures_leave_out_leads_at_fault():
    def snowballs(summary):
        columns = [c for c in headline.main_columns(summary) if c.info.name == "snowball"]
        return [cell.value for column in columns for cell in column.cells]

    one, both = (pair("barely predicts the winner", both) for both in (False, True))
    assert [value == "–" for value in snowballs(one)] == [False, True]
    assert snowballs(both) == [] and leads.lead_changes(both) is None
    assert [each.name for each in leads.with_leads(one)] == ["old"]
    assert all(info.group != "snowballing" for info in effects._metrics(effects._compared(one)))


def test_a_grid_has_no_effect_interaction_or_flip_on_a_standing_at_fault():
    def grid_of(spoil):
        def play(index, loop, other, bots):
            feedback = (0.06 if bots == "a" else -0.06) * (loop == other == "on")
            games = looping(index, feedback)
            return spoil(games) if feedback else games

        axes = {"loop": ["off", "on"], "other": ["off", "on"], "bots": ["a", "b"]}
        run = made_up_grid(axes, play)
        return summarise(run.manifest, run.scan)

    def told(summary):
        warnings = [each for each in cautions(summary) if "flips" in each.claim]
        kinds = findings(summary, 20), [each.statement for each in interactions(summary)], warnings
        return [any(map(ON_LEADS.search, said(kind))) for kind in kinds]

    assert told(grid_of(lambda games: games)) == [True] * 3
    spoilt = grid_of(won_by_lot)
    assert told(spoilt) == [False] * 3
    assert not ON_LEADS.search(" ".join(said(independent(spoilt))))
    assert grid._mean(spoilt, spoilt.variants[-1:], "snowball") is None


def test_more_players_are_not_said_to_make_leaders_or_comebacks_win_less():
    summary = summary_of(two=fair(), five=fair(2, seats=5))
    real = {each.metric for each in summary.comparisons if each.significant}
    assert {"leader_wins.50", "comebacks"} <= real
    assert not any("leader" in line or "comebacks" in line for line in said(findings(summary, 20)))
    assert "At halfway 5 seats are in against 2" in only(change_lines(summary), "comebacks")


def test_comebacks_are_not_more_common_because_fewer_seats_are_left():
    def with_two_out(games):
        """Two seats that never win are out from the start."""
        two_more = pl.element().list.concat(pl.lit([None, None], pl.List(pl.Float64)))
        standings = pl.col("standings").list.eval(two_more).cast(games.schema["standings"])
        return games.with_columns(standings=standings, bots=pl.lit(["scripted"] * 4))

    run = made_up_run({"all in": fair(seats=4), "eating": with_two_out(fair(2))})
    run.tables["eating"] = run.tables["eating"].with_columns(points=pl.lit([0] * 4))
    summary = summarise(run.manifest, run.scan)
    assert "comebacks" in {each.metric for each in summary.comparisons if each.significant}
    assert not any("leader" in line or "comebacks" in line for line in said(findings(summary, 20)))
    assert "At halfway 2 seats are in against 4" in only(change_lines(summary), "comebacks")
    described = said(describe_variant(summary, summary.variant("eating")))
    assert only(described, "On average 2 seats are still in then, and the last of them wins")


def test_a_steady_edge_is_not_told_as_a_snowball():
    lines = said(findings(summary_of(fair=fair(), tilted=fair(2, edge=0.1)), 20))
    assert only(lines, "first player") and not any("snowball" in line for line in lines)


def test_a_leader_who_wins_more_often_among_more_players_is_a_finding():
    summary = summary_of(two=fair(), three=looping(feedback=0.2, seats=3))
    assert only(said(findings(summary, 20)), "three lets the leader at halfway win more often")


def test_a_standing_without_words_is_not_explained_by_itself(tmp_path):
    (path := tmp_path / "unnamed.py").write_text(UNNAMED_GAME)
    summary = pair("barely predicts the winner", True)
    game = summary.manifest.game.model_copy(update={"standing": load_game(str(path)).standing})
    unnamed = replace(summary, manifest=summary.manifest.model_copy(update={"game": game}))
    assert "The standing is points scored." in only(said(cautions(summary)), "barely")
    assert "game's standing" not in " ".join(
        said(cautions(unnamed)) + explanations.standing(unnamed)
    )


def test_a_snowball_that_may_be_0_is_not_said_to_grow_or_shrink():
    line = only(said(findings(measured("pair"), 20)), "snowball")
    assert re.search(r"a lead changes by \+\d\.\d% a step against \S+% with base", line)


UNNAMED_GAME = """
from sim.engine import GameRules, GameState, finish
class Rules(GameRules): pass
class State(GameState): pass
def start(state, rules, rng): pass
def legal_moves(state, rules): return [0]
def apply(state, rules, move, rng): finish(state, 0)
def standing(state, rules, seat): return 0
"""


def test_trainings_are_said_to_differ_in_leads_only_where_the_standing_is_sound():
    def told(index):
        summary = pair("barely predicts the winner", False)
        each = replace(summary.variants[index], trainings_differ={"lead_changes": 3.0})
        return said(who_played(replace(summary, variants=[each])))

    assert "clearly differ in lead changes" in told(0)[0] and told(1) == []
