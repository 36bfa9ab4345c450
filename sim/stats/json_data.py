"""Estimates, and the records that hold them, as the lists and dicts of a JSON document."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

NOT_IN_JSON = {"json": False}  # the metadata of a field that is left out


def json_data(value: Any) -> Any:
    """A dataclass becomes a dict of its fields, at any depth."""
    if isinstance(value, str | float | int):
        return value
    if is_dataclass(value):
        names = (field.name for field in fields(value) if field.metadata != NOT_IN_JSON)
        return {name: json_data(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {key: json_data(item) for key, item in value.items()}
    return [json_data(item) for item in value] if isinstance(value, list) else value
