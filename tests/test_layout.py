"""The rules on who imports whom."""

import ast
import re
import subprocess
import sys

import pytest

from sim.loading import built_in_names, load_game
from tests.commands import ROOT

SIM = ROOT / "sim"
MAY_IMPORT = {
    "engine": ["inputs", "engine"],
    "games": ["engine", "games"],
    "sweep": ["inputs", "engine", "loading", "sweep", "version"],
    "stats": ["inputs", "engine", "sweep.manifest", "sweep.schema", "stats"],
}


def our_imports(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            names = [a.name for a in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, path
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from ((path, name) for name in names if name.startswith("sim."))


def outside(folder, allowed):
    starts = tuple(f"sim.{part}." for part in allowed)
    return [found for found in our_imports(folder) if not f"{found[1]}.".startswith(starts)]


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_data_flows_one_way(layer):
    assert outside(SIM / layer, MAY_IMPORT[layer]) == []


@pytest.mark.parametrize("game", built_in_names())
def test_a_game_imports_only_the_engine(game):
    assert outside(SIM / "games" / game, ["engine", f"games.{game}"]) == []


@pytest.mark.parametrize("game", built_in_names())
def test_nothing_outside_a_game_names_it_or_its_rules(game):
    rules = [name for name in load_game(game).rules_class.model_fields if "_" in name]
    names = re.compile(rf"\b({'|'.join([game, *rules])})\b", re.IGNORECASE)
    files = (path for path in SIM.rglob("*.py") if SIM / "games" not in path.parents)
    assert [(path, found[0]) for path in files if (found := names.search(path.read_text()))] == []


def test_the_help_imports_no_heavy_library():
    heavy = "{'numba', 'numpy', 'polars', 'pydantic', 'scipy', 'matplotlib'}"
    code = f"import sys, sim.cli; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "[]\n"
