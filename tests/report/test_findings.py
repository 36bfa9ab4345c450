from dataclasses import replace

import pytest

from sim.report.prose.cautions import cautions, partial_run
from sim.report.prose.description import describe_variant
from sim.report.prose.findings import findings, non_findings
from sim.report.prose.interactions import interactions
from sim.stats import metrics
from sim.stats.samples import share
from sim.stats.summarise import summarise
from tests.report.runs import lasting, measured, only, said, summary_of
from tests.stats.made_up import made_up_grid, made_up_run, race, table


def test_a_change_of_length_is_one_sentence_with_both_values_and_the_interval():
    # Each mean has a standard error of 5 / 20, so their difference is known to 0.69.
    assert said(findings(summary_of(old=lasting(20, 30), new=lasting(15, 25)), 9)) == [
        "new makes games 20% shorter than old: 20.0 turns against 25.0. "
        "The difference is between 4.3 and 5.7 turns."
    ]


def test_the_largest_finding_comes_first_and_counters_last():
    old = lasting(20, 30, margin=[1, 2] * 200)
    new = lasting(19, 28, margin=[50, 51] * 200, winner=[1, 1, 1, 1, 1, 1, 1, 2] * 50)
    first, second, third = said(findings(summary_of(old=old, new=new), 9))
    assert first.startswith("new shifts the odds towards the first player: an edge of +38 points")
    assert second.startswith("new makes games 6% shorter")
    assert third.startswith("new raises “margin”")


def test_only_what_survives_holm_is_a_finding():
    summary = measured("pair")
    doubted = [replace(each, significant=False) for each in summary.comparisons]
    assert findings(summary, 9)
    assert findings(replace(summary, comparisons=doubted), 9) == []


def test_no_difference_comes_with_the_largest_that_the_data_allow():
    summary = summary_of(old=lasting(20, 30), new=lasting(20, 30))
    assert findings(summary, 9) == []
    assert said(non_findings(summary)) == [
        "No difference found in length or the first player’s edge between new and old. "
        "The data still allow up to 0.70 turns in length and 6.9 points in the first player’s edge."
    ]


def test_changes_of_one_kind_make_one_finding_led_by_the_largest():
    summary = summary_of(a=lasting(20, 21), steady=lasting(30, 31), wild=lasting(21, 101))
    (line,) = said(findings(summary, 9))
    assert line.startswith("wild makes games 3.0 times as long as a")
    assert line.endswith("Also changed by steady (+10.00 turns).")


def test_a_longer_game_with_unfinished_ones_is_at_least_that_much_longer():
    line = only(said(findings(measured("cut short"), 9)), "makes games")
    assert "at least 56% longer than base: at least 35.5 turns against 22.7" in line


def test_unfinished_games_on_the_shorter_side_may_narrow_the_gap():
    summary = summary_of(old=race(200, steps=(40, 50)), new=race(200, limit=25))
    line = only(said(findings(summary, 9)), "makes games")
    assert "as far as they were played" in line
    assert "could narrow the gap" in line and "games at least" not in line


def test_a_mean_that_stalled_games_carry_comes_with_the_median():
    stalls = table(turns=[20] * 320 + [400] * 80, ending=["level"] * 320 + ["unfinished"] * 80)
    line = only(said(findings(summary_of(old=lasting(20, 20), new=stalls), 9)), "makes games")
    assert "at least 4.8 times as long" in line and "The median is 20 against 20." in line


def test_an_ending_that_only_gives_way_to_unfinished_games_is_no_second_finding():
    lines = said(findings(measured("cut short"), 9))
    assert only(lines, "leaves more games unfinished: 39% of games against 0%")
    assert not any("the ending" in line for line in lines)


def test_games_that_were_all_cut_short_are_not_called_equally_long():
    (line,) = said(non_findings(measured("none finished")))
    assert "Too few games finished to compare length" in line
    assert "turns" not in line


def test_a_grid_speaks_of_rules_and_of_how_they_depend_on_each_other():
    lines = said(findings(measured("grid"), 9))
    assert "averaged over loop" in only(lines, "size=large makes games 2.1 times as long")
    assert only(lines, "loop=on makes leads snowball more: a lead changes by +3.1% a step")
    line = only(said(interactions(measured("grid"))), "does to length")
    assert "+14.6 turns with the first and +34.8 turns with the second" in line


