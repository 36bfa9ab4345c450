"""Finding the table in a text file, and its names and copies."""

import re
from dataclasses import field, make_dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.inputs.errors import InputError, MissingFile, fold
from sim.inputs.sheets import limits, read_sheet
from tests.commands import ROOT
from tests.inputs.sheet_files import Card, brief, refusal, text_file
from tests.pages import examples

HEAD = "name,copies,cost,points,text\n"
CLEAN = HEAD + "Gold,12,6,,\nOld Hut,,2,-1,\n"
ROWS = [("Gold", 12, 6, 0), ("Old Hut", 1, 2, -1)]
SAME = {
    "semicolons": CLEAN.replace(",", ";").replace("6", "6,0"),
    "tabs": CLEAN.replace(",", "\t").replace("6\t\t", '6\t\t"Shiny", they say'),
    "stated separator": "sep=:\r\n" + CLEAN.replace(",", ":"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "markdown": "|name|qty|cost|points|\n|---|---|--:|---|\n|Gold|12|6||\n|Old Hut||2|-1|",
    "titles": "Cards\nCost, in gold; draft 3\n\n" + CLEAN,
    "empty rows and columns": ",,,,\n,Title,,Qty,Cost,Points\n,Gold,,12x,6,\n,,\n,Old Hut,,,2,−1",
    "headers": CLEAN.replace(HEAD, " Card_Name ,QUANTITY,💰 Cost:,+Points,Text\n"),
    "other columns": "ID,Card #,Name,Count,Cost,Cost (old),Points\n"
    "1,7,Gold,12,6,#REF!,\n2,8,Old Hut,,2,?,-1\n,,,,,remark,",
    "count first": '"Duplication",Title,cost,points\n"12","Gold","6",""\n"","Old\nHut","2","-1"',
    "header again": CLEAN.replace("Old", HEAD + "Old"),
    "filled down": CLEAN + ",0,0,0,\n",
}


@pytest.fixture
def read(tmp_path):
    return lambda text, row=Card, **options: read_sheet(text_file(tmp_path, text), row, **options)


@pytest.mark.parametrize("form", SAME)
def test_a_sheet_as_people_save_it_is_read_like_a_clean_one(read, form):
    rows = read(SAME[form])
    assert brief(rows) == ROWS and [n for n in rows.notes if '"text"' not in n] == []


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251"]
)
def test_encodings(tmp_path, encoding):
    name = "Дракон съел золото" if encoding == "cp1251" else "Forêt enchantée"
    rows = read_sheet(text_file(tmp_path, CLEAN.replace("Gold", name), encoding), Card)
    assert rows.names[0] == rows.cells[0]["name"] == name
    assert any(name.split()[0] in note for note in rows.notes) == encoding.startswith("cp")


NAMES_IN = {
    "cp1252": "Épée;Café;Größe;Niño;Coração;Île à vendre;Œuf;Créée;5 €;King’s Court;Ås;Bé\x1bl",
    "cp1251": "Меч;Яд;Золото;ЩИТ;Ёж и уж;Їжак;Меч Excalibur",
    "cp1250": "Złoto;Smok wiedźmy;Šťastný",
    "mac_roman": "Épée;Café;Forêt",
    "cp932": "ドラゴンの財宝と金貨",
    "gb2312": "巨龙之王的宝藏",
    "euc_kr": "드래곤의 보물과 금화",
    "utf-16-le": "Меч;巨龙的宝藏;Épée",
    "utf-16-be": "Меч;巨龙的宝藏;Épée",
    "utf-32-be": "Épée",
}


@pytest.mark.parametrize("encoding", NAMES_IN)
def test_one_name_is_enough_to_tell_the_encoding(tmp_path, encoding):
    for name in NAMES_IN[encoding].split(";"):
        file = text_file(tmp_path, f"name,cost\n{name},1\n", encoding)
        assert read_sheet(file, Card).names == (name,)


def test_a_row_has_the_very_name_that_finds_it(tmp_path):
    file = text_file(tmp_path, 'name,cost\n"Dragon\nHoard",1\nBig  Hut,2\nCafe\u0301,3\n')
    rows = read_sheet(file, Card)
    assert rows.names == ("Dragon Hoard", "Big Hut", "Café")
    assert rows.names == tuple(cells["name"] for cells in rows.cells)


def test_a_row_that_is_commented_out_is_not_played_in_silence(tmp_path):
    file = text_file(tmp_path, "name,cost\n#1 Fan,1\n# Gold,2\n//Tin,3\n")
    (note,) = read_sheet(file, Card).notes
    assert 'rows 3 and 4, from "# Gold"' in note


