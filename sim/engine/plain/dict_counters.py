"""Counters that are dicts: how one is declared, how it starts, and how it is stored."""

import collections
from collections.abc import Mapping
from dataclasses import replace
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np

from sim.engine.contract.breaches import Breach, in_short
from sim.engine.contract.counts import Counts, is_a
from sim.engine.contract.state import LONGEST_KEY, MOST_KEYS, Counter, too_many_keys
from sim.inputs.errors import InputError, shorten

Stored = dict[str, Any]
_LARGEST = 2**63
_FORMS = "dict[str, int], dict[str, float], or a list of those with one for each seat"


def _required(hint: Any) -> Any:
    """Without its `| None`."""
    others = [each for each in get_args(hint) if each is not NoneType]
    return others[0] if get_origin(hint) in (Union, UnionType) and len(others) == 1 else hint


def _dict_in(hint: Any) -> Any:
    """The type of the dict, or of each seat's."""
    hint = _required(hint)
    return _required(get_args(hint)[0]) if is_a(hint, list) else hint


def declared(name: str, counter: Counter, hint: Any) -> Counter:
    """With what the field's type says. Values of no stated type are stored as floats."""
    if counter.tag:
        raise InputError(f"the tag {name} cannot be a dict; to count by key, use counter(doc)")
    if counter.missing is not None:
        raise InputError(f"the counter {name} is a dict, whose missing keys are 0; remove missing=")
    inner = _dict_in(hint)
    arguments = get_args(inner)
    value = int if is_a(inner, collections.Counter) else _required([Any, *arguments][-1])
    kinds = get_args(value) if get_origin(value) in (Union, UnionType) else (value,)
    numbers = all(kind is Any or is_a(kind, int | float | np.number) for kind in kinds)
    if not (is_a(inner, Mapping) and numbers):
        raise InputError(f"the counter {name} must hold one number for each key: {_FORMS}")
    real = not all(is_a(kind, int | np.integer) for kind in kinds)
    return replace(counter, keyed=True, is_list=is_a(_required(hint), list), real=real)


def fresh(counter: Counter, hint: Any, seats: int) -> Any:
    """As a game starts. Either kind of dict reads a missing key as 0, and does not add it."""
    kind = collections.Counter if is_a(_dict_in(hint), collections.Counter) else Counts
    return [kind() for _ in range(seats)] if counter.is_list else kind()


def _breach(name: str, fault: str) -> Breach:
    return Breach(f"the counter {name} {fault}", "State")


def _text(name: str, key: Any) -> str:
    """A key as it is stored and shown."""
    if isinstance(key, Enum):
        text = str(key.name)
    elif key is None or isinstance(key, str | int | np.integer):
        text = str(key)
    elif isinstance(named := getattr(key, "name", None), str | int | Enum):
        return _text(name, named)
    else:
        wanted = "text, a whole number, an enum, or something with a name"
        raise _breach(name, f"has the key {shorten(repr(key))}, but a key must be {wanted}")
    if not 0 < len(text) <= LONGEST_KEY or text.isspace():
        wanted = f"1 to {LONGEST_KEY} characters, and not only spaces"
        raise _breach(name, f"has the key {shorten(repr(text))}, but a key must have {wanted}")
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def _number(name: str, counter: Counter, key: str, value: Any) -> Any:
    if value is None:
        return 0
    is_number = isinstance(value, int | float | np.number | np.bool_)
    if not (is_number and abs(value) < _LARGEST):
        wanted = "a finite number below 2**63"
    elif not counter.real and value % 1:
        wanted = "whole unless it is declared as dict[str, float]"
    else:
        return float(value) if counter.real else int(value)
    raise _breach(name, f"has {in_short(value)} for {shorten(key)!r}, which must be {wanted}")


def _one(name: str, counter: Counter, counts: Any) -> Stored:
    """In the order of its keys. Those with the same text, as two cards of one name, are added."""
    if counts is None:
        return {}
    if not isinstance(counts, Mapping):
        wanted = "a list of dicts" if counter.is_list else "a dict"
        raise _breach(name, f"holds {shorten(repr(counts))}, but must be {wanted}")
    found: Stored = {}
    for key, value in counts.items():
        if len(found) > 20 * MOST_KEYS:  # that is enough to say
            break
        text = _text(name, key)
        number = _number(name, counter, text, value)
        found[text] = (
            _number(name, counter, text, found[text] + number) if text in found else number
        )
    if len(found) > MOST_KEYS:
        raise Breach(too_many_keys(name, found), "State")
    return dict(sorted(found.items()))


def stored(name: str, counter: Counter, value: Any) -> Stored | list[Stored]:
    """A finished game's counter, with text for keys."""
    if not counter.is_list:
        return _one(name, counter, value)
    if not isinstance(value, list | tuple):
        raise _breach(name, f"is {shorten(repr(value))}, but must be a list of dicts")
    filled = [id(counts) for counts in value if counts]
    if len(set(filled)) < len(filled):
        mend = "it starts with one for each seat, so there is no need to set it"
        raise _breach(name, f"has the same dict for several seats, as [{{}}] * n gives; {mend}")
    return [_one(name, counter, counts) for counts in value]
