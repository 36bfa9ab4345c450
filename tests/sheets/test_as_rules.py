"""Whole sheets and single cells, in each command that takes rules."""

import shlex
from pathlib import Path

import pytest

import sim
from tests.commands import as_json, refusal, rulesweep
from tests.inputs.sheet_files import xlsx
from tests.pages import words
from tests.sheets.shop import CARDS, QUICK, edit, lengths, lengths_in, manifest, set_up, write

BOTH = {
    "cards=cards.csv cards.gold.cost=1": 7,
    "cards=cards.csv cards.gold.cost=2": 8,
    "cards=v2.csv cards.gold.cost=1": 15,
    "cards=v2.csv cards.gold.cost=2": 16,
}


def again(command):
    return lengths_in(as_json(*shlex.split(command)[1:], "--no-report", "--workers", 1))


def test_sheets_and_cells_are_swept_together_and_the_command_repeats_it():
    assert (
        lengths("shop.py", "cards=cards.csv,v2.csv", "Cards.Gold.Cost=1..2", "--out", "r") == BOTH
    )
    assert again(manifest("r")["command"]) == BOTH


def test_each_of_several_sheets_has_its_cells_and_copies():
    found = lengths("shop.py", "events.rain.delay=1", "cards.dragon_hoard.copies=0,3")
    assert list(found.values()) == [8, 17]


def test_a_cell_and_a_sheet_with_that_cell_give_the_same_games():
    variants = {"Cell": {"cards.dragon_hoard.cost": 7}, "File": {"cards": Path("v2.csv")}}
    run = sim.run_sweep("shop.py", variants=variants, bots="random", games=20, report=False)
    assert run.games("Cell").drop("variant").equals(run.games("File").drop("variant"))
    assert run.summary["variants"][1]["rules"]["cards.dragon_hoard.cost"] == 7


def test_pythons_values_are_printed_so_that_they_can_be_typed():
    sweep = {"cards": {"gold": {"text": ["a, b", "[c"]}}}
    run = sim.run_sweep("shop.py", sweep, bots="random", games=2, workers=1, report=False)
    assert list(again(manifest(run.path)["command"])) == run.variants
    assert run.variants == ["cards.gold.text=a, b", "cards.gold.text=[c"]


def test_a_tab_follows_a_colon():
    xlsx(Path(), Old=[["name", "cost"], ["Gold", 4]], New=[["name", "cost"], ["Gold", 5]])
    found = lengths("shop.py", "cards=cards.xlsx:Old,cards.xlsx:new")
    assert found == {"cards=cards.xlsx:Old": 4, "cards=cards.xlsx:new": 5}
    assert "FILE:TAB" in refusal("sweep", "shop.py", "cards=cards.xlsx")


@pytest.mark.parametrize("key", ["cards.gold.cost", '"cards.gold.cost"', 'cards."Gold".cost'])
def test_a_files_paths_start_from_its_folder(key):
    set_up("sub")
    write("v2.csv", "name,cost\nGold,100\nTin,100\n")
    write("sub/s.toml", f'game = "shop.py"\n[sweep]\ncards = [cards.csv, v2.csv]\n{key} = 1..2\n')
    assert lengths("sub/s.toml") == BOTH


def test_the_command_line_overrides_a_file_cell_by_cell():
    set_up("sub")
    write("v2.csv", "name,cost\nGold,1\nDragon Hoard,1\nTin,100\n")
    cells = "cards.gold.cost = 10\ncards.dragon_hoard.cost = 20\n"
    write("sub/s.toml", f'game = "shop.py"\n[rules]\n{cells}')
    assert lengths("sub/s.toml", "cards=v2.csv", "cards.Gold.cost=2") == {"default": 122}


def test_a_sheet_that_lacks_a_swept_row_is_refused():
    write("v2.csv", "name,cost\nTin,1\n")
    for command in ("sweep", "check"):
        said = refusal(command, "shop.py", "cards=cards.csv,v2.csv", "cards.gold.cost=1,2")
        assert "gold is not a name in v2.csv" in said


def test_claims_compare_sheets_and_try_cells_as_readings():
    set_up("sub")
    Path("v2.csv").unlink()
    write(
        "sub/c.toml",
        'game = "shop.py"\nbots = "random"\nbudget = 200\n[readings]\ncards.gold.cost = [6, 7]\n'
        '[[claim]]\nid = "a"\nsays = "Longer."\nmetric = "turns"\nrules = { cards = "v2.csv" }\n'
        'versus = { cards.dragon_hoard.cost = 1 }\nhigher_by = "50%"\n',
    )
    found = as_json("claims", "sub/c.toml", "--workers", 1, "--no-report", "--out", "r")
    assert found["claims"][0]["verdict"] == "supported"
    assert [check["name"] for check in found["claims"][0]["checks"]][1:] == ["cards.gold.cost=7"]
    assert [(d["sheet"], d["against"]) for d in found["sheet_differences"]] == [
        ("v2.csv", "cards.csv")
    ]
    edit("sub/v2.csv", "Hoard,7", "Hoard,0")
    assert "another version of v2.csv" in refusal("claims", "sub/c.toml", "--out", "r")


