"""The first player is whoever moves first."""

import polars as pl

from sim.report.figures import fairness
from sim.report.prose import headline
from sim.report.prose.cautions import cautions
from sim.report.prose.description import describe_variant
from sim.report.prose.findings import findings
from tests.report.runs import measured, only, said, summary_of
from tests.stats.made_up import table


def games(starters, places, seats=2):
    """Each starter in turn, whose games are won by each of these places in the order of play."""
    pairs = [(s, (s + place - 2) % seats + 1) for s in starters for place in places] * 100
    first, winners = zip(*pairs, strict=True)
    return table(seats, winner=winners).with_columns(first_mover=pl.Series(first))


def edges(summary):
    return [line for line in said(cautions(summary)) if "edge" in line or "disadvantage" in line]


def described(summary):
    return said(describe_variant(summary, summary.variants[0]))


def test_a_random_starter_has_the_edge_and_the_seats_have_none():
    summary = summary_of(a=games([1, 2], [1, 1, 1, 2]))
    assert only(described(summary), "Whoever moves first wins 75% of the games")
    assert only(described(summary), "No seat was found to have an edge.")
    (warning,) = edges(summary)
    assert warning.startswith("Whoever moves first has an edge. That player won 75%")
    cells = {column.heading: column.cells[0].value for column in headline.main_columns(summary)}
    assert (cells["First player’s edge"], cells["Seat 1 wins"]) == ("+25", "50%")
    assert "whoever moves first" in fairness.order(summary).caption


def test_a_random_starter_without_an_edge_gets_no_warning():
    summary = summary_of(a=games([1, 2], [1, 2]))
    assert edges(summary) == []
    assert only(described(summary), "No place in the order of play was found to have an edge.")


def test_a_seat_2_that_always_starts_is_told_once_and_as_the_first_player():
    summary = summary_of(a=games([2], [1, 1, 1, 2]))
    (warning,) = edges(summary)
    assert warning.startswith("Seat 2, which always moves first, has an edge.")
    assert only(described(summary), "first").startswith("Seat 2, which always moves first, wins 75")
    assert fairness.order(summary) is None
    assert fairness.seats(summary).caption.endswith("Seat 2 always moves first.")


def test_where_seat_1_always_starts_the_order_is_not_told_again():
    summary = measured("pair")
    assert fairness.order(summary) is None
    assert not any("order" in line or "moves first" in line for line in described(summary))


def test_a_change_to_the_starters_edge_is_one_finding():
    for starters in ([1], [2], [1, 2]):
        summary = summary_of(old=games(starters, [1, 2] * 2), new=games(starters, [1, 1, 1, 2]))
        (line,) = said(findings(summary, 9))
        assert line.startswith("new shifts the odds towards the first player")


def test_a_later_place_in_the_order_has_words_of_its_own():
    summary = summary_of(
        old=games([1, 2, 3], [1, 1, 2, 2, 3, 3], 3), new=games([1, 2, 3], [1, 1, 2, 3, 3, 3], 3)
    )
    (line,) = said(findings(summary, 9))
    assert "player in the order of play win" in line and "seat" not in line


def test_seats_and_order_are_two_findings_when_the_start_goes_round():
    summary = summary_of(old=games([1, 2], [1, 2] * 2), new=games([1, 2, 2, 2], [1]))
    lines = said(findings(summary, 9))
    assert len(lines) == 2 and only(lines, "first player") and only(lines, "lets seat 2 win more")


def test_the_very_longest_games_are_one_more_measure_of_length():
    def lasting(longest):
        return table(turns=[20] * 1840 + [longest] * 160)

    (line,) = said(findings(summary_of(old=lasting(30), new=lasting(60)), 9))
    assert line.startswith("new makes games")
    summary = summary_of(old=lasting(30), new=table(turns=[18] * 90 + [20] * 1750 + [31] * 160))
    assert only(said(findings(summary, 9)), "makes the very longest games 3% longer")
