"""What the report says of a tag by seat, and how it finds out when the tag is set."""

import json

import numpy as np
import pytest

from sim.engine.play import tag_origins
from sim.loading import load_game
from sim.report.pages.tags import tag_sections
from sim.report.prose.findings import findings
from sim.report.prose.tags import tag_cautions, tag_findings, tag_non_findings
from sim.stats.summarise import summarise
from tests.commands import ROOT, rulesweep
from tests.report.runs import NOT_A_NUMBER, said
from tests.stats.factions import FIVE, deal, dealt, faction_run, winners, with_results

TAGGED = ROOT / "tests" / "stats" / "tagged.py"


def summary_of(*tables, **declared):
    run = faction_run(*tables, **declared)
    return summarise(run.manifest, run.scan)


def league(games, names=FIVE, **percent):
    """Each pair plays so many games in each order. Dwarves_Orcs=70 sets a pair's share exactly."""
    values, won = [], []
    for a, first in enumerate(names):
        for b, second in enumerate(names):
            share = percent.get(f"{first}_{second}", 100 - percent.get(f"{second}_{first}", 50))
            values += [[a, b]] * games * (a != b)
            won += [100 * game < share * games for game in range(games * (a != b))]
    return with_results(np.array(values), np.array([won, np.logical_not(won)]).T, names)


STRONG = {"Dwarves_Humans": 78, "Dwarves_Elves": 78, "Dwarves_Gnomes": 78}


def test_only_orcs_hold_them_even():
    summary = summary_of(league(200, **STRONG))
    assert said(tag_findings(summary))[0].startswith(
        "Dwarves win 71% of their games, where 50% is par; only Orcs hold them even."
    )
    assert said(tag_cautions(summary))[0].startswith("Dwarves look too strong.")


def test_a_rival_that_may_or_may_not_be_even_is_not_said_to_be():
    (line,) = said(tag_findings(summary_of(league(25, **STRONG))))
    assert "even" not in line and "against Orcs, which needs more games" in line


def test_a_cycle_has_lopsided_matchups_and_no_strong_value():
    names = ("Rock", "Paper", "Knife")
    cycle = league(100, names, Paper_Rock=90, Rock_Knife=90, Knife_Paper=90)
    summary = summary_of(cycle, names=names)
    (line,) = said(tag_findings(summary))
    assert line.startswith("Paper beats Rock in 90% of the games that one of the two wins.")
    assert "Rock over Knife (90%) and Knife over Paper (90%)" in line
    assert "stronger or weaker than the others on the whole" in said(tag_non_findings(summary))[0]


def test_a_matchup_is_told_only_if_strength_does_not_explain_it():
    evenly = STRONG | {"Dwarves_Orcs": 78}
    (line,) = said(tag_findings(summary_of(league(100, **evenly))))
    assert "they beat every other faction" in line
    lines = said(tag_findings(summary_of(league(100, **evenly, Orcs_Elves=90))))
    assert lines[1].startswith("Orcs beat Elves in 90%")


def test_equal_factions_get_a_bound_and_no_finding():
    summary = summary_of(league(100))
    assert not tag_findings(summary) and not tag_cautions(summary)
    assert said(tag_non_findings(summary)) == [
        "No faction was found to be stronger or weaker than the others. "
        "The data still allow one to be up to 3.5 points from par."
    ]


def test_a_faction_that_keeps_its_seat_is_not_blamed():
    first_wins = np.arange(400)[:, None] % 5 > 0
    summary = summary_of(with_results(np.tile([1, 2], (400, 1)), first_wins == [True, False]))
    assert not tag_findings(summary)
    assert "always has the same seats" in said(tag_non_findings(summary))[0]


def test_a_change_gets_one_finding_for_the_tag():
    summary = summary_of(league(100, **STRONG), league(100))
    (line,) = said(findings(summary, 7))
    assert line.startswith("v2 makes Dwarves weaker: an edge of 0 points against +21 with v1.")


def test_teams_that_split_a_win_do_not_make_a_faction_weaker():
    rng = np.random.default_rng(1)
    values = deal(rng, 600, 4, 5)
    won = winners(rng, np.where(values == FIVE.index("Dwarves"), 6.0, 1.0))

    def playing(teams):
        sides = np.array(list(teams))
        with_partners = won @ (sides[:, None] == sides)
        return with_results(values, with_partners, teams=np.tile(sides, (600, 1)))

    def compared(*tables):
        return {c.variant for c in summary_of(*tables).comparisons if "tag_edge" in c.metric}

    assert not compared(with_results(values, won), playing("abab"), playing("aaaa"))
    assert compared(playing("abab"), playing("aabb"), playing("abbb")) == {"v2"}


def test_a_chosen_value_shows_who_chose_it():
    summary = summary_of(league(100, **STRONG), origin="chosen")
    line = said(tag_findings(summary))[0]
    assert line.startswith("Players who choose Dwarves win 71%")
    assert "shows who chose it, not what it does" in line and not tag_cautions(summary)


@pytest.mark.parametrize("origin", ["play", None])
def test_what_play_may_have_decided_is_never_a_headline(origin):
    summary = summary_of(league(100, **STRONG), league(100), origin=origin)
    assert tag_findings(summary) + tag_cautions(summary) + tag_non_findings(summary) == []
    assert not findings(summary, 7)


def test_twenty_long_names_and_a_variant_of_one_game_are_drawn():
    names = [f"The Worshipful Company of $\\{n}$ and its very long name" for n in range(20)]
    (section,) = tag_sections(summary_of(dealt(300, 3, names), dealt(1, 2, names), names=names))
    drawn = [block.name for block in section.blocks if hasattr(block, "png")]
    assert drawn == ["tag-1-wins", "tag-1-matchups", "tag-1-seats"]


ORIGINS = {
    "dealt": "dealt",
    "fixed": "fixed",
    "lot": "drawn",
    "set_up": "chosen",
    "first_move": "chosen",
    "won": "play",
}


@pytest.mark.parametrize("all_tried", [30, 0])
def test_trial_games_show_when_a_tag_is_set(all_tried, monkeypatch):
    monkeypatch.setattr(tag_origins, "ALL_TRIED", all_tried)
    game = load_game(str(TAGGED))
    every = [game.rules({"clans": way, "players": count}) for count in (2, 3) for way in ORIGINS]
    found = [each["clan"] for each in tag_origins.origins_in_sweep(game, every)]
    assert found == list(ORIGINS.values()) * 2


def test_a_sweep_from_the_game_file_to_the_page(tmp_path):
    """Only the bot `last` earns a clan, so trial games take that tag to be dealt."""
    rules = ("bonus=6", "clans=dealt,earned", "--bots", "last", "--games", 200, "--twins", 0)
    printed = rulesweep("sweep", TAGGED, *rules, "--workers", 1, "--out", tmp_path).stdout
    assert "“Dwarves” look too strong with clans=dealt." in printed
    variants = json.loads((tmp_path / "summary.json").read_text("utf-8"))["variants"]
    assert [each["tags"][0]["origin"] for each in variants] == ["dealt", "play"]
    page, markdown = ((tmp_path / f"report.{kind}").read_text("utf-8") for kind in ("html", "md"))
    assert "&lt;b&gt;$1.5 &amp; co$" in page and "<b>$" not in page + markdown
    assert "| Clan | Games | Wins | Par | In seat 1 | In seat 2 |" in markdown
    assert "is left out:" not in markdown and not NOT_A_NUMBER.search(markdown)
    assert len(list((tmp_path / "figures").glob("tag-1-*.png"))) == 3
