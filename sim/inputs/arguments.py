"""RULE=VALUES, as typed on the command line or listed in a file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, get_args, get_origin

from sim.inputs.errors import InputError, fold, shorten
from sim.inputs.forms import about
from sim.inputs.lenient_toml import check_decimal_commas, check_thousands, parse
from sim.inputs.ranges import expand, is_plain_range
from sim.inputs.values import coerce, list_depth, show, value_depth

MAX_VALUES = 2_000  # of one rule


def _split(text: str) -> list[str]:
    """At the commas that stand outside brackets and quotes. That of O'Brien is no quote."""
    items, depth = [""], 0
    for piece in re.findall(r"""\"[^"]*"|(?<!\w)'[^']*'|.""", text, re.DOTALL):
        depth += (piece == "[") - (piece == "]")
        if piece == "," and depth == 0:
            items.append("")
        else:
            items[-1] += piece
    if depth:
        raise InputError("its brackets do not match")
    return [item.strip() for item in items if item.strip()]


def _item(text: str) -> Any:
    if text[0] not in "[\"'“‘«":
        check_thousands(text)
        return text
    try:
        return parse(f"value = {text}")[0]["value"]
    except InputError as error:
        raise InputError(str(error).partition(": ")[2].partition("\n")[0]) from None


def read_values(text: str) -> list[Any]:
    """The values in `2,3` or `[1,4],[2,3]`, still untyped."""
    if "[" not in text:
        check_decimal_commas(text)
    if values := [_item(item) for item in _split(text)]:
        return values
    raise InputError("no value follows the =")


def read_pairs(arguments: Iterable[str], shape: str = "RULE=VALUES") -> dict[str, str]:
    """Each NAME=TEXT argument. A space after a comma, or around the =, has not ended one."""
    joined: list[str] = []
    for argument in arguments:
        if joined and (argument[:1] in "=," or (joined[-1][-1:] in "=," and "=" not in argument)):
            joined[-1] += " " + argument
        else:
            joined.append(argument)
    pairs: dict[str, str] = {}
    for argument in joined:
        name, equals, text = argument.partition("=")
        if not equals or not name.strip():
            mend = "; join a list with commas, and no spaces" if shape == "RULE=VALUES" else ""
            raise InputError(f"{shorten(argument)} is not of the form {shape}{mend}")
        if name.rstrip()[-1] in "<>!" or text[:1] == "=":  # the = belongs to a comparison
            raise InputError(f"{shorten(argument)} is not of the form {shape}; put a name first")
        if fold(name) in map(fold, pairs):
            raise InputError(f"{name} is given twice; give it once")
        pairs[name.strip()] = text.strip()
    return pairs


def read_assignments(arguments: Iterable[str]) -> dict[str, list[Any]]:
    """The untyped values of each RULE=VALUES argument."""
    assignments = {}
    for name, text in read_pairs(arguments).items():
        with about(name):
            assignments[name] = read_values(text)
    return assignments


def read_settings(arguments: Iterable[str]) -> dict[str, Any]:
    """The one untyped value of each RULE=VALUE argument."""
    assignments = read_assignments(arguments)
    for name, values in assignments.items():
        if len(values) > 1:
            raise InputError(f"{name} takes one value here; a list is written as {show(values)}")
    return {name: values[0] for name, values in assignments.items()}


def _expand(value: Any, hint: Any, most: int) -> list[Any]:
    """The values of a range, or else the value itself."""
    if not isinstance(value, str) or ".." not in value:
        return [value]
    if not is_plain_range(value):
        with suppress(InputError):
            coerce(value, hint)
            return [value]
    return expand(value, most)


def _typed(value: Any, hint: Any) -> Any:
    try:
        return coerce(value, hint)
    except InputError as error:
        end = r"(\d+(?:[./]\d+)?%?)"
        if ends := re.fullmatch(rf"{end} ?(?:[-–…]|\.\.\.|to) ?{end}", show(value)[:60]):
            raise InputError(f"{error}; write a range as {ends[1]}..{ends[2]}") from None
        raise


def _is_one_value(listed: Any, hint: Any) -> bool:
    """Whether a list is one value of a rule that takes lists: [1, 4] is, and [none] is not."""
    if not listed or value_depth(listed) != list_depth(hint):
        return False
    with suppress(InputError):
        coerce(listed, hint)
        return True
    return not any(show(item).lower() in ("none", "[]") for item in listed)


def typed_values(given: Any, hint: Any, most: int = MAX_VALUES) -> list[Any]:
    """A rule's distinct values in order, from a list, a range or a single value."""
    if isinstance(given, range):
        given = list(given[: most + 1])
    is_text = (get_args(hint)[0] if get_origin(hint) is Annotated else hint) is str
    if isinstance(given, str) and "," in given and not is_text:
        given = read_values(given)
    if value_depth(given) == 0 or _is_one_value(given, hint):
        given = [given]
    distinct: dict[str, Any] = {}
    for item in given:
        for value in _expand(item, hint, most):
            typed = _typed(value, hint)
            distinct.setdefault(show(typed), typed)
        if len(distinct) > most:
            raise InputError(f"it has more values than the limit of {most:,}")
    if not distinct:
        raise InputError("its list of values is empty")
    return list(distinct.values())
