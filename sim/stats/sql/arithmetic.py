"""Sums, quotients and rounding, as they come out on paper."""

import operator
from collections.abc import Callable
from dataclasses import replace

import polars as pl

from sim.inputs.errors import InputError
from sim.stats.sql.values import (
    BOOL,
    FLOAT,
    INT,
    NUMBERS,
    TEXT,
    Step,
    Value,
    apply,
    converted,
    entry_type,
    expect,
    innermost,
    shaped,
)

# Numbers this close are the same, so that 0.1 + 0.2 = 0.3 and floor(0.29 * 100) = 29.
RELATIVE_ERROR, LARGEST_ERROR = 1e-12, 1e-6
MOST_DECIMALS = 300
TOO_LARGE = "a whole number is larger than 9.2e18; work with a decimal one, as in 1.0 * turns"
_UNEQUAL_LISTS = "two lists in it differ in length, or one is missing"
_PLAIN = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def snapped(x: pl.Expr, to: pl.Expr) -> pl.Expr:
    """`to` where the two differ only by the error of binary fractions, and otherwise `x`."""
    error = (x.abs() * RELATIVE_ERROR).clip(upper_bound=LARGEST_ERROR)
    return pl.when(x.is_finite() & ((x - to).abs() <= error)).then(to).otherwise(x)


def whole_if_close(x: pl.Expr) -> pl.Expr:
    return snapped(x, x.round())


def floor(x: pl.Expr) -> pl.Expr:
    return whole_if_close(x).floor()


def ceil(x: pl.Expr) -> pl.Expr:
    return whole_if_close(x).ceil()


def towards_zero(x: pl.Expr) -> pl.Expr:
    return x.sign() * floor(x.abs())


def nearest(x: pl.Expr) -> pl.Expr:
    """A half goes away from zero."""
    below = x.abs().floor()
    up = (snapped(x.abs(), below + 0.5) - below >= 0.5).cast(FLOAT)
    return x.sign() * (below + up)


def each(value: Value, step: Step, inner: pl.DataType) -> Value:
    """A step on a value, or on each entry of a list."""

    def within(x: pl.Expr, dtype: pl.DataType) -> pl.Expr:
        if isinstance(dtype, pl.List):
            return x.list.eval(within(pl.element(), entry_type(dtype)))
        return step(x)

    return apply(lambda x: within(x, value.dtype), shaped(value.dtype, inner), value)


def defined(value: Value) -> Value:
    """Null for NaN, which Polars takes for the greatest of numbers."""
    if value.dtype != FLOAT or value.column is not None:
        return value
    return apply(lambda x: x.fill_nan(None), FLOAT, value, no_answer=lambda x: x.is_nan())


def whole(value: Value, strict: bool = True) -> Value:
    """A number without its fraction. Infinity and NaN have no answer."""
    if value.dtype != FLOAT:
        return converted(value, INT)
    return apply(
        lambda x: pl.when(x.is_finite()).then(towards_zero(x)).cast(INT, strict=strict),
        INT,
        value,
        no_answer=lambda x: ~x.is_finite(),
        failure=TOO_LARGE,
    )


def rounded(how: Step, value: Value, decimals: int = 0) -> Value:
    """`how` rounds to a whole number."""
    if value.dtype != FLOAT and decimals >= 0:
        return converted(value, INT)
    scale = 10.0 ** min(abs(decimals), MOST_DECIMALS)

    def step(x: pl.Expr) -> pl.Expr:
        if decimals < 0:
            return how(x / scale) * scale
        return pl.when(x.abs() * scale < 2.0**52).then(how(x * scale) / scale).otherwise(x)

    return apply(step, FLOAT, converted(value, FLOAT))


def arithmetic(sign: str, a: Value, b: Value) -> Value:
    """`sign` is one of + - * / // %."""
    if sign == "+" and a.dtype == b.dtype == TEXT:
        return apply(operator.add, TEXT, a, b)
    for value in a, b:
        expect(Value(innermost(value.dtype)), NUMBERS, f"{sign} needs numbers")
    if a.is_list or b.is_list:
        return _of_lists(sign, a, b)
    if sign == "/" or FLOAT in (a.dtype, b.dtype):
        return _of_decimals(sign, converted(a, FLOAT), converted(b, FLOAT))
    result = _of_wholes(sign, converted(a, INT), converted(b, INT))
    return (
        replace(result, seats_from_0=True)
        if a.is_seat and (sign, b.constant) == ("-", 1)
        else result
    )


def _by_zero(_: pl.Expr, divisor: pl.Expr) -> pl.Expr:
    return divisor == 0


def _of_wholes(sign: str, a: Value, b: Value) -> Value:
    def checked(x: pl.Expr, y: pl.Expr) -> pl.Expr:
        return _PLAIN[sign](x.cast(pl.Int128), y.cast(pl.Int128))

    def divided(x: pl.Expr, y: pl.Expr) -> pl.Expr:
        x, y = x.cast(pl.Int128), y.cast(pl.Int128)
        return x.sign() * (x.abs() % y.abs() if sign == "%" else y.sign() * (x.abs() // y.abs()))

    if sign in _PLAIN:
        return apply(checked, INT, a, b, failure=TOO_LARGE)
    return apply(divided, INT, a, b, no_answer=_by_zero, failure=TOO_LARGE)


def _of_decimals(sign: str, a: Value, b: Value) -> Value:
    steps: dict[str, Callable[[pl.Expr, pl.Expr], pl.Expr]] = {
        **_PLAIN,
        "+": lambda x, y: snapped(x, -y) + y,
        "-": lambda x, y: snapped(x, y) - y,
        "/": lambda x, y: x / pl.when(y == 0).then(0.0).otherwise(y),  # −0 would give −∞
        "//": lambda x, y: pl.when(y != 0).then(towards_zero(x / y)),
    }
    if sign != "%":
        return apply(steps[sign], FLOAT, a, b, no_answer=_by_zero if sign == "//" else None)
    times = _of_decimals("//", a, b)
    taken = apply(lambda n, y: pl.when(n == 0).then(0.0).otherwise(n * y), FLOAT, times, b)
    return _of_decimals("-", a, taken)


def _of_lists(sign: str, a: Value, b: Value) -> Value:
    """Entry by entry, in decimals, which cannot wrap around."""
    a, b = (converted(value, shaped(value.dtype, FLOAT)) for value in (a, b))
    if a.is_list and b.is_list and a.dtype != b.dtype:
        raise InputError(f"{sign} has a list on one side, and a list of lists on the other")
    if sign == "%":
        return _of_lists("-", a, _of_lists("*", b, _of_lists("//", a, b)))
    if sign == "//":
        quotients = _of_lists("/", a, b)
        return each(quotients, lambda x: pl.when(x.is_finite()).then(towards_zero(x)), FLOAT)
    return apply(_PLAIN[sign], (a if a.is_list else b).dtype, a, b, failure=_UNEQUAL_LISTS)


def bitwise(sign: str, a: Value, b: Value) -> Value:
    """& and |, of two whole numbers or of two conditions."""
    if a.dtype != b.dtype or a.dtype not in (INT, BOOL):
        raise InputError(
            f"{sign} works on the bits of whole numbers; join conditions with AND or OR"
        )
    return apply(operator.and_ if sign == "&" else operator.or_, a.dtype, a, b)
