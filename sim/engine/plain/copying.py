"""Copies of a plain state, several times faster than `copy.deepcopy`."""

import copy
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from enum import Enum
from random import Random
from types import FunctionType, ModuleType, NoneType
from typing import Any

from numpy.random import Generator, RandomState

from sim.engine.contract.breaches import Breach, Kind
from sim.engine.contract.counts import Counts
from sim.engine.contract.rules import GameRules
from sim.engine.contract.sheets import Sheet
from sim.engine.contract.state import GameState, is_engines
from sim.engine.plain.identities import Identities, identity

_ATOMS: set[type] = {int, float, bool, str, bytes, NoneType, range, type, FunctionType, ModuleType}
DICTS = frozenset({dict, Counts, defaultdict, Counter, OrderedDict})  # each has a true `copy`
_only_atoms = _ATOMS.issuperset
_CUSTOM = ("__deepcopy__", "__slots__", "__setstate__", "__new__", "__reduce__", "__reduce_ex__")
_shared = Identities()  # frozen dataclasses that were found to hold only atoms
_by_id: set[type] = set()  # the kinds of value in which something had to be left to `deepcopy`


class Memo:
    """One copy in the making."""

    __slots__ = ("copies", "key", "waiting")
    copies: dict[int, Any]  # those made so far, by the original's key
    key: Callable[[Any], int]  # `identity`, or the slower `id` if `deepcopy` is to share them
    waiting: list[tuple[Any, Any]]  # objects whose fields are still to be copied, and from which


class _NeedsIds(Exception):
    """The copy has to start again, with a memo that `deepcopy` can use."""


def _copy(value: Any, memo: Memo) -> Any:
    """Two names for one thing in the original are two names for one thing in the copy."""
    twin = memo.copies.get(memo.key(value))
    return _COPIERS[type(value)](value, memo) if twin is None else twin


def _fill(twin: Any, entries: Iterable[tuple[Any, Any]], memo: Memo) -> None:
    """Deepen the shallow copy of a list or a dict, given the original's places and items.

    Most of a state is short lists of what can be shared, so those are copied without a call.
    """
    atoms, key, remember = _ATOMS, memo.key, memo.copies.setdefault
    for place, item in entries:
        if type(item) is list:
            new = item.copy()
            twin[place] = first = remember(key(item), new)
            if first is not new:
                continue
            for part in item:
                if type(part) in atoms:
                    continue
                if type(part) is tuple:
                    for inner in part:
                        if type(inner) not in atoms:
                            break
                    else:
                        continue
                elif type(part) is not list and _shared.issuperset(map(identity, item)):
                    break
                _fill(new, enumerate(item), memo)
                break
        elif type(item) in atoms:
            continue
        elif type(item) is tuple:
            twin[place] = _tuple(item, memo)
        else:
            twin[place] = _copy(item, memo)


def _items(items: Iterable[Any], memo: Memo) -> list[Any]:
    copies = list(items)
    _fill(copies, enumerate(copies), memo)
    return copies


def _list(value: list[Any], memo: Memo) -> list[Any]:
    return _items([value], memo)[0]


def _dict(value: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    twin = memo.copies[memo.key(value)] = value.copy()
    if not (_only_atoms(map(type, value)) or _shared.issuperset(map(identity, value))):
        twin.clear()
        for key, item in value.items():
            twin[_copy(key, memo)] = _copy(item, memo)
    elif not _only_atoms(map(type, value.values())):
        _fill(twin, value.items(), memo)
    return twin


def _set(value: set[Any], memo: Memo) -> set[Any]:
    """From a list, since `set.copy` may leave the members in another order."""
    twin = memo.copies[memo.key(value)] = set(_items(value, memo))
    return twin


def _tuple(value: tuple[Any, ...], memo: Memo) -> tuple[Any, ...]:
    for item in value:
        if type(item) not in _ATOMS:
            break
    else:
        return value
    items = list(value)
    _fill(items, enumerate(value), memo)
    return tuple(items) if type(value) is tuple else tuple.__new__(type(value), items)


def _object(value: Any, memo: Memo) -> Any:
    twin = memo.copies[memo.key(value)] = object.__new__(type(value))
    fields = twin.__dict__
    fields.update(value.__dict__)
    _fill(fields, value.__dict__.items(), memo)
    return twin


def _object_later(value: Any, memo: Memo) -> Any:
    """Cells that link to their neighbours would otherwise overflow the stack."""
    twin = memo.copies[memo.key(value)] = object.__new__(type(value))
    memo.waiting.append((twin, value))
    return twin


def _frozen(value: Any, memo: Memo) -> Any:
    global _shared
    if identity(value) in _shared:
        return value
    if _only_atoms([type(getattr(value, name, None)) for name in value.__dataclass_fields__]):
        _shared = _shared.including(value)
        return value
    return _object(value, memo) if hasattr(value, "__dict__") else _deepcopy(value, memo)


def _deepcopy(value: Any, memo: Memo) -> Any:
    if memo.key is not id:
        raise _NeedsIds
    return copy.deepcopy(value, memo.copies)


def _own_way(state: Any, memo: Memo) -> Any:
    """A State that copies itself knows nothing of the engine's fields. None of them can change."""
    twin = _deepcopy(state, memo)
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


def _copier(kind: type) -> Callable[[Any, Memo], Any]:
    if kind in _ATOMS or issubclass(kind, Enum | GameRules | Sheet):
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
    containers |= dict.fromkeys(DICTS, _dict)
    return containers.get(kind, _deepcopy)


class _Copiers(dict[type, Callable[[Any, Memo], Any]]):
    def __missing__(self, kind: type) -> Callable[[Any, Memo], Any]:
        return self.setdefault(kind, _copier(kind))


_COPIERS = _Copiers()


def share(kind: type) -> None:
    """Never copy a value of this type, as nothing in it can change."""
    _ATOMS.add(kind)


def is_shared(value: Any) -> bool:
    """Whether it is an atom, or a frozen dataclass that earlier copies have shared."""
    return type(value) in _ATOMS or identity(value) in _shared


def is_ordinary_object(value: Any) -> bool:
    """Whether its copy is just a new object with copies of its fields."""
    return _COPIERS[type(value)] in (_object, _object_later)


def copy_of(value: Any, target: Any = None) -> Any:
    """A copy that shares nothing changeable with `value`. An object `target` becomes that copy."""
    memo, kind = Memo(), type(value)
    memo.copies, memo.key, memo.waiting = {}, id if kind in _by_id else identity, []
    try:
        if target is None:
            twin = _COPIERS[kind](value, memo)
        else:
            twin = memo.copies[memo.key(value)] = target
            memo.waiting.append((target, value))
        for each, original in memo.waiting:  # it grows meanwhile
            fields = each.__dict__ = original.__dict__.copy()
            _fill(fields, fields.items(), memo)
        return twin
    except _NeedsIds:
        _by_id.add(kind)
    return copy_of(value, target)


def assign(target: Any, source: Any) -> None:
    """Make the object `target` a copy of `source`."""
    copy_of(source, target)
