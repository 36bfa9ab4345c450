"""Sentences that would be true and still mislead."""

import polars as pl

from sim.report.prose import headline
from sim.report.prose.description import describe_variant
from sim.report.prose.findings import findings, non_findings
from sim.stats.summarise import summarise
from tests.report.runs import lasting, measured, only, printed, said, summary_of
from tests.stats.made_up import made_up_run, move, table


def timed(turns, pieces):
    """Games of about so many turns, in each of which so many pieces are moved."""
    games = lasting(turns - 1, turns + 1)
    logs = [
        [move(turn % 2 + 1, turn, 1, moved=pieces) for turn in range(length)]
        for length in games["turns"]
    ]
    return games.with_columns(table_log=pl.Series(logs, dtype=games.schema["table_log"]))


def on_length(**tables):
    return only(said(findings(summary_of(**tables), 9)), "makes games")


def test_fewer_turns_that_take_longer_are_not_just_shorter():
    line = on_length(old=timed(20, 2), new=timed(16, 8))
    claim = line.partition(":")[0]
    assert claim.startswith("new makes games 20% shorter in turns than old, but ")
    assert claim.endswith(" as long at the table")


def test_fewer_turns_in_the_same_time_are_shorter_only_in_turns():
    line = on_length(old=timed(20, 1), new=timed(10, 2))
    assert line.startswith("new makes games 50% shorter in turns than old:")
    assert "No difference was found at the table" in line


def test_turns_and_minutes_that_agree_are_simply_shorter():
    assert on_length(old=timed(20, 2), new=timed(12, 2)).startswith(
        "new makes games 40% shorter than old"
    )


def test_a_change_in_a_list_of_others_says_when_its_minutes_go_the_other_way():
    line = on_length(old=timed(20, 2), short=timed(8, 2), slow=timed(16, 8))
    assert "Also changed by slow (−4.0 turns, but +" in line


def test_a_length_near_0_is_not_divided_by():
    rare = table(turns=[0] * 398 + [1] * 2)
    assert on_length(old=rare, new=lasting(20, 30)).startswith("new makes games longer than old")


def test_a_mean_that_a_few_long_games_carry_says_so_in_its_claim():
    few = table(turns=[19, 21] * 180 + [400] * 40)
    assert "mostly through the longest games:" in on_length(old=lasting(19, 21), new=few)
    assert "longest" not in on_length(old=lasting(19, 21), new=lasting(50, 60))


def test_an_ending_that_keeps_its_share_of_the_finished_games_is_no_finding():
    def ending(ahead, level, unfinished):
        endings = ["ahead"] * ahead + ["level"] * level + ["unfinished"] * unfinished
        return table(ending=endings, winner=[1, 2] * 450 + [None] * 100)

    def told(new):
        lines = said(findings(summary_of(old=ending(970, 20, 10), new=new), 9))
        return any("the ending" in line for line in lines)

    assert not told(ending(875, 25, 100))
    assert told(ending(700, 200, 100))


def test_an_ending_that_only_one_side_has_is_not_merely_more_common():
    old, new = lasting(20, 30), lasting(20, 30, ending=["ahead", "resigned"] * 200)
    assert only(said(findings(summary_of(old=old, new=new), 9)), "ending").startswith(
        "new brings in the ending “resigned”: 50% of games against none with old."
    )


def test_a_name_that_hides_several_rules_is_not_given_all_the_credit():
    run = made_up_run({"draft": lasting(20, 30), "With currents": lasting(40, 50)})
    first, second = run.manifest.variants
    first.rules, second.rules = {"wind": 1, "currents": False}, {"wind": 3, "currents": True}
    (line,) = said(findings(summarise(run.manifest, run.scan), 9))
    assert line.endswith("This variant changes wind and currents together.")


def test_what_is_counted_by_game_or_by_step_comes_with_the_change_in_length():
    lines = said(findings(measured("pair"), 20))
    assert "games are also 44% longer in turns" in only(lines, "snowball")


def test_a_few_unfinished_games_leave_the_usual_lengths_exact():
    def usual(stopped):
        turns = [20, 30] * (200 - stopped // 2) + [400] * stopped
        endings = ["level"] * (400 - stopped) + ["unfinished"] * stopped
        summary = summary_of(a=table(turns=turns, ending=endings))
        return only(said(describe_variant(summary, summary.variants[0])), "Eight games")

    assert usual(4).endswith("from 20 to 30 turns.")
    assert usual(80).endswith("from 20 to 400 turns or more.")


def test_a_length_that_never_varied_has_no_interval_anywhere():
    summary = summary_of(a=lasting(16, 16), b=lasting(16, 16), c=lasting(20, 20))
    first, *_ = said(describe_variant(summary, summary.variants[0]))
    assert first == "Every game lasted 16 turns. The length never varied in 400 games."
    (line,) = said(findings(summary, 9))
    assert line.endswith("20 turns against 16. It never varied in either.")
    assert "length never varied" in only(said(non_findings(summary)), "between b and a")
    (turns,) = headline.columns(summary, ["turns"])
    assert [cell.interval for cell in turns.cells] == ["never varied"] * 3
    assert "16 always" in printed(summary)


def test_what_never_happened_keeps_the_bound_on_how_often_it_may():
    (draws,) = headline.columns(summary_of(a=lasting(20, 30)), ["draws"])
    assert draws.cells[0].interval == "0.0% to 1.0%"


def test_three_bots_are_said_to_change_their_order_and_two_are_not():
    def line_up(*bots):
        summary = summary_of(a=table(3, winner=[1, 2, 3] * 20, bots=[list(bots)] * 60))
        return only(said(describe_variant(summary, summary.variants[0])), "The bots")

    assert line_up("a", "b", "c").endswith("also changed their order round the table.")
    assert line_up("a", "b", "b").endswith("took turns in the seats.")
