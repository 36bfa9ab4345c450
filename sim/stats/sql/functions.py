"""The functions that a measure can use: of one row, and none reads a file or grows a value."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial

import polars as pl

from sim.inputs.errors import InputError, pick
from sim.stats.sql import arithmetic, dicts, lists
from sim.stats.sql.conditions import compare, truth
from sim.stats.sql.spelling import possible
from sim.stats.sql.values import (
    BOOL,
    FLOAT,
    INT,
    NULL,
    NUMBERS,
    ONE_SEAT,
    TEXT,
    Step,
    Value,
    apply,
    constant,
    converted,
    expect,
    innermost,
    mistaken,
    pooled,
    refuse_dicts,
    shaped,
    unified,
)
from sim.stats.sql.winning import WON

_OF_MANY_GAMES = {"avg", "mean", "median", "count", "stddev", "variance", "over"}
_INSTEAD = {
    "sum": "array_sum(list) for a sum over the seats",
    "max": "greatest(a, b), or array_upper(list) over the seats",
    "min": "least(a, b), or array_lower(list) over the seats",
}
_FARTHEST = 2**31  # a place in a text


def _number(value: Value) -> Value:
    return expect(value, NUMBERS, "this function needs a number")


def _text(value: Value) -> Value:
    if value.is_list:
        raise InputError(f"this function needs text; {ONE_SEAT}, or count it with array_length")
    return expect(value, [TEXT], "this function needs text")


def _decimal(step: Step, *args: Value) -> Value:
    return apply(step, FLOAT, *(converted(_number(arg), FLOAT) for arg in args))


def _keeping_type(step: Step, value: Value) -> Value:
    value = value if _number(value).dtype == FLOAT else converted(value, INT)
    return apply(step, value.dtype, value)


def _rounded(how: Step, value: Value, decimals: Value | None = None) -> Value:
    if decimals and (decimals.dtype != INT or decimals.constant is None):
        raise InputError("the number of decimals is a fixed whole number, as in round(x, 2)")
    return arithmetic.rounded(how, _number(value), decimals.constant if decimals else 0)


def _log(value: Value, base: Value | None = None) -> Value:
    if base and value.is_constant and not base.is_constant:
        value = mistaken(value, "log() takes the base last, as in log(turns, 2)")

    def step(x: pl.Expr, b: pl.Expr) -> pl.Expr:
        return pl.when(b == 0).then(x * float("nan")).otherwise(x.log() / b.log())

    result = _decimal(step, value, base or constant(10, INT))
    return apply(arithmetic.whole_if_close, FLOAT, result)


def _extreme(step: Step, *values: Value) -> Value:
    """Nulls are passed over, but NaN is not: it may have been the one."""
    if any(value.is_list for value in values):
        raise InputError("for the least or greatest of a list, use array_lower or array_upper")
    if len({value.dtype == TEXT for value in values if value.dtype != NULL}) != 1:
        raise InputError("least() and greatest() need all numbers or all texts")
    alike = unified(values, "it")

    def with_nan(*xs: pl.Expr) -> pl.Expr:
        any_nan = pl.any_horizontal(x.is_nan() for x in xs)
        return pl.when(any_nan).then(float("nan")).otherwise(step(*xs))

    dtype = alike[0].dtype
    return apply(with_nan if dtype == FLOAT else step, dtype, *alike, known=pooled(alike))


def _coalesce(first: Value, *others: Value) -> Value:
    alike = unified([first, *others], "coalesce()")
    return apply(pl.coalesce, alike[0].dtype, *alike, known=pooled(alike), doubt="")


def choose(tests: Sequence[Value], results: Sequence[Value]) -> Value:
    """The result of the first test that is true. The last of the results is for when none is."""
    *results, value = unified(results, "a choice")
    for test, result in reversed(list(zip(tests, results, strict=True))):
        value = apply(
            lambda x, yes, no: pl.when(x).then(yes).otherwise(no),
            value.dtype,
            *(truth(test, "a choice"), result, value),
            known=pooled([result, value]),
            doubt="",
        )
    return value


def _nullif(value: Value, unwanted: Value) -> Value:
    return choose([compare("=", value, unwanted)], [constant(None, NULL), value])


def cast(value: Value, dtype: pl.DataType, strict: bool = True) -> Value:
    """Without `strict`, what does not fit the type becomes null."""
    refuse_dicts(value)
    source, target = innermost(value.dtype), innermost(dtype)
    if source == NULL:
        return constant(None, dtype)
    if shaped(value.dtype, target) != dtype:
        raise InputError(f"a list and a single value cannot be cast to each other; {ONE_SEAT}")
    if source == target:
        return value
    if source == TEXT and target == BOOL:
        raise InputError("text is not true or false; compare it with something")
    if source == TEXT and strict and not value.is_constant:
        raise InputError("this text may not be a number; try_cast gives null where it is not")
    if value.is_list:
        cut = arithmetic.towards_zero if (source, target) == (FLOAT, INT) else lambda x: x
        return arithmetic.each(value, lambda x: cut(x).cast(target, strict=strict), target)
    if source != TEXT and target == INT:
        return arithmetic.whole(value, strict)
    if target == BOOL:
        return truth(value, "a cast")
    return apply(lambda x: x.cast(dtype, strict=strict), dtype, value, failure="it is no number")


def _place(value: Value) -> Value:
    whole = arithmetic.whole(expect(value, [INT, FLOAT], "a place in a text is a number"))
    return apply(lambda x: x.clip(-_FARTHEST, _FARTHEST), INT, whole)


def _substr(text: Value, start: Value, length: Value | None = None) -> Value:
    start, length = _place(start), _place(length or constant(_FARTHEST, INT))
    if start.constant is not None and start.constant < 1:
        text = mistaken(text, "substr() counts from 1; for the end of a text, use right(text, 2)")
    if length.constant is not None and length.constant < 0:
        text = mistaken(text, "substr() needs a length of 0 or more")

    def step(x: pl.Expr, first: pl.Expr, count: pl.Expr) -> pl.Expr:
        kept = (count + (first - 1).clip(upper_bound=0)).clip(0)
        return pl.when(count >= 0).then(x.str.slice((first - 1).clip(0), kept))

    return apply(step, TEXT, _text(text), start, length)


def _strpos(text: pl.Expr, part: pl.Expr) -> pl.Expr:
    """In characters, where Polars' own search counts bytes."""
    before = text.str.split(part).list.first().str.len_chars()
    found = text.str.contains(part, literal=True)
    return found.cast(INT) * pl.when(part == "").then(1).otherwise(before + 1)


