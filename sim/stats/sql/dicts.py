"""Counters that are dicts: the value of a key, and the functions of a whole dict."""

from dataclasses import replace

import polars as pl

from sim.inputs.errors import InputError
from sim.stats.sql.values import INT, ONE_SEAT, TEXT, Value, apply, innermost, kind, shaped


def takes_key(value: Value, index: Value) -> bool:
    """Of a list of dicts, a number picks a seat, and text picks a key for every seat."""
    return value.is_dict and (not value.is_list or index.dtype == TEXT)


def _number_type(value: Value) -> pl.DataType:
    dtype = innermost(value.dtype)
    assert isinstance(dtype, pl.Map)
    return dtype.value if isinstance(dtype.value, pl.DataType) else dtype.value()


def _get(counts: pl.Expr, key: pl.Expr) -> pl.Expr:
    """0 for a missing key, but null for a missing dict, such as the winner's after a draw."""
    return pl.when(counts.is_not_null() & key.is_not_null()).then(counts.map.get(key).fill_null(0))


def entry(value: Value, index: Value) -> Value:
    dtype = shaped(value.dtype, _number_type(value))
    if index.dtype not in (TEXT, INT):
        raise InputError(f"a key is text or a whole number, as in name['Gold'], not {kind(index)}")
    if index.constant is None:
        if value.is_list:
            raise InputError(f"a key that varies needs a single dict; {ONE_SEAT}")
        return apply(lambda x, key: _get(x, key.cast(TEXT)), dtype, value, index)
    assert value.find_key is not None
    key, absent = value.find_key(str(index.constant))

    def step(x: pl.Expr) -> pl.Expr:
        return (
            x.list.eval(_get(pl.element(), pl.lit(key))) if value.is_list else _get(x, pl.lit(key))
        )

    found = apply(step, dtype, value)
    return replace(found, absent=found.absent or absent)


def _single(value: Value, what: str) -> Value:
    if not value.is_dict or value.is_list:
        raise InputError(
            f"{what} needs a dict, not {kind(value)}" + f"; {ONE_SEAT}" * value.is_dict
        )
    return value


def values(value: Value) -> Value:
    dtype = pl.List(_number_type(_single(value, "map_values()")))
    return apply(lambda x: x.map.values(), dtype, value)


def count(value: Value) -> Value:
    """How many keys are not 0, as one that is 0 is the same as a missing one."""
    numbers = values(_single(value, "count_keys()"))
    return apply(lambda x: x.list.len() - x.list.count_matches(0), INT, numbers)
