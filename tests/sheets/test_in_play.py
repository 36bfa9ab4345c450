"""What a game gets of its sheet, and how a wrong declaration or cell is refused."""

import copy
import pickle
from collections import namedtuple
from pathlib import Path
from random import Random

import pytest

from sim.engine import InputError
from sim.engine.contract.sheets import sheets_in
from sim.loading import load_game
from tests.commands import ROOT, as_json, refusal, rulesweep
from tests.pages import examples, run_commands, words
from tests.sheets.shop import CARDS, QUICK, SHOP, edit, lengths, write

Hand = namedtuple("Hand", "cards coins")


def rules(**given):
    return load_game("shop.py").rules({name.replace("__", "."): v for name, v in given.items()})


def test_a_sheet_is_read_by_name_in_order_and_as_a_deck():
    cards = rules().cards
    gold, hoard, court = cards
    assert (cards["Gold"], cards[1], cards.get("King's Court")) == (gold, hoard, court)
    assert cards.deck() == [gold, hoard, hoard, court] and cards.deck() is not cards.deck()
    assert dict(cards.copies) == {"Gold": 1, "Dragon Hoard": 2, "King's Court": 1}
    assert "Gold" in cards and gold in cards and "Tin" not in cards and cards.get("Tin") is None
    assert Random(1).choice(cards) in cards.rows and len(cards) == 3
    assert list(sheets_in(rules())) == ["cards", "events"]
    for slip in ("gold", "Golt"):
        with pytest.raises(KeyError, match=r"is not a name in cards\.csv; did you mean Gold"):
            cards[slip]
    with pytest.raises(AttributeError, match="cannot be changed"):
        cards.rows = ()


def test_a_row_goes_by_its_name_whatever_its_field_is_called():
    write("events.csv", "title,delay,qty\nRain,0,2\nHail,0,1\n")
    edit("shop.py", "class Event(NamedTuple)", "@dataclass(frozen=True)\nclass Event")
    edit("shop.py", "list(state.market)", '[*rules.events, ("skip", rules.events["Rain"])]')
    for entry, said in (("hail", "Hail"), ("skip.rain", "('skip', Rain)")):
        game = load_game("shop.py", bots=[bot := f"priority:{entry}"])
        table = game.table(game.rules())
        assert {table.describe(table.choose(game.bot_name(bot), n)) for n in range(9)} == {said}
    assert "deck: [Gold, Dragon Hoard, Dragon Hoard, King's Court]" in table.draw()
    table.state.deck = {"own": [Hand([table.rules.cards["Gold"]], 2)], "none": [3]}
    assert "deck: {'own': [Hand(cards=[Gold], coins=2)], 'none': [3]}" in table.draw()


def test_a_state_shares_the_sheet_and_its_rows():
    game = load_game("shop.py")
    table = game.table(game.rules({"cards.gold.tags": ["a", "b"]}))
    for twin in (table.copy().state, copy.deepcopy(table.state)):
        assert twin.market is table.rules.cards and twin.deck is not table.state.deck
    assert all(a is b for a, b in zip(table.copy().state.deck, table.state.deck, strict=True))


def test_rules_are_equal_and_cached_by_their_cells():
    by_cell, by_file = rules(cards__dragon_hoard__cost=7), rules(cards="v2.csv")
    assert by_cell.cards == by_file.cards != rules().cards and hash(by_cell) == hash(by_file)
    assert by_cell.model_dump_json() == by_file.model_dump_json() != rules().model_dump_json()
    assert rules(cards=by_cell.cards).as_json() == by_cell.as_json()


def test_a_cell_of_any_type_can_be_set_and_travels_with_its_sheet():
    given = {"Cards.GOLD.Suit": "Blue", "cards.gold.tags": "a; b", "cards.kings_court.qty": "3.0"}
    sent = pickle.dumps(load_game("shop.py").rules(given | {"events.rain.copies": 5}).as_json())
    Path("cards.csv").unlink()
    again = load_game("shop.py").rules(pickle.loads(sent))
    assert (again.cards["Gold"].suit.name, again.cards["Gold"].tags) == ("BLUE", ("a", "b"))
    assert again.cards.copies["King's Court"] == 3
    assert again.events["Rain"].qty == len(again.events.deck()) == 5


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"cards.dragon_horde.cost": 1}, "not a name in cards.csv; did you mean Dragon Hoard?"),
        ({"cards.gold.cots": 1}, "not a column that Card has; did you mean cost?"),
        ({"cards.gold.art": "x"}, "art is not a column that Card has"),
        ({"card.gold.cost": 1}, "not a sheet of this game; did you mean cards?"),
        ({"cards.gold": 1}, "name a row and a column"),
        ({"cards.gold.cost": "1.5"}, "cards.gold.cost: .* is not a whole number"),
        ({"cards.gold.copies": -1}, "not a number of copies"),
        ({"cards.gold.name": "Tin"}, "name cannot be set"),
        ({"cards.gold.cost": 1, "cards": {"Gold": {"cost": 2}}}, "given twice"),
        ({"cards.kings_court.cost": 1, "cards.king's court.cost": 2}, "the same cell"),
        ({"cards": "v3.csv"}, "no such file; did you mean v2.csv?"),
        ({"cards": 3}, "3 is not a sheet's file"),
    ],
)
def test_a_wrong_cell_or_sheet_is_named(given, message):
    with pytest.raises(InputError, match=message):
        load_game("shop.py").rules(given)


