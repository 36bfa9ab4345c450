"""A game's parameters. Help, validation and the kernel's record all come from one declaration."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, TypeVar, Union, get_args, get_origin

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from sim.engine.contract.records import record_type, scalar_type, zeroed
from sim.engine.contract.sheet_cells import in_file
from sim.engine.contract.sheet_rules import sheet_rules, with_sheets
from sim.engine.contract.sheets import Sheet, cells_set_in, name_of
from sim.engine.contract.state import MAX_SEATS
from sim.inputs.errors import InputError
from sim.inputs.forms import Form
from sim.inputs.sheets.cells import alternatives
from sim.inputs.values import Choice, show

Value = TypeVar("Value")
_WORD = 2**63
_PLAYER_COUNT = re.compile(
    r"(n|nb|nr|no|num|number|count|total|amount)?(of)?(players|seats)"
    r"|(n|nb|nr|num)player|(players?|seats?)(n|no|num|number|count|total|amount)"
)


def _declarer(kind: str, meaning: str) -> Callable[..., Any]:
    def declare(default: Any, *, doc: str = "", **bounds: Any) -> Any:
        return Field(default, description=doc, json_schema_extra={"kind": kind}, **bounds)

    declare.__doc__ = meaning
    return declare


variant = _declarer("variant", "Declare a rule that the designer tried or might try.")
reading = _declarer("reading", "Declare a point that the rulebook leaves open.")
setup = _declarer("set-up", "Declare a way to start the game.")
limit = _declarer("limit", "Declare the point at which a game is given up as unfinished.")


class _Derived(cached_property[Any]):
    dtype: str
    shape: tuple[int, ...]


def derived(
    dtype: str = "i8", shape: tuple[int, ...] = ()
) -> Callable[[Callable[[Any], Value]], cached_property[Value]]:
    """Declare a number or table that Python works out from the rules, for kernels to read.

    A table smaller than `shape` is padded with zeros.
    """

    def declare(compute: Callable[[Any], Any]) -> _Derived:
        def padded(rules: Any) -> Any:
            given, table = np.asarray(compute(rules)), np.zeros(shape, dtype)
            if given.size:
                table[tuple(map(slice, given.shape))] = given
            return table

        field = _Derived(padded if shape else compute)
        field.dtype, field.shape, field.__doc__ = dtype, shape, compute.__doc__
        return field

    return declare


@dataclass(frozen=True)
class Parameter:
    """One rule, as `rulesweep games` shows it."""

    name: str
    kind: str
    doc: str
    default: Any
    hint: Any
    choices: tuple[Any, ...]  # its named values
    low: float | None
    high: float | None
    above: bool = False  # whether `low` itself is left out,
    below: bool = False  # and `high`

    @property
    def values(self) -> str:
        """What it may be, in words."""
        if get_origin(self.hint) is Sheet:
            return "a sheet"
        parts = [show(choice) for choice in self.choices]
        if self.above or self.below:
            words = ("above" if self.above else "at least", "below" if self.below else "at most")
            ends = zip(words, (self.low, self.high), strict=True)
            parts.insert(0, " and ".join(f"{word} {end}" for word, end in ends if end is not None))
        elif self.low is not None or self.high is not None:
            low, high = ("" if end is None else end for end in (self.low, self.high))
            parts.insert(0, f"{low}..{high}")
        return ", ".join(parts)


def _domain(hint: Any, notes: list[Any]) -> tuple[list[Any], list[Any]]:
    """The named values of a type, and the notes on it that may hold bounds."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        inner = [note for part in parts[1:] for note in getattr(part, "metadata", [part])]
        return _domain(parts[0], notes + inner)
    if origin in (Union, UnionType):
        found = [_domain(part, notes) for part in parts]
        return [c for named, _ in found for c in named], [n for _, more in found for n in more]
    if origin is Literal:
        return list(parts), notes
    if isinstance(hint, type) and issubclass(hint, Choice):
        return [member.label for member in hint], notes
    return [True, False] if hint is bool else [None] if hint is NoneType else [], notes


def _is_whole(hint: Any) -> bool:
    """Whether the only numbers that a type takes are whole."""
    kinds = alternatives(hint)
    return int in kinds and float not in kinds


def _end(
    notes: list[Any], closed: str, strict: str, inwards: int, whole: bool
) -> tuple[float | None, bool]:
    """One end of a range, and whether it is left out. A whole number above 0 is at least 1."""
    reached, unreached = (
        next((end for note in notes if (end := getattr(note, name, None)) is not None), None)
        for name in (closed, strict)
    )
    if not isinstance(unreached, int | float) or not math.isfinite(unreached):
        return reached, False
    if reached is not None and (reached - unreached) * inwards > 0:
        return reached, False
    return (inwards * (math.floor(inwards * unreached) + 1), False) if whole else (unreached, True)


