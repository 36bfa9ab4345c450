"""A plain game's State: how its fields start, and how its counters are stored."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from sim.engine.contract.breaches import Breach, in_short
from sim.engine.contract.counts import has_dict
from sim.engine.contract.records import layout
from sim.engine.contract.result import DETAIL_FIELDS, NOBODY, RESULT_FIELDS, SCORES, has_details
from sim.engine.contract.state import LONGEST_LIST, Counter, GameState, is_engines, nested_counter
from sim.engine.contract.teams import NAMES
from sim.engine.plain import dict_counters
from sim.engine.plain.copying import copy_of
from sim.engine.play.list_counters import ListShape, is_too_long, items_of, not_by_seat
from sim.inputs.errors import InputError

NEVER = -(2**63)  # how a counter's None is stored
_EMPTY = (int, float, bool, str, list, dict, set, tuple)


def _may_be_none(hint: Any) -> bool:
    return get_origin(hint) in (Union, UnionType) and NoneType in get_args(hint)


def _empty(hint: Any) -> Any:
    kind = get_origin(hint) or hint
    return kind() if kind in _EMPTY else None


def _mentions(hint: Any, kind: type) -> bool:
    return kind in (hint, get_origin(hint)) or any(_mentions(a, kind) for a in get_args(hint))


def _depth(hint: Any) -> int:
    """How many lists or tuples lie inside each other."""
    inner = max(map(_depth, get_args(hint)), default=0)
    return inner + ((get_origin(hint) or hint) in (list, tuple))


class StateMaker:
    """Makes new objects of a game's State or Memory, and the rows of finished games."""

    def __init__(self, cls: type) -> None:
        name = cls.__name__
        if hasattr(cls, "__slots__"):
            raise InputError(f"{name} cannot have __slots__; remove them")
        try:
            self.hints = {n: hint for n, hint in get_type_hints(cls).items() if not is_engines(n)}
        except (NameError, TypeError) as error:
            raise InputError(f"a type in {name} cannot be read: {error}") from None
        self.cls = cls
        self.declared = {
            name: value
            for base in cls.__mro__[-2::-1]
            for name, value in vars(base).items()
            if not (name.startswith("__") or callable(value) or hasattr(value, "__get__"))
        }
        self.counters = {
            name: self._typed(name, found)
            for name, found in self.declared.items()
            if isinstance(found, Counter)
        }
        needed = inspect.signature(cls).parameters.values()
        if any(p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD for p in needed):
            raise InputError(f"{name}() must work without arguments; give its fields defaults")

    def _typed(self, name: str, counter: Counter) -> Counter:
        hint = self.hints.get(name, int)
        if has_dict(hint):
            return dict_counters.declared(name, counter, hint)
        if _mentions(hint, str) and not counter.names:
            raise InputError(
                f"the counter {name} must be an int, a float, or a list or a dict of those; "
                "for text, use tag(doc, names=(...))"
            )
        if _depth(hint) > 1:
            raise nested_counter(name)
        missing = NEVER if counter.missing is None else counter.missing
        return replace(
            counter, missing=missing, is_list=_mentions(hint, list), real=_mentions(hint, float)
        )

    def columns(self) -> list[tuple[Any, ...]]:
        """The fields of a finished game's row. A list or a dict is a Python object."""
        fields: list[tuple[Any, ...]] = [(name, "i8") for name in ("turns", *RESULT_FIELDS)]
        fields += [*((name, layout(GameState)[name]) for name in DETAIL_FIELDS), (NAMES, "O")]
        for name, counter in self.counters.items():
            is_object = counter.is_list or counter.keyed
            fields.append((name, "O" if is_object else "f8" if counter.real else "i8"))
        return fields

    def new(self, seats: int) -> Any:
        """A state in which each field is its default, or else zero, empty or None."""
        state: Any = object.__new__(self.cls)
        vars(state).update({name: _empty(hint) for name, hint in self.hints.items()})
        vars(state).update(copy_of(self.declared))
        if isinstance(state, GameState):
            vars(state).update(winner=NOBODY, ending=None)
        type(state).__init__(state)
        for name, counter in self.counters.items():
            if not isinstance(getattr(state, name), Counter):
                continue
            hint = self.hints.get(name, int)
            if counter.keyed:
                setattr(state, name, dict_counters.fresh(counter, hint, seats))
            else:
                item = (get_args(hint) or (int,))[0] if counter.is_list else hint
                zero = None if _may_be_none(item) or item is str else 0
                setattr(state, name, [zero] * seats if counter.is_list else zero)
        return state

    def keep(self, state: Any, row: Any, seats: int, shape: Callable[[str], ListShape]) -> None:
        """Copy a finished game's result and counters into its row."""
        for name in ("turns", *RESULT_FIELDS):
            row[name] = getattr(state, name)
        if has_details(state):
            for name in DETAIL_FIELDS[:-1]:
                row[name] = getattr(state, name)
            scores = getattr(state, SCORES)
            row[SCORES][: len(scores)], row[NAMES] = scores, getattr(state, NAMES, ())
        for name, counter in self.counters.items():
            value = getattr(state, name)
            if counter.keyed:
                row[name] = dict_counters.stored(name, counter, value)
            elif not counter.is_list:
                row[name] = _stored(name, counter, value)
            elif not counter.names and _is_int_by_seat(value, seats):
                row[name] = value.copy()
            elif is_too_long(value):
                message = f"the counter {name} has {len(value):,} items"
                raise Breach(f"{message}, and the limit is {LONGEST_LIST:,}", "State")
            elif (items := items_of(value)) is None:
                raise _bad_counter(name, value, "a list")
            elif len(items) == seats or not shape(name).cut:
                row[name] = [_stored(name, counter, item) for item in items]
            elif shape(name).fits(items, seats):
                row[name] = [_stored(name, counter, item) for item in items[:seats]]
            else:
                raise not_by_seat(name, items, seats)


def _is_int_by_seat(value: Any, seats: int) -> bool:
    """Whether this is the usual list, which is stored as it is."""
    if type(value) is not list or len(value) != seats:
        return False
    for item in value:  # noqa: SIM110  (a generator would take twice as long)
        if type(item) is not int or not NEVER < item < -NEVER:
            return False
    return True


def _bad_counter(name: str, value: Any, wanted: str) -> Breach:
    return Breach(f"the counter {name} is {in_short(value)}, but must be {wanted}", "State")


def _stored(name: str, counter: Counter, value: Any) -> Any:
    if value is None:
        return counter.missing
    if counter.names:
        if value not in counter.names and value not in range(len(counter.names)):
            raise _bad_counter(name, value, f"one of {', '.join(counter.names)}")
        return counter.names.index(value) if isinstance(value, str) else value
    is_number = isinstance(value, int | float | np.number | np.bool_)
    if not is_number:
        raise _bad_counter(name, value, "a number or None (for several, declare a list or a dict)")
    if not abs(value) < -NEVER:
        raise _bad_counter(name, value, "a number or None, and finite and below 2**63 to be stored")
    if not counter.real and value % 1:
        raise _bad_counter(name, value, "whole unless it is declared as a float")
    return value
