"""Reading a bot that is a list of moves: `engine=priority:Castle+Smithy:2`, or one in a file."""

import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from sim.inputs.bare_words import as_words
from sim.inputs.errors import InputError, fold, pick, shorten
from sim.inputs.files import UserFile
from sim.inputs.forms import about
from sim.inputs.paths import at_home

PRIORITY = "priority"
MOST_ENTRIES, LONGEST_NAME = 200, 40
_EXAMPLE = f"{PRIORITY}:Castle+Gold+Smithy:2"
_TYPED = re.compile(
    rf"(?:(?P<name>[^=:/\\]*)=)?\s*(?:{PRIORITY}\s*(?::(?P<entries>.*))?"
    r"|(?P<file>.*?\.toml)(?::(?P<key>.*))?)",
    re.IGNORECASE | re.DOTALL,
)


class Entry(NamedTuple):
    move: str  # a name, folded
    most: int | None = None  # times that a seat makes it in one game

    def __str__(self) -> str:
        escaped = re.sub(r"[%,+>:=]", lambda sign: f"%{ord(sign[0]):X}", self.move)
        return escaped if self.most is None else f"{escaped}:{self.most}"


class PriorityList(NamedTuple):
    entries: tuple[Entry, ...]
    short_name: str | None = None

    @property
    def spelling(self) -> str:
        """The one way to type it, which needs no file."""
        return f"{PRIORITY}:{'+'.join(map(str, self.entries))}"


def is_priority_list(typed: str) -> bool:
    return bool(_TYPED.fullmatch(typed.strip()))


def _entry(text: str) -> Entry:
    name, colon, most = text.strip().rpartition(":")
    if not (colon and re.fullmatch(r"\s*[-+]?[\d.]*", most)):
        name, most = text, ""
    elif not re.fullmatch(r"\s*[0-9]{1,6}", most):
        raise InputError(f"{shorten(text)} needs a whole number after its colon, as in Smithy:2")
    if not name.strip():
        raise InputError(f"an entry of the list is empty; write it as in {_EXAMPLE}")
    return Entry(fold(" ".join(unquote(name).split())), int(most) if most else None)


def _entries(listed: Any) -> tuple[Entry, ...]:
    texts = re.split("[+>]", listed) if isinstance(listed, str) else listed
    if not (isinstance(texts, list) and texts and all(isinstance(each, str) for each in texts)):
        raise InputError('write a list of names, such as ["Castle", "Gold", "Smithy:2"]')
    if len(texts) > MOST_ENTRIES:
        raise InputError(f"the list is past the limit of {MOST_ENTRIES} entries")
    return tuple(map(_entry, texts))


def _short_name(typed: str) -> str:
    if not re.fullmatch(rf"\w[\w -]{{0,{LONGEST_NAME - 1}}}", name := typed.strip()):
        raise InputError(
            f"{shorten(name) or 'nothing'} cannot name a list; use up to {LONGEST_NAME} letters, "
            "digits, spaces, - and _"
        )
    return name


def _lists_in(path: Path) -> dict[str, tuple[Entry, ...]]:
    file, lists = UserFile(path, "--bots"), {}
    with file.blamed():
        for name, listed in file.tables.items():
            with about(name):
                lists[_short_name(name)] = _entries(as_words(listed))
        if not lists:
            raise InputError('it has no list; write lines such as money = ["Castle", "Gold"]')
    return lists


def read_priority_list(typed: str, folder: Path) -> PriorityList:
    """A file's path starts from `folder`."""
    found = _TYPED.fullmatch(typed.strip())
    assert found
    name = None if found["name"] is None else _short_name(found["name"])
    if not found["file"]:
        if not (found["entries"] or "").strip():
            raise InputError(f"give {PRIORITY} its moves, the best first, as in {_EXAMPLE}")
        with about(shorten(typed)):
            return PriorityList(_entries(found["entries"]), name)
    file, key = found["file"], (found["key"] or "").strip()
    lists = _lists_in(folder / at_home(file))
    if not key and len(lists) > 1:
        raise InputError(f"{file}: name one of its lists too, as in {file}:{next(iter(lists))}")
    key = pick(key or next(iter(lists)), lists, f"a list in {file}")
    return PriorityList(lists[key], name or key)


def each_list(typed: str) -> list[str]:
    """A file of lists stands for all of them, and any other bot for itself."""
    found = _TYPED.fullmatch(typed.strip())
    if not (found and found["file"] and found["name"] is found["key"] is None):
        return [typed]
    return [f"{found['file']}:{key}" for key in _lists_in(at_home(found["file"]))]
