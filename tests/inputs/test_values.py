"""Numbers and ranges as people type them."""

import random
from fractions import Fraction
from typing import Literal

import pytest
from pydantic import TypeAdapter

from sim.engine import GameRules, InputError, variant
from sim.inputs.arguments import read_values, typed_values
from sim.inputs.values import show, show_briefly


def read(text, hint):
    return typed_values(read_values(text), hint, 50)


@pytest.mark.parametrize(
    ("text", "hint", "values"),
    [
        ("0..1:.25", float, [0, 0.25, 0.5, 0.75, 1]),
        (".5..1.5:.5", float, [0.5, 1, 1.5]),
        ("-.5...5:.5", str, ["-.5...5:.5"]),
        ("10%, 12.5 %, -5%", float, [0.1, 0.125, -0.05]),
        ("1/6,1 1/2,½,-1¼", float, [1 / 6, 1.5, 0.5, -1.25]),
        ("0..30%:10%", float, [0, 0.1, 0.2, 0.3]),
        ("10..30%:10", float, [0.1, 0.2, 0.3]),
        ("0..1:50%", float, [0, 0.5, 1]),
        ("1/6..1/2:1/6", float, [1 / 6, 1 / 3, 0.5]),
        ("1..0:1/3", float, [1, 2 / 3, 1 / 3, 0]),
        ("0xFF,0b11,1k..3k:1k", int, [255, 3, 1000, 2000, 3000]),
        ("[1/2,25%],[0x10]", list[float], [[0.5, 0.25], [16]]),
        ("none,1/2", float | None, [None, 0.5]),
        ("10%,1/6,0xFF,inf,0..1:.25", str, ["10%", "1/6", "0xFF", "inf", "0..1:.25"]),
        ("[0xFF,inf,2024-05-01]", list[str], [["0xFF", "inf", "2024-05-01"]]),
        ("10%,1/6,2", float | str, ["10%", "1/6", 2]),
        ("1/2,1/4", float | Literal["1/2"], ["1/2", 0.25]),
        ("O'Brien,D'Arcy", str, ["O'Brien", "D'Arcy"]),
        ("1..3", str, ["1", "2", "3"]),
    ],
)
def test_a_value_is_read_as_it_was_meant(text, hint, values):
    assert read(text, hint) == values


@pytest.mark.parametrize(
    ("text", "hint", "message"),
    [
        ("10%", int, "may mean 10 or 0.1"),
        ("4/2", int, "is a fraction, not a whole number"),
        ("1/0", float, "divides by zero"),
        ("inf", float, "not a finite number"),
        ("10%..50%", float, "needs a step, as in 10%..50%:5%"),
        ("1/6..5/6", float, "needs a step, as in 1/6..5/6:1/6"),
        ("0..50%:0.1", float, "0.1 may or may not be a percentage"),
        ("0...5:.1", float, "three dots"),
        ("1...5", int, "write a range as 1..5"),
        ("10%-50%", float, "write a range as 10%..50%"),
        ("0..1:0", float, "must be above 0"),
        ("0..1:1e-90", float, "past the limit"),
    ],
)
def test_a_doubtful_value_is_refused(text, hint, message):
    with pytest.raises(InputError, match=message):
        read(text, hint)


class Rules(GameRules):
    chance: float = variant(0.5, gt=0, le=1)
    cost: float = variant(1.0, gt=0, lt=3)
    hand: int = variant(2, gt=0, lt=8)
    tax_percent: float = variant(1.0)
    toll: float = variant(2.0, ge=0, le=100)
    interest: float = variant(20.0)


def test_a_percentage_is_refused_by_a_rule_that_may_count_in_percent():
    assert (Rules.read({"chance": "10%"}).chance, Rules.read({"cost": "150%"}).cost) == (0.1, 1.5)
    for name in ("tax_percent", "toll", "interest"):
        with pytest.raises(InputError, match=rf"{name}: 10% may mean 10 or 0\.1"):
            Rules.read({name: "10%"})


def test_a_range_with_an_end_left_out_is_shown():
    shown = [Rules.parameters()[name].values for name in ("chance", "cost", "hand")]
    assert shown == ["above 0 and at most 1", "above 0 and below 3", "1..7"]


PIECES = [*"01259", "10", "000", *".,:/%-+ _ek[]\"'½٣²−#\\\n", "..", "0x", "inf", "none", "9" * 60]
HINTS = [int, float, str, bool, float | None, list[float], tuple[int, str], Literal["1/2", 1] | int]


@pytest.mark.parametrize("hint", HINTS, ids=str)
def test_any_text_gives_values_that_can_be_typed_again_or_a_clear_refusal(hint):
    rng, adapter, accepted = random.Random(1), TypeAdapter(hint), 0
    for _ in range(1000):
        weights = [8] * 5 + [1] * (len(PIECES) - 5)
        text = "".join(rng.choices(PIECES, weights, k=rng.randint(1, 6)))
        text = rng.choice([text, text, f"[{text},a]", f"{text}..{rng.choice(PIECES)}:.5", "on"])
        try:
            values = read(text, hint)
        except InputError as error:
            assert 10 < len(str(error)) < 400, text
            continue
        accepted += 1
        for value in values:
            adapter.validate_python(tuple(value) if hint == tuple[int, str] else value, strict=True)
            if hint in (int, float) and abs(value) < 1e60:
                assert read(show(value), hint) == read(show_briefly(value), hint) == [value], text
    assert accepted > 25


def test_a_range_has_the_values_of_exact_arithmetic():
    rng = random.Random(2)
    for _ in range(300):
        parts, spell = rng.choice(
            [(100, "{}%".format), (6, "{}/6".format), (8, lambda n: str(n / 8).lstrip("0"))]
        )
        low, high, step = rng.randint(-20, 20), rng.randint(8, 28), rng.randint(1, 9)
        sign = 1 if high >= low else -1
        expected = [float(Fraction(n, parts)) for n in range(low, high + sign, sign * step)]
        assert read(f"{spell(low)}..{spell(high)}:{spell(step)}", float) == expected
