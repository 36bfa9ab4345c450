"""A run keeps its sheets, and never mixes two versions of one."""

import pickle
from pathlib import Path

import pytest

import sim
from sim.sweep.jobs import Job
from sim.sweep.parcels import pack, work
from sim.sweep.request import read_request
from sim.sweep.session import Session
from tests.commands import as_json, batch_files, refusal, rulesweep
from tests.pages import words
from tests.sheets.shop import CARDS, QUICK, edit, lengths, lengths_in, manifest, write

EDITED = "cards.csv has been edited since it was read"


def test_an_edit_to_the_default_sheet_goes_to_a_new_folder():
    assert lengths("shop.py") == {"default": 12}
    edit("cards.csv", "Gold,6", "Gold,7")
    assert "another version of cards.csv" in refusal(
        "sweep", "shop.py", *QUICK, "--out", "runs/shop"
    )
    assert lengths("shop.py") == {"default": 13}
    assert lengths_in(sim.open_run("runs/shop").summary) == {"default": 12}
    assert lengths("shop.py", "--fresh") == lengths_in(sim.open_run("runs/shop").summary)


def test_an_edit_that_the_game_cannot_see_keeps_the_games():
    lengths("shop.py", "cards.gold.cost=1,2", "--out", "r")
    files = batch_files(Path("r"))
    write("cards.csv", CARDS.replace(",", ";").replace("a.png", "z.png").replace("3;", "3.0;"))
    assert EDITED not in words(rulesweep("report", "r", "--no-report").stdout)
    edit("cards.csv", "Gold;6", "Gold;9")  # the sweep sets this cell
    said = rulesweep("sweep", "shop.py", "cards.gold.cost=1,2", *QUICK, "--out", "r")
    assert "holds 8 games already" in said.stderr and batch_files(Path("r")) == files


def test_a_study_does_not_go_on_with_an_edited_sheet():
    tune = ("tune", "shop.py", "extra=0,1", "--target", "turns=0..99", "--bots", "random")
    tune += ("--budget", 100, "--workers", 1)
    assert as_json(*tune)["best"][0]["metrics"]["turns"]["value"] == 12
    edit("cards.csv", "Gold,6", "Gold,7")
    assert as_json(*tune)["best"][0]["metrics"]["turns"]["value"] == 13


def test_a_tournament_is_opened_as_one_and_tells_of_an_edit():
    played = sim.run_tournament("shop.py", bots="random,mcts:2", games=2, workers=1, report=False)
    assert sim.open_run(played.path).summary == played.summary
    assert sim.open_run(played.path).games().height == 2
    edit("cards.csv", "Gold,6", "Gold,7")
    page = sim.open_run(played.path).report().read_text("utf-8")
    assert EDITED in page and "cards.csv: no column is headed" in page
    assert EDITED in rulesweep("report", played.path, "--no-report").stderr
    (played.path / "summary.json").unlink()  # as after an interruption
    with pytest.raises(sim.InputError, match="no results of its tournament"):
        _ = sim.open_run(played.path).summary


def test_two_sheets_of_one_name_are_not_taken_for_each_other():
    for folder, cost in (("a", 1), ("b", 2)):
        write(f"{folder}/x.csv", f"name,cost\nGold,{cost}\n")
        claim = f'id = "{folder}"\nsays = "Short."\nmetric = "turns"\nat_most = 5\n'
        head = 'game = "../shop.py"\nbots = "random"\nbudget = 200\n[rules]\ncards = "x.csv"\n'
        write(f"{folder}/c.toml", f"{head}[[claim]]\n{claim}")
    said = refusal("claims", "a/c.toml", "b/c.toml", "--quick", "--workers", 1, "--no-report")
    assert "give the sheets different names" in said


def test_an_edit_during_a_run_changes_nothing_but_is_told(monkeypatch):
    def edit_and_play(session, variants, play=Session.play):
        write("cards.csv", "name,cost\nGold,1\n")
        play(session, variants)

    monkeypatch.setattr(Session, "play", edit_and_play)
    summary = as_json("sweep", "shop.py", *QUICK, "--workers", 2, "--out", "r")
    assert lengths_in(summary) == {"default": 12} and EDITED in summary["variants"][0]["notes"][0]
    replayed = rulesweep("replay", "r", "--brief")
    assert EDITED in replayed.stderr and EDITED not in Path("r/run.json").read_text("utf-8")


def test_replays_reports_and_clusters_need_no_file():
    lengths("shop.py", "cards=v2.csv", "cards.gold.cost=1", "--out", "r")
    request = read_request("shop.py", {"sweep": {"cards": "v2.csv"}, "bots": "random"})
    for file in Path().glob("*.csv"):
        file.unlink()
    replay = as_json("replay", "r")
    assert replay["turns"] == 15 and replay["matches_stored"] and not replay["code_changed"]
    assert lengths_in(as_json("report", "r", "--no-report")) == {"default": 15}
    sent = pickle.dumps((pack(request.game), Job(request.manifest.variants[0], 1, 0, 2)))
    answer = work(*pickle.loads(sent), {})
    assert answer.outcome.value.games == 2 and not answer.carried.digests


def test_a_sheet_is_stored_once_for_all_its_variants():
    write("cards.csv", "name,cost\n" + "".join(f"Card {n},0\n" for n in range(500)))
    lengths("shop.py", "cards.card_7.cost=1..4", "--out", "r")
    assert Path("r/run.json").read_text("utf-8").count('"Card 499"') == 2  # its name and its cell
    assert len(manifest("r")["sheets"]) == 2


@pytest.mark.parametrize(("old", "new"), [('"Gold",', ""), ('"sheets": {', '"sheets": {"x": "y",')])
def test_a_damaged_sheet_in_a_run_is_refused(old, new):
    lengths("shop.py", "--out", "r")
    edit("r/run.json", old, new)
    assert "is damaged" in refusal("report", "r")


def test_the_digest_that_seeds_the_games_never_changes():
    lengths("shop.py", "--out", "r")
    assert manifest("r")["variants"][0]["key"] == "8e043783fea36bcb"
