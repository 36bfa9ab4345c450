import logging
import subprocess
import sys
from functools import partial
from types import ModuleType

import numpy as np
import pytest

from sim.engine.compiled.entries import Entry
from tests.commands import ROOT

HELPER = """
import numpy as np
from sim.engine import Choice, kernel
STEP = 1
TABLE = np.array([10, 20])
class Size(Choice):
    SMALL = "Small."
    LARGE = "Large."
@kernel
def inner(x, extra=100):
    return x + STEP + TABLE[1] + extra + (Size.LARGE == 1) * 1000 + 10_000
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "rulesweep")
    monkeypatch.setenv("RULESWEEP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def answer(helper_source):
    """As a new process would compute it: nothing is shared but the cache."""
    helper = ModuleType(__name__)
    exec(helper_source, vars(helper))
    outer = {"__name__": "sim", "helper": helper}
    exec("def outer(x): return helper.inner(x)", outer)
    return Entry(outer["outer"], notice=partial(logging.getLogger("rulesweep").info, "compiling"))(
        np.int64(0)
    )


def test_the_same_code_is_compiled_once(caplog):
    assert [answer(HELPER), answer(f"# a comment\n{HELPER}")] == [11_121, 11_121]
    assert caplog.messages == ["compiling"]


@pytest.mark.parametrize(
    ("old", "new", "value"),
    [
        ("STEP = 1", "STEP = 2", 11_122),
        ("20]", "30]", 11_131),
        ("extra=100", "extra=200", 11_221),
        ('    SMALL = "Small."\n', "", 10_121),
        ("10_000", "20_000", 21_121),
        ("x + STEP", "x - STEP", 11_119),
    ],
)
def test_an_edit_in_another_module_is_never_missed(old, new, value):
    assert answer(HELPER) == 11_121
    assert answer(HELPER.replace(old, new)) == value


def test_a_damaged_entry_is_compiled_again(cache, caplog):
    answer(HELPER)
    (stored,) = (cache / "code").iterdir()
    stored.write_bytes(stored.read_bytes()[:-100] + bytes(100))
    assert answer(HELPER) == 11_121
    assert caplog.messages == ["compiling", "compiling"]


def test_a_cache_that_cannot_be_written_only_costs_time(cache, caplog):
    cache.write_text("a file is in the way")
    assert answer(HELPER) == 11_121
    assert "RULESWEEP_CACHE" in caplog.text


def test_a_new_process_loads_what_the_cached_code_needs_of_numba(tmp_path):
    """Arrays need Numba's allocator, which is set up only on demand."""
    script = tmp_path / "count.py"
    script.write_text(
        "import logging, numpy as np\n"
        "from sim.engine.compiled.entries import Entry\n"
        "logging.basicConfig(level='INFO')\n"
        "def total(n): return np.arange(n).sum()\n"
        "print(Entry(total, allocates=True, notice=lambda: logging.info('compiling'))(5))\n"
    )
    line = [sys.executable, script]
    runs = [subprocess.run(line, cwd=ROOT, capture_output=True, text=True) for _ in range(2)]
    assert [(run.stdout, "compiling" in run.stderr) for run in runs] == [
        ("10\n", True),
        ("10\n", False),
    ]
