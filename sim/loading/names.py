"""What a game's name stands for: a built-in game, one of OpenSpiel's, a file or a folder."""

import os
from pathlib import Path

from sim.inputs.errors import fold

GAMES = Path(__file__).parent.with_name("games")
# Not __init__.py: Python would then take a game in a folder called `random` for its own module.
MAIN = "game.py"


def built_in_names() -> list[str]:
    """The games that ship with rulesweep."""
    return sorted(rules.parent.name for rules in GAMES.glob("*/rules.py"))


def is_openspiel(source: str) -> bool:
    return fold(source.partition(":")[0]) == "openspiel"


def is_reserved(source: str) -> bool:
    """Whether a name means a game of ours or of OpenSpiel's, even beside a folder of that name."""
    return fold(source) in built_in_names() or is_openspiel(source)


def holds_game(source: str, folder: Path) -> bool:
    """Whether a name, sought from `folder`, is that of a folder with a game in it."""
    return bool(source) and os.path.isfile(folder / os.path.expanduser(source) / MAIN)  # noqa: PTH111, PTH113


def is_own_game(source: str, folder: Path = Path()) -> bool:
    """Whether a name means a user's file or folder."""
    is_file = source.lower().endswith(".py")
    return is_file or (not is_reserved(source) and holds_game(source, folder))


def as_typed(path: Path) -> str:
    """A game's file or folder, spelt so that a command takes it for nothing else."""
    text = str(path)
    mistakable = is_reserved(text) or text.startswith(("-", "~"))
    return f".{os.sep}{text}" if mistakable else text
