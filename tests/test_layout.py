"""The rules on who imports whom, and on what stands in one place."""

import ast
import re
import subprocess
import sys
from functools import cache
from graphlib import CycleError, TopologicalSorter

import pytest

import sim.engine
from sim.engine.contract.parts import NAMES
from sim.loading import built_in_names, load_game
from tests.commands import ROOT

LAYERS = [  # each may import only itself and those before it
    *("version", "inputs", "engine.contract", "engine.play", "engine.plain", "engine.compiled"),
    *("engine", "games", "loading", "check", "learning", "sweep", "stats", "studies", "report"),
    *("playtest", "workflows", "api", "cli", "__main__"),
]
PLAYING = ("loading", "check", "sweep.session", "sweep.jobs", "sweep.workers", "sweep.cluster")
NEVER_IMPORTS = {
    "engine": ("inputs.arguments", "inputs.files", "inputs.lenient_toml"),
    "engine.compiled": ("engine.plain",),
    "loading": ("games",),
    "stats": (*PLAYING, "engine.play"),
    "report": PLAYING,
}


def dotted(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


SOURCES = {dotted(path): path.read_text("utf-8") for path in (ROOT / "sim").rglob("*.py")}


def within(module, *packages):
    return f"{module}.".startswith(tuple(f"sim.{package}." for package in packages))


@cache
def imported_names(source):
    """All of them, also those inside a function or behind TYPE_CHECKING."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def imports(sources):
    """The modules of ours that each one imports."""
    return {
        module: {n if n in sources else n.rpartition(".")[0] for n in imported_names(source)}
        & set(sources)
        for module, source in sources.items()
    }


def cycle_in(sources):
    try:
        TopologicalSorter(imports(sources)).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def layer_of(module):
    return next(place for place, layer in enumerate(LAYERS) if within(module, layer))


ARROWS = [(a, b) for a, targets in imports(SOURCES).items() if a != "sim" for b in targets]


def modules_with(pattern):
    return {module for module, source in SOURCES.items() if re.search(pattern, source)}


def test_there_is_no_import_cycle():
    assert cycle_in(SOURCES) is None


@pytest.mark.parametrize(
    "hidden", ["def f():\n    from sim.a import x", "if TYPE_CHECKING:\n    from sim import a"]
)
def test_a_hidden_cycle_would_be_found(hidden):
    assert set(cycle_in({"sim.a": "import sim.b", "sim.b": hidden})) == {"sim.a", "sim.b"}


def test_data_flows_one_way():
    assert [(a, b) for a, b in ARROWS if b == "sim" or layer_of(b) > layer_of(a)] == []


@pytest.mark.parametrize("package", NEVER_IMPORTS)
def test_a_package_keeps_to_its_job(package):
    barred = NEVER_IMPORTS[package]
    assert [(a, b) for a, b in ARROWS if within(a, package) and within(b, *barred)] == []


def test_only_sweeps_and_checks_play_games():
    players = modules_with(r"game\.play\(|\bBatch\(")
    assert {m for m in players if not within(m, "engine", "loading", "check", "sweep")} == set()


@pytest.mark.parametrize("game", built_in_names())
def test_a_game_imports_only_public_names(game):
    own = (source for module, source in SOURCES.items() if within(module, f"games.{game}"))
    ours = {name for source in own for name in imported_names(source) if name.startswith("sim.")}
    public = {f"sim.engine.{name}" for name in sim.engine.__all__}
    assert {name for name in ours - public if not within(name, f"games.{game}")} == set()


@pytest.mark.parametrize("game", built_in_names())
def test_a_games_rules_know_nothing_of_its_bots(game):
    bots = f"games.{game}.bots"
    assert {a for a, b in ARROWS if within(b, bots) and not within(a, bots)} == {
        f"sim.games.{game}"
    }


@pytest.mark.parametrize("game", built_in_names())
def test_nothing_outside_a_game_names_it_or_its_rules(game):
    rules = [name for name in load_game(game).rules_class.model_fields if "_" in name]
    naming = modules_with(rf"(?i)\b({'|'.join([game, *rules])})\b")
    assert {module for module in naming if not within(module, "games", "cli.templates")} == set()


def test_numbas_private_classes_are_used_in_one_module():
    def users(pattern):
        found = (m for m, s in SOURCES.items() for n in imported_names(s) if re.match(pattern, n))
        return {module.removeprefix("sim.engine.compiled.") for module in found}

    assert users(r"numba\.(?!njit$|types$|extending\.|core\.cgutils$)") == {"private_numba"}
    assert users("numba|llvmlite") == {"private_numba", "public_numba", "intrinsics", "compiler"}


def test_a_stored_result_is_read_in_one_module():
    readers = modules_with(r'(col\(|\[)"winner"|[=!]= "unfinished"')
    own = {module for module in readers if not within(module, "games")}
    assert own == {"sim.engine.contract.result", "sim.sweep.results"}


def test_every_part_that_is_asked_for_is_declared():
    asked = {name for source in SOURCES.values() for name in re.findall(r'\.part\("(\w+)', source)}
    assert "redraw" in asked and asked <= set(NAMES)


def test_the_help_imports_no_heavy_library():
    heavy = "{'numba', 'numpy', 'polars', 'pydantic', 'scipy', 'matplotlib'}"
    code = f"import sys, sim.cli.app; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "[]\n"
