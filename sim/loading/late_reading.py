"""Whether a game's text suggests that it reads files in play, for a run that has no record."""

import ast
import re
from collections.abc import Iterator

from sim.engine.play.game import Game
from sim.loading.loader import game_files

_READING = re.compile(
    r"open(_\w+)?|(read|scan|load)(_\w+|txt)?|connect|from_?file|genfromtxt|memmap|ZipFile"
    r"|exists|is_?(file|dir)|r?glob|(list|scan|iter)dir"
    r"|__import__|import_module|exec_module|run_path|run_module"
)


def _names_in_functions(source: bytes) -> Iterator[str]:
    for function in ast.walk(ast.parse(source)):
        if isinstance(function, ast.FunctionDef | ast.Lambda):
            for node in ast.walk(function):
                if isinstance(node, ast.Name | ast.Attribute):
                    yield node.id if isinstance(node, ast.Name) else node.attr


def may_read_in_play(game: Game) -> bool:
    """Whether any function of the game or its bots names one that reads. It errs towards yes."""
    for path in game_files(game):
        try:
            names = _names_in_functions(path.read_bytes()) if path.suffix == ".py" else ()
            if any(map(_READING.fullmatch, names)):
                return True
        except (OSError, SyntaxError, ValueError):
            return True
    return False
