"""The failures that are reported to a person without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class RulesweepError(Exception):
    """The work could not be done. The command exits with status 1."""


class InputError(RulesweepError, ValueError):
    """An argument or a file is wrong. The command exits with status 2."""


class MissingFile(InputError):
    """A file that was named is not there."""


def fold(name: str) -> str:
    """The form in which names are compared: `Hand-Size` is `hand_size`."""
    return name.strip().casefold().replace("-", "_").replace(" ", "_")


def shorten(text: str, width: int = 60) -> str:
    """Typed text, cut to a length that suits a message."""
    return text if len(text) <= width else text[: width - 1] + "…"


def pick(typed: str, names: Iterable[str], what: str) -> str:
    """The name that `typed` means. `what` completes the error "… is not", as in "a rule of go"."""
    known = list(names)
    if typed in known:
        return typed
    folded = {fold(name): name for name in known}
    if fold(typed) in folded:
        return folded[fold(typed)]
    if close := get_close_matches(fold(typed)[:100], folded, n=1):
        mend = f"did you mean {folded[close[0]]}?"
    elif known:
        mend = "choose from " + ", ".join(known[:20]) + (", …" if len(known) > 20 else "")
    else:
        mend = "there are none"
    raise InputError(f"{shorten(typed) or 'an empty name'} is not {what}; {mend}")
