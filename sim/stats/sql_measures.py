"""A user's own measure, an SQL expression over one game's row, as a Polars expression."""

from dataclasses import dataclass
from functools import partial

import polars as pl

from sim.inputs.errors import InputError, shorten
from sim.stats.sql.columns import Context, column
from sim.stats.sql.parser import parse
from sim.stats.sql.values import (
    BOOL,
    FLOAT,
    NUMBERS,
    ONE_KEY,
    ONE_SEAT,
    DoubtfulMeasure,
    MeasureError,
    Value,
    columns_of,
    constant,
    evaluate,
)
from sim.stats.sql.winning import RESULTS, SEVERAL_WON
from sim.sweep.manifest import GameInfo, Measure
from sim.sweep.schema import WINNERS


@dataclass(frozen=True)
class Formula:
    """A measure that has been read and checked."""

    value: Value
    where: Value

    @property
    def is_true_or_false(self) -> bool:
        return self.value.dtype == BOOL

    def numbers(self) -> pl.Expr:
        """Null where a game has no value or is not selected, and NaN where a step had no answer.

        Collecting it can raise a MeasureError.
        """
        names = {"game", *columns_of(self.value), *columns_of(self.where)}
        names |= {WINNERS} if "winner" in names else set()
        columns = [RESULTS[n][1].alias(n) if n in RESULTS else pl.col(n) for n in sorted(names)]
        return pl.struct(columns).map_batches(self._numbers, FLOAT, is_elementwise=True)

    def _numbers(self, rows: pl.Series) -> pl.Series:
        games = rows.struct.unnest()
        value, no_value = map(pl.lit, evaluate(self.value, games))
        selected, undecided = map(pl.lit, evaluate(self.where, games))
        if "winner" in games and games.select(self._misled(selected).any()).item():
            raise MeasureError(SEVERAL_WON)
        lost = (selected & value.is_null() & no_value) | (selected.is_null() & undecided)
        number = pl.when(lost).then(float("nan")).when(selected).then(value.cast(FLOAT))
        return pl.select(number).to_series()

    def _misled(self, selected: pl.Expr) -> pl.Expr:
        """The games that several seats won, unless the `where` knowingly leaves them out."""
        several, read = pl.col(WINNERS).list.len() > 1, columns_of(self.where)
        if "winner" not in read:
            return several & selected
        return several & selected.fill_null(True) if WINNERS in read else several


def read_measure(measure: Measure, game: GameInfo, context: Context | None = None) -> Formula:
    """An InputError if it is not valid, which is a DoubtfulMeasure if it would only mislead."""
    named = partial(column, game=game, context=context or Context())
    value, text = parse(measure.expression, named), shorten(measure.expression)
    if value.dtype not in NUMBERS:
        mend = ONE_SEAT if value.is_list else "compare it with something"
        mend = ONE_KEY if value.is_dict else mend
        raise InputError(f"{text} is not a number, nor true or false; {mend}")
    try:
        where = constant(True, BOOL) if measure.where is None else parse(measure.where, named)
    except InputError as error:
        raise InputError(f"in its where, {error}") from None
    if measure.where and where.dtype != BOOL:
        raise InputError(f"its where, {shorten(measure.where)}, must be true or false, as a > 0 is")
    if why := value.mistake or value.absent:
        raise DoubtfulMeasure(f"{text} cannot be computed: {why}")
    if why := where.mistake or where.absent:
        typed = shorten(measure.where or "")
        raise DoubtfulMeasure(f"in its where, {typed} cannot be computed: {why}")
    if value.doubt and columns_of(where).isdisjoint({"winner", WINNERS}):
        raise DoubtfulMeasure(f"in {text}, {value.doubt}")
    return Formula(value, where)


def measure_expression(measure: Measure, game: GameInfo, context: Context | None = None) -> pl.Expr:
    """A game's value: null where it has none or is not selected. InputError if it is not valid."""
    formula = read_measure(measure, game, context)
    numbers = formula.numbers()
    return numbers.fill_nan(None).cast(BOOL) if formula.is_true_or_false else numbers


def is_true_or_false(measure: Measure, game: GameInfo, context: Context | None = None) -> bool:
    """Whether the measure's mean is a share of games. InputError if it is not valid."""
    return read_measure(measure, game, context).is_true_or_false
