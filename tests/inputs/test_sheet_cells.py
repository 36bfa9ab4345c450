import json
import sys
from dataclasses import dataclass, field, make_dataclass
from datetime import date
from enum import Enum
from types import ModuleType
from typing import Annotated, Literal, NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from sim.inputs.errors import InputError
from sim.inputs.sheets import columns_of, read_cell
from sim.inputs.values import Choice


class Suit(Enum):
    RED_HEARTS = "♥"
    SPADES = 2


class Pace(Choice):
    SLOW = "Slowly."
    FAST = "Quickly."


WORDS, WHOLES, DECIMALS = tuple[str, ...], tuple[int, ...], tuple[float, ...]
READ = {
    int: {"3": 3, " 3.0 ": 3, "3,0": 3, "+1": 1, "−2": -2, "– 2": -2, "$3": 3, "-$3": -3, 4.0: 4}
    | {"1\u202f200": 1200, "1,234,567": 1234567, "1.234E+05": 123400, "'+1": 1, '="7"': 7, "３": 3},
    float: {"2,5": 2.5, ".5": 0.5, "0,125": 0.125, "1.234,5": 1234.5, "1,234.5": 1234.5, 2: 2.0}
    | {
        "25%": 0.25,
        "1/4": 0.25,
        "1½": 1.5,
        "1.2340": 1.234,
        "1234,567": 1234.567,
        "1'234.5": 1234.5,
    },
    bool: {"x": True, "X": True, "✔️": True, "WAHR": True, 1.0: True, "0": False, "-": False}
    | {None: False, "No": False},
    str: {3.0: "3", "=1+1": "=1+1", " a\r\nb ": "a\nb", None: "", "none": "none", "007": "007"},
    int | None: {None: None, "n/a": None, "—": None, "none": None, "0": 0},
    str | None: {None: None, "": "", "none": "none"},
    str | int: {"3": 3, "X-2": "X-2", "d6": "d6"},
    str | float: {"2/2": "2/2"},
    Annotated[int, "gold"]: {"3.0": 3},
    Literal["long sword", "bow"]: {"Long-Sword": "long sword"},
    Literal[1, 2, "X"]: {"2.0": 2, "x": "X"},
    Suit: {"red hearts": Suit.RED_HEARTS, "♥": Suit.RED_HEARTS, 2.0: Suit.SPADES},
    Pace: {"Fast": Pace.FAST, Pace.SLOW: Pace.SLOW},
    WORDS: {"a, b": ("a", "b"), "a, b; c": ("a, b", "c"), "a b\nc": ("a b", "c"), None: ()},
    WHOLES: {"1,2": (1, 2), "1 −2": (1, -2), 3.0: (3,), "[1,2]": (1, 2), "100, 200": (100, 200)},
    DECIMALS: {"1,5; 2": (1.5, 2.0), "1.5,2": (1.5, 2.0)},
    tuple[int, int]: {"2/3": (2, 3)},
}


@pytest.mark.parametrize("hint", READ, ids=str)
def test_a_cell_is_read_as_it_was_meant(hint):
    for cell, value in READ[hint].items():
        assert repr(read_cell(cell, hint, None)) == repr(value), cell


@pytest.mark.parametrize(
    ("cell", "hint", "reason"),
    [
        ("1,234", float, "write 1.2340 or 1234"),
        ("1.000", int, "write 1 or 1000"),
        ("1,200", int | str, "write 1.2 or 1200"),
        ("1,000", WHOLES, "one number or several"),
        ("1,5", DECIMALS, "could be a decimal mark"),
        ("1/2", DECIMALS, "a fraction or two numbers"),
        ("2.5", int, "not a whole number"),
        ("100%", int, "percentage"),
        ("3m", int, "not a number"),
        ("1 2", int, "not a number"),
        ("-", int, "not a number"),
        (True, int, "not a number"),
        (float("nan"), float, "not a number"),
        (None, int, "blank"),
        ("02-Jan", int, "If it is a date"),
        (date(2026, 1, 2), str, "date or time 2026-01-02"),
        ("=B2*2", int, "formula without its value"),
        ("#REF!", int | None, "#REF!"),
        ("#NAME?", str, "#NAME?"),
        ("2", bool, "not yes or no"),
        (1, Pace, "not one of slow and fast"),
        ("1", tuple[int, int], "needs 2 values"),
        pytest.param("a" * 10_001, str, "limit of 10,000", id="long"),
        ("\x1b[2J\n1", int, r'"\x1b[2J\n1"'),
    ],
)
def test_a_doubtful_cell_is_refused(cell, hint, reason):
    with pytest.raises(InputError) as caught:
        read_cell(cell, hint, None)
    assert reason in str(caught.value)


def test_a_typed_point_is_a_decimal_point():
    assert read_cell("1.234", float) == 1.234


ADAPTERS = {hint: TypeAdapter(hint) for hint in READ}
NUMERALS = st.text("0123456789.,+-− %$e'x;/[]\n½⁄", max_size=8)
CELLS = st.none() | st.booleans() | st.integers() | st.floats() | st.dates() | st.text(max_size=6)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(NUMERALS | CELLS | st.lists(CELLS, max_size=2))
def test_any_cell_gives_a_value_that_survives_json_or_a_clear_refusal(cell):
    for hint, adapter in ADAPTERS.items():
        try:
            value = read_cell(cell, hint, None)
        except InputError as error:
            assert str(error).isprintable() and 10 < len(str(error)) < 400
        else:
            adapter.validate_python(value, strict=True)
            assert read_cell(json.loads(adapter.dump_json(value)), hint) == value


def test_columns_have_the_types_and_defaults_of_the_fields():
    @dataclass
    class Row:
        cost: int
        weight: float = 1
        limit: int = None
        tags: WORDS = field(default_factory=tuple, metadata={"header": "🏷"})
        derived: list = field(init=False)

    columns = columns_of(Row)
    assert [name for name, column in columns.items() if column.required] == ["cost"]
    assert [repr(column.default) for column in columns.values()][1:] == ["1.0", "None", "()"]
    assert (columns["limit"].hint, columns["tags"].header) == (int | None, "🏷")


def test_a_named_tuple_gives_columns():
    class Row(NamedTuple):
        suit: Suit
        rank: int = 2

    assert [(c.hint, c.required) for c in columns_of(Row).values()] == [(Suit, True), (int, False)]


def test_postponed_annotations_are_understood_after_their_module_is_gone(monkeypatch):
    module = ModuleType("gone")
    module.Suit, module.dataclass = Suit, dataclass
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "gone", module)
        code = "@dataclass\nclass Row:\n  suit: Suit | None\n  text: str\n  str: int = 0"
        exec(f"from __future__ import annotations\n{code}", vars(module))
    assert [column.hint for column in columns_of(module.Row).values()] == [Suit | None, str, int]


@pytest.mark.parametrize(
    ("row_type", "reason"),
    [
        (make_dataclass("Row", [("tags", list[str])]), r"Row.tags: .* tuple\[str, ...\]"),
        (make_dataclass("Row", [("tags", tuple[WORDS, ...])]), "cannot hold"),
        (make_dataclass("Row", [("cost", int, "free")]), "default does not fit"),
        (make_dataclass("Row", [("cost", "Nowhere")]), "Nowhere"),
        (dict, "make it a dataclass"),
    ],
)
def test_a_type_that_no_cell_can_hold_is_refused(row_type, reason):
    with pytest.raises(InputError, match=reason):
        columns_of(row_type)
