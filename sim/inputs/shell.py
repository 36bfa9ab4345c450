"""The shell of this platform: commands that are printed for it, and what it leaves undone."""

import re
import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from glob import glob

from sim.inputs.paths import at_home

# To cmd and PowerShell. The latter splits -a.b in two, and makes a list of a,b.
_PLAIN_ON_WINDOWS = re.compile(r"[\w.\\/][\w.\\/:=+-]*|--?[a-z][a-z-]*|-\d+", re.ASCII)
# What double quotes do not protect from cmd, or from a version of PowerShell.
_UNQUOTABLE_ON_WINDOWS = re.compile(r'["“”„`$]|%[^\W\d][\w()]*[%:]|\\$|^$|^--%$')


def _for_posix(word: str) -> str:
    """As `shlex.quote`, but "it's" is easier to read than 'it'"'"'s'."""
    return f'"{word}"' if "'" in word and not re.search(r'["$`\\!]', word) else shlex.quote(word)


def _for_windows(word: str) -> str:
    """`subprocess.list2cmdline` is for no shell: it leaves & and > bare."""
    return word if _PLAIN_ON_WINDOWS.fullmatch(word) else '"' + word.replace('"', '""') + '"'


def _in_python(text: str) -> str:
    """A string of Python's, with nothing in it that a shell of Windows would touch."""
    escaped = re.sub('["“”„`$%]', lambda found: f"\\u{ord(found[0]):04x}", repr('"' + text)[2:-1])
    return f"'{escaped}'"


def command_line(*words: object) -> str:
    """These words, as they are typed here.

    On Windows, a command that no quotes would bring through every shell is written in Python.
    """
    texts = [*map(str, words)]
    if sys.platform != "win32":
        return to_store(texts)
    if any(map(_UNQUOTABLE_ON_WINDOWS.search, texts)):
        match texts:
            case ["rulesweep", *rest]:
                listed = ", ".join(map(_in_python, rest))
                texts = [
                    "python",
                    "-c",
                    f"import sys, sim.cli; sys.argv += [{listed}]; sim.cli.main()",
                ]
            case ["python", "-c", code]:
                texts = ["python", "-c", f"exec({_in_python(code)})"]
    return " ".join(map(_for_windows, texts))


def to_store(words: Iterable[str]) -> str:
    """A command as a run keeps it: for a POSIX shell, wherever it was played."""
    return " ".join(map(_for_posix, words))


def stored_words(command: str) -> list[str]:
    """Empty if it has been edited into nonsense."""
    with suppress(ValueError):
        return shlex.split(command)
    return []


def from_store(command: str) -> str:
    """A command that a run has kept, as it is typed here."""
    words = stored_words(command) if sys.platform == "win32" else []
    return command_line(*words) if words else command


def as_argument(path: object) -> str:
    """A path that is not taken for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)


def arguments_as_meant(words: Iterable[str]) -> list[str]:
    """Windows' shells leave `~/runs` and `*.toml` to the program.

    Typer would expand these too, but also the $, % and * in a title or a measure.
    """
    if sys.platform != "win32":
        return list(words)
    paths = (str(at_home(word)) if word.startswith(("~/", "~\\")) else word for word in words)
    return [
        each
        for word in paths
        for each in (sorted(glob(word)) if re.search(r"\*.*\.toml$", word) else []) or [word]  # noqa: PTH207
    ]
