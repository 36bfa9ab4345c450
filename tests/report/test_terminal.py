import subprocess
import sys
from io import BytesIO, TextIOWrapper
from pathlib import Path

import pytest
from rich.cells import cell_len
from rich.console import Console

from sim.report.terminal.balance import print_summary
from tests.report.runs import MAKERS, NOT_A_NUMBER, ODD_NAMES, measured, printed


@pytest.mark.parametrize("run", MAKERS)
def test_any_run_fits_80_columns_and_has_only_real_numbers(run):
    output = printed(measured(run))
    assert max(map(cell_len, output.splitlines())) <= 80
    assert not NOT_A_NUMBER.search(output)
    assert "…" not in output


def test_findings_come_before_warnings_and_the_table():
    output = printed(measured("pair"))
    assert output.index("44% longer") < output.index("has an edge") < output.index("Variant")
    base, long = (line for line in output.splitlines() if line.startswith(("base ", "long ")))
    assert " 22.7 ±0.3" in base and "*" not in base
    assert "*32.5 ±0.3" in long


def test_it_says_when_findings_are_left_out():
    assert "further, smaller findings" in printed(measured("pair"))
    assert "further" not in printed(measured("alike"))


def test_names_are_never_markup_or_commands():
    output = printed(measured("odd names"), force_terminal=True)
    assert all(name in output for name in ODD_NAMES)
    assert "bell\\x07\\x1b[31m" in output
    assert "\x07" not in output and "\x1b[31m" not in output


def test_a_partial_run_says_so_at_the_top():
    assert printed(measured("partial")).splitlines()[2].startswith("This run is partial")


def test_a_long_table_is_cut_and_says_where_the_rest_is():
    assert "summary.csv has 150 more variants" in " ".join(printed(measured("200")).split())


def test_a_terminal_without_unicode_gets_ascii():
    file = TextIOWrapper(BytesIO(), encoding="ascii")
    for summary in map(measured, ("odd names", "cut short")):
        print_summary(summary, Console(file=file, width=80))
    file.seek(0)
    assert "*>=35.5 +-0.5" in file.read()


def test_printing_loads_no_drawing_library():
    code = "import sys, sim.report.terminal.balance, sim.report.csv; print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert "sim.report.prose.findings" in loaded
    assert not {"matplotlib", "seaborn", "pandas", "jinja2"} & set(loaded)
