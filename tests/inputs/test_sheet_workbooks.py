import random
import struct
import zipfile
from datetime import date

import pytest

from sim.inputs.errors import InputError
from sim.inputs.sheets import read_sheet
from sim.inputs.sheets.ods_survey import survey_ods
from sim.inputs.sheets.packages import Package
from tests.inputs.sheet_files import (
    Card,
    brief,
    ods,
    ods_cell,
    ods_row,
    parts_of,
    refusal,
    text_file,
    xlsx,
    zipped,
)

HEAD = ["Name", "Qty", "Cost", "Points"]
TABLE = [HEAD, ["Gold", 12, 6, None], ["Hut", None, "+2", -1]]
ROWS = [("Gold", 12, 6, 0), ("Hut", 1, 2, -1)]
SHEET = "xl/worksheets/sheet1.xml"
either = pytest.mark.parametrize("write", [xlsx, ods])


def with_xml(folder, rows, **more_parts):
    """TABLE as an .xlsx file, and below it rows that are given as XML."""
    parts = parts_of(path := xlsx(folder, Cards=TABLE))
    parts[SHEET] = parts[SHEET].replace("</sheetData>", f"{rows}</sheetData>")
    return zipped(path, parts | {f"xl/{name}.xml": xml for name, xml in more_parts.items()})


def imp(points):
    return f'<row><c t="inlineStr"><is><t>Imp</t></is></c><c/><c><v>1</v></c>{points}</row>'


@either
def test_the_tab_with_the_columns_is_found(tmp_path, write):
    shifted = [["Draft"], [None], *([None, *row] for row in TABLE)]
    rows = read_sheet(write(tmp_path, Notes=[["Name"], ["Ideas"]], Empty=[], Cards=shifted), Card)
    assert (brief(rows), rows.tab, rows.notes) == (ROWS, "Cards", ())


@either
def test_of_two_tabs_with_the_columns_one_must_be_chosen(tmp_path, write):
    path = write(tmp_path, Old=[["name", "cost"], ["Imp", 1]], New=TABLE)
    assert 'the tabs "Old" and "New" each have the columns' in refusal(path)
    assert brief(read_sheet(path, Card, tab="new")) == ROWS
    assert 'no tab "Newest", only "Old" and "New"' in refusal(path, tab="Newest")


def test_a_hidden_tab_gives_way(tmp_path):
    assert read_sheet(xlsx(tmp_path, hidden=["Old"], New=TABLE, Old=TABLE), Card).tab == "New"


@either
def test_a_bad_cell_is_named_as_the_spreadsheet_shows_it(tmp_path, write):
    path = write(tmp_path, Cards=[[None], [None], [None, *HEAD], [None, "Imp", 1, 2.5]])
    assert refusal(path) == (
        f'{path}, tab "Cards": row 4, column D ("Cost"): "2.5" is not a whole number'
    )


@either
def test_the_extension_is_not_trusted(tmp_path, write):
    workbook = write(tmp_path, Cards=TABLE).rename(tmp_path / "book.csv")
    assert brief(read_sheet(workbook, Card)) == ROWS
    text = text_file(tmp_path, "name,cost\nImp,1").rename(tmp_path / "text.xlsx")
    assert read_sheet(text, Card, tab="Cards").names == ("Imp",)


@pytest.mark.parametrize(
    ("cell", "points"),
    [
        ("<c><f>0.1*30</f><v>3.0000000000000004</v></c>", 3),
        ('<c t="str"><f>""</f><v></v></c>', 0),
        ("<c><f>1-1</f><v>0</v></c><c><f>1+1</f><v>2</v></c>", 0),
        ('<c><v>2</v></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c><c><f>1+1</f></c>', 2),
    ],
)
def test_a_formula_counts_by_its_stored_value(tmp_path, cell, points):
    assert read_sheet(with_xml(tmp_path, imp(cell)), Card).cells[2]["points"] == points


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ('<c t="e"><f>#REF!</f><v>#REF!</v></c>', "#REF!"),
        ('<c t="e"><v>#SPILL!</v></c>', "#SPILL!"),
        ("<c><f>1+1</f><v/></c>", "does not hold its value"),
        ("<c><f>1+1</f><v>0</v></c>", "does not hold its value"),  # a script's placeholder
    ],
)
def test_a_formula_without_a_value_is_never_a_blank(tmp_path, cell, reason):
    message = refusal(with_xml(tmp_path, imp(cell)))
    assert 'row 4, column D ("Points")' in message and reason in message


