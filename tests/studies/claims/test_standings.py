"""A verdict that rests only on a poor standing is never firm."""

import pytest

from sim.studies.claims.conclusions import find
from tests.commands import as_json, refusal, rulesweep
from tests.stats.made_up import race
from tests.studies.claims.made_up import SPRINT, claim, made_up_games, study, write

LIVELIER = 'metric = "volatility"; rules = {stride = 2}; versus = {}; higher_by = "5%"'


def further(name, measure):
    keys = f'name = "{name}"; measure = "{measure}"; must_agree = true; chosen_later = true'
    return f"; [[claim.check]]; {keys}"


def about(folder, shown, *claims):
    head = f'stronger_bots = false; [rules]; shown = "{shown}"; [readings]; rounds = [6]'
    return write(folder, *claims, head=head, game=SPRINT)


def verdicts(path, *words):
    options = ("--workers", 1, "--no-report", "--out", path.with_name("run"))
    return as_json("claims", path, *options, *words)["claims"]


@pytest.mark.parametrize(
    ("shown", "flaw"), [("points", None), ("noise", "weak"), ("misses", "upside_down")]
)
def test_only_a_standing_that_predicts_the_winner_bears_a_firm_verdict(tmp_path, shown, flaw):
    by_hand = claim("y", 'measure = "standings IS NOT NULL"; at_least = 0.5')
    without = claim("z", 'metric = "counter.run"; at_least = 1')
    path = about(tmp_path, shown, claim("x", LIVELIER), by_hand, without)
    assert [(c["verdict"], c["firm"], c["poor_standing"]) for c in verdicts(path)] == [
        ("supported", not flaw, flaw),
        ("supported", not flaw, flaw),
        ("supported", True, None),
    ]


def test_such_a_verdict_is_no_headline_in_the_terminal_or_the_page(tmp_path):
    path = about(tmp_path, "noise", claim("x", LIVELIER))
    printed = rulesweep("claims", path, "--quick", "--workers", 1, "--out", tmp_path / "run").stdout
    pages = [(tmp_path / "run" / name).read_text("utf-8") for name in ("report.md", "report.html")]
    for text in (" ".join(printed.split()), *pages):
        assert "1 claim: 1 judged only by a standing that barely predicts the winner." in text
        assert "supported, not firm" in text and "It rests only on a standing" in text


@pytest.mark.parametrize("seed", range(5))
def test_an_early_verdict_does_not_escape_before_the_standing_is_known(tmp_path, seed):
    planned = study(write(tmp_path, claim("x", 'metric = "volatility"; at_most = 9')), quick=True)
    table = race(800, logs=False, seed=seed)
    table = table.with_columns(table["winner"].shuffle(seed), table["ending"].shuffle(seed))
    (found,) = find(planned, made_up_games(planned, lambda variant: table)).claims
    assert (found.verdict, found.poor_standing) == ("supported", "weak")


def test_a_standing_that_too_few_games_cannot_vouch_for_is_not_trusted(tmp_path):
    (found,) = verdicts(about(tmp_path, "noise", claim("x", LIVELIER)), "--budget", 20)
    assert (found["firm"], found["poor_standing"]) == (False, "unproven")


def test_measures_that_need_no_standing_make_it_firm_only_if_all_agree(tmp_path):
    agrees = LIVELIER + further("pace", "run / turns")
    endings = {
        "all": further("distance", "run"),
        "against": further("length", "turns + game % 2"),
        "open": further("rare", "CASE WHEN game % 50 = 0 THEN 50 ELSE 0 END"),
    }
    path = about(tmp_path, "noise", *(claim(id, agrees + keys) for id, keys in endings.items()))
    found = verdicts(path)
    assert [(c["verdict"], c["firm"], c["checks"][2]["verdict"]) for c in found] == [
        ("supported", True, "supported"),
        ("supported", False, "refuted"),
        ("supported", False, "inconclusive"),
    ]
    assert "barely predicts" in found[0]["checks"][0]["notes"][0]
    assert "They were chosen after the first verdicts were known." in found[0]["notes"][0]
    assert found[1]["depends_on"] == "It depends on what is measured: it is refuted with length."
    assert found[2]["depends_on"].endswith("To be firm, it needs the same verdict with rare.")
    assert not any(c["firm"] or c["notes"] for c in verdicts(path, "--quick"))


def test_a_threshold_in_a_unit_fits_no_measure_in_another(tmp_path):
    keys = LIVELIER.replace('"5%"', "0.1") + further("pace", "run / turns")
    assert "same kind of thing" in refusal("claims", about(tmp_path, "noise", claim("x", keys)))
