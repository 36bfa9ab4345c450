from itertools import combinations

import numpy as np
import pytest

from sim.report.prose.text import unmarked
from sim.report.prose.tournament import tables
from sim.report.prose.tournament.findings import findings
from tests.studies.tournament.made_up import circle, tournament


def said(found):
    return " ".join(unmarked(str(each)) for each in findings(found))


def shares(own):
    return [share.value for share in own.mix.values()]


def wins(count, *links):
    """Edges in which the first of each link beats the second, and all else is even."""
    edges = np.zeros((count, count))
    for winner, loser in links:
        edges[winner, loser], edges[loser, winner] = 0.3, -0.3
    return edges


def test_in_a_cycle_each_bot_gets_the_share_of_the_link_that_it_is_not_in():
    found = tournament(None, circle(0.1, 0.2, 0.3), games=4000)
    own = found.variants[0]
    assert (own.cycles, own.dominant) == ([["a", "b", "c"]], None)
    assert shares(own) == pytest.approx([2 / 6, 3 / 6, 1 / 6], abs=1e-6)
    assert "No bot is dominant" in said(found) and "a beats b, b beats c and c beats a" in said(
        found
    )


def test_a_cycle_with_one_doubtful_link_is_none():
    found = tournament(None, circle(0.3, 0.3, 0.03))
    assert (found.variants[0].cycles, found.variants[0].dominant) == ([], None)
    assert "a is not shown to beat c" in said(found)


def test_a_cycle_of_four_is_found_though_no_three_make_one():
    own = tournament(None, wins(5, (0, 2), (2, 1), (1, 3), (3, 0), (0, 4))).variants[0]
    assert own.cycles == [["a", "c", "b", "d"]]


def test_twenty_bots_give_no_more_cycles_than_wins():
    rng = np.random.default_rng(1)
    links = [rng.permutation(pair) for pair in combinations(range(20), 2)]
    own = tournament(None, wins(20, *links)).variants[0]
    assert 50 < len(own.cycles) <= len(links)
    assert all(own.beats(c[i - 1], c[i]) for c in own.cycles for i in range(len(c)))


def test_a_dominant_bot_is_the_whole_mix_though_another_may_rank_above_it():
    edges = np.array([[0, 0.08, 0.08], [-0.08, 0, 0.45], [-0.08, -0.45, 0]])
    own = tournament(None, edges).variants[0]
    assert (list(own.ranking), own.dominant) == (["b", "a", "c"], "a")
    assert [share.bounds for share in own.mix.values()] == [(1, 1), (0, 0), (0, 0)]
    assert own.ranking["b"].value == pytest.approx((0.42 + 0.95) / 2)


@pytest.mark.parametrize("seats", [2, 4])
def test_identical_bots_seldom_give_any_finding_however_many_variants(seats):
    rng, false = np.random.default_rng(2), 0
    for _ in range(100):
        found = tournament(rng, np.zeros((4, 4)), games=100, seats=seats)
        own = found.variants[0]
        assert not own.cycles and not own.dominant
        false += any(pair.sign for pair in own.distinct)
    assert false <= 8
    found = tournament(rng, *[np.zeros((4, 4))] * 6, games=100, seats=seats)
    assert not found.mix_changes and not any(change.significant for change in found.changes)
    for own in found.variants:
        assert shares(own) == pytest.approx([0.25] * 4)
        assert [row[2] for row in tables.ranking(own)[1:]] == ["unknown"] * 4
    assert "mix" not in said(found) and "from v0 to v1, v2, v3, v4 or v5." in said(found)


def test_luck_does_not_choose_between_two_copies_of_the_best_bot():
    found = tournament(np.random.default_rng(3), wins(3, (0, 2), (1, 2)))
    assert shares(found.variants[0]) == pytest.approx([0.5, 0.5, 0])
    assert "leave the best mix open" in said(found) and "c loses to every other" in said(found)


def test_the_ranges_hold_the_true_mix_and_narrow_with_more_games():
    rng, truth, widths = np.random.default_rng(4), [2 / 6, 3 / 6, 1 / 6], []
    for games in [60] * 10 + [6000] * 10:
        mix = tournament(rng, circle(0.1, 0.2, 0.3), games=games).variants[0].mix.values()
        assert all(s.low <= true <= s.high for s, true in zip(mix, truth, strict=True))
        widths.append(max(share.high - share.low for share in mix))
    assert min(widths[:10]) > 0.4 and max(widths[10:]) < 0.15


def test_the_interval_of_a_mean_score_covers_the_true_one():
    rng, edges = np.random.default_rng(5), circle(0.4, 0.1, 0.2)
    scores = [tournament(rng, edges, games=60).variants[0].ranking["a"] for _ in range(300)]
    assert 0.92 < np.mean([score.low <= 0.6 <= score.high for score in scores]) < 0.99


def test_a_bot_that_wins_alone_does_not_dominate_if_its_rival_does_so_too():
    """With three seats, players who each pick a with chance 0.3 / (0.3 + 0.1) are at rest."""
    found = tournament(None, np.array([[0, 0.3], [0.1, 0]]), games=3000, seats=3)
    own = found.variants[0]
    assert own.dominant is None and own.pairs["a", "b"].sign == own.pairs["b", "a"].sign == 1
    assert shares(own) == pytest.approx([0.75, 0.25], abs=1e-6)
    assert sum(score.value for score in own.ranking.values()) == pytest.approx(1)
    assert "It pays to do what the others do not" in said(found)


def test_a_rule_that_turns_a_cycle_round_is_told_though_ranking_and_mix_stay():
    found = tournament(None, circle(0.3, 0.3, 0.3), circle(-0.3, -0.3, -0.3))
    assert [change.rival for change in found.changes if change.significant] == ["b", "c", "c"]
    assert not found.mix_changes and "v1 turns the tables: b overtakes a" in said(found)


def test_a_change_of_the_mix_is_told_only_when_the_games_show_it():
    variants = circle(0.2, 0.2, 0.2), circle(0.1, 0.4, 0.1)
    assert not tournament(None, *variants, games=100).mix_changes
    found = tournament(None, *variants, games=5000)
    assert [(c.bot, round(c.after.value, 2)) for c in found.mix_changes] == [
        ("a", 0.67),
        ("b", 0.17),
        ("c", 0.17),
    ]
    assert "v1 changes the best mix. a goes from 33" in said(found)
