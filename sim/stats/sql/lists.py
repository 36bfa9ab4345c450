"""Lists: their entries, and the functions of a whole list."""

from collections.abc import Sequence

import polars as pl

from sim.inputs.errors import InputError
from sim.stats.sql import dicts
from sim.stats.sql.arithmetic import TOO_LARGE, snapped, whole
from sim.stats.sql.conditions import check_comparable
from sim.stats.sql.spelling import as_one_of
from sim.stats.sql.values import (
    BOOL,
    FLOAT,
    INT,
    NULL,
    NUMBERS,
    TEXT,
    Step,
    Value,
    apply,
    converted,
    entry_type,
    expect,
    kind,
    mistaken,
    pooled,
    unified,
)

_OF_A_DICT = "; map_values(name) is the list of its numbers"


def _entries(value: Value, what: str) -> pl.DataType:
    if not value.is_list:
        raise InputError(f"{what} needs a list, not {kind(value)}" + _OF_A_DICT * value.is_dict)
    return entry_type(value.dtype)


def _single_entries(value: Value, what: str, dtypes: Sequence[pl.DataType]) -> pl.DataType:
    dtype = _entries(value, what)
    if isinstance(dtype, pl.List):
        raise InputError(f"{what} has a list of lists; take one of them, as in standings[-1]")
    return expect(Value(dtype), dtypes, f"{what} needs a list of numbers").dtype


def listed(entries: Sequence[Value]) -> Value:
    """A list that is written out, as [1, 2]."""
    entries = unified(entries, "a list")
    if entries[0].is_list or entries[0].dtype == NULL:
        raise InputError("a list that is written out holds numbers or texts, as [1, 2]")
    return apply(
        lambda *x: pl.concat_list(x), pl.List(entries[0].dtype), *entries, known=pooled(entries)
    )


def entry(value: Value, index: Value) -> Value:
    """From 1 at the front, and from -1 at the back. Null past either end."""
    if dicts.takes_key(value, index):
        return dicts.entry(value, index)
    dtype = _entries(value, "an index")
    if index.is_seat and index.is_list:
        return _of_winners(value, index)
    expect(index, [INT, FLOAT], "an index is a number")
    if index.constant == 0:
        value = mistaken(value, "[0] is no seat; lists count from 1")
    if index.constant is not None and index.constant % 1:
        value = mistaken(value, f"an index is a whole number, not {index.constant}")

    def step(x: pl.Expr, place: pl.Expr) -> pl.Expr:
        place = place.clip(-(2**31), 2**31)
        found = x.list.get((place - (place > 0)).fill_null(0), null_on_oob=True)
        return pl.when(place != 0).then(found)

    from_0 = "winner - 1 is 0 when seat 1 wins; lists count from 1, so write name[winner]"
    return apply(
        step,
        dtype,
        value,
        whole(index, strict=False),
        no_answer=lambda _, place: place == 0,
        known=value.known and pooled([value]),
        doubt=from_0 if index.seats_from_0 else value.doubt or index.doubt,
    )


def _of_winners(value: Value, winners: Value) -> Value:
    """The list of their entries. Null if nobody won, as `name[winner]` is."""

    def step(x: pl.Expr, seats: pl.Expr) -> pl.Expr:
        return pl.when(seats.list.len() > 0).then(x.list.gather(seats - 1, null_on_oob=True))

    return apply(step, value.dtype, value, winners, known=value.known and pooled([value]))


def contains(value: Value, wanted: Value) -> Value:
    dtype = _single_entries(value, "array_contains()", (*NUMBERS, TEXT))
    if wanted.dtype == NULL:
        return apply(lambda x: x.list.drop_nulls().list.len() < x.list.len(), BOOL, value)
    expect(wanted, (*NUMBERS, TEXT), "array_contains() looks for one value")
    check_comparable(value, wanted)
    if (
        value.is_seat
        and wanted.constant is not None
        and (wanted.constant < 1 or wanted.constant % 1)
    ):
        wanted = mistaken(wanted, f"{wanted.constant} is no seat; seats count from 1")
    value, wanted = as_one_of(value, wanted), as_one_of(wanted, value)
    _, wanted = unified([Value(dtype), wanted], "array_contains()")
    return apply(
        lambda x, y: pl.when(y.is_not_null()).then(x.list.contains(y)),
        BOOL,
        converted(value, pl.List(wanted.dtype)),
        wanted,
    )


def _zero_if_cancelled(found: pl.Expr, x: pl.Expr) -> pl.Expr:
    """Exactly 0 for 0.1, 0.2 and −0.3, where what is left is an error of the greatest entry."""
    greatest = x.list.max()
    nothing = snapped(greatest - found, greatest) == greatest
    return pl.when(nothing & greatest.is_finite()).then(0.0).otherwise(found)


def total(value: Value) -> Value:
    if _single_entries(value, "array_sum()", NUMBERS) == FLOAT:
        return apply(lambda x: _zero_if_cancelled(x.list.sum(), x), FLOAT, value)
    return apply(lambda x: x.cast(pl.List(pl.Int128)).list.sum(), INT, value, failure=TOO_LARGE)


def mean(value: Value) -> Value:
    if _single_entries(value, "array_mean()", NUMBERS) != FLOAT:
        return apply(lambda x: x.list.mean(), FLOAT, converted(value, pl.List(INT)))
    return apply(lambda x: _zero_if_cancelled(x.list.mean(), x), FLOAT, value)


def _extreme(value: Value, what: str, step: Step) -> Value:
    dtype = _single_entries(value, what, (*NUMBERS, TEXT))
    return apply(step, dtype, value, known=value.known)


def lowest(value: Value) -> Value:
    return _extreme(value, "array_lower()", lambda x: x.list.min())


def highest(value: Value) -> Value:
    return _extreme(value, "array_upper()", lambda x: x.list.max())


def length(value: Value) -> Value:
    _entries(value, "array_length()")
    return apply(lambda x: x.list.len(), INT, value)


def _rearranged(value: Value, what: str, step: Step) -> Value:
    _entries(value, what)
    return apply(step, value.dtype, value, known=value.known)


def unique(value: Value) -> Value:
    return _rearranged(
        value, "array_unique()", lambda x: x.list.drop_nulls().list.unique(maintain_order=True)
    )


def reverse(value: Value) -> Value:
    return _rearranged(value, "array_reverse()", lambda x: x.list.reverse())