def test_copies_that_add_up_by_chance_are_no_totals(tmp_path):
    row = make_dataclass("Row", [("name", str)])
    four = "name,race,copies\n" + "".join(f"{name},elf,1\n" for name in "ABCD")
    assert not read_sheet(text_file(tmp_path, four + "Rider,ghost,4\n"), row).notes
    assert "like totals" in read_sheet(text_file(tmp_path, four + "All,,4\n"), row).notes[0]


def test_text_stays_text(read):
    rows = read(HEAD + '<b>$x$</b>,,1,,"=SUM(A1), ""so""\r\n[red]"')
    assert (rows.names[0], rows.cells[0]["text"]) == ("<b>$x$</b>", '=SUM(A1), "so"\n[red]')


def test_headers_that_cannot_be_a_fields_name(read):
    gold = ("gold", int, field(metadata={"header": "💰"}))
    row = make_dataclass("Row", [("name", str), ("action_1", int), ("action_2", int), gold])
    rows = read("Nombre,2-action,1-action,⚔,💰,Cantidad\nOro,2,1,9,3,4", row, name="nombre")
    assert rows.cells == ({"name": "Oro", "action_1": 1, "action_2": 2, "gold": 3},)
    assert rows.copies == (1,) and 'copies="Cantidad"' in rows.notes[0]
    assert read("name,cost,Cantidad\nOro,1,4", copies="Cantidad").copies == (4,)


def test_a_columns_other_decimals_settle_its_mark(read):
    row = make_dataclass("Row", [("name", str), ("weight", float)])
    assert read("name;weight\na;1,125\nb;2,5", row).cells[0]["weight"] == 1.125
    with pytest.raises(InputError, match="thousands"):
        read("name;weight\na;1.125\nb;2,5", row)


@pytest.mark.parametrize(
    ("aside", "kind"),
    [
        ("Total,13,8,-1,\n", "totals"),
        ("TOTAL:,13,,,cards\n", "totals"),
        (",13,74,,\n", "totals"),
        ("Total cards,13,,,\n", "totals"),
        ("Average,,4,,\n", "totals"),
        ("# Later,,,,\n", "a heading"),
        ("\nLast changed in May\n", "a heading"),
    ],
)
def test_a_row_that_is_no_card_is_left_out_with_a_note(read, aside, kind):
    rows = read(CLEAN + aside)
    assert brief(rows) == ROWS and f"left out as {kind}" in rows.notes[0]


def test_a_card_may_look_like_totals(read):
    rows = read(HEAD + "Sum,1,1,,\nA,1,2,,\nBoth,2,3,,\nTotal War,1,5,,\n")
    assert rows.names == ("Sum", "A", "Both", "Total War")
    assert "looks like totals: row 5" in rows.notes[0]


def test_equal_rows_are_copies_of_one(read):
    row = make_dataclass("Row", [("title", str), ("cost", int), ("copies", int)])
    rows = read("title,cost,qty\nGold,6,\nHut,2,0\ngold,6.0,2x", row)
    assert rows.copies == (3, 0) and rows.cells[0] == {"title": "Gold", "cost": 6, "copies": 3}
    assert (rows.name_field, rows.copies_field) == ("title", "copies") and "row 4" in rows.notes[0]


def test_a_games_own_count_is_not_taken_for_the_copies(read):
    row = make_dataclass("Row", [("name", str), ("count", int)])
    rows = read("name,count,copies\nGold,5,2", row)
    assert (rows.copies, rows.cells[0]["count"], rows.copies_field) == ((2,), 5, None)


def test_rows_without_a_usual_name(read):
    row = make_dataclass("Row", [("suit", str), ("rank", int)])
    assert read("suit,rank\nred,1\nblue,1", row).names == ("red", "blue")
    assert read("suit,rank\nred,1\nred,2", row).names == ("1", "2")
    assert read("id,name,cost\na1,Imp,1\na2,Imp,2", name="ID").names == ("a1", "a2")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("name,cost,pionts\nGold,6,1", 'has its default; is it column C ("pionts")?'),
        ("name,cost (old)\nGold,6", 'column B ("cost (old)") is taken for cost'),
        ("name,cost,copeis\nGold,6,2", 'give copies="copeis"'),
        ("name,cost,qty,count\nGold,6,2,3", 'give copies="count"'),
        (CLEAN + "Imp,2,1\n", "unlike row 4"),
        (CLEAN + 'Imp,2,1,,"Boo\nElf,1,1,,Moves 6"', "row 4 seems to hold further rows"),
    ],
)
def test_a_doubt_gets_a_note(read, text, note):
    assert any(each.startswith("cards.csv: ") and note in each for each in read(text).notes)


def test_a_default_that_hides_a_mistake_gets_a_note(read):
    row = make_dataclass("Row", [("name", str), ("sold", bool, True)])
    notes = " ".join(read("name,sold\nTreasures,\nGold,x", row).notes)
    assert "only a name: row 2" in notes and "sold is yes in every row" in notes


