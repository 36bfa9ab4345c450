"""A user's own measure, an SQL expression over one game's row, as a Polars expression."""

import re

import polars as pl

from sim.inputs.errors import InputError, pick, shorten
from sim.sweep.manifest import GameInfo, Measure
from sim.sweep.schema import games_schema

LONGEST = 2000  # characters in an expression
DEEPEST = 20  # brackets and CASEs within each other
MOST_PARTS = 500  # words, numbers and signs

# Only functions of one row, and none that can read a file or make a large value.
FUNCTIONS = (
    *("abs", "ceil", "ceiling", "floor", "round", "trunc", "sign", "mod", "div"),
    *("sqrt", "pow", "power", "exp", "ln", "log", "log2", "log10", "log1p"),
    *("least", "greatest", "coalesce", "ifnull", "nullif", "if", "cast", "try_cast"),
    *("array_sum", "array_mean", "array_lower", "array_upper", "array_length", "array_get"),
    *("array_contains", "array_unique", "array_reverse"),
    *("length", "lower", "upper", "starts_with", "ends_with", "strpos", "substr", "left", "right"),
)
_KEYWORDS = {
    *("and", "or", "not", "xor", "is", "null", "true", "false", "in", "between", "like", "ilike"),
    *("case", "when", "then", "else", "end", "distinct", "from", "as", "any", "all"),
}
_TYPES = {"int", "integer", "bigint", "float", "double", "real", "boolean", "text", "varchar"}
_OF_MANY_GAMES = {"avg", "mean", "median", "count", "stddev", "variance", "over"}
_INSTEAD = {
    "sum": "array_sum(list) for a sum over the seats",
    "max": "greatest(a, b), or array_upper(list) over the seats",
    "min": "least(a, b), or array_lower(list) over the seats",
}
_ONE_SEAT = "of a list, take one seat's value, as in name[1]"
_ENDINGS = re.compile(r""""ending" (?:(?:==?|!=|<>) '[^']*'|(?:not )?in \([^)]*\))""", re.I)
_PART = re.compile(
    r"""'(?:[^']|'')*' | "[^"]*" | (?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)? | \w+
    | -- | /\* | :: | [<>!=]=>? | <> | // | \S""",
    re.VERBOSE,
)


def measure_expression(measure: Measure, game: GameInfo) -> pl.Expr:
    """A game's value: null where it has none or is not selected. InputError if it is not valid."""
    value, dtype = _compile(measure.expression, game)
    if dtype != pl.Boolean and not dtype.is_numeric():
        mend = _ONE_SEAT if dtype == pl.List else "compare it with something"
        text = shorten(measure.expression)
        raise InputError(f"{text} is not a number, nor true or false; {mend}")
    value = value if dtype == pl.Boolean else value.cast(pl.Float64)
    if measure.where is None:
        return value
    try:
        selected, dtype = _compile(measure.where, game)
    except InputError as error:
        raise InputError(f"in its where, {error}") from None
    if dtype != pl.Boolean:
        raise InputError(f"its where, {shorten(measure.where)}, must be true or false, as a > 0 is")
    return pl.when(selected).then(value)


def is_true_or_false(measure: Measure, game: GameInfo) -> bool:
    """Whether the measure's mean is a share of games."""
    values = games_schema(game).to_frame().select(measure_expression(measure, game))
    return values.dtypes == [pl.Boolean]


def _compile(text: str, game: GameInfo) -> tuple[pl.Expr, pl.DataType]:
    schema = games_schema(game)
    del schema["table_log"]
    parts = _split(text)
    around = zip(["", *parts], parts, [*parts[1:], ""], strict=False)
    sql = " ".join(_rewrite(before, part, after, schema) for before, part, after in around)
    sql = _ENDINGS.sub(lambda found: _proper_endings(found[0], game), sql)
    try:
        # Without the brackets, a stray last word would be read as an alias.
        expression = pl.sql_expr(f"({sql})")
        result = _example(schema).select(expression).to_series()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(f"{shorten(text)} cannot be computed: {_cause(error, text)}") from None
    return expression, result.dtype


def _cause(error: BaseException, text: str) -> str:
    said = shorten(str(error).strip().partition("\n")[0], 120)
    if re.search(r"\d,\d", text) and not re.search(r"\w\s*\(", text):
        return "write decimals with a point, as in 1.5"
    if isinstance(error, pl.exceptions.SQLInterfaceError):
        return "it is not a whole SQL expression, such as turns > 20 AND winner = 1"
    return f"{said}; {_ONE_SEAT}" if "list" in said.lower() else said


