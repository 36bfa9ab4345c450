"""Reading a sweep, claim or position file, however it was saved."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sim.inputs.errors import InputError, fold
from sim.inputs.forms import about
from sim.inputs.lenient_toml import misread_path, parse
from sim.inputs.paths import BACKSLASH_HINT, at_home, starting_from

MAX_BYTES = 1_000_000
_READERS = {"sweep": "sweep", "variants": "sweep", "claim": "claims", "position": "moves"}


def _encoding(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if content[:1] == b"\0":
        return "utf-16-be"
    return "utf-16-le" if content[1:2] == b"\0" else "utf-8"


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError("there is no such file") from None
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        text = content.decode(_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: this is not UTF-8 text; save the file as UTF-8") from None
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    fenced = re.fullmatch(r"(\s*)```\w* *(\n.*\n)```", text.rstrip(), re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text


def _line_of(message: str, key_lines: dict[str, set[int]]) -> str:
    """Where the last key that a message names stands, if it stands in one place."""
    *places, reason = message.split(": ")
    for name in [reason.partition(" is ")[0], *reversed(places)]:
        if lines := key_lines.get(fold(name)):
            return f"line {min(lines)}: " if len(lines) == 1 else ""
    return ""


class UserFile:
    """The `tables` of a file for one command."""

    def __init__(self, path: Path, command: str = "sweep") -> None:
        self.path = path = at_home(path)
        with about(path):
            self._text = _read_text(path)
            self.tables, self._key_lines = parse(self._text)
            readers = [_READERS[key] for key in map(fold, self.tables) if key in _READERS]
            if readers and command not in readers:
                raise InputError(
                    f"this is not a file for `{command}`; use `rulesweep {readers[0]}`"
                )

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """An InputError raised inside gets the file's name, and if possible a line.

        What is read inside is the file's, so a path in it starts from the file's folder.
        """
        with about(self.path), starting_from(self.path.parent):
            try:
                yield
            except InputError as error:
                message = f"{_line_of(str(error), self._key_lines)}{error}"
                if BACKSLASH_HINT not in message and (hint := misread_path(self._text)):
                    message += f"\n  {hint}"
                raise InputError(message) from None