class GameRules(Form):
    """A game's `Rules` extend this."""

    model_config = ConfigDict(ignored_types=(_Derived,))
    key_noun: ClassVar[str] = "a rule of this game"

    @model_validator(mode="before")
    @classmethod
    def _with_sheets_read(cls, given: Any) -> Any:
        return with_sheets(cls, given) if sheet_rules(cls) and isinstance(given, Mapping) else given

    @derived()
    def seats(self) -> int:
        """How many play: the rule `players` if there is one, else two."""
        return getattr(self, "players", 2)

    def notes(self) -> list[str]:
        """What a report has to say about these rules, as sentences."""
        return []

    def as_json(self) -> dict[str, Any]:
        """Every parameter's value. That of a sheet is its name, and any cells that are set."""
        values = self.model_dump(mode="json")
        for name in sheet_rules(type(self)):
            values |= {name: name_of(vars(self)[name]), **cells_set_in(vars(self)[name])}
        return values

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """The declared rules, by name."""
        defaults, found = default_values(cls), {}
        for name, field in cls.model_fields.items():
            choices, notes = _domain(field.annotation, field.metadata)
            whole = _is_whole(field.annotation)
            low, above = _end(notes, "ge", "gt", 1, whole)
            high, below = _end(notes, "le", "lt", -1, whole)
            extra = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
            kind, doc = str(extra.get("kind", "variant")), field.description or ""
            found[name] = Parameter(
                name,
                kind,
                doc,
                defaults[name],
                field.annotation,
                tuple(choices),
                low,
                high,
                above,
                below,
            )
        return found

    @classmethod
    def record_type(cls) -> np.dtype[Any]:
        """What kernels see: each rule that is a number or a Choice, and all that is derived."""
        plain = {name: scalar_type(field.annotation) for name, field in cls.model_fields.items()}
        members = {name: item for base in cls.__mro__[::-1] for name, item in vars(base).items()}
        tables = [(n, m.dtype, m.shape) for n, m in members.items() if isinstance(m, _Derived)]
        numbers = [(name, code) for name, code in plain.items() if code]
        if all(name != "seats" for name, *_ in [*numbers, *tables]):  # it is a plain property
            numbers.append(("seats", "i8"))
        return record_type([*numbers, *sorted(tables, key=lambda t: np.prod(t[2]))], cls.__name__)

    @cached_property
    def record(self) -> Any:
        """These rules as kernels get them."""
        record = zeroed(self.record_type(), 1)[0]
        for name in record.dtype.names:
            record[name] = getattr(self, name)
        return record

    def model_post_init(self, _: Any, /) -> None:
        for name in type(self).model_fields:
            value = getattr(self, name)
            if isinstance(value, int) and abs(value) >= _WORD:
                raise InputError(f"{name}: {value} is too large; the most is {_WORD - 1}")


def default_values(rules: type[GameRules]) -> dict[str, Any]:
    """As `as_json` gives them. No sheet is read, since a stored run needs no file."""
    if not (sheets := sheet_rules(rules)):
        return rules.read({}).as_json()
    others = rules.model_construct().model_dump(mode="json", exclude=set(sheets), warnings=False)
    return others | {name: rule.declared.path for name, rule in sheets.items()}


def value_of(rules: GameRules, name: str) -> Any:
    """As `as_json` gives it, also for a cell that is not set."""
    values = rules.as_json()
    return values[name] if name in values else in_file(name, values[name.partition(".")[0]])


def seats_advice(rules: GameRules) -> str | None:
    """For a rule that looks like the number of players, but is not the engine's.

    It is not taken for that, because a game may mean something else by it.
    """
    kind = type(rules)
    if (
        hasattr(rules, "players")
        or "seats" in kind.model_fields
        or kind.seats is not GameRules.seats
    ):
        return None
    for name in kind.model_fields:
        value = getattr(rules, name)
        alike = _PLAYER_COUNT.fullmatch(name.lower().replace("_", "")) and type(value) is int
        if alike and value != rules.seats and 1 <= value <= MAX_SEATS:
            return (
                f"{name} is {value}, but the game is played with {rules.seats} seats: call that "
                "rule `players`, or define `seats` in Rules with @derived()"
            )
    return None


def check_seats(rules: GameRules) -> None:
    """Refuse a number of players that the engine cannot seat."""
    if not 1 <= rules.seats <= MAX_SEATS:
        raise InputError(f"{rules.seats} players is outside the limit of 1 to {MAX_SEATS}")
