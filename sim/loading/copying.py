"""A built-in game as a folder of the user's own, which has no tie to the original."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from sim.inputs.errors import InputError
from sim.loading.libraries import is_library
from sim.loading.names import GAMES, MAIN

_PACKAGE_FILE = Path("__init__.py")


def _with_relative_imports(code: str, game: str, place: Path) -> str:
    """They hold under any name of the folder."""

    def relative(found: re.Match[str]) -> str:
        here, there = list(place.parent.parts), found[2].split(".")[1:]
        while here and there and here[0] == there[0]:
            del here[0], there[0]
        return f"{found[1]}from {'.' * (len(here) + 1)}{'.'.join(there)} import"

    return re.sub(rf"(?m)^( *)from sim\.games\.{game}((?:\.\w+)*) import", relative, code)


def _as_own(text: str, game: str, place: Path) -> str:
    if place.suffix == ".toml":
        return re.sub(rf'(?m)^game = "{game}"$', 'game = "."  # the one in this folder', text)
    if place == _PACKAGE_FILE:  # without a title, its pages carry the folder's name
        text = re.sub(r"(?m)^TITLE = .*\n", "", text)
    text = text.replace(f'DiskCache("{game}', f'DiskCache("own-{game}')
    return _with_relative_imports(text, game, place)


def _files(game: str) -> Iterator[tuple[Path, str]]:
    """The main file comes last, so that a copy which is cut off is never taken for a game."""
    home = GAMES / game
    places = [file.relative_to(home) for kind in ("py", "toml") for file in home.rglob(f"*.{kind}")]
    for place in sorted(places, key=lambda place: (place == _PACKAGE_FILE, place)):
        text = _as_own((home / place).read_text("utf-8"), game, place)
        yield Path(MAIN) if place == _PACKAGE_FILE else place, text


def _check_place(folder: Path) -> None:
    if folder.suffix.lower() in (".py", ".toml"):
        raise InputError(
            f"a copy is a folder, and {folder.name} is a file's name; leave out {folder.suffix}"
        )
    if is_library(folder):
        raise InputError(f"{folder} lies among installed code; choose a folder of your own")
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} exists already; choose another name")
    if folder.is_dir() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty; name a new folder, as in {folder / 'my-game'}")


def _remove(path: Path) -> None:
    with suppress(OSError):  # a folder in which something else has turned up stays
        path.rmdir() if path.is_dir() else path.unlink()


def _write(path: Path, text: str, undo: ExitStack) -> None:
    for folder in reversed(path.parents):
        if not os.path.lexists(folder):
            folder.mkdir()
            undo.callback(_remove, folder)
    with path.open("x", encoding="utf-8") as file:
        undo.callback(_remove, path)
        file.write(text)


def copy_game(game: str, folder: Path) -> None:
    """Write a built-in game into a new or empty folder: all of it, or else nothing."""
    try:
        _check_place(folder)
        with ExitStack() as undo:
            for place, text in _files(game):
                _write(folder / place, text, undo)
            undo.pop_all()
    except (OSError, RuntimeError) as error:  # the latter for a loop of links
        reason = getattr(error, "strerror", error)
        raise InputError(f"{folder}: cannot write there ({reason})") from None
