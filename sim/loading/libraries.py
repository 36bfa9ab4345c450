"""Telling a user's files from those that were installed."""

import os
import site
import sys
from functools import cache, lru_cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


@cache
def _libraries() -> list[Path]:
    places = [*site.getsitepackages(), site.getusersitepackages(), "/proc", "/sys", "/dev"]
    if sys.prefix != sys.base_prefix:  # Windows lists it, but `venv .` makes it the user's folder
        places = [place for place in places if place != sys.prefix]
    return [path.resolve() for path in (Path(os.__file__).parent, PACKAGE, *map(Path, places))]


def is_library(path: Path) -> bool:
    """Whether a file belongs to Python, to an installed package or to the system."""
    return any(map(path.resolve().is_relative_to, _libraries()))


@cache
def _holds_packages(folder: Path) -> bool:
    return folder.name in ("site-packages", "dist-packages") or any(folder.glob("*.dist-info"))


@lru_cache(maxsize=10_000)
def is_installed(path: Path) -> bool:
    """Like `is_library`, but it also knows packages that were installed somewhere unusual."""
    packages = (each for each in path.parents if (each / "__init__.py").is_file())
    return is_library(path) or any(_holds_packages(each.parent) for each in packages)
