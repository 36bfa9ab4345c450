"""A part of an expression: what is known of it beforehand, and how it is worked out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from itertools import product
from math import prod
from typing import Any

import polars as pl

from sim.inputs.errors import InputError, RulesweepError, shorten

INT, FLOAT, BOOL, TEXT, NULL = pl.Int64(), pl.Float64(), pl.Boolean(), pl.String(), pl.Null()
NUMBERS = (INT, FLOAT, BOOL)  # true is 1 and false is 0
ONE_SEAT = "of a list, take one seat's value, as in name[1]"
ONE_KEY = "of a dict, take one key's value, as in name['Gold']"
MOST_COMBINATIONS = 10_000  # of known texts that are tried
DERIVED = "a value that this text can have"  # the `what` of a text that is made from others

Step = Callable[..., pl.Expr]


class MeasureError(RulesweepError):
    """A measure cannot be worked out for the stored games."""


class DoubtfulMeasure(InputError):
    """A measure is well formed and spelt right, but its value would mislead."""


@dataclass(frozen=True)
class Known:
    """Every text that a value, or an entry of a list, can be."""

    texts: tuple[str, ...]
    what: str  # completes "… is not", as in "an ending of go"
    lenient: bool = True  # whether `Orcs` may stand for `orcs`
    advice: str = ""  # ends a refusal
    elsewhere: str = ""  # a pattern for the texts that another run could have, such as other bots


@dataclass(frozen=True, eq=False)
class Value:
    """A column, a constant, or a `step` from other values."""

    dtype: pl.DataType
    column: str | None = None
    constant: Any = None
    step: Step | None = None
    args: tuple["Value", ...] = ()
    no_answer: Step | None = None  # the games in which the step gives null for want of an answer
    failure: str = ""  # what it means if Polars cannot do the step
    known: Known | None = None
    is_seat: bool = False  # whether it is `winner`, or `winners`
    seats_from_0: bool = False  # whether it is `winner - 1`
    doubt: str = ""  # why it is a mistake, unless a condition tells the games apart
    mistake: str = ""  # why it is one wherever it stands
    absent: str = ""  # that it asks for a bot, a variant or a key which this run lacks
    # Of a dict or a list of them: from what is typed to the key, and to why it is `absent`.
    find_key: Callable[[str], tuple[str, str]] | None = None

    @property
    def is_constant(self) -> bool:
        return self.column is None and self.step is None

    @property
    def is_list(self) -> bool:
        return isinstance(self.dtype, pl.List)

    @property
    def is_dict(self) -> bool:
        """Or a list of dicts."""
        return isinstance(innermost(self.dtype), pl.Map)


def constant(value: Any, dtype: pl.DataType) -> Value:
    texts = value if isinstance(value, list) else [value]
    is_text = dtype in (TEXT, pl.List(TEXT))
    known = Known(tuple(t for t in texts if t is not None), "") if is_text else None
    return Value(dtype, constant=value, known=known)


def mistaken(value: Value, why: str) -> Value:
    """Marked and not refused, so that the rest of the expression is still checked."""
    return replace(value, mistake=value.mistake or why) if why else value


def apply(step: Step, dtype: pl.DataType, *args: Value, **more: Any) -> Value:
    """A new value from others. It is worked out at once if they are all constants."""
    for mark in "doubt", "mistake", "absent":
        more.setdefault(mark, next(filter(None, (getattr(arg, mark) for arg in args)), ""))
    if isinstance(innermost(dtype), pl.Map):
        more["find_key"] = args[0].find_key
    value = Value(dtype, step=step, args=args, **more)
    if all(arg.is_constant for arg in args):
        try:
            fixed = constant(evaluate(value, pl.DataFrame({"": [0]}))[0].to_list()[0], dtype)
            return mistaken(fixed, value.mistake)
        except MeasureError as error:
            raise InputError(str(error)) from None
    if dtype == TEXT and "known" not in more and (texts := outcomes(value)) is not None:
        return replace(value, known=pooled(args, texts))
    return value


def outcomes(value: Value) -> list[Any] | None:
    """What a step gives for each combination of known texts. None if they are not all known."""
    choices = []
    for arg in value.args:
        if not arg.is_constant and (arg.known is None or arg.is_list):
            return None
        choices.append(arg.known.texts if arg.known and not arg.is_constant else (arg.constant,))
    if prod(map(len, choices)) > MOST_COMBINATIONS:
        return None
    schema = {str(place): arg.dtype for place, arg in enumerate(value.args)}
    rows = pl.DataFrame(list(product(*choices)), schema=schema, orient="row")
    assert value.step is not None
    return rows.select(value.step(*map(pl.col, schema))).to_series().drop_nulls().to_list()


def pooled(args: Sequence[Value], texts: Iterable[str] | None = None) -> Known | None:
    """What is known of a text that is made from `args`. Without `texts`, it is one of them."""
    parts = [arg.known for arg in args if arg.known]
    if texts is None:
        if any(arg.known is None and arg.dtype != NULL for arg in args):
            return None
        texts = (text for part in parts for text in part.texts)
    names = tuple(dict.fromkeys(texts))
    same = (part.what for part in parts if part.what and part.texts == names)
    return Known(
        names,
        next(same, DERIVED),
        all(part.lenient for part in parts),
        next((part.advice for part in parts if part.advice), ""),
        next((part.elsewhere for part in parts if part.elsewhere), ""),
    )


def _in_order(value: Value) -> list[Value]:
    """Its parts, each after those that it needs. A long sum is too deep for recursion."""
    needs, waiting = {}, [value]
    while waiting:
        if (part := waiting.pop()) not in needs:
            needs[part] = part.args
            waiting += part.args
    return list(TopologicalSorter(needs).static_order())


def columns_of(value: Value) -> set[str]:
    return {part.column for part in _in_order(value) if part.column is not None}


def evaluate(value: Value, games: pl.DataFrame) -> tuple[pl.Series, pl.Series]:
    """Its value in each game, and whether a step had no answer there.

    Steps are done one by one: most name an argument twice, so one Polars expression for them all
    would double in size with each.
    """
    order = _in_order(value)
    last_user = {arg: part for part in order for arg in part.args}
    done: dict[Value, pl.Series] = {}
    unanswered = pl.repeat(False, len(games), eager=True)
    for part in order:
        if part.column is not None:
            done[part] = games[part.column]
        elif part.step is None:
            done[part] = pl.Series([part.constant], dtype=part.dtype).new_from_index(0, len(games))
        else:
            given = pl.DataFrame({str(place): done[arg] for place, arg in enumerate(part.args)})
            names = [pl.col(name) for name in given.columns]
            try:
                done[part] = given.with_columns(_=part.step(*names).cast(part.dtype))["_"]
            except pl.exceptions.PolarsError as error:
                said = shorten(str(error).strip().partition("\n")[0], 120)
                raise MeasureError(part.failure or said) from None
            if part.no_answer:
                unanswered |= given.select(part.no_answer(*names).fill_null(False)).to_series()
            for arg in set(part.args):
                if last_user[arg] is part:
                    del done[arg]
    return done[value], unanswered


def innermost(dtype: pl.DataType) -> pl.DataType:
    return innermost(entry_type(dtype)) if isinstance(dtype, pl.List) else dtype


def entry_type(dtype: pl.DataType) -> pl.DataType:
    assert isinstance(dtype, pl.List)
    return dtype.inner if isinstance(dtype.inner, pl.DataType) else dtype.inner()


def shaped(like: pl.DataType, inner: pl.DataType) -> pl.DataType:
    """The type of as many lists within each other as `like`, with other entries."""
    return pl.List(shaped(entry_type(like), inner)) if isinstance(like, pl.List) else inner


def converted(value: Value, dtype: pl.DataType) -> Value:
    if value.dtype == dtype:
        return value
    if value.is_constant and value.constant is None:
        return constant(None, dtype)
    return apply(lambda x: x, dtype, value, known=None)


def kind(value: Value) -> str:
    """Its type, in words."""
    if value.is_dict:
        return "a list of dicts" if value.is_list else "a dict"
    if value.is_list:
        return "a list"
    return {BOOL: "true or false", TEXT: "text", NULL: "NULL"}.get(value.dtype, "a number")


def expect(value: Value, dtypes: Sequence[pl.DataType], needs: str) -> Value:
    """`needs` begins the refusal, as in "sqrt() needs a number"."""
    if value.dtype not in dtypes:
        mend = ONE_KEY if value.is_dict else ONE_SEAT * value.is_list
        raise InputError(f"{needs}, not {kind(value)}" + f"; {mend}" * bool(mend))
    return value


def refuse_dicts(*values: Value) -> None:
    if any(value.is_dict for value in values):
        raise InputError(f"a whole dict cannot be used like this; {ONE_KEY}")


def unified(values: Sequence[Value], what: str) -> list[Value]:
    """The values in one type that can hold them all."""
    refuse_dicts(*values)
    dtypes = [value.dtype for value in values if value.dtype != NULL] or [NULL]
    if len({shaped(dtype, NULL) for dtype in dtypes}) > 1:
        raise InputError(f"{what} mixes lists and single values; {ONE_SEAT}")
    inner = max(map(innermost, dtypes), key=(NULL, BOOL, INT, FLOAT, TEXT).index)
    return [converted(value, shaped(dtypes[0], inner)) for value in values]
