"""Naming a dict counter's keys in claims, targets and measures, as the manual does."""

from pathlib import Path

import polars as pl
import pytest

import sim
from sim.stats.summary import MetricInfo
from sim.studies.tune.targets import read_targets
from tests.commands import as_json, refusal, rulesweep
from tests.pages import examples, run_commands
from tests.studies.claims.made_up import claim, write

QUICK = ("--workers", 1, "--no-report")
# A key that only a bot with a plan ever shows, and only at one price.
RARE = """
_apply = apply
def apply(state, rules, card, rng):
    state.plain_play = getattr(state, "plain_play", True) and card == "Gold"
    if state.plain_play and state.turns == 9 and rules.price == 1:
        state.bought[0]["Gold Medal"] += 1
    _apply(state, rules, card, rng)
BOTS = {"miser": lambda moves: "Gold"}
"""


def example(page, language, about):
    (text,) = (text for text in examples(page, language) if about in text)
    return text


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shop.py").write_text(example("contract.md", "python", "# shop.py"), "utf-8")
    Path("rare.py").write_text(Path("shop.py").read_text("utf-8") + RARE, "utf-8")


def judged(game, bots, **claims):
    head = f'bots = "{bots}"; budget = 400'
    path = write(Path(), *(claim(*each) for each in claims.items()), head=head, game=Path(game))
    return {
        each["id"]: each["verdict"] for each in as_json("claims", path, "--quick", *QUICK)["claims"]
    }


def test_claims_name_a_key_or_all_of_them():
    """Each card is tried 10 / 3 times a game, and half of the tries for a hoard fail."""
    fire = example("metrics.md", "toml", "Elmo").strip()
    assert judged(
        "shop.py",
        "random",
        fire=f"{fire}; at_least = 3",
        hoard='metric = "counter.bought.dragon_hoard"; at_least = 2',
        all_some='metric = "counter.bought.*"; at_least = 1',
        all_many='metric = "counter.bought.*"; at_least = 2.5',
    ) == {"fire": "supported", "hoard": "refuted", "all_some": "supported", "all_many": "refuted"}


def test_a_key_that_trials_miss_counts_0_beside_a_variant_that_has_it_and_a_made_up_one_never():
    sides = "rules = { price = 1 }; versus = { price = 2 }; higher_by = 0.5"
    assert judged(
        "rare.py",
        "miser",
        metric=f'metric = "counter.bought.gold_medal"; {sides}',
        measure=f"measure = \"bought[1]['Gold Medal']\"; {sides}",
        made_up='metric = "counter.bought.Zebra"; at_most = 1',
    ) == {"metric": "supported", "measure": "supported", "made_up": "not_testable"}
    target = ("--target", "counter.bought.gold_medal<=0.5", "--budget", 1000)
    best = as_json("tune", "rare.py", "price=1,2", "--bots", "miser", *target, *QUICK)["best"][0]
    assert (best["rules"]["price"], best["metrics"]["counter.bought.gold_medal"]["value"]) == (2, 0)


def test_tune_tells_of_an_unknown_key_before_it_plays():
    target = ("--target", "counter.bought.zebra>1", "--budget", 100, "--bots", "random")
    said = rulesweep("tune", "shop.py", "price=3,4", *target, *QUICK).stderr
    assert said.startswith("So far, no game had the key 'zebra' in bought")


def test_a_near_miss_is_refused_before_play():
    for typed, mend in (
        ("bought.dragon_horde", "mean 'Dragon Hoard'"),
        ("bought", "name one of its"),
    ):
        assert mend in refusal("tune", "shop.py", "price=3,4", "--target", f"counter.{typed}>1")
    assert "mean 'Gold'" in refusal("sweep", "shop.py", "--measure", "x=bought[1]['Golld']")


@pytest.mark.parametrize("key", ["=1+1", "<b>", "a<", "x=", "1..2", "a >= b"])
def test_a_target_s_sign_is_told_from_those_in_its_key(key):
    name = f"counter.bought.{key}"
    for typed, ends in ("=1..2", (1, 2)), ("<=2", (-float("inf"), 2)), (">1", (1, float("inf"))):
        (found,) = read_targets([name + typed], lambda n: MetricInfo(n, n, "number", "", "", ""))
        assert (found.metric, found.low, found.high) == (name, *ends)


def test_the_manual_s_target_measures_and_python_give_the_true_values():
    tuned = run_commands(example("metrics.md", "sh", "shop.py").strip() + " --workers 1")
    assert "met by price=6" in tuned
    measures = example("measures.md", "toml", "bought")
    Path("sweep.toml").write_text(f'game = "shop.py"\nbots = "random"\n{measures}', "utf-8")
    found = as_json("sweep", "sweep.toml", "--games", 300, *QUICK)["variants"][0]["metrics"]
    assert found["any_gold"]["low"] < 1 - (2 / 3) ** 10 < found["any_gold"]["high"]
    assert found["winners_hoards"]["low"] > 5 / 6
    names = {"sim": sim, "pl": pl}
    exec(example("python.md", "python", "shop.py").replace("False", "False, workers=1"), names)
    assert names["means"].filter(seat=1, key="Gold")["value"].item() == names["gold"].mean()


def test_a_learner_plays_by_its_counts_and_each_key_gets_the_luck_of_training():
    options = {"games": 60, "trainings": 2, "twins": 10, "workers": 1, "report": False}
    run = sim.run_sweep("shop.py", rules={"price": 1}, bots="learned:300", **options)
    (measured,) = sim.workflows.balance.summary_of(run._stored).variants
    assert measured.value("counter.bought.Dragon Hoard") > 7
    assert "counter.bought.Gold" in measured.widened