def test_formulas_in_an_ods_file(tmp_path):
    def book(attributes, inside):
        cell = f'<table:table-cell table:formula="of:=A1" {attributes}>{inside}</table:table-cell>'
        return ods(tmp_path, Cards=[HEAD, ["Imp", 1, 1, cell]])

    error = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
    assert "Err:502" in refusal(book(error, "<text:p>Err:502</text:p>"))
    assert "does not hold its value" in refusal(book("", ""))
    assert read_sheet(book("", "<text:p/>"), Card).cells[0]["points"] == 0


def test_a_number_that_became_a_date_is_refused(tmp_path):
    message = refusal(xlsx(tmp_path, Cards=[HEAD, ["Imp", 1, date(2026, 5, 1)]]))
    assert 'row 2, column C ("Cost"): it holds the date or time 2026-05-01' in message


def test_merged_cells(tmp_path):
    rows = [["Name", "Numbers"], [None, "Cost", "Points"], ["Spells"], ["Imp", 1, 2], ["Elf", 3]]
    merges = ["A1:A2", "B1:C1", "A3:C3", "C4:C5"]
    read = read_sheet(xlsx(tmp_path, merges, Cards=rows), Card)
    assert brief(read) == [("Imp", 1, 1, 2), ("Elf", 1, 3, 2)] and "Spells" in read.notes[0]
    assert "merged with column C" in refusal(xlsx(tmp_path, ["C2:D2"], Cards=TABLE))


def test_merged_and_repeated_cells_in_an_ods_file(tmp_path):
    tall, twice = 'table:number-rows-spanned="2"', 'table:number-columns-repeated="2"'
    covered = ods_cell(9).replace("table-cell", "covered-table-cell")
    rows = [HEAD, ["Imp", ods_cell(2, twice), ods_cell(5, tall)], ["Elf", 1, 3, covered]]
    path = ods(tmp_path, Cards=[*rows, ods_row([None], 3), ods_row(["Orc", 1, 4], 2)])
    assert brief(read_sheet(path, Card)) == [("Imp", 2, 2, 5), ("Elf", 1, 3, 5), ("Orc", 2, 4, 0)]


def test_blanks_to_the_edge_of_an_ods_file_are_never_unfolded(tmp_path):
    edge = [ods_cell(None, 'table:number-columns-repeated="8000"')] * 2
    path = ods(tmp_path, Cards=[*([*row, *edge] for row in TABLE), ods_row(edge, 1_048_000)])
    assert brief(read_sheet(path, Card)) == ROWS
    with path.open("rb") as file:
        survey_ods(package := Package(file), None)
    assert b"columns-repeated" not in package.kept["content.xml"]


def test_a_far_cell_counts_only_if_it_is_filled(tmp_path):
    far = '<row r="1048576"><c r="XFD1048576">{}</c></row>'
    assert brief(read_sheet(with_xml(tmp_path, far.format("")), Card)) == ROWS
    message = refusal(with_xml(tmp_path, far.format("<v>1</v>")))
    assert "row 1048576, column XFD is filled, which is past the limit of 10,000 rows" in message
    assert "1,000,000 cells" in refusal(with_xml(tmp_path, '<row><c r="SF9000"><v>1</v></c></row>'))


