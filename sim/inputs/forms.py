"""The base of everything that a user fills in: rules, positions, sweeps and claims."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from sim.inputs.errors import InputError, pick, shorten
from sim.inputs.values import coerce, show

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
                values[name] = coerce(value, cls.model_fields[name].annotation)
        return values

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        """Validate, raising an InputError that names the first fault."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(_explain(error.errors()[0])) from None
