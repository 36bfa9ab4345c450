"""Finding the line of a user's file that is at fault."""

import inspect
import linecache
import os
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from sim.inputs.errors import InputError, RulesweepError, shorten
from sim.loading.libraries import is_library
from sim.loading.names import GAMES, holds_game
from sim.loading.reads import unwatched

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_NUMBA_PLACE = re.compile(r'File "(.+?)", line (\d+)| at (\S.*?\.py) \((\d+)\)')
_NUMBA_NOISE = ("Failed in ", "Internal error at", "During:", "File ", "Enable logging")


class NoInput(SystemExit):
    """A game tried to read the keyboard. Like an exit, it is never shrugged off."""


class Line(NamedTuple):
    file: Path
    number: int

    @property
    def text(self) -> str:
        return linecache.getline(str(self.file), self.number).strip()

    def __str__(self) -> str:
        return f"{_short_name(self.file)}, line {self.number}"


def _short_name(file: Path) -> str:
    """As in bots/search.py for a part of a game's folder, which may have several of one name."""
    with unwatched():
        home = next((f for f in file.parents if not os.path.isfile(f / "__init__.py")), None)  # noqa: PTH113
        return str(file.relative_to(home)) if home and holds_game(".", home) else file.name


def is_game_code(filename: str) -> bool:
    """Whether a file is a user's, or a built-in game's."""
    path = Path(filename)
    if path.is_relative_to(GAMES):
        return (GAMES / path.relative_to(GAMES).parts[0] / "rules.py").is_file()
    return path.is_absolute() and not is_library(path)


def raised_at(error: BaseException | None) -> Line | None:
    """The innermost line of a game or a bot that an error passed through."""
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    lines = [
        Line(Path(frame.f_code.co_filename), number)
        for frame, number in frames
        if is_game_code(frame.f_code.co_filename)
    ]
    return lines[-1] if lines else None


def defined_at(part: Any) -> Line | None:
    """Where a function or a class of a game is defined."""
    part = getattr(part, "py_func", part)
    with suppress(OSError, TypeError, SyntaxError):
        lines, first = inspect.getsourcelines(part)
        header = (i for i, text in enumerate(lines) if text.lstrip().startswith(("def ", "class ")))
        if is_game_code(file := inspect.getfile(part)):
            return Line(Path(file), first + next(header, 0))
    return None


def in_words(error: BaseException) -> str:
    """An error on one line, with its kind unless it is one of ours."""
    text = shorten(" ".join(str(error).split()), 300)
    text = re.sub(r"'rulesweep_file_\w+' \((.*?)\)", r"\1", text)
    text = re.sub(r"rulesweep_file_\w+\.| ?'rulesweep_file_\w+'", "", text)
    if isinstance(error, RulesweepError):
        return text
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def crash_in_words(error: BaseException) -> str:
    """What a game's code did, to follow its line."""
    if isinstance(error, NoInput):
        return str(error)
    if isinstance(error, SystemExit):
        said = f" ({shorten(error.code)})" if isinstance(error.code, str) else ""
        return f"the code called exit{said}; to end a game, call finish"
    return f"crashed with {in_words(error)}"


def _numba_reason(lines: list[str]) -> str:
    text = "\n".join(lines)
    if "NRT required but not enabled" in text:
        return "a kernel cannot create an array, a list or text; use local_ints or local_floats"
    if match := re.search(r"Untyped global name '(\w+)'.*", text):
        if "'function'" in match[0]:
            return f"{match[1]} is called from a kernel, so it needs @kernel too"
        return f"a kernel cannot use {match[1]}; it can use numbers, tuples and NumPy arrays"
    if match := re.search(r">>> (.*)", text):
        call = re.sub(r"Record\(.*?;\d+;True\)|unaligned ", "record", match[1])
        return f"Numba cannot compile {call}"
    reason = next((line for line in lines if line and not line.startswith(_NUMBA_NOISE)), "")
    return f"Numba cannot compile this: {reason}"


def _numba_frames(error: BaseException) -> list[FrameType]:
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    return [f for f in frames if f.f_globals.get("__name__", "").startswith("numba.core.")]


def is_compile_error(error: BaseException) -> bool:
    """Numba lets some errors through as they are, such as the KeyError for an unknown field."""
    return type(error).__module__.startswith("numba.") or bool(_numba_frames(error))


def compile_error(error: BaseException, source: str) -> InputError:
    """Numba's pages about a kernel that it cannot compile, as one line."""
    text = _COLOUR.sub("", str(error))
    places = ((found[0] or found[2], found[1] or found[3]) for found in _NUMBA_PLACE.findall(text))
    lines = [Line(Path(file).resolve(), int(number)) for file, number in places]
    typed = (frame.f_locals.get("constraint") for frame in _numba_frames(error)[::-1])
    lines += [Line(Path(each.loc.filename), each.loc.line) for each in typed if each is not None]
    own = [line for line in lines if line.file.is_file() and is_game_code(str(line.file))]
    reason = shorten(_numba_reason([line.strip() for line in text.splitlines()]), 200)
    if isinstance(error, KeyError):
        reason = f"{error.args[0]} is not a field of State, or a rule that kernels can read"
    return InputError(f"{own[0] if own else Path(source).name}: {reason}")


@contextmanager
def loading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong in a user's file into an InputError that names the line."""
    try:
        yield
    except SyntaxError as error:
        file = Path(error.filename or path)
        place = Line(file, error.lineno) if error.lineno else file.name
        raise InputError(f"{place}: {error.msg}") from None
    except SystemExit as error:
        did = "read input" if isinstance(error, NoInput) else "called exit"
        raise InputError(
            f"{raised_at(error) or path.name}: the file {did} as it was loaded; "
            'put such code under if __name__ == "__main__":'
        ) from None
    except Exception as error:
        if is_compile_error(error):
            raise compile_error(error, str(path)) from None
        raise InputError(f"{raised_at(error) or path.name}: {in_words(error)}") from None