@pytest.mark.parametrize(
    ("row", "limit"),
    [
        (ods_row([1], 10**9), "10,000 rows"),
        (ods_row([ods_cell(1, 'table:number-columns-repeated="1000000000"')]), "500 columns"),
        (ods_row([ods_cell(1, 'table:number-columns-repeated="400"')], 9000), "1,000,000 cells"),
        (ods_row(["x" * 9000], 9000), "20,000,000 characters"),
        (ods_row(['x<text:s text:c="1000000000"/>']), "20,000,000 characters"),
    ],
    ids=range(5),
)
def test_an_ods_tab_that_repeats_into_something_huge(tmp_path, row, limit):
    assert limit in refusal(ods(tmp_path, Cards=[*TABLE, row]))
    rows = read_sheet(ods(tmp_path, Log=[row], Cards=TABLE), Card)
    assert brief(rows) == ROWS and '"Log"' in rows.notes[0] and limit in rows.notes[0]


def test_a_shared_text_that_is_shown_too_often(tmp_path):
    texts = f"<sst><si><t>{'x' * 500_000}</t></si></sst>"
    path = with_xml(tmp_path, '<row><c t="s"><v>0</v></c></row>' * 50, sharedStrings=texts)
    assert "20,000,000 characters" in refusal(path)


def test_a_workbook_that_unpacks_to_something_huge(tmp_path):
    path = with_xml(tmp_path, " " * 20_000_000)
    assert "20,000,000 bytes when unpacked" in refusal(path)
    with zipfile.ZipFile(path) as file:
        true_size = struct.pack("<I", file.getinfo(SHEET).file_size)
    path.write_bytes(path.read_bytes().replace(true_size, struct.pack("<I", 1000)))
    assert "damaged" in refusal(path)


def test_pictures_are_not_unpacked(tmp_path):
    assert brief(read_sheet(with_xml(tmp_path, "", picture=" " * 21_000_000), Card)) == ROWS


def test_files_that_cannot_be_opened(tmp_path):
    parts = parts_of(path := ods(tmp_path, Cards=TABLE))
    entity = '<!DOCTYPE a [<!ENTITY b "c">]>' + parts["content.xml"]
    for changed, reason in [
        (parts | {"META-INF/manifest.xml": "<manifest:encryption-data/>"}, "password"),
        (parts | {"mimetype": "application/vnd.oasis.opendocument.text"}, "another kind"),
        (parts | {"content.xml": entity}, "entities"),
        (parts | {"content.xml": "<a>" * 200}, "nested too deeply"),
        ({"cards.csv": "name,cost"}, "not a workbook"),
        (dict.fromkeys(map(str, range(10_001)), ""), "10,000 parts"),
    ]:
        assert reason in refusal(zipped(path, changed))
    path.write_bytes(path.read_bytes()[:500])
    assert "damaged" in refusal(path)
    path.write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
    assert "password, or is in the old .xls format" in refusal(path)


def damaged(parts, rng):
    """The parts, with one character of one of them changed, or a few dropped."""
    name = rng.choice([n for n in parts if n in (SHEET, "content.xml") or "workbook" in n])
    at = rng.randrange(len(text := parts[name]))
    return parts | {
        name: text[:at] + rng.choice(["", *'09A-"< ']) + text[at + rng.choice([1, 4]) :]
    }


@either
def test_a_damaged_workbook_gives_rows_or_a_refusal(tmp_path, write):
    parts, rng, refused = parts_of(path := write(tmp_path, Cards=TABLE)), random.Random(1), 0
    for _ in range(100):
        try:
            assert read_sheet(zipped(path, damaged(parts, rng)), Card).names
        except InputError as error:
            assert str(error).startswith(str(path))
            refused += 1
    assert 20 < refused < 100


def test_a_damaged_zip_file_gives_rows_or_a_refusal(tmp_path):
    whole, rng = (path := ods(tmp_path, Cards=TABLE)).read_bytes(), random.Random(1)
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([rng.choice([0, 0x88, 0xFF])]) + whole[at + 1 :])
        try:
            assert brief(read_sheet(path, Card)) == ROWS
        except InputError as error:
            assert str(error).startswith(str(path))
