"""The columns that a dataclass or a NamedTuple asks for."""

import dataclasses
from dataclasses import MISSING, dataclass
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

from sim.inputs.errors import InputError
from sim.inputs.sheets.cells import alternatives, has_options, read_cell


@dataclass(frozen=True)
class Column:
    hint: Any
    default: Any  # `dataclasses.MISSING` if there is none
    header: str  # the field's name, unless its metadata gives a header

    @property
    def required(self) -> bool:
        return self.default is MISSING


def columns_of(row_type: type) -> dict[str, Column]:
    """Each field that the type's constructor takes, in order."""
    fields = _fields(row_type)
    try:
        hints = get_type_hints(row_type, localns=_names_around(row_type))
    except (NameError, TypeError, AttributeError, SyntaxError) as error:
        raise InputError(
            f"the types of {row_type.__name__} cannot be worked out ({error}); "
            "define each type at the top level of the file, above the rules"
        ) from None
    columns = {}
    for name, (default, header) in fields.items():
        try:
            columns[name] = _column(hints.get(name), default, header)
        except InputError as error:
            raise InputError(f"{row_type.__name__}.{name}: {error}") from None
    return columns


def _names_around(row_type: Any) -> dict[str, Any]:
    """What its annotations can name, even once a game's module has left `sys.modules`."""
    nested = {name: value for name, value in vars(row_type).items() if isinstance(value, type)}
    return getattr(row_type.__init__, "__globals__", {}) | nested


def _fields(row_type: Any) -> dict[str, tuple[Any, str]]:
    if isinstance(row_type, type) and dataclasses.is_dataclass(row_type):
        return {
            field.name: (
                field.default if field.default_factory is MISSING else field.default_factory(),
                str(field.metadata.get("header", field.name)),
            )
            for field in dataclasses.fields(row_type)
            if field.init
        }
    if hasattr(row_type, "_field_defaults"):
        return {n: (row_type._field_defaults.get(n, MISSING), n) for n in row_type._fields}
    name = getattr(row_type, "__name__", row_type)
    raise InputError(f"{name} cannot be the row of a sheet; make it a dataclass or a NamedTuple")


def _column(hint: Any, default: Any, header: str) -> Column:
    if hint is None:
        raise InputError("it has no type")
    if not _fits_a_cell(hint):
        shown = hint.__name__ if isinstance(hint, type) else str(hint).replace("typing.", "")
        raise InputError(
            f"a cell cannot hold the type {shown}; use int, float, bool, str, a Literal, an Enum, "
            "or for a list a tuple of these, as in tuple[str, ...]"
        )
    if default is None and NoneType not in alternatives(hint):
        hint = hint | None
    if default is not MISSING:
        try:
            default = read_cell(default, hint)
        except InputError as error:
            raise InputError(f"its default does not fit its type: {error}") from None
    return Column(hint, default, header)


def _fits_a_cell(hint: Any, in_list: bool = False) -> bool:
    def fits(one: Any) -> bool:
        if get_origin(one) is tuple:
            parts = [part for part in get_args(one) if part is not ...]
            return bool(parts) and not in_list and all(_fits_a_cell(p, True) for p in parts)
        return one in (int, float, bool, str) or has_options(one)

    kinds = [one for one in alternatives(hint) if one is not NoneType]
    return bool(kinds) and all(map(fits, kinds))