def _proper_endings(test: str, game: GameInfo) -> str:
    """A misspelt ending would otherwise give a confident 0%."""
    what = f"an ending of {game.name}"
    return re.sub(r"'([^']*)'", lambda found: f"'{pick(found[1], game.endings, what)}'", test)


def _split(text: str) -> list[str]:
    if len(text) > LONGEST:
        raise InputError(f"the expression has {len(text)} characters; the limit is {LONGEST}")
    parts: list[str] = _PART.findall(text)
    if not parts:
        raise InputError("the expression is empty; write one such as turns > 20")
    if len(parts) > MOST_PARTS:
        raise InputError(f"the expression has {len(parts)} parts; the limit is {MOST_PARTS}")
    depth = 0
    for part in map(str.lower, parts):
        depth += (part in ("(", "[", "case")) - (part in (")", "]", "end"))
        if depth > DEEPEST:
            raise InputError(f"the expression is nested more than {DEEPEST} deep")
        if depth < 0:
            break
    if depth:
        raise InputError(f"{shorten(text)} has a bracket or a CASE … END without its other half")
    return parts


def _rewrite(before: str, part: str, after: str, schema: pl.Schema) -> str:
    """One part of an expression, checked, in the form that Polars is given."""
    word = part.lower()
    if part in "‘’“”":
        raise InputError(f"{part} is a curly quote; write text in straight ones, as 'this'")
    if part in ("--", "/*", ";", "'", '"'):
        raise InputError(f"{part} is out of place; write one expression, with no comment")
    if part == "^":
        raise InputError("^ is not known; write a power as pow(a, 2)")
    if word == "null" and before in ("=", "==", "!=", "<>"):
        raise InputError(f"{before} NULL is never true; write IS NULL or IS NOT NULL")
    if before == "[" and part == "0" and after == "]":
        raise InputError("[0] is no seat; lists count from 1")
    if widened := _widened(before.lower(), part):
        return widened
    if re.match(r"\.?\d", part):
        # Polars reads 0.5 as a decimal of fixed precision, which rounds quotients.
        number = part.replace("_", "")
        return number + "e0" if "." in number and "e" not in word else number
    if word == "select":
        raise InputError("SELECT is not allowed; a measure is an expression over one game's row")
    if word in _KEYWORDS or (word in _TYPES and before.lower() in ("as", "::")):
        return "double" if word in ("float", "real") else part
    if part[0] == '"':
        return _column(part[1:-1], schema, quoted=True)
    if not re.match(r"\w", part):
        return part
    return _function(word) if after == "(" else _column(part, schema, quoted=False)


def _widened(before: str, sign: str) -> str | None:
    """A sign in a form that cannot wrap around, as (a > 0) + (b > 0) - 1 and pow(2, 40) would."""
    if sign == "(" and before in ("pow", "power"):
        return "( 1e0 *"
    follows_value = re.match(r'[\w.")\]]', before) and before not in _KEYWORDS - {"end"}
    return {"-": "+ 0::bigint -", "*": "* 1::bigint *"}.get(sign) if follows_value else None


def _function(name: str) -> str:
    if name in _OF_MANY_GAMES or name in _INSTEAD:
        mend = f"use {_INSTEAD[name]}" if name in _INSTEAD else "the mean is taken for you"
        raise InputError(f"{name}() works on many games, and a measure is one game's value; {mend}")
    return pick(name, FUNCTIONS, "a function that a measure can use")


def _column(name: str, schema: pl.Schema, quoted: bool) -> str:
    try:
        return '"' + pick(name, schema.names(), "a column of the games") + '"'
    except InputError as error:
        if quoted:
            raise InputError(f"{error} (text goes in single quotes)") from None
        raise


def _example(schema: pl.Schema) -> pl.DataFrame:
    """A row to try an expression on: some mistakes of type show only when there is a value."""

    def value(dtype: object) -> object:
        if isinstance(dtype, pl.List):
            return [value(dtype.inner)] * 2
        return "text" if dtype == pl.String else 1

    return pl.DataFrame({name: [value(dtype)] for name, dtype in schema.items()}, schema=schema)
