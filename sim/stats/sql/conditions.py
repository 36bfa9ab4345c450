"""Comparisons, and the words that join them."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from math import inf

import polars as pl

from sim.inputs.errors import InputError
from sim.stats.sql.arithmetic import defined, snapped
from sim.stats.sql.spelling import as_one_of, listing, possible
from sim.stats.sql.values import (
    BOOL,
    FLOAT,
    INT,
    NULL,
    NUMBERS,
    ONE_SEAT,
    TEXT,
    Value,
    apply,
    constant,
    expect,
    innermost,
    kind,
    mistaken,
    refuse_dicts,
    unified,
)

SAME = "<=>"  # as =, but null is the same as null
COMPARISONS = {
    **{"=": operator.eq, "<>": operator.ne, SAME: operator.eq},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
}
_JOINS = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_SEATS = "seats count from 1, and winner IS NULL in a game that nobody won"


def compare(sign: str, a: Value, b: Value) -> Value:
    if NULL in (a.dtype, b.dtype):
        never = "a comparison with NULL is never true; write IS NULL or IS NOT NULL"
        return mistaken(is_null(b if a.dtype == NULL else a), never * (sign != SAME))
    check_comparable(a, b)
    is_order = sign not in ("=", "<>", SAME)
    if a.is_list != b.is_list or (a.is_list and is_order):
        seats = any(value.is_seat and value.is_list for value in (a, b))
        mend = "to ask whether seat 1 is among the winners, write won(1)" if seats else ONE_SEAT
        raise InputError(f"a list cannot be compared like this; {mend}")
    mistake, doubt = _check_range(sign, a, b)
    doubt = doubt or a.doubt or b.doubt
    if not is_order:
        a, b = as_one_of(a, b), as_one_of(b, a)
    a, b = map(defined, unified([a, b], sign))

    def step(x: pl.Expr, y: pl.Expr) -> pl.Expr:
        x = snapped(x, y) if a.dtype == FLOAT else x
        return x.eq_missing(y) if sign == SAME else COMPARISONS[sign](x, y)

    result = mistaken(apply(step, BOOL, a, b, doubt=doubt), mistake)
    return possible(result) if is_order else result


def check_comparable(a: Value, b: Value) -> None:
    """Text is no number, and a tag with names is stored as its name."""
    refuse_dicts(a, b)
    for text, other in (a, b), (b, a):
        if innermost(text.dtype) == TEXT != innermost(other.dtype):
            named = text.known and not text.is_constant
            mend = listing(text.known) if text.known and named else "write a number without quotes"
            what = kind(Value(innermost(other.dtype)))
            raise InputError(f"text is compared with {what}; {mend}")


def _check_range(sign: str, a: Value, b: Value) -> tuple[str, str]:
    """Of a condition or `winner` and a number: any mistake, and any doubt."""
    value, fixed = (b, a) if a.is_constant else (a, b)
    if value.is_constant or fixed.dtype not in (INT, FLOAT) or fixed.constant is None:
        return "", ""
    number, test = fixed.constant, COMPARISONS[sign]

    def answers(values: Sequence[float]) -> set[bool]:
        return {test(x, number) if value is a else test(number, x) for x in values}

    if value.dtype == BOOL and len(answers([0, 1])) == 1 and number not in (0, 1):
        return f"true or false is compared with {number}; for a range, write 10 < turns < 20", ""
    if not value.is_seat:
        return "", ""
    seats = [1, *(x for x in (number // 1, number // 1 + 1) if x > 1), inf]
    if answers(seats) == {False}:
        return f"no winner meets this test: {_SEATS}", ""
    return "", f"every winner meets this test: {_SEATS}" if answers(seats) == {True} else ""


def is_null(value: Value) -> Value:
    never = "winners is never null, but empty if nobody won; write won() or NOT won()"
    test = apply(lambda x: x.is_null(), BOOL, value, doubt="")
    return mistaken(test, never * (value.is_seat and value.is_list))


def truth(value: Value, word: str) -> Value:
    """A number, such as a counter that is 0 or 1, is true unless it is 0."""
    if expect(value, NUMBERS, f"{word} needs a condition").dtype == BOOL:
        return value
    return compare("<>", value, constant(0, INT))


def negated(value: Value) -> Value:
    return apply(operator.invert, BOOL, truth(value, "NOT"))


def has_truth(value: Value, wanted: bool) -> Value:
    """IS TRUE and IS FALSE."""
    return apply(lambda x: x.eq_missing(wanted), BOOL, truth(value, "IS"), doubt="")


def joined(word: str, a: Value, b: Value) -> Value:
    """AND, OR and XOR."""
    bare = [value for value in (a, b) if value.dtype != BOOL]
    if len(bare) == 1 or any(value.is_constant for value in bare):
        why = f"{word.upper()} needs a whole condition on each side, as in turns = 1 OR turns = 2"
        if any(value.dtype not in NUMBERS for value in bare):
            raise InputError(why)
        a = mistaken(a, why)
    absent = (min if word == "or" else max)(a.absent, b.absent)  # one bot that plays will do
    a, b = truth(a, word.upper()), truth(b, word.upper())
    return apply(_JOINS[word], BOOL, a, b, doubt="", absent=absent)


def among(value: Value, choices: Sequence[Value]) -> Value:
    """IN."""
    if not value.is_list and any(choice.is_list for choice in choices):
        raise InputError("IN does not look into a list; write array_contains(list, value)")
    tests = [compare("=", value, choice) for choice in choices]
    doubt = min(test.doubt for test in tests)  # none if any choice is free of it
    absent = min(test.absent for test in tests)
    return apply(lambda *x: reduce(operator.or_, x), BOOL, *tests, doubt=doubt, absent=absent)


def check_rising(test: Value, low: Value, high: Value) -> Value:
    """A test of a range with these ends."""
    known = low.constant is not None and high.constant is not None
    if known and low.constant > high.constant:
        return mistaken(test, f"nothing is above {low.constant!r} and below {high.constant!r}")
    return test


def between(value: Value, low: Value, high: Value) -> Value:
    result = joined("and", compare(">=", value, low), compare("<=", value, high))
    result = check_rising(result, low, high)
    if value.dtype == TEXT and not result.mistake:
        within = possible(apply(lambda x, a, b: (a <= x) & (x <= b), BOOL, value, low, high))
        result = replace(result, absent=within.absent)
    return replace(result, doubt=value.doubt) if value.doubt else result


def matches(word: str, text: Value, pattern: Value) -> Value:
    """LIKE, ILIKE, and ~ for a regular expression."""
    for value in text, pattern:
        expect(value, [TEXT], f"{word.upper()} needs text")

    def step(x: pl.Expr, wanted: pl.Expr) -> pl.Expr:
        if word != "~":
            wanted = wanted.str.escape_regex().str.replace_many(["%", "_"], [".*", "."])
            wanted = pl.lit("(?is)^" if word == "ilike" else "(?s)^") + wanted + "$"
        return x.str.contains(wanted)

    failure = "its pattern is not valid"
    apply(step, BOOL, constant("", TEXT), pattern, failure=failure)  # tries a constant one
    return possible(apply(step, BOOL, text, pattern, failure=failure))