REFUSED = [
    ('Draft\n\nname,text,cost\nA,"two\nlines",1\nB,,many', 'row 5, column C ("cost"): "many" is'),
    ("name,cots\nGold,6", 'no column is headed "cost"; is it column B ("cots")?'),
    ("id,nombre,cost\n1,Oro,6", 'name="…"'),
    ("name,cost,COST\nGold,6,7", 'column B ("cost") and column C ("COST") could each be cost'),
    (
        CLEAN + "old-hut,,3,-1,",
        'row 4, column A ("name"): the name "old-hut" is ambiguous, as row 3',
    ),
    (CLEAN + ",,3,,", 'row 4, column A ("name"): the row has no name'),
    (CLEAN + "Spells,,,,\nImp,,1,,", 'row 4: "Spells" has nothing in column C'),
    (CLEAN + "Imp,six,1,,", '"six" is not a number'),
    (CLEAN + "Imp,-1,1,,", "not a number of copies"),
    (CLEAN + "Imp,1,1,,Draw, then discard", 'row 4, column F: "then discard" is past the last'),
    (CLEAN + 'Imp,1,1,,"Draw\nElf,1,1,,', 'row 4: a cell starts with a "'),
    (CLEAN + "\nname,points,cost\nImp,1,2", "row 5 is a second header"),
    ("a,b\n1,2", 'row 1 has "a" and "b"'),
    (HEAD, "no rows below the header"),
    ("", "it is empty"),
    ("<!DOCTYPE html><p>Sign in", "a web page"),
    ("\x89PNG\0\0\0\r\0", "bytes that text cannot have"),
    (HEAD + "x" * 5_000_000, "limit of 5,000,000 bytes"),
    (CLEAN + "\n" * 10_000 + "Imp,1,1,,", "row 10004, column A is filled, which is past the limit"),
    (CLEAN + "," * 500 + "x", "column SG is filled, which is past the limit of 500 columns"),
    (CLEAN + "Imp,1,1,," + "x" * 200_000, "row 4: a cell is past the limit of 10,000 characters"),
    (CLEAN + "x" * 201 + ",1,1,,", "200 characters in a name"),
    (CLEAN + "Imp,10001,1,,", "from 0 to 10,000"),
    (CLEAN + "Imp,10000,1,,\n" * 10, "100,000 copies in all"),
]


@pytest.mark.parametrize(("text", "reason"), REFUSED, ids=[reason for _, reason in REFUSED])
def test_a_refusal_names_the_place_and_the_cause(tmp_path, text, reason):
    message = refusal(path := text_file(tmp_path, text))
    assert message.startswith(str(path)) and reason in message


def test_several_problems_are_told_at_once(tmp_path):
    lines = refusal(text_file(tmp_path, HEAD + "Imp,1,?,?,\n" * 7)).splitlines()
    assert lines[0].endswith("has 14 problems:") and lines[11:] == ["  and 4 more"]


def test_a_path_that_is_no_file(tmp_path):
    assert "it is a folder" in refusal(tmp_path)
    with pytest.raises(MissingFile):
        read_sheet(tmp_path / "absent.csv", Card)


PIECES = [
    "",
    "",
    "1",
    "2",
    "3",
    "0",
    "a",
    "B",
    "b",
    "Total",
    "name",
    "cost",
    "qty",
    "# x",
    '"',
    ";",
]
LINES = st.lists(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map(",".join), max_size=5
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["", "name,cost,qty\n", "cost,qty\n", "name\n"]), LINES)
def test_any_table_gives_rows_or_a_refusal(tmp_path_factory, head, lines):
    path = text_file(tmp_path_factory.getbasetemp(), head + "\n".join(lines))
    row = make_dataclass("Row", [("name", str, ""), ("cost", int, 0), ("copies", int, 1)])
    try:
        rows = read_sheet(path, row)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert len(set(map(fold, rows.names))) == len(rows.cells) > 0
        assert rows.copies == tuple(cells["copies"] for cells in rows.cells)


PAGE = (ROOT / "docs" / "sheet-files.md").read_text("utf-8")


def test_the_example_in_the_manual(read):
    names = {"__name__": __name__}
    exec(examples("sheet-files.md", "python")[0], names)
    rows = read(examples("sheet-files.md", "csv")[0], names["Card"])
    assert len(rows.names) == 3 and "totals: row 7" in rows.notes[0]
    for copies, cells in zip(rows.copies, rows.cells, strict=True):
        name, *others = map(str, cells.values())
        assert f"| {' | '.join([name, str(copies), *others])} |" in PAGE


def test_the_manual_states_the_limits():
    stated = re.findall(r"\| ([\d,]+) \|$", PAGE.partition("## Limits")[2], re.M)
    assert stated == [f"{value:,}" for name, value in vars(limits).items() if name.isupper()]
