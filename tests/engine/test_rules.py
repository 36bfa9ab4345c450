from typing import Literal

import pytest

from sim.engine import Choice, GameRules, InputError, derived, variant


class Carry(Choice):
    LINE = "Along a line."
    OFF = "Not at all."


class Rules(GameRules):
    ship_range: int = variant(3, ge=0, le=20_000)
    rate: float = variant(0.5)
    wild: bool = variant(True)
    winds: Literal[1, 3] = variant(3)
    pool: int | Literal["players"] = variant(0)
    carry: Carry = variant("line")
    cells: list[tuple[int, int]] | None = variant(None)

    @derived("i2", (2, 3))
    def table(self):
        return [[self.ship_range, 7]]


@pytest.mark.parametrize(
    ("typed", "rule", "value"),
    [
        ({"Ship-Range": "10k"}, "ship_range", 10_000),
        ({"ship range": "1_000"}, "ship_range", 1000),
        ({"ship_range": "1.5K"}, "ship_range", 1500),
        ({"ship_range": 2.0}, "ship_range", 2),
        ({"rate": "1e-2"}, "rate", 0.01),
        ({"wild": "Off"}, "wild", False),
        ({"wild": "YES"}, "wild", True),
        ({"winds": "1"}, "winds", 1),
        ({"pool": "Players"}, "pool", "players"),
        ({"pool": "5"}, "pool", 5),
        ({"carry": "OFF"}, "carry", "off"),
        ({"carry": False}, "carry", "off"),
        ({"cells": [1, "2"]}, "cells", [[1, 2]]),
        ({"cells": "None"}, "cells", None),
    ],
)
def test_values_are_read_as_people_type_them(typed, rule, value):
    read = Rules.read(typed).as_json()[rule]
    assert (read, type(read)) == (value, type(value))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"shiprange": 2}, "did you mean ship_range"),
        ({"ship_range": True}, "ship_range: true is not a number"),
        ({"ship_range": 2.5}, "not a whole number"),
        ({"ship_range": -1}, "the least is 0"),
        ({"ship_range": 1, "SHIP_RANGE": 2}, "given twice"),
        ({"winds": True}, "winds: true is not one of its values"),
        ({"pool": True}, "pool: true is not a number"),
        ({"pool": 10**30}, "too large"),
        ({"wild": 1}, "not true or false"),
        ({"rate": "0,5"}, "has a comma"),
        ({"rate": float("nan")}, "not a number"),
        ({"cells": [[1, 2, 3]]}, "not a list of 2"),
    ],
)
def test_a_wrong_value_is_named(typed, message):
    with pytest.raises(InputError, match=message):
        Rules.read(typed)


def test_kernels_get_plain_rules_and_padded_tables():
    record = Rules.read({"carry": "off", "ship_range": 4}).record
    assert (record.ship_range, record.carry, record.seats) == (4, Carry.OFF, 2)
    assert record.table.tolist() == [[4, 7, 0], [0, 0, 0]]
    assert "pool" not in record.dtype.names
