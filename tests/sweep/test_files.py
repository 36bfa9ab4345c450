import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.engine import InputError
from sim.inputs.files import MAX_BYTES
from sim.inputs.lenient_toml import parse
from sim.sweep.request import read_request
from tests.commands import GUESSING, ROOT

CLEAN = f"""game = "{GUESSING}"
title = "Ёж's game"  # “quoted”, in a comment
games = 10000
bots = ["scripted,random"]
[rules]
max_turns = 500
[sweep]
paint = [true, false]
lives = [2, 3]
order = ["backward"]
"""


def planned(tmp_path, content):
    path = tmp_path / "sweep.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_request(str(path), {}).manifest


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        f"```toml\n{CLEAN}```\n",
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" = ", "\u00a0=\t"),
        CLEAN.replace("games =", "GAMES =").replace("[sweep]", "[Sweep]"),
        CLEAN.replace("max_turns", "Max-Turns"),
        CLEAN.replace("max_turns", "max turns"),
        CLEAN.replace("true, false", "Yes, off"),
        CLEAN.replace("true, false", 'True, "NO", on'),
        CLEAN.replace("10000", "10k"),
        CLEAN.replace("10000", "10_000"),
        CLEAN.replace('["backward"]', "Backward"),
        CLEAN.replace('["scripted,random"]', '"Scripted, Random"'),
        CLEAN.replace('["scripted,random"]', '[["scripted", "random"]]'),
        CLEAN.replace('"Ёж\'s game"', "“Ёж's game”"),
        CLEAN.replace("[2, 3]", "2..3"),
        CLEAN.replace("[2, 3]", '"2, 3"'),
        CLEAN.replace("[2, 3]", "[2,3,\n  2,  # again\n]"),
    ],
    ids=range(21),
)
def test_a_file_as_people_save_it_is_the_clean_one(tmp_path, saved):
    assert planned(tmp_path, saved) == planned(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN.replace("games =", "gmes ="), "line 3: gmes is not a key of a sweep; did you mean"),
        (CLEAN.replace("lives", "lifes"), "line 9: lifes is not a rule of guessing; did you mean"),
        (CLEAN.replace("games = 10000", "precision = 0,01"), "line 3: .*decimal comma"),
        (CLEAN.replace("games = 10000", 'precision = "0,01"'), "line 3: .*has a comma"),
        (CLEAN.replace("[2, 3]", "[2,5, 3,5]"), "line 9: .*decimal comma"),
        (CLEAN.replace('"backward"', "“backward"), "line 10: the curly quote"),
        (CLEAN.replace("[2, 3]", "[2, 3"), "line 10: not valid TOML"),
        (CLEAN + "lives = 4\n", "line 11: .*given twice"),
        (CLEAN + "Lives = 4\n", "lives is given twice"),
        (CLEAN.replace("[2, 3]", "[]"), "line 9: lives: its list of values is empty"),
        (CLEAN.replace("max_turns = 500", "lives = 2"), "both held fixed and swept"),
        (CLEAN.replace("[rules]", "precision = 0.1\n[rules]"), "either games or precision"),
        (CLEAN.encode("cp1251"), "line 2: .*save the file as UTF-8"),
        ("", "game is missing"),
        (CLEAN.replace("10000", "10.000"), "line 3: 10.000 may mean 10 or 10000"),
        (CLEAN.replace('"Ёж\'s game"', "Game #3"), "line 2: # starts a comment"),
        (CLEAN + "board = ..#..", "line 11: # starts a comment"),
        ('out = "runs\\new"\n' + CLEAN, "line 1: out: write / in a path"),
        (CLEAN.replace("[sweep]", "[[sweep]]"), "line 7: sweep: .* is not a table"),
        ('game = "x"\nrules = 5', "line 2: rules: 5 is not a table"),
        (CLEAN + "x = " + "[" * 5000, "nested more than 16 deep"),
        (CLEAN + "a." * 5000 + "a = 1", "nested more than 16 deep"),
        (CLEAN + "#" * MAX_BYTES, "larger than the limit"),
        (CLEAN.replace("[2, 3]", "1..1000000000"), "past the limit of 2,000"),
        (CLEAN.replace("[2, 3]", "1..1000\nplayers = 2..10"), "18,000 variants"),
    ],
    ids=lambda _: "",
)
def test_a_fault_is_named_with_its_file(tmp_path, saved, message):
    with pytest.raises(InputError, match=f"sweep.toml: .*{message}"):
        planned(tmp_path, saved)


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/**/*.toml")), ids=lambda p: p.name)
def test_strict_toml_means_what_it_always_did(path):
    text = path.read_text("utf-8")
    assert parse(text)[0] == tomllib.loads(text)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.text("ab1 .,=[]{}\"'#\n\\“”", max_size=30))
def test_any_text_is_read_as_toml_would_or_refused_in_words(text):
    try:
        tables = parse(text)[0]
    except InputError as error:
        assert str(error).startswith("line ")
    else:
        try:
            assert tables == tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            assert tables


def test_a_pace_may_be_a_word_and_a_typed_preset_replaces_the_files(tmp_path):
    assert planned(tmp_path, "pace = slow\n" + CLEAN).pace == {"preset": "slow"}
    planned(tmp_path, CLEAN + "[pace]\nmedian_minutes = 25")
    request = read_request(str(tmp_path / "sweep.toml"), {"pace": {"preset": "brisk"}})
    assert request.manifest.pace == {"preset": "brisk"}
