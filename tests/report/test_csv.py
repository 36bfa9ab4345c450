import csv
from io import StringIO

import pytest

from sim.report.csv import cell, csv_bytes
from tests.report.runs import measured


def rows_of(run):
    summary = measured(run)
    content = csv_bytes(summary)
    assert content.startswith(b"\xef\xbb\xbfvariant,")
    return list(csv.DictReader(StringIO(content.decode("utf-8-sig"), newline="")))


def test_each_metric_has_its_value_and_bounds_in_full():
    row = rows_of("pair")[0]
    snowball = measured("pair").variants[0].metrics["snowball"]
    assert snowball.low < 0
    written = [float(row[column]) for column in ("snowball", "snowball_low", "snowball_high")]
    assert written == [snowball.value, snowball.low, snowball.high]
    assert (row["variant"], row["games"], row["bots"]) == ("base", "2000", "scripted,scripted")


def test_what_cannot_be_had_is_empty():
    row = rows_of("none finished")[0]
    assert (row["first_player_edge"], row["unfinished"]) == ("", "1.0")


def test_names_stay_text():
    names = [row["variant"] for row in rows_of("odd names")]
    assert names[:7] == ["<script>", "'=1+1", "[red]", "a|b", "$x_1$", "../x", "Съедание кубиков"]


@pytest.mark.parametrize("typed", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "＝1"])
def test_a_formula_is_disarmed(typed):
    assert cell(typed).startswith("'")


def test_other_values_are_written_as_they_are():
    assert [cell(value) for value in (-1.5, True, [1, 4], None)] == ["-1.5", "true", "[1, 4]", ""]
