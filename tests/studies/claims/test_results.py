"""Claims about teams, scores and tags, and about every member of a family."""

from collections import Counter
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest

from sim.engine.contract.result import Result
from sim.stats.catalogue import Shown
from sim.stats.tally import Outcomes
from sim.studies.claims.judging import judge
from tests.commands import as_json, refusal, rulesweep
from tests.studies.claims.made_up import Tossed, TossedGames, claim, manifest_of, study, write

TUG, HATS = (Path(__file__).parent.with_name(name) for name in ("sides.py", "hats.py"))
HEAD = 'bots = "random"; budget = 800'
QUICK = ("--quick", "--workers", 1, "--no-report")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def judged(game, *options, head=HEAD, **claims):
    path = write(Path(), *(claim(*each) for each in claims.items()), head=head, game=game)
    return {each["id"]: each for each in as_json("claims", path, *options or QUICK)["claims"]}


def verdicts(found):
    return [each["verdict"] for each in found.values()]


def main(found):
    return found["checks"][0]


def test_teams_and_losses_are_judged_by_their_true_values():
    even, tilted = "rules = {skill = 0}", "rules = {skill = 0, tilt = 0.6}"
    coop = 'rules = {teams = "aaa", skill = 0, tilt = 0.7}'
    found = judged(
        TUG,
        even=f'metric = "team_wins.*"; {even}; between = [0.4, 0.6]',
        tilted=f'metric = "team_wins.*"; {tilted}; between = [0.4, 0.9]',
        helps=f'metric = "team_wins.b"; {tilted}; versus = {{skill = 0}}; higher_by = "15 points"',
        won=f'metric = "team_wins.a"; {coop}; between = [0.6, 0.8]',
        lost=f'metric = "losses"; {coop}; at_most = "15%"',
        seat=f'metric = "seat_wins.1"; {even}; at_least = 0.4',
    )
    assert verdicts(found) == ["supported", "refuted", *["supported"] * 2, *["refuted"] * 2]
    worst = main(found["tilted"])["members"][0]
    assert worst["metric"] == "team_wins.a"
    assert worst["estimate"]["low"] < 0.2 < worst["estimate"]["high"]
    assert "divided among its seats" in main(found["seat"])["notes"][0]


def test_distinct_winners_are_the_sides_that_won():
    rules = {
        "pairs": 'teams = "abab"',
        "dealt": "dealt = true",
        "ties": 'teams = "ABC", ties = true',
    }
    keys = {id: f'distinct = "winner"; rules = {{{it}}}; at_least = 2' for id, it in rules.items()}
    found = judged(TUG, **keys)
    assert [main(each)["estimate"]["value"] for each in found.values()] == [2, 2, 3]
    assert set(verdicts(found)) == {"supported"}


def test_a_measure_that_teams_make_senseless_names_its_claim():
    path = write(Path(), claim("c", 'measure = "winner = 1"; at_most = 0.5'), head=HEAD, game=TUG)
    assert "claim c: winner = 1" in rulesweep("claims", path, *QUICK, status=1).stderr


def test_what_teams_do_to_a_metric_is_said_beside_the_verdict():
    found = judged(
        TUG,
        first='metric = "first_player_edge"; rules = {skill = 0, tilt = 0.8}; at_most = -0.1',
        split='metric = "seat_wins.1"; rules = {teams = "abbb", skill = 0}; '
        'versus = {teams = "ABCD"}; higher_by = 0.01',
        solo='metric = "seat_wins.1"; rules = {teams = "A", points = 1}; at_least = 0.5',
    )
    first, split, solo = (main(each)["notes"][0] for each in found.values())
    assert "The same team always moves first" in first and "other numbers of partners" in split
    assert "Every finished game was won" in solo


def test_a_metric_that_says_nothing_about_a_cooperative_game_is_never_supported():
    metrics = ("first_player_edge", "seat_wins.*", "order_wins.1", "draws", "shared_wins")
    keys = {
        f"c{number}": f'metric = "{metric}"; rules = {{teams = "aa"}}; at_most = 1'
        for number, metric in enumerate(metrics)
    }
    found = judged(TUG, **keys, lost='metric = "losses"; at_most = 1')
    assert set(verdicts(found)) == {"not_testable"}
    assert "win or lose together" in found["c0"]["reason"]
    assert "not co-operative" in found["lost"]["reason"]
    strict = rulesweep("claims", "mine.toml", *QUICK, "--strict", status=1)
    assert "c0 (not_testable)" in strict.stderr


def test_a_reading_that_makes_the_game_cooperative_is_left_out_and_named():
    head = f'{HEAD}; [readings]; teams = ["aaaa"]'
    options = ("--workers", 1, "--no-report")
    (found,) = judged(TUG, *options, head=head, few='metric = "draws"; at_most = 0.3').values()
    assert len(found["checks"]) == 1
    assert any("cannot be checked with teams=aaaa: the players win" in n for n in found["notes"])


