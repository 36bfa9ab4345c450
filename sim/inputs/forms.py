"""The base of everything that a user fills in: rules, positions, sweeps and claims."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from sim.inputs.errors import InputError, pick, shorten
from sim.inputs.numbers import refuse_percentage
from sim.inputs.values import ReadBy, coerce, show

USUAL_PERCENT = 5  # a default of this size is neither a share nor a factor
_BOUNDS = {
    "greater_than_equal": "too small; the least is {ge}",
    "greater_than": "too small; it must be above {gt}",
    "less_than_equal": "too large; the most is {le}",
    "less_than": "too large; it must be below {lt}",
    "too_short": "too short; it needs at least {min_length} values",
    "too_long": "too long; it takes at most {max_length} values",
}


@contextmanager
def about(place: object) -> Iterator[None]:
    """Name a file or an argument at the head of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def respell(given: Mapping[Any, Any], names: list[str], what: str) -> dict[str, Any]:
    """`given` with each key in its proper spelling. An unknown or repeated key is an error."""
    spelled: dict[str, Any] = {}
    for typed, value in given.items():
        name = pick(str(typed), names, what)
        if name in spelled:
            raise InputError(f"{name} is given twice; keep one")
        spelled[name] = value
    return spelled


def _explain(error: Any) -> str:
    place = ".".join(part for part in error["loc"][:2] if str(part).isidentifier())
    if error["type"] == "missing":
        return f"{place} is missing"
    if error["type"] in _BOUNDS:
        reason = _BOUNDS[error["type"]].format(**error["ctx"])
        return f"{error['loc'][0]}: {shorten(show(error['input']))} is {reason}"
    reason = str(error.get("ctx", {}).get("error", error["msg"]))
    return f"{place}: {reason}" if place else reason


def field_hint(form: type[BaseModel], name: str) -> Any:
    """A field's type, for `coerce`. One that may count in percent does not take 10% for 0.1."""
    field = form.model_fields[name]
    if not _has_floats(field.annotation):
        return field.annotation
    tops = [getattr(note, end, None) for note in field.metadata for end in ("le", "lt")]
    if not (
        re.search(r"percent|(?<![a-z])(pct|perc)(?![a-z])", name.lower())
        or 100 in tops
        or (isinstance(field.default, int | float) and abs(field.default) >= USUAL_PERCENT)
    ):
        return field.annotation

    def read(value: Any) -> Any:
        typed = coerce(value, field.annotation)
        for each in value if isinstance(value, list | tuple) else [value]:
            if not isinstance(typed, str):
                refuse_percentage(each, "this may be counted in percent already")
        return typed

    return Annotated[field.annotation, ReadBy(read)]


def _has_floats(hint: Any) -> bool:
    return hint is float or any(map(_has_floats, get_args(hint)))


class Form(BaseModel):
    """Forgiving about spelling, strict about meaning."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True, defer_build=True)
    key_noun: ClassVar[str] = "a known key"  # completes "x is not …"

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            raise InputError(f"{shorten(show(given))} is not a table of keys and values")
        values = respell(given, list(cls.model_fields), cls.key_noun)
        for name, value in values.items():
            with about(name):
                values[name] = coerce(value, field_hint(cls, name))
        return values

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        """Validate, raising an InputError that names the first fault."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(_explain(error.errors()[0])) from None