def test_names_that_differ_only_in_punctuation_are_typed_in_full():
    write("cards.csv", "name,cost\nMr. X,1\nFire+,2\nFire++,3\n")
    with pytest.raises(InputError, match=r"could be Fire\+ or Fire\+\+"):
        rules(cards__fire__cost=1)
    cards = load_game("shop.py").rules({"cards.fire+.cost": 8, "cards.Mr. X.cost": 9}).cards
    assert [card.cost for card in cards] == [9, 8, 3]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("@dataclass(frozen=True)", "@dataclass", "@dataclass(frozen=True)"),
        ("cards: Sheet[Card]", "cards: Sheet", "cards: Sheet[Card] = sheet("),
        ('sheet("cards.csv"', 'variant("cards.csv"', "cards: Sheet[Card] = sheet("),
        ("def legal_moves(state, rules", "@kernel\ndef legal_moves(a, b, c", "only in a plain"),
        ('sheet("cards.csv"', 'sheet("card.csv"', "did you mean cards.csv?"),
        ('text: str = ""', "def __post_init__(self): assert self.cost, 'free'", "Court: free"),
    ],
)
def test_a_wrong_declaration_is_refused(old, new, message):
    edit("shop.py", old, new)
    assert message in refusal("sweep", "shop.py", *QUICK)


def test_a_row_type_may_be_named_before_it_is_defined():
    event = SHOP[SHOP.index("class Event") : SHOP.index("class Rules")]
    write("shop.py", f"from __future__ import annotations\n{SHOP.replace(event, '')}\n{event}")
    assert lengths("shop.py", "events.rain.delay=1") == {"default": 14}


def test_a_game_keeps_its_own_names_sheet():
    own = "def sheet(): return 5\nclass Sheet: pass\nfrom sim.engine import *\n"
    code = SHOP[SHOP.index("def start") : SHOP.index("def apply")].replace("rules.cards", "[1]")
    code = code.replace(".deck()", "") + "def apply(state, rules, move, rng):\n"
    code += "    state.turns = sheet() + rules.sheet\n    finish(state, 0)\n"
    write("old.py", f"{own}class Rules(GameRules):\n    sheet: int = variant(1)\n{code}")
    assert lengths("old.py", "sheet=1,2") == {"sheet=1": 6, "sheet=2": 7}


def test_the_readers_notes_reach_the_user():
    write("cards.csv", f"{CARDS}# a remark\n")
    for command in (["sweep", "shop.py", *QUICK], ["check", "shop.py", "--seconds", 0.1]):
        assert "Also, left out as" in words(rulesweep(*command).stdout)
    shown = words(rulesweep("games", "shop.py").stdout)
    assert "Rows: Gold, Dragon Hoard and King's Court" in shown and "left out as" in shown
    assert as_json("games", "shop.py")["sheets"][1]["rows"][0]["cells"] == {"delay": 0, "qty": 2}


def test_new_writes_a_deck_builder_and_leaves_a_sheet_that_is_there():
    written = as_json("new", "mine.py", "--kind", "deck-builder")
    assert written["sheet"] == "cards_2.csv" and Path("cards.csv").read_text("utf-8") == CARDS
    assert "exists already" in refusal("new", "mine.py", "--kind", "deckbuilder")
    assert not Path("cards_3.csv").exists() and "check mine.py" in Path("mine.py").read_text()
    example = load_game("configs/games/hoard/hoard.py", ROOT).rules().cards
    assert repr(load_game("mine.py").rules().cards.rows) == repr(example.rows)
    assert len(example) == 15


def test_the_examples_of_the_manual():
    Path("cards.csv").unlink()
    first, *others = examples("sheets.md", "sh")
    run_commands(first.replace("3..7", "3"))
    write("cards_v2.csv", Path("cards.csv").read_text("utf-8").replace("Hoard,3", "Hoard,7"))
    printed = "".join(run_commands(block) for block in others)
    assert "no problem" in printed and words(examples("sheets.md", "text")[0]) in words(printed)
    exec("\n".join(examples("sheets.md", "python")), {"__name__": __name__})
    write("sweep.toml", examples("sheets.md", "toml")[0])
    assert len(lengths("sweep.toml")) == 4
