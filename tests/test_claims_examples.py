"""The claims on docs/claims.md are valid, and are tested as the page says."""

import tomllib
from pathlib import Path

import pytest

from tests.commands import ROOT, as_json, rulesweep
from tests.pages import examples, run_commands, words

EXCERPT = "# From "
TOML = examples("claims.md", "toml")
ABOUT_PIG = [text for text in TOML if not text.startswith(EXCERPT)]


@pytest.fixture(autouse=True)
def pig(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rulesweep("new", "pig.py")


def results(parts, *options):
    Path("pig.claims.toml").write_text("\n".join(parts), "utf-8")
    found = as_json("claims", "pig.py", "--workers", 1, "--no-report", *options)
    return {claim["id"]: claim for claim in found["claims"]}


def test_the_first_example_prints_what_the_page_shows():
    Path("pig.claims.toml").write_text(ABOUT_PIG[0], "utf-8")
    printed = run_commands(examples("claims.md", "sh")[0])
    assert words(examples("claims.md", "text")[0]) in words(printed)


def test_each_kind_of_claim_makes_its_own_kind_of_test():
    claims = results(ABOUT_PIG, "--quick", "--budget", 40)
    assert claims.pop("thrilling")["verdict"] == "not_testable"
    main = {name: claim["checks"][0] for name, claim in claims.items()}
    assert {name: (check["scale"], check["target"]) for name, check in main.items()} == {
        "low-target-shortens": ("change", [None, -0.25]),
        "fair-for-four": ("value", [0.15, 0.35]),
        "fair-start": ("value", [0.45, 0.55]),
        "head-start-helps": ("difference", [None, -0.02]),
        "winners-bust-too": ("value", [0.5, None]),
        "long-games-reward-skill": ("difference", [0.05, None]),
        "open-at-halfway": ("value", [None, 0.5]),
        "many-lengths": ("value", [10, None]),
        "quick": ("value", [None, 10]),
        "first-player-ahead": ("value", [0.02, None]),
    }
    assert claims["winners-bust-too"]["test"].startswith("Wins by seat 1 that saw a bust")
    assert main["long-games-reward-skill"]["bots"] == ["scripted", "random"]
    assert main["many-lengths"]["estimate"]["high"] is None
    assert [(row["name"], list(row["metrics"])) for row in claims["quick"]["shown"]] == [
        (f"players={players}", ["minutes", "turns"]) for players in (2, 3, 4)
    ]


def test_a_claim_gets_its_stronger_extra_and_reading_checks():
    chosen = [text for text in ABOUT_PIG if "[[claim.check]]" in text or "[readings]" in text]
    checks = results(['bots = "scripted"', *chosen], "--budget", 2)["first-player-ahead"]["checks"]
    assert [(check["kind"], check["bots"][0], check["reading"]) for check in checks] == [
        ("main", "scripted", {}),
        ("stronger", "mcts:40", {}),
        ("extra", "scripted", {"players": 4}),
        ("reading", "scripted", {"target": 40}),
        ("reading", "scripted", {"target": 60}),
    ]


@pytest.mark.parametrize(
    "text", [t for t in TOML if t not in ABOUT_PIG], ids=lambda t: t.split()[2]
)
def test_an_excerpt_agrees_with_the_file_that_it_names(text):
    source = ROOT / text.splitlines()[0].removeprefix(EXCERPT)
    (quoted,) = tomllib.loads(text)["claim"]
    claims = {claim["id"]: claim for claim in tomllib.loads(source.read_text("utf-8"))["claim"]}
    assert quoted == {key: claims[quoted["id"]][key] for key in quoted}