def _search(step: Step, dtype: pl.DataType, text: Value, part: Value) -> Value:
    return possible(apply(step, dtype, _text(text), _text(part)))


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "abs": partial(_keeping_type, pl.Expr.abs),
    "sign": partial(_keeping_type, pl.Expr.sign),
    "floor": lambda x: _rounded(arithmetic.floor, x),
    **dict.fromkeys(("ceil", "ceiling"), lambda x: _rounded(arithmetic.ceil, x)),
    "round": partial(_rounded, arithmetic.nearest),
    "trunc": partial(_rounded, arithmetic.towards_zero),
    "mod": partial(arithmetic.arithmetic, "%"),
    "div": partial(arithmetic.arithmetic, "//"),
    "sqrt": lambda x: _decimal(pl.Expr.sqrt, x),
    **dict.fromkeys(("pow", "power"), lambda x, y: _decimal(pl.Expr.pow, x, y)),
    "exp": lambda x: _decimal(pl.Expr.exp, x),
    "ln": lambda x: _decimal(pl.Expr.log, x),
    "log": _log,
    "log2": lambda x: _log(x, constant(2, INT)),
    "log10": lambda x: _log(x),
    "log1p": lambda x: _decimal(pl.Expr.log1p, x),
    "least": lambda x, *more: _extreme(pl.min_horizontal, x, *more),
    "greatest": lambda x, *more: _extreme(pl.max_horizontal, x, *more),
    "coalesce": _coalesce,
    "ifnull": lambda x, otherwise: _coalesce(x, otherwise),
    "nullif": _nullif,
    "if": lambda test, yes, no: choose([test], [yes, no]),
    "array_sum": lists.total,
    "array_mean": lists.mean,
    "array_lower": lists.lowest,
    "array_upper": lists.highest,
    "array_length": lists.length,
    "array_get": lists.entry,
    "array_contains": lists.contains,
    "array_unique": lists.unique,
    "array_reverse": lists.reverse,
    "map_values": dicts.values,
    "count_keys": dicts.count,
    "length": lambda x: apply(lambda t: t.str.len_chars(), INT, _text(x)),
    "lower": lambda x: apply(lambda t: t.str.to_lowercase(), TEXT, _text(x)),
    "upper": lambda x: apply(lambda t: t.str.to_uppercase(), TEXT, _text(x)),
    "starts_with": partial(_search, lambda t, part: t.str.starts_with(part), BOOL),
    "ends_with": partial(_search, lambda t, part: t.str.ends_with(part), BOOL),
    "strpos": partial(_search, _strpos, INT),
    "substr": _substr,
    "left": lambda x, n: apply(lambda t, k: t.str.head(k), TEXT, _text(x), _place(n)),
    "right": lambda x, n: apply(lambda t, k: t.str.tail(k), TEXT, _text(x), _place(n)),
}
CASTS = ("cast", "try_cast")


def function_name(typed: str) -> str:
    name = typed.lower()
    if name in _OF_MANY_GAMES or name in _INSTEAD:
        mend = f"use {_INSTEAD[name]}" if name in _INSTEAD else "the mean is taken for you"
        raise InputError(f"{name}() works on many games, and a measure is one game's value; {mend}")
    return pick(name, [*FUNCTIONS, *CASTS, WON], "a function that a measure can use")


def call(name: str, args: Sequence[Value]) -> Value:
    try:
        inspect.signature(FUNCTIONS[name]).bind(*args)
    except TypeError as error:
        few = "few" if "missing" in str(error) else "many"
        raise InputError(f"{name}() has too {few} arguments") from None
    return FUNCTIONS[name](*args)
