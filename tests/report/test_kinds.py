"""The report fits the game: co-op, teams, shared wins, scores, and moves at once."""

import csv
import re
from functools import cache
from io import StringIO
from itertools import cycle, islice

import numpy as np
import pytest
from scipy.stats import binomtest

from sim.loading.exposure import seat_bias
from sim.loading.openspiel.released import EARLIER
from sim.report.csv import csv_bytes
from sim.report.figures import chart
from sim.report.figures.scores import _edges
from sim.report.figures.style import Drawn, Png
from sim.report.pages.balance import write_report
from sim.stats.scores import Histogram
from sim.stats.summarise import summarise
from sim.sweep.manifest import Measure
from sim.sweep.run import Run
from tests.report.runs import NOT_A_NUMBER, printed
from tests.stats.made_up import made_up_grid, made_up_run, results, table

PAIRS = ["north", "east"] * 2
ODD = ["$x_1$ <b>{0}</b>", "Team " + "W" * 55, "=1+1"]


def repeated(*items, games=400):
    return list(islice(cycle(items), games))


def coop(won, flooded=None, seats=2, games=400, **columns):
    """Lost games end "level" or, past the first `flooded` of them, "resigned"."""
    flooded = games - won if flooded is None else flooded
    winners = [range(1, seats + 1)] * won + [[]] * (games - won)
    endings = ["ahead"] * won + ["level"] * flooded + ["resigned"] * (games - won - flooded)
    return results(winners, seats, [["all"] * seats] * games, ending=endings, **columns)


def pairs(north, games=400, **columns):
    return results([[1, 3]] * north + [[2, 4]] * (games - north), 4, [PAIRS] * games, **columns)


def scored(*rows, lowest=False, **columns):
    scores = repeated(*rows)
    best = min if lowest else max
    winners = [[i + 1 for i, score in enumerate(row) if score == best(row)] for row in scores]
    return results(winners, len(rows[0]), scores=scores, lowest_wins=lowest, **columns)


def draft(extra=0, **options):
    """Margins of 1, 3, 5 and 0, with each row dealt to each seat in turn."""
    rows = [(10, 9, 5), (12, 9, 6), (14, 9, 7), (8, 8, 2)]
    turned = [np.roll(row, by) * (1 + extra) for by in range(3) for row in rows]
    return scored(*turned, first_mover=[None] * 400, **options).head(396)


def traitor():
    """Any seat may be the traitor, who wins three games in four."""
    seats = repeated(1, 2, 3, games=480)
    teams = [["traitor" if seat == at else "loyal" for seat in (1, 2, 3)] for at in seats]
    wins = repeated(True, True, True, False, games=480)
    winners = [[s for s in (1, 2, 3) if (s == at) == w] for at, w in zip(seats, wins, strict=True)]
    return results(winners, 3, teams)


