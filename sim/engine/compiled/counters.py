"""A compiled game's counters: how they are declared, and whether a batch's can be stored."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, get_type_hints

import numpy as np

from sim.engine.contract.breaches import Breach
from sim.engine.contract.counts import has_dict
from sim.engine.contract.records import record_type
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import Counter, nested_counter
from sim.engine.play.game import Game
from sim.engine.play.list_counters import list_shape, not_by_seat, tried_shape
from sim.inputs.errors import InputError


def refuse_dicts(state: type) -> None:
    for name, hint in get_type_hints(state).items():
        if isinstance(getattr(state, name, None), Counter) and has_dict(hint):
            raise InputError(
                f"the counter {name} is a dict, which only a plain game can have; in a compiled "
                'one, use an array with an item for each key, such as Annotated[Ints, "i4", (15,)]'
            )


def declared_counters(state: type, dtype: Any) -> dict[str, Counter]:
    """The counters and tags of a State, whose record is `dtype`."""
    counters = {}
    for name in dtype.names:
        if isinstance(found := getattr(state, name, None), Counter):
            shape, real = dtype[name].shape, dtype[name].base.kind == "f"
            if len(shape) > 1:
                raise nested_counter(name)
            length = shape[0] if shape else None
            counters[name] = replace(found, is_list=bool(shape), real=real, length=length)
    return counters


def widened(declared: Any, counters: dict[str, Counter]) -> Any:
    """The record with 64 bits for each count, so that one which outgrows its type can be seen."""
    fields = []
    for name in declared.names:
        kind, counter = declared[name].base, counters.get(name)
        narrow = counter and not counter.tag and kind.kind in "iu" and kind.itemsize < 8
        fields.append((name, "i8" if narrow else kind, declared[name].shape))
    return record_type(fields, "State")


def outgrown(declared: Any, rows: Any) -> Iterator[tuple[int, Breach]]:
    """For each counter that ends outside its declared type: the first such row, and why."""
    wide = [name for name in rows.dtype.names if declared[name].base != rows.dtype[name].base]
    if not (wide and len(rows)):
        return
    # One row with every bit that any has. It clears most counters in a single pass over the rows.
    bits = np.bitwise_or.reduce(rows.view(np.int64).reshape(len(rows), -1)).view(rows.dtype)
    for name in wide:
        values, ends = rows[name], np.iinfo(kind := declared[name].base)
        if bits[name].min() >= 0 and bits[name].max() <= ends.max:
            continue
        if ends.min <= values.min() and values.max() <= ends.max:
            continue
        place = np.argwhere((values < ends.min) | (values > ends.max))[0]
        message = (
            f"the counter {name} is {values[tuple(place)]:,}, but its type "
            f'"{kind.str[1:]}" holds only {ends.min:,} to {ends.max:,}; declare it as "i8"'
        )
        yield place[0], Breach(message, "State")


def unstorable(game: Game, rules: GameRules, rows: Any) -> Iterator[tuple[int, Breach]]:
    """For each counter that would lose something in storage: the first such row, and why."""
    for name, counter in game.counters.items():
        values, seats = rows[name], rules.seats
        if counter.is_list and list_shape(game, rules, name).cut:
            if values.shape[1] < seats:
                yield 0, not_by_seat(name, values[0].tolist(), seats)
            elif not counter.by_seat and (spare := values[:, seats:]).any():
                shape = tried_shape(game, rules, name)
                unused = (spare == spare[0]).all(axis=1)  # as in the first row, which is looked at
                for row in (0, *np.flatnonzero(~unused)):
                    blank = np.isin(spare[row], (0, counter.missing or 0)).all()
                    if not (blank or shape.fits(values[row].tolist(), seats)):
                        yield row, not_by_seat(name, values[row].tolist(), seats)
                        break
            values = values[:, :seats]
        if values.dtype == np.uint64:
            for place in np.argwhere((values >= 2**63) & (values != counter.missing))[:1]:
                message = f"the counter {name} is {values[tuple(place)]}, but must be below 2**63"
                yield place[0], Breach(message, "State")
