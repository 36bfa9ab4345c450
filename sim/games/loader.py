"""From what a user calls a game to the loaded game."""

import hashlib
import importlib
import importlib.util
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import sim.engine
from sim.engine.compiled import CompiledGame
from sim.engine.errors import pick
from sim.engine.game import Game

_HERE = Path(__file__).parent


def built_in_names() -> list[str]:
    """The games that ship with rulesweep."""
    return sorted(rules.parent.name for rules in _HERE.glob("*/rules.py"))


def code_digest(files: Iterable[Path]) -> str:
    """The version of a game's code: its files and the engine's, wherever they lie."""
    engine = Path(sim.engine.__file__).parent.glob("*.py")
    contents = (file.read_bytes().replace(b"\r\n", b"\n") for file in {*files, *engine})
    digests = sorted(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


@cache
def _built_in(name: str) -> Game:
    module = importlib.import_module(f"sim.games.{name}")
    return CompiledGame(module, name, name, code_digest((_HERE / name).rglob("*.py")))


def _from_file(path: Path) -> Game:
    code = code_digest([path])
    spec = importlib.util.spec_from_loader(f"rulesweep_game_{code}", None)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return CompiledGame(module, path.stem, str(path), code)


def load_game(
    source: str, folder: Path = Path(), bots: Iterable[str] | Mapping[str, str] = ()
) -> Game:
    """A built-in game by name, or the game in a Python file, whose path starts from `folder`."""
    if source.lower().endswith(".py"):
        return _from_file((folder / source).resolve())
    return _built_in(pick(source, built_in_names(), "a game"))