def by_players(index, players, difficulty):
    won = {"easy": 320, "hard": 120}[difficulty] - 20 * int(players)
    return coop(won, (400 - won) // 2, int(players))


def biased():
    run = made_up_run({"a": table(winner=[1] * 328 + [2] * 72), "b": table(winner=[1, 2] * 200)})
    for variant in run.manifest.variants:
        variant.hidden_choices, variant.notes = ["state.bid"], seat_bias(["state.bid"])
    return run


RUNS = {
    "coop": lambda: made_up_run({"four": coop(284, 87), "six": coop(176, 168)}),
    "coop alike": lambda: made_up_run({"a": coop(200, 150), "b": coop(204, 147)}),
    "coop other losses": lambda: made_up_run({"a": coop(300, 90), "b": coop(200, 40)}),
    "coop random": lambda: made_up_run({"a": coop(0, bots=[["random"] * 2] * 400)}),
    "coop grid": lambda: made_up_grid(
        {"players": ["1", "2", "4"], "difficulty": ["easy", "hard"]}, by_players
    ),
    "solo score": lambda: made_up_run({"a": scored([10], [20]), "b": scored([20], [40])}),
    "coop score": lambda: made_up_run({"a": coop(400, scores=repeated([3, 3], [5, 5]))}),
    "coop easy": lambda: made_up_run(
        {name: coop(won, scores=repeated([3, 3], [5, 5])) for name, won in (("a", 400), ("b", 100))}
    ),
    "teams": lambda: made_up_run({"even": pairs(200), "tilted": pairs(104)}),
    "teams alike": lambda: made_up_run({"a": pairs(204)}),
    "teams by lot": lambda: made_up_run(
        {"a": pairs(200, first_mover=[1] * 140 + [2] * 60 + [3] * 60 + [4] * 140)}
    ),
    "traitor": lambda: made_up_run({"a": traitor()}),
    "draft": lambda: made_up_run({"a": draft()}),
    "drafts": lambda: made_up_run({"a": draft(), "double": draft(1)}),
    "golf": lambda: made_up_run({"a": draft(lowest=True)}),
    "level": lambda: made_up_run({"a": scored([3, 3], [3, 3], [4, 4], [3, 2], [2, 3])}),
    "nil": lambda: made_up_run({"a": scored([0, 0]), "b": scored([1, 0], [0, 1])}),
    "halves": lambda: made_up_run({"a": scored([100.5, 12.25], [12.25, 100.5])}),
    "one against three": lambda: made_up_run(
        {"a": results([[1]] * 400, 4, [list("fhhh")] * 400, [[10, 2, 2, 2]] * 400)}
    ),
    "mixed": lambda: made_up_run(
        {
            "alone": results(repeated([1], [2], [3], [4], [1, 2], [3, 4], games=480)),
            "pairs": pairs(200),
            "coop": coop(100, seats=4),
        }
    ),
    "odd teams": lambda: made_up_run(
        {"a": results(repeated([1], [1], [2], [3]), 3, [ODD] * 400, repeated([2, 1, 0], [1, 1, 1]))}
    ),
    "thin": lambda: made_up_run(
        {"a": coop(1, games=1), "b": pairs(1, 1, scores=[[1, 0] * 2]), "c": pairs(0, 1).clear()}
    ),
    "taken names": lambda: made_up_run(
        {"a": coop(284, scores=repeated([1, 1], [2, 2])), "b": coop(176)},
        measures={
            n: Measure(expression="turns") for n in ("losses", "score.mean", "team_wins.all")
        },
    ),
    "biased": biased,
}


@cache
def measured(name):
    run = RUNS[name]()
    return run, summarise(run.manifest, run.scan)


def said(name, width=100):
    return " ".join(printed(measured(name)[1], width).split())


def findings(name):
    return said(name).partition("Findings ")[2]


@pytest.fixture
def written(tmp_path, monkeypatch):
    """report.md, and the names of its figures. Drawing them to pixels is most of the time."""

    def write(name):
        for module in ("effects", "fairness", "grid", "length", "scores", "teams", "together"):
            monkeypatch.setattr(
                f"{chart.__package__}.{module}.to_png", lambda figure: Png(Drawn(b"", 0))
            )
        made_up, summary = measured(name)
        run = Run(tmp_path, made_up.manifest)
        run.scan = made_up.scan
        write_report(run, summary, None)
        text = (tmp_path / "report.md").read_text("utf-8")
        assert "figure is left out" not in text and not NOT_A_NUMBER.search(text)
        return text, {path.stem for path in tmp_path.glob("figures/*")}

    return write


@pytest.mark.parametrize("run", RUNS)
def test_any_kind_fits_80_columns_and_has_only_real_numbers(run):
    output = printed(measured(run)[1])
    assert max(map(len, output.splitlines())) <= 80 and not NOT_A_NUMBER.search(output)


def test_a_cooperative_game_leads_with_its_win_rate():
    text = findings("coop")
    assert text.startswith("• “four”: Played by scripted bots, the game is won 71% of the time.")
    assert "• “six” cuts the win rate from 71% to 44%, compared with “four”." in text
    assert text.count("•") == 3  # the endings moved with the losses, and are no news
    assert "No difference found in length or the win rate" in said("coop alike")


def test_another_way_to_lose_is_news():
    assert "makes the ending “resigned” more common: 40% of games against" in said(
        "coop other losses"
    )
    assert "That is 80% of the losses against 10%." in said("coop other losses")
    assert "“level” rarer" not in said("coop other losses")


def test_a_cooperative_report_has_no_rivals(written):
    text, figures = written("coop grid")
    assert {"win-rate", "win-rate-players", "losses", "grid"} <= figures
    assert "The ending “level” accounts for 50% of the 100 lost games" in text
    for each in (text, said("coop grid")):
        assert not re.search(r"draw|seat|first player|leader|\bfair|snowball", each, re.IGNORECASE)


def test_random_bots_and_a_game_that_is_never_won_are_warned_of():
    text = said("coop random")
    assert "Played by random bots, no game of 400 was won." in text
    assert "The bots move at random, so the win rate says little" in text
    assert "No game was won." in text and "never happened" not in text


def test_a_game_that_is_only_about_its_score_does_not_boast_of_wins(written):
    assert findings("solo score").startswith("• “a”: Played by scripted bots, the score is 15.0")
    assert "“b” raises the mean score: 30.0 against 15.0 with “a”." in said("solo score")
    for text in (said("solo score"), said("coop score"), written("coop score")[0]):
        assert not re.search(r"100(\.0)?%|win rate|\b(wins|won)\b", text, re.IGNORECASE)
    assert "all 400 games were won" in said("coop easy")  # as the other variant can be lost


def test_fixed_teams_are_told_by_team(written):
    text, figures = written("teams")
    assert "**tilted** lets team “east” win more often: 74% of games against 50%" in text
    assert "Team **east** has an edge with **tilted**. It won 74% of the 400 games" in text
    assert "**north** has seats 1 and 3; **east** has seats 2 and 4" in text
    assert "teams" in figures and not {"seats", "order"} & figures
    assert not re.search(r"25%|seat|first player", said("teams"), re.IGNORECASE)
    assert "No team was found to have an edge" in said("teams alike")
    assert "has an edge" not in said("teams alike")


def test_moving_first_is_told_apart_from_the_team():
    assert "No team was found to have an edge" in said("teams by lot")
    # A team wins 70% when it starts, and 30% when it does not.
    assert "Moving first gives a team an edge of 20 points." in said("teams by lot")


@pytest.mark.parametrize(("variants", "real"), [(1, True), (40, False)])
def test_moving_first_is_adjusted_for_the_number_of_variants(variants, real):
    def started(wins):
        return pairs(200, first_mover=[1] * wins + [2] * 200 + [1] * (200 - wins))

    run = made_up_run({f"v{i}": started(100 if i else 116) for i in range(variants)})
    summary = summarise(run.manifest, run.scan)
    test = summary.first_team_edges[0]
    assert (
        test.p_adjusted == pytest.approx(variants * binomtest(232, 400).pvalue)
        and test.significant == real
    )
    assert ("Moving first gives" in printed(summary)) == real


def test_moving_first_is_told_where_it_goes_with_a_dealt_team():
    """The fox sits anywhere and starts half of the games. Whoever starts, that team wins."""
    foxes, after = repeated(1, 2, 3, games=120), repeated(0, 0, 0, 1, 1, 1, games=120)
    teams = [["fox" if seat == fox else "hound" for seat in (1, 2, 3)] for fox in foxes]
    first = [(fox + by - 1) % 3 + 1 for fox, by in zip(foxes, after, strict=True)]
    won = [
        [s for s in (1, 2, 3) if t[s - 1] == t[f - 1]] for t, f in zip(teams, first, strict=True)
    ]
    run = made_up_run({"a": results(won, 3, teams, first_mover=first)})
    text = printed(summarise(run.manifest, run.scan))
    assert "Moving first gives a team an edge of 44 points." in text  # 1 − 1/9 − 4/9


def test_dealt_teams_have_seats_again():
    text = said("traitor")
    assert "Team “traitor” wins 75% of the games that have a winner, against 25% for" in text
    assert "The teams differ in size." in text and "No seat was found to have an edge." in text


def test_scores_have_their_spread_winner_and_margins(written):
    text, figures = written("draft")
    assert "A player scores 8.25 on average, and eight scores in ten are from 5 to 12." in text
    assert "The winner scores 11.0 on average, and half of the games are decided by 1 or" in text
    assert "It is 5 or more in 25% of games. The best scores are level in 25%." in text
    assert "The win is shared in 25% of games." in text and "counts at its share" in text
    assert {"scores", "margins"} <= figures
    assert not re.search(r"first player|moves first|order of play", text, re.IGNORECASE)
    assert "and in 60% of the games the runner-up’s score is as good." in said("level")
    assert "The lowest score is the best." in said("golf")
    assert "The winner scores 5.00 on average" in said("golf")


def test_a_score_of_0_or_1_in_every_game_never_varied():
    nil, one = measured("nil")[1].variants
    assert {"score.mean", "score.margin", "score.1"} <= set(nil.never_varied)
    assert {"score.winner", "score.margin"} <= set(one.never_varied)
    assert nil.metrics["score.mean"].bounds == (0, 0) and one.metrics["score.1"].margin > 0.04
    assert "0 always" in said("nil") and "1 always" in said("nil")


def test_a_score_is_told_as_it_was():
    assert "the scores ran from 12.25 to 100.5" in said("halves")
    # The mean of the two teams is 6.
    assert "A player’s team scores 4 on average" in said("one against three")
    assert "counts once for each of its seats" in said("one against three")


def test_all_the_scores_make_one_finding():
    text = findings("drafts")
    assert text.startswith("• “double” raises the mean score: 16.5")
    assert "The winning score is 22.0 against 11.0, and the winning margin is 4.5" in text
    assert "• No difference found in length or the wins of seat 1" in text
    assert text.count("•") == 2


def test_scores_in_fives_get_a_bar_each():
    fives = Histogram({float(score): 1 for score in range(0, 105, 5)})
    assert _edges(fives, 0, 100, 100).tolist() == [5 * i - 2.5 for i in range(22)]


def test_variants_of_different_kinds_are_each_told_as_what_they_are(written):
    text, figures = written("mixed")
    assert "**coop**: Played by scripted bots, the game is won 25% of the time." in text
    assert "**pairs**: No team was found to have an edge" in text
    assert {"win-rate", "teams", "seats"} <= figures
    assert "With **coop**, everyone is on one side" in text
    assert text.count("Wins are not compared") == 2
    assert "lose together" not in said("mixed") and "“coop” makes shared" not in said("mixed")


@pytest.mark.parametrize("run", ["odd teams", "thin", "taken names"])
def test_odd_names_and_thin_runs_make_a_page(run, written):
    text, _ = written(run)
    assert "<b>" not in text and "Team Team" not in text


@pytest.mark.parametrize("width", [60, 100])
def test_every_bot_has_a_column(width):
    bots = ["cautious", "aggressive", "opportunist", "defensive", "random"]
    games = table(5, winner=repeated(1, 1, 1, 2, 2, 3, 4, 5), bots=[bots] * 400)
    run = made_up_run({"a": games})
    shown = printed(summarise(run.manifest, run.scan), width).partition("Warnings")[2]
    assert all(bot in shown for bot in bots) and shown.count("Wins by") == 5


@pytest.mark.parametrize(
    ("bots", "words"),
    [("abab", "Partners always had the same bot"), ("aabb", "They won together, as partners")],
)
def test_the_line_up_is_described_truly_for_teams(bots, words):
    run = made_up_run({"a": pairs(200, bots=[list(bots)] * 400)})
    assert words in " ".join(printed(summarise(run.manifest, run.scan)).split())


def test_bots_are_not_compared_between_other_partners():
    bots = [list("abab")] * 400
    beside = results(repeated([1, 2], [3, 4]), 4, [sorted(PAIRS)] * 400, bots=bots)
    run = made_up_run({"opposite": pairs(360, bots=bots), "beside": beside})
    assert not [c for c in summarise(run.manifest, run.scan).comparisons if "bot_" in c.metric]


def test_what_does_not_apply_is_not_put_down_to_too_few_games():
    alone = results(repeated([1], [2], [3], [4]))
    run = made_up_run({"alone": alone, "a": pairs(200), "b": pairs(200), "c": coop(200, seats=4)})
    assert "Too few" not in " ".join(printed(summarise(run.manifest, run.scan)).split())


def test_a_player_without_a_team_has_its_wins_beside_the_win_rate():
    run = made_up_run({"solo": table(1, winner=[1] * 148 + [None] * 252), "pair": coop(200)})
    assert re.search(r"solo .* 37% ±", printed(summarise(run.manifest, run.scan)))


def test_a_seat_that_keeps_a_better_bot_is_not_found_unfair_outright():
    run = made_up_run({"a": table(winner=[1] * 320 + [2] * 80, bots=[["a", "b"]] * 400)})
    run.manifest.variants[0].rotate = False
    text = " ".join(printed(summarise(run.manifest, run.scan)).split())
    assert "where 50% would be fair, but that may be its bot’s doing." in text


def test_an_edge_that_the_search_may_cause_is_not_the_games(written):
    text = said("biased")
    assert text.partition("Warnings ! ")[2].startswith("The search may favour a seat")
    assert text.count("The search may favour a seat") == 1
    assert "has an edge" not in text and "first player" not in text and "*" not in text
    assert "would be fair, but that may be the search’s doing" in written("biased")[0]


def test_a_fault_of_an_earlier_release_is_the_first_warning():
    run = made_up_run({"a": table(winner=[None] * 400)})
    run.manifest.variants[0].notes = [f"{EARLIER}, and counted a win by partners as a draw."]
    text = printed(summarise(run.manifest, run.scan))
    assert text.count(EARLIER) == 1 and text.index(EARLIER) < text.index("of games are draws")


def test_the_spreadsheet_has_the_new_metrics():
    def rows(name):
        return list(csv.DictReader(StringIO(csv_bytes(measured(name)[1]).decode("utf-8-sig"))))

    assert [(row["team_wins.all"], row["losses"]) for row in rows("coop")][1] == ("0.44", "0.56")
    (row,) = rows("draft")
    metrics = ("score.mean", "score.winner", "score.margin", "score.1", "shared_wins")
    assert [float(row[name]) for name in metrics] == pytest.approx([8.25, 11, 2.25, 8.25, 0.25])
