"""Values written as RULE=VALUES, so that `arguments.py` reads the same ones back."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sim.inputs.arguments import read_values
from sim.inputs.errors import InputError
from sim.inputs.values import show


def _escaped(letter: str) -> str:
    if letter.isprintable() and letter not in '"\\':
        return letter
    return f"\\u{ord(letter):04x}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08x}"


def _quoted(value: Any) -> str:
    """In single quotes if it can be, as the shells of Windows disagree about double ones."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_quoted, value))}]"
    if not isinstance(value, str):
        return show(value)
    if value.isprintable() and "'" not in value:
        return f"'{value}'"
    return f'"{"".join(map(_escaped, value))}"'


def reads_back(value: Any, read: Any) -> bool:
    """Outside brackets, a number is read as text, and gets its type from its rule."""
    if isinstance(value, list | tuple):
        fits = isinstance(read, list) and len(read) == len(value)
        return fits and all(map(reads_back, value, read))
    if isinstance(value, str) and not isinstance(read, str):
        return False
    return not isinstance(read, list) and show(value) == show(read)


def _is_read_as(text: str, values: Sequence[Any]) -> bool:
    with suppress(InputError):
        stands_alone = text.isprintable() and not re.search("^=|[=,]$", text)
        return stands_alone and reads_back(values, read_values(text))
    return False


def spell(values: Sequence[Any]) -> str:
    """What follows the = of a rule. Text has quotes only where it needs them."""
    items = (show(v) if _is_read_as(show(v), [v]) else _quoted(v) for v in values)
    plain = ",".join(items)
    return plain if _is_read_as(plain, values) else ",".join(map(_quoted, values))