def test_tune_finds_a_cell_and_names_one_that_its_sheet_does_not_have():
    options = ("--bots", "random", "--budget", 400, "--workers", 1)
    edit("v2.csv", "Gold,6", "Gold,1")
    axes = ("cards=cards.csv,v2.csv", "cards.gold.cost=5..7")
    said = rulesweep("tune", "shop.py", *axes, "--target", "turns=19.5..20.5", *options).stdout
    assert "met by cards=v2.csv cards.gold.cost=6." in words(said)
    assert "v2.csv differs from cards.csv in 2 cells" in words(said)
    assert words(said).count('cards.csv: no column is headed "suit"') == 1
    follow_up = said.partition("changes: ")[2].splitlines()[0]
    assert 20 in again(f"{follow_up} --games 2").values()


def test_check_tries_the_given_cells_and_its_command_shows_the_fault_again():
    edit("shop.py", "    finish(", "    1 / (state.turns - 15)\n    finish(")
    given = ("cards=v2.csv", "cards.gold.cost=6,1", "--seconds", 0.1)
    said = rulesweep("check", "shop.py", *given, status=1).stdout
    command = said.partition("To see it again: ")[2].splitlines()[0]
    assert command.startswith("rulesweep check shop.py cards=v2.csv cards.gold.cost=1 ")
    assert "ZeroDivisionError" in rulesweep(*shlex.split(command)[1:], status=1).stdout


def test_a_ladder_takes_sheets():
    options = ("--rungs", "random,mcts:2", "--games", 2, "--workers", 1, "--no-report")
    said = rulesweep("ladder", "shop.py", "cards=cards.csv,v2.csv", *options).stdout
    assert "v2.csv differs from cards.csv in 1 cell. Dragon Hoard: cost 3 → 7." in words(said)
    assert 'Note: v2.csv: no column is headed "suit"' in words(said)


def test_the_games_of_two_equal_sheets_are_evidence_only_once():
    ending = 'class Ending(Choice):\n    USUAL = "Usual."\n    RARE = "Rare."\n\n\nclass State'
    edit("shop.py", "class State", ending)
    edit("shop.py", "randrange(2)", "randrange(2), Ending.USUAL")
    write("same.csv", CARDS)
    sweep = ("sweep", "shop.py", "cards=cards.csv,same.csv", *QUICK, "--games", 300)
    said = words(rulesweep(*sweep).stdout)
    assert "With none in 300 finished games" in said
    assert "! cards=same.csv has the same rules" in said


def test_the_differences_of_two_sheets_are_listed_as_text():
    odd = "<b>[red]\x1b|"
    write("v2.csv", f"name,cost,copies,art\nDragon Hoard,7,3,new.png\nGold,5,1,\n{odd},2,1,\n")
    write("same.csv", CARDS.replace(",", ";").replace(".png", ".jpg"))
    sweep = ("sweep", "shop.py", "cards=cards.csv,v2.csv,same.csv", "cards.gold.cost=1")
    said = rulesweep(*sweep, *QUICK[:-1], "--out", "r").stdout
    assert "in 3 cells, 1 added row, 1 removed row and the order of its rows." in words(said)
    assert "same.csv is the same as cards.csv" in words(said) and r"<b>[red]\x1b|" in said
    differs, same = sim.open_run("r").summary["sheet_differences"]
    assert [tuple(cell.values()) for cell in differs["cells"]] == [
        ("Dragon Hoard", "cost", 3, 7, False),
        ("Dragon Hoard", "copies", 2, 3, False),
        ("Gold", "cost", 6, 5, True),
    ]
    assert [row["name"] for row in differs["added"] + differs["removed"]] == [odd, "King's Court"]
    assert not any(same[key] for key in ("cells", "added", "removed", "reordered"))
    assert "With cards=v2.csv: v2.csv" not in words(said) and "! v2.csv: no column" in said
    page, markdown = (Path("r", f"report.{kind}").read_text("utf-8") for kind in ("html", "md"))
    assert "| Dragon Hoard | cost | 3 | 7 |" in markdown and r"\[red\]\\x1b\| |" in markdown
    assert "&lt;b&gt;[red]" in page and "<b>[red]" not in page
