"""Copies of a plain state, several times faster than `copy.deepcopy`."""

import copy
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from enum import Enum
from functools import cache
from random import Random
from types import FunctionType, ModuleType, NoneType
from typing import Any

from numpy.random import Generator, RandomState

from sim.engine.contract.breaches import Breach, Kind
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import GameState, is_engines

Memo = dict[int, Any]  # the copies made so far, by the original's id, as `deepcopy` keeps them
_ATOMS: set[type] = {int, float, bool, str, bytes, NoneType, range, type, FunctionType, ModuleType}
_WAITING = 0  # no id; the memo keeps under it the objects whose fields are still to be copied
_only_atoms = _ATOMS.issuperset
_CUSTOM = ("__deepcopy__", "__slots__", "__setstate__", "__new__", "__reduce__", "__reduce_ex__")


def _copy(value: Any, memo: Memo) -> Any:
    """Two names for one list in the original are two names for one list in the copy."""
    twin = memo.get(id(value))
    return _copier(type(value))(value, memo) if twin is None else twin  # type: ignore[arg-type]


def _list(value: list[Any], memo: Memo) -> list[Any]:
    twin = memo[id(value)] = value.copy()
    if not _only_atoms(map(type, value)):
        twin[:] = [item if type(item) in _ATOMS else _copy(item, memo) for item in value]
    return twin


def _dict(value: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    if _only_atoms(map(type, value)):
        twin = memo[id(value)] = value.copy()
        _fill(twin, value, memo)
    else:
        twin = memo[id(value)] = value.copy()
        twin.clear()
        for key, item in value.items():
            twin[_copy(key, memo)] = _copy(item, memo)
    return twin


def _fill(twin: dict[Any, Any], value: dict[Any, Any], memo: Memo) -> None:
    for key, item in value.items():
        if type(item) not in _ATOMS:
            twin[key] = _copy(item, memo)


def _set(value: set[Any], memo: Memo) -> set[Any]:
    twin = memo[id(value)] = {_copy(item, memo) for item in value}
    return twin


def _tuple(value: tuple[Any, ...], memo: Memo) -> tuple[Any, ...]:
    if _only_atoms(map(type, value)):
        return value
    return tuple.__new__(type(value), [_copy(item, memo) for item in value])


def _object(value: Any, memo: Memo) -> Any:
    twin = memo[id(value)] = object.__new__(type(value))
    fields = twin.__dict__
    fields.update(value.__dict__)
    _fill(fields, value.__dict__, memo)
    return twin


def _object_later(value: Any, memo: Memo) -> Any:
    """Cells that link to their neighbours would otherwise overflow the stack."""
    twin = memo[id(value)] = object.__new__(type(value))
    memo[_WAITING].append((twin, value))
    return twin


def _frozen(value: Any, memo: Memo) -> Any:
    kinds = [type(getattr(value, name, None)) for name in value.__dataclass_fields__]
    if _only_atoms(kinds):
        return value
    return _object(value, memo) if hasattr(value, "__dict__") else copy.deepcopy(value, memo)


def _own_way(state: Any, memo: Memo) -> Any:
    """A State that copies itself knows nothing of the engine's fields. None of them can change."""
    twin = copy.deepcopy(state, memo)
    vars(twin).update({name: value for name, value in vars(state).items() if is_engines(name)})
    return twin


def _generator(value: Any, memo: Memo) -> Any:
    raise Breach(
        "the state holds a random generator, so a bot could foresee the dice; "
        "use the rng that each function is given",
        "start",
        Kind.RANDOMNESS,
    )


def is_frozen(kind: type) -> bool:
    """Whether this is a frozen dataclass."""
    return getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)


@cache
def _copier(kind: type) -> Callable[[Any, Memo], Any]:
    if kind in _ATOMS or issubclass(kind, Enum | GameRules):
        _ATOMS.add(kind)
        return lambda value, memo: value
    if issubclass(kind, Random | Generator | RandomState):
        return _generator
    if kind is tuple or (issubclass(kind, tuple) and hasattr(kind, "_fields")):
        return _tuple
    if is_frozen(kind):
        return _frozen
    custom = any(name in vars(base) for base in kind.__mro__[:-1] for name in _CUSTOM)
    if kind.__dictoffset__ and not custom:
        by_content = vars(object)["__hash__"] is not kind.__hash__ is not None
        return _object if by_content else _object_later  # a set hashes its members at once
    if issubclass(kind, GameState):
        return _own_way
    containers: dict[type, Any] = {list: _list, set: _set}
    containers |= dict.fromkeys((dict, defaultdict, Counter, OrderedDict), _dict)
    return containers.get(kind, copy.deepcopy)


def _finish(memo: Memo) -> None:
    for twin, value in memo[_WAITING]:  # it grows meanwhile
        fields = twin.__dict__ = value.__dict__.copy()
        _fill(fields, value.__dict__, memo)


def copy_of(value: Any) -> Any:
    """A copy that shares nothing changeable with `value`."""
    memo: Memo = {_WAITING: []}
    twin = _copy(value, memo)
    _finish(memo)
    return twin


def assign(target: Any, source: Any) -> None:
    """Make the object `target` such a copy of `source`."""
    _finish({_WAITING: [(target, source)], id(source): target})