def test_a_rule_whose_average_is_lost_in_noise_still_tells_what_it_does_alone():
    def play(index, slow, wild):
        return lasting(2, 400) if wild == "yes" else lasting(20, 22 + 2 * (slow == "yes"))

    run = made_up_grid({"slow": ["no", "yes"], "wild": ["no", "yes"]}, play)
    summary = summarise(run.manifest, run.scan)
    line = only(said(findings(summary, 9)), "slow=yes makes games 5% longer than slow=no")
    assert "with the other rules at their first values" in line
    assert not any("length" in line for line in said(non_findings(summary)))


def test_a_single_variant_is_described():
    summary = measured("single")
    lines = said(describe_variant(summary, summary.variants[0]))
    assert lines[0].startswith("A game lasts 22.5 turns on average, an estimated 4.5 minutes")
    assert "up to 3.2 points from its fair 25%" in only(lines, "No seat was found")
    assert only(lines, "Leads snowball")


def test_a_fair_race_is_no_snowball_however_often_its_leader_wins():
    summary = measured("pair")
    lines = said(describe_variant(summary, summary.variant("base")))
    assert only(lines, "No clear snowball") and only(lines, "leader at halfway wins 80%")


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("pair", "Seat 1 has an edge with long. It won 62% of the 1,932 games with a winner"),
        ("pair", "The ending “resigned” never happened."),
        ("pair", "Games are decided long before they end with long."),
        ("cut short", "193 of 500 games did not finish with stalls."),
        ("none finished", "No game finished in either variant."),
        ("one game", "After 1 game, a seat’s share of wins can be off by 80 points."),
        ("six nil", "Seat 1 may have an edge, but 6 games are too few to be sure."),
        ("line-ups", "What rule=b does to length flips with who plays."),
        ("ten seats", "34% of games are draws with fair."),
    ],
)
def test_warnings(run, words):
    assert only(said(cautions(measured(run))), words)


def test_a_sound_game_gets_no_warning():
    endings = ["ahead", "resigned"] * 199 + ["level"] * 2
    assert cautions(summary_of(sound=lasting(20, 30, ending=endings))) == []


def test_an_ending_is_missed_in_one_variant_only_if_it_should_have_been_seen():
    def warnings(resigned):
        endings = ["resigned"] * resigned + ["level"] + ["ahead"] * (399 - resigned)
        without = lasting(20, 30, ending=["level"] + ["ahead"] * 399)
        return said(cautions(summary_of(a=lasting(20, 30, ending=endings), b=without)))

    assert warnings(2) == []
    assert only(warnings(40), "“resigned” never happened with b.")


def test_a_warning_names_the_rule_that_its_variants_share():
    def play(index, stall, colour):
        return race(40, limit=5 if stall == "yes" else None, logs=False, seed=index)

    run = made_up_grid({"stall": ["no", "yes"], "colour": ["red", "blue"]}, play)
    assert only(said(cautions(summarise(run.manifest, run.scan))), "finished with stall=yes.")


def test_an_edge_may_be_the_bots_when_they_keep_their_seats():
    run = made_up_run({"a": table(winner=[1] * 100, bots=[["bold", "random"]] * 100)})
    run.manifest.variants[0].rotate = False
    assert only(said(cautions(summarise(run.manifest, run.scan))), "may be its bot’s doing")


def test_notes_are_warnings():
    run = made_up_run({"a": race(40), "b": race(40)})
    run.manifest.variants[1].notes.append("The board is a guess.")
    assert "With b: The board is a guess." in said(cautions(summarise(run.manifest, run.scan)))


def test_a_partial_run_says_how_much_is_missing():
    assert "40 of the 140 games" in partial_run(measured("partial"))
    assert partial_run(measured("pair")) is None


def test_a_new_metric_needs_only_its_declaration(monkeypatch):
    monkeypatch.setitem(metrics.FAMILIES, "quick_games", None)  # so that it is taken out again

    @metrics.metric("Quick games", "share", "length", "The share of games of 15 turns.")
    def quick_games(games):
        return share(games.outcomes.lengths[15], games.games)

    found = said(findings(summary_of(old=lasting(20, 30), new=lasting(15, 35)), 9))
    assert only(found, "quick").startswith("new raises “quick games”: 50% against 0% with old.")
