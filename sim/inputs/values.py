"""Values as people type them, turned into the type that a field declares."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin

from pydantic_core import core_schema

from sim.inputs.bare_words import BareWord, as_words
from sim.inputs.errors import InputError, fold, pick, shorten
from sim.inputs.numbers import as_fraction, may_be_a_word, read_real, read_whole

_TRUTH = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)


class Choice(IntEnum):
    """Named alternatives, each assigned its meaning. People write the names in lower case."""

    doc: str

    def __new__(cls, doc: str) -> Self:
        member = int.__new__(cls, len(cls.__members__))
        member._value_, member.doc = len(cls.__members__), doc
        return member

    @property
    def label(self) -> str:
        return self.name.lower()

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> Any:
        return core_schema.no_info_plain_validator_function(
            lambda value: coerce(value, cls),
            serialization=core_schema.plain_serializer_function_ser_schema(show),
        )


@dataclass(frozen=True)
class ReadBy:
    """In `Annotated[type, ReadBy(function)]`, the function reads a value in place of `coerce`."""

    read: Callable[[Any], Any]


def show(value: Any) -> str:
    """A value as it is typed on the command line."""
    if isinstance(value, Choice):
        return value.label
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{','.join(map(show, value))}]"
    return str(value)


def show_briefly(value: Any) -> str:
    """As `show`, but a sixth is 1/6."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(show_briefly, value))}]"
    return (isinstance(value, float) and as_fraction(value)) or show(value)


def _truth(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and fold(value) in _TRUTH:
        return _TRUTH[fold(value)]
    raise InputError(f"{shorten(show(value))} is not true or false")


def _text(value: Any) -> str:
    if isinstance(value, str | BareWord):
        return as_words(value)
    raise InputError(f"{shorten(show(value))} is not text; put it in quotes")


def _one_of(value: Any, options: dict[str, Any]) -> Any:
    typed = show(value)
    if isinstance(value, bool):  # TOML's false, for an option that is called off
        typed = next((name for name in options if _TRUTH.get(name) is value), typed)
    return options[pick(typed, options, f"one of its values ({', '.join(options)})")]


def list_depth(hint: Any) -> int:
    """How deeply lists nest in a value of this type."""
    inner = max(map(list_depth, get_args(hint)), default=0)
    return inner + (get_origin(hint) in (list, tuple))


def value_depth(value: Any) -> int:
    """How deeply lists nest in this value."""
    is_list = isinstance(value, list | tuple)
    return 1 + max(map(value_depth, value), default=0) if is_list else 0


def _sequence(value: Any, hint: Any) -> list[Any]:
    parts = get_args(hint)
    if get_origin(hint) is tuple and ... not in parts:
        if not isinstance(value, list | tuple) or len(value) != len(parts):
            raise InputError(f"{shorten(show(value))} is not a list of {len(parts)} values")
        return [coerce(item, part) for item, part in zip(value, parts, strict=True)]
    flat = value_depth(value) == 1 and len(value) > 0 and list_depth(parts[0]) > 0
    items = [value] if value_depth(value) == 0 or flat else value
    return [coerce(item, parts[0]) for item in items]


def _is_numeric(hint: Any) -> bool:
    if get_origin(hint) in (Annotated, list, tuple) and get_args(hint):
        return _is_numeric(get_args(hint)[0])
    return hint in (int, float)


def _either(value: Any, hints: tuple[Any, ...]) -> Any:
    if NoneType in hints and (value is None or (isinstance(value, str) and fold(value) == "none")):
        return None
    if may_be_a_word(as_words(value)):  # 1/2 is one to a rule that takes it as one
        hints = tuple(sorted(hints, key=_is_numeric))
    reasons = []
    for hint in hints:
        try:
            if hint is not NoneType:
                return coerce(value, hint)
        except InputError as error:
            reasons.append(str(error))
    raise InputError(", and ".join(reasons))


def _keeps_numbers(hint: Any) -> bool:
    """Of a type that Pydantic reads, such as a table's."""
    inside = get_args(hint)[get_origin(hint) is dict :]
    return hint in (Any, int, float) or (str not in inside and any(map(_keeps_numbers, inside)))


_READERS = {bool: _truth, int: read_whole, float: read_real, str: _text}


def coerce(value: Any, hint: Any) -> Any:
    """`value` as the type `hint`. True is never 1, and a lone value makes a list of one."""
    origin = get_origin(hint)
    if origin is Annotated:
        inner, *notes = get_args(hint)
        own = next((note for note in notes if isinstance(note, ReadBy)), None)
        return own.read(value) if own else coerce(value, inner)
    if origin in (Union, UnionType):
        return _either(value, get_args(hint))
    if origin is Literal:
        return _one_of(value, {show(option): option for option in get_args(hint)})
    if origin in (list, tuple) and get_args(hint):
        return _sequence(value, hint)
    if isinstance(hint, type) and issubclass(hint, Choice):
        return _one_of(value, {member.label: member for member in hint})
    if hint in _READERS:
        return _READERS[hint](value)
    return value if _keeps_numbers(hint) else as_words(value)
