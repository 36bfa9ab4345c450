import logging
import os
import subprocess
import sys
from functools import partial
from types import ModuleType

import numpy as np
import pytest
from numba.core.environment import Environment

from sim.engine.compiled.entries import Entry
from sim.engine.contract.disk_cache import DiskCache
from sim.inputs.errors import RulesweepError
from sim.loading.blame import raised_at
from sim.loading.sources import Sources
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


def answer(helper_source, allocates=False):
    """As a new process would compute it: nothing is shared but the cache."""
    helper = ModuleType(__name__)
    exec(helper_source, vars(helper))
    outer = {"__name__": "sim", "helper": helper}
    exec("def outer(x): return helper.inner(x)", outer)
    notice = partial(logging.getLogger("rulesweep").info, "compiling")
    return Entry(outer["outer"], allocates, notice)(np.int64(0))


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


HELPERS = {  # each makes `inner(0)` come to STEP
    "vectorize": "@numba.vectorize\ndef deep(x): return x + STEP",
    "guvectorize": (
        "@numba.guvectorize(['void(i8, i8[:])'], '()->()')\n"
        "def fill(x, out): out[0] = x + STEP\n"
        "@kernel(allocates=True)\n"
        "def deep(x): out = np.zeros(1, np.int64); fill(np.full(1, x), out); return out[0]"
    ),
    "njit's locals": (
        "@numba.njit(locals={'y': [numba.uint8, numba.uint16][STEP - 1]})\n"
        "def deep(x): y = x + 256; return 1 + y // 256"
    ),
    "cfunc": "@numba.cfunc('i8(i8)')\ndef deep(x): return x + STEP",
    "register_jitable": "@register_jitable\ndef deep(x): return x + STEP",
    "jitclass": (
        "@numba.experimental.jitclass([('x', numba.int64)])\n"
        "class Box:\n"
        "    def __init__(self, x): self.x = x\n"
        "    def get(self): return self.x + STEP\n"
        "@kernel(allocates=True)\n"
        "def deep(x): return Box(x).get()"
    ),
    "a module passed on": (
        "kit = types.ModuleType('kit'); kit.SIZE = STEP\n"
        "@kernel\ndef size(module): return module.SIZE\n"
        "@kernel\ndef deep(x): return size(kit)"
    ),
    "a tuple of helpers": (
        "add = numba.vectorize(lambda x: x + STEP)\n"
        "ALL = (numba.njit(lambda x: add(x)),)\n"
        "@kernel\ndef deep(x): return ALL[0](x)"
    ),
    "overload": (
        "def deep(x): ...\n"
        "@overload(deep)\n"
        "def compiled(x): step = globals()['STEP']; return lambda x: x + step"
    ),
    "intrinsic": (
        "@intrinsic\ndef deep(_, x): return x(x), lambda context, *_: context.get_constant(x, STEP)"
    ),
}
UNCACHED = {"overload", "intrinsic"}


def with_helper(text, step):
    top = "import types, numba, numpy as np\n"
    top += "from numba.extending import intrinsic, overload, overload_method, register_jitable\n"
    end = "@kernel(allocates=True)\ndef inner(x): return deep(x)"
    return f"{top}from sim.engine import kernel\nSTEP = {step}\n{text}\n{end}"


@pytest.mark.filterwarnings("ignore:First-class function")
@pytest.mark.parametrize("kind", HELPERS)
def test_an_edit_behind_any_kind_of_helper_is_never_missed(kind, cache):
    allocates = "allocates" in HELPERS[kind]
    assert [answer(with_helper(HELPERS[kind], step), allocates) for step in (1, 2)] == [1, 2]
    assert kind not in UNCACHED or not cache.exists()


def test_a_helper_of_numbas_is_no_reason_to_compile_again(caplog):
    assert [answer(with_helper(HELPERS["vectorize"], 1)) for _ in range(2)] == [1, 1]
    assert caplog.messages == ["compiling"]


def test_an_overload_that_numba_cannot_take_back_is_refused_after_an_edit(caplog):
    text = (
        "@overload_method(numba.types.Integer, 'stepped')\n"
        "def compiled(x): return lambda x: x + STEP\n"
        "@kernel\ndef deep(x): return x.stepped()"
    )
    assert answer(with_helper(text, 1)) == 1
    assert "anew on every run" in caplog.text and "the overload of stepped" in caplog.text
    with pytest.raises(RulesweepError, match="start Python anew"):
        answer(with_helper(text, 2))


COPIED = """\
from typing import NamedTuple
from sim.engine import kernel
from sim.engine.compiled.entries import Entry
class Pair(NamedTuple):
    a: int
class Refusal(Exception):
    pass
@kernel
def inner(x):
    {}
def outer(x): return inner(x)
notices = []
call = Entry(outer, notice=lambda: notices.append(1))
"""


def copy_in(folder, body, top=""):
    """A user's file, loaded."""
    folder.mkdir(exist_ok=True)
    (folder / "game.py").write_text(top + COPIED.format(body))
    return Sources(folder / "game.py").load()


def forget(module):
    """As it is for another process."""
    del sys.modules[module.__name__]
    for name, held in list(Environment._memo.items()):
        if held.globals is vars(module):
            del Environment._memo[name]


def test_a_copy_in_another_folder_needs_no_compiling_until_it_is_edited(tmp_path, cache):
    seen = []
    for folder, step in (("a", 1), ("b", 1), ("a", 1), ("b", 2), ("a", 1)):
        module = copy_in(tmp_path / folder, f"return x + {step}")
        seen.append((module.call(1), len(module.notices)))
        forget(module)
    assert seen == [(2, 1), (2, 0), (2, 0), (3, 1), (2, 0)]
    assert len(list((cache / "code").iterdir())) == 2


def test_an_error_names_its_own_copy_and_line_and_no_copy_evicts_another(tmp_path):
    compiled = []
    for folder, top in (("a", ""), ("b", ""), ("a", ""), ("b", ""), ("a", "\n\n")):
        module = copy_in(tmp_path / folder, "raise Refusal('no')", top)
        with pytest.raises(module.Refusal) as caught:
            module.call(1)
        assert raised_at(caught.value) == (tmp_path / folder / "game.py", 10 + len(top))
        compiled.append(len(module.notices))
    assert compiled == [1, 1, 0, 0, 1]


def test_each_copy_gets_its_own_classes_back(tmp_path):
    for folder, compiled in (("a", 1), ("b", 1), ("a", 0)):
        module = copy_in(tmp_path / folder, "return Pair(x)")
        assert type(module.call(1)) is module.Pair and len(module.notices) == compiled


def test_the_draft_of_a_killed_process_does_not_let_the_cache_grow(cache):
    kept = DiskCache("code", entries_kept=2)
    (draft := cache / "code" / "tmpabc" / ("0" * 32)).parent.mkdir(parents=True)
    draft.write_bytes(b"half")
    os.utime(draft.parent, (0, 0))
    for key in b"abcde":
        kept.store(bytes([key]), b"code")
        kept.prune()
    assert len(list((cache / "code").iterdir())) == 2 and not draft.exists()
