"""Valid TOML reads as TOML, and anything else gives tables or a clear refusal."""

import json
import pickle
import random
import tomllib
from datetime import date

import pytest

from sim.engine import InputError
from sim.inputs.lenient_toml import parse
from sim.inputs.values import coerce

SCALARS = [
    *["true", "0", "-0", "+17", "1_000", "9" * 50, "0xDEAD_beef", "0o17", "0b101"],
    *["1.5", "-0.0", "5e+22", "6.626E-34", "1e999", "1_0.0_1", "inf", "+inf", "-inf", "nan"],
    *["2024-05-01", "07:32:00", "07:32:00.5", "2024-05-01T07:32:00Z", "2024-05-01 07:32:00"],
    *["2024-05-01t00:32:00.999-07:00", '""', "''", r'"a\"b\\"', r"'C:\new'", r'"\u00e9\t"'],
    *['"“a” # b"', "'«x», [y]'", '"""\na "b"\n\\\n  c"""""', "'''it's\n''''", '"10.000"', '"0,05"'],
]
KEYS = ["a{}", "{}", "A-b_{}", '"x y{}"', "'#=,{}'", "d . e{}", '"“q”".{}', "inf{}", "0x{}"]
GAPS = [" ", " ", "\t", "\n", ' # it\'s "so", [or] 0,05\n', " # was 0,05\n", " # “\n"]


def any_value(rng, depth=0):
    kind = rng.random() if depth < 3 else 1
    inside = [any_value(rng, depth + 1) for _ in range(rng.randrange(4) * (kind < 0.35))]
    if kind < 0.25:
        return "[" + "".join(f"{rng.choice(GAPS)}{v}," for v in inside) + rng.choice(GAPS) + "]"
    if kind < 0.35:
        pairs = (f"{rng.choice(KEYS).format(n)} = {value}" for n, value in enumerate(inside))
        return "{" + ", ".join(pairs) + "}"
    return rng.choice(SCALARS)


def any_document(rng):
    lines = []
    for number in range(rng.randint(1, 6)):
        key = rng.choice(KEYS).format(number)
        pair = f"{key}{rng.choice(['=', ' = '])}{any_value(rng)}"
        lines.append(rng.choice([pair, pair, pair, f"[{key}]", f"[[ {key} ]]"]) + rng.choice(GAPS))
    return "\n".join(lines)


def exactly(tables):
    """Tells 1 from 1.0 and from true, and finds nan equal to itself."""
    return json.dumps(tables, default=lambda moment: ["moment", moment.isoformat()])


def test_valid_toml_reads_as_tomllib_reads_it_also_beside_a_line_that_is_not():
    rng = random.Random(1)
    for _ in range(500):
        text = any_document(rng)
        expected = tomllib.loads(text)
        assert exactly(parse(text)[0]) == exactly(expected), text
        mixed = parse(f"my title = Two words\n{text}")[0]
        assert exactly(mixed) == exactly({"my title": "Two words"} | expected), text


def test_a_damaged_document_gives_tables_or_a_refusal_with_its_line():
    rng, refused = random.Random(2), 0
    for _ in range(1000):
        letters = list(any_document(rng))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(letters))
            letters[at] = rng.choice(["", *"a1 .,=[]{}\"'#\n\\“”\0\x7f\u2028\xa0"])
        text = "".join(letters)
        try:
            assert isinstance(parse(text)[0], dict)
        except InputError as error:
            refused += 1
            place = str(error).partition(":")[0]
            assert 1 <= int(place.removeprefix("line ")) <= text.count("\n") + 1
            assert len(str(error)) < 400
    assert 250 < refused < 950


def test_what_takes_text_gets_a_number_or_a_date_as_it_was_spelt():
    tables = pickle.loads(pickle.dumps(parse("a = 0xFF\nb = [inf]\nc = 2024-05-01")[0]))
    assert tables == {"a": 255, "b": [float("inf")], "c": date(2024, 5, 1)}
    texts = [coerce(value, list[str]) for value in tables.values()]
    assert texts == [["0xFF"], ["inf"], ["2024-05-01"]]
    assert type(number := coerce(tables["a"], int)) is int and number == 255
    with pytest.raises(InputError, match="2024-05-01 is not a number"):
        coerce(tables["c"], float)