def test_a_better_bot_is_seen_through_its_teams_wins():
    test = 'metric = "bot_wins"; rules = {skill = 0.8}; versus = {skill = 0.2}; higher_by = 0.05'
    found = judged(
        TUG, whole=f'{test}; bots = "middle,low,middle,low"', one=f'{test}; bots = "middle,low"'
    )
    assert (found["whole"]["verdict"], main(found["whole"])["notes"]) == ("supported", [])
    first, second = main(found["whole"])["sides"]
    assert first["low"] < 0.9 < first["high"] and second["low"] < 0.6 < second["high"]
    assert any("partners in every game" in note for note in found["one"]["notes"])


def test_scores_and_tags_are_judged_by_their_true_values():
    fair = 'metric = "tag_edge.hat.*"; between = [-0.12, 0.12]'
    found = judged(
        HATS,
        fair=fair,
        planted=f"{fair}; rules = {{bonus = 4}}",
        same='metric = "tag_wins.hat.*"; rules = {bonus = 4}; versus = {}; same_within = 0.1',
        brims='metric = "tag_edge.brim.*"; between = [-0.12, 0.12]',
        mean='metric = "score.mean"; between = [3.2, 3.8]',
        margin='metric = "score.margin"; at_most = 1',
        shared='metric = "shared_wins"; rules = {players = 3}; between = [0.1, 0.3]',
        picked=f"{fair}; rules = {{picked = true}}",
        first='metric = "first_player_edge"; rules = {together = true}; at_most = 0.5',
    )
    yes, no = "supported", "refuted"
    assert verdicts(found) == [yes, no, no, yes, yes, no, yes, yes, "not_testable"]
    assert main(found["planted"])["members"][0]["metric"] == "tag_edge.hat.red"
    assert "leaves out tag_edge.hat.green" in main(found["fair"])["notes"][0]
    assert len(main(found["brims"])["members"]) == 2
    assert "The players choose this tag" in main(found["picked"])["notes"][0]
    assert "make the first move at once" in found["first"]["reason"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('metric = "score.*"', "would mix unlike things"),
        ('metric = "tag_edge.hats.*"', "did you mean tag_edge.hat.*?"),
        ('metric = "team_wins.*"', "is not a family of metrics"),
        ('metric = "seat_wins.*"; spread_over = {bonus = "-5..5"}', "needs one metric"),
        ('metric = "turns"; show = ["tag_wins.brim.*"]', "only play can tell the members"),
    ],
)
def test_a_star_without_a_clear_meaning_is_refused(keys, message):
    path = write(Path(), claim("c", f"{keys}; at_most = 1"), head=HEAD, game=HATS)
    assert message in refusal("claims", path)


def test_the_page_names_the_worst_member_and_keeps_its_name_as_text():
    keys = 'metric = "tag_wins.hat.*"; rules = {bonus = 6}; at_least = 0.4; show = ["seat_wins.*"]'
    rulesweep(
        "claims", write(Path(), claim("c", keys), head=HEAD, game=HATS), *QUICK[:3], "--out", "r"
    )
    page = Path("r/report.html").read_text()
    assert "The wins of each hat must be at least 40%" in page and "the worst of 3" in page
    assert "Seat 2 wins" in page and "&lt;b&gt;$1.5$" in page and "<b>$1.5$" not in page


class Shared(Tossed):
    """Four equal seats, of which any one, or any two together, win."""

    shown = Shown((), False, ())

    @cached_property
    def outcomes(self):
        winners = [(a,) if a == b else (a, b) for a in range(1, 5) for b in range(a, 5)]
        rng = np.random.default_rng(self.manifest.seed)
        drawn = rng.integers(len(winners), size=self.variant.games)
        counts = zip(winners, np.bincount(drawn, minlength=len(winners)).tolist(), strict=True)
        return Outcomes(results=Counter({Result(seats, "finished"): n for seats, n in counts}))


class SharedGames(TossedGames):
    def metrics_of(self, claim, variant):
        return Shared(self.manifest, None, variant)


@pytest.mark.parametrize("metric", ["seat_wins.1", "seat_wins.*"])
def test_shares_of_wins_right_at_a_threshold_are_seldom_decided(metric):
    keys = f'metric = "{metric}"; rules = {{players = 4}}; at_most = 0.25'
    planned = study(write(Path(), claim("c", keys), head=HEAD, game=HATS), quick=True)
    manifest = manifest_of(planned)
    found = Counter(
        result.verdict
        for seed in range(200)
        for result in judge(planned.claims, SharedGames(manifest, seed)).values()
    )
    assert found["supported"] <= 10 and found["refuted"] <= 10
