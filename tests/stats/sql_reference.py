"""Random measures, each with its meaning by docs/measures.md, in plain Python and exact fractions.

Nothing here reads SQL: a `Term` is made as text and as a function of one game at the same time.
Its text has only the brackets that the documented order of operators needs.
"""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import polars as pl

from sim.sweep.manifest import CounterInfo
from sim.sweep.schema import detailed_schema
from tests.stats.made_up import GAME

FACTIONS, SIDES = ["elves", "Dwarves", "orcs"], ["north", "süd-ost", "o'er_1"]
TAGGED = GAME.model_copy(
    update={
        "counters": [
            *GAME.counters,
            CounterInfo(name="gold", doc="", dtype="float"),
            CounterInfo(name="side", doc="", dtype="text", tag=True, names=SIDES),
            CounterInfo(
                name="faction", doc="", dtype="text", tag=True, by_seat=True, names=FACTIONS
            ),
        ]
    }
)
OR, AND, XOR, NOT, TEST, SUM, PRODUCT, SIGN, ATOM = range(9)
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
EQUALS = {"=": operator.eq, "==": operator.eq, "<>": operator.ne, "!=": operator.ne}


def random_games(rng, count):
    """Rows with exact numbers, and the same as a table. Lists differ in length."""

    def some(*values):
        return None if rng.random() < 0.15 else rng.choice(values)

    def several(make):
        return [make() for _ in range(rng.randint(1, 4))]

    def tenths():
        return some(*(Fraction(n, 10) for n in (-25, -5, -3, 0, 1, 2, 3, 5, 15, 25, 29)))

    def inexact(value):
        if isinstance(value, list):
            return list(map(inexact, value))
        return float(value) if isinstance(value, Fraction) else value

    rows = [
        {
            "game": game,
            "turns": rng.randint(1, 12),
            "winner": some(1, 2, 3),
            "margin": some(*range(-7, 8)),
            "gold": tenths(),
            "side": some(*SIDES),
            "points": several(lambda: some(-2, 0, 1, 2, 5)),
            "faction": several(lambda: some(*FACTIONS)),
            "standings": some(several(lambda: several(tenths))),
        }
        for game in range(count)
    ]
    stored = [{name: inexact(value) for name, value in row.items()} for row in rows]
    return rows, pl.DataFrame(stored, schema=detailed_schema(TAGGED))


@dataclass
class Term:
    text: str
    of: Callable
    binds: int = ATOM

    def within(self, binds):
        return self.text if self.binds >= binds else f"({self.text})"


def term(form, meaning, *parts, binds=ATOM, needs=(), nulls=False):
    """Without `nulls`, a null part makes it null. `needs` is how tightly each part must bind."""

    def of(row):
        values = [part.of(row) for part in parts]
        return meaning(*values) if nulls or None not in values else None

    needs = needs or [OR] * len(parts)
    return Term(form.format(*map(Term.within, parts, needs)), of, binds)


def column(name):
    return Term(name, lambda row: row[name])


def fixed(value):
    if isinstance(value, str):
        return Term("'" + value.replace("'", "''") + "'", lambda _: value)
    text = str(float(value) if isinstance(value, Fraction) else value)
    return Term(text, lambda _: value, SIGN if value < 0 else ATOM)


def present(values):
    return [value for value in values if value is not None]


def is_nan(value):
    return value != value


def divide(a, b):
    if b == 0:
        return math.nan if a == 0 or is_nan(a) else math.copysign(math.inf, a)
    return Fraction(0) if abs(b) == math.inf and math.isfinite(a) else Fraction(1) * a / b


def whole(how, x):
    return how(x) if math.isfinite(x) else x


def quotient(a, b):
    return None if b == 0 else whole(math.trunc, divide(a, b))


def remainder(a, b):
    if b == 0:
        return None
    return a if quotient(a, b) == 0 else a - b * quotient(a, b)


def round_half_away(x, decimals=0):
    scale = Fraction(10) ** decimals
    return whole(lambda x: math.floor(abs(x) * scale + Fraction(1, 2)) / scale * sign(x), x)


def sign(x):
    return x if is_nan(x) else (x > 0) - (x < 0)


def extreme(how, values):
    return math.nan if any(map(is_nan, values)) else how(present(values), default=None)


def compared(test, a, b):
    return None if None in (a, b) or is_nan(a) or is_nan(b) else test(a, b)


def both(*tests):
    return False if False in tests else None if None in tests else True


def either(*tests):
    return True if True in tests else None if None in tests else False


def entry(values, place):
    place = math.trunc(place) if math.isfinite(place) else 0
    return values[place - (place > 0)] if 0 < abs(place) <= len(values) else None


def like(text, pattern, flags=0):
    parts = ({"%": ".*", "_": "."}.get(letter, re.escape(letter)) for letter in pattern)
    return bool(re.fullmatch("".join(parts), text, flags))


class Maker:
    def __init__(self, rng):
        self.rng = rng

    def one(self, *makers):
        return self.rng.choice(makers)()

    def number(self, depth):
        if depth <= 0:
            return self.rng.choice(
                [
                    *map(column, ["turns", "margin", "gold"] * 3),
                    *map(fixed, [0, 1, 2, 3, -2, Fraction(1, 10), Fraction(1, 2), Fraction(-5, 2)]),
                ]
            )
        a, b = (self.number(self.rng.randrange(depth)) for _ in "ab")
        return self.one(
            *[lambda: self.arithmetic(a, b)] * 3,
            lambda: self.arithmetic(self.condition(depth - 1), self.condition(depth - 1)),
            lambda: self.function(a, b),
            lambda: self.function(a, b),
            lambda: self.choice(a, b, depth),
            lambda: self.of_list(a),
            lambda: term("length({})", len, self.text(depth - 1)),
            lambda: term("strpos({}, 'o')", lambda t: t.find("o") + 1, self.text(depth - 1)),
        )

    def arithmetic(self, a, b):
        signs = {"+": operator.add, "-": operator.sub, "*": operator.mul}
        written, meaning = self.rng.choice(
            [*signs.items(), ("/", divide), ("//", quotient), ("%", remainder)]
        )
        binds = SUM if written in "+-" else PRODUCT
        return term(f"{{}} {written} {{}}", meaning, a, b, binds=binds, needs=(binds, binds + 1))

    def function(self, a, b):
        return self.rng.choice(
            [
                term("- {}", operator.neg, a, binds=SIGN, needs=[SIGN]),
                term("abs({})", abs, a),
                term("sign({})", sign, a),
                term("floor({})", lambda x: whole(math.floor, x), a),
                term("ceil({})", lambda x: whole(math.ceil, x), a),
                term("trunc({})", lambda x: whole(math.trunc, x), a),
                term("round({})", round_half_away, a),
                term("round({}, 1)", lambda x: round_half_away(x, 1), a),
                term("round({}, -1)", lambda x: round_half_away(x, -1), a),
                term("mod({}, {})", remainder, a, b),
                term("div({}, {})", quotient, a, b),
                term("pow({}, 2)", lambda x: x * x, a),
                term("cast({} AS int)", lambda x: math.trunc(x) if math.isfinite(x) else None, a),
                term("{}::float", lambda x: x, a, needs=[ATOM]),
                term("least({}, {})", lambda *x: extreme(min, x), a, b, nulls=True),
                term("greatest({}, {})", lambda *x: extreme(max, x), a, b, nulls=True),
            ]
        )

    def choice(self, a, b, depth):
        def first(*values):
            return next(iter(present(values)), None)

        def unless(x, y):
            return None if compared(operator.eq, x, y) else x

        def by_winner(seat, x, y):
            return {1: x, 3: y}.get(seat)

        test, winner = self.condition(depth - 1), column("winner")
        forms = [
            ("if({}, {}, {})", lambda c, x, y: x if c else y, test, a, b),
            ("CASE WHEN {} THEN {} END", lambda c, x: x if c else None, test, a),
            ("CASE {} WHEN 1 THEN {} WHEN 3 THEN {} END", by_winner, winner, a, b),
            ("coalesce({}, {})", first, a, b),
            ("ifnull({}, {})", first, a, b),
            ("nullif({}, {})", unless, a, b),
        ]
        return term(*self.rng.choice(forms), nulls=True)

    def place(self):
        return self.rng.choice([*map(fixed, (1, 2, 4, -1, -3)), column("winner"), column("margin")])

    def of_list(self, a):
        def mean(values):
            return divide(sum(present(values)), len(present(values))) if present(values) else None

        def doubled(values):
            return [value and value * 2 for value in values]

        points = column("points")
        values = self.rng.choice(
            [
                points,
                term("{}[{}]", entry, column("standings"), self.place()),
                term("array_reverse({})", lambda x: x[::-1], points),
                term("array_unique({})", lambda x: list(dict.fromkeys(present(x))), points),
                term("({} * 2)", doubled, points),
            ]
        )
        return self.rng.choice(
            [
                term("{}[{}]", entry, values, self.place()),
                term("array_get({}, {})", entry, values, a),
                term("array_sum({})", lambda x: sum(present(x)), values),
                term("array_mean({})", mean, values),
                term("array_lower({})", lambda x: extreme(min, x), values),
                term("array_upper({})", lambda x: extreme(max, x), values),
                term("array_length({})", len, values),
            ]
        )

    def text(self, depth):
        if depth <= 0:
            by_seat = term("{}[{}]", entry, column("faction"), self.place())
            return self.rng.choice([column("side"), by_seat])
        text, count = self.text(depth - 1), self.rng.choice([fixed(2), column("margin")])
        return self.rng.choice(
            [
                term("lower({})", str.lower, text),
                term("upper({})", str.upper, text),
                term("substr({}, 2)", lambda t: t[1:], text),
                term(
                    "substr({}, {}, 3)", lambda t, n: t[max(n - 1, 0) : max(n + 2, 0)], text, count
                ),
                term("left({}, {})", lambda t, n: t[:n], text, count),
                term("right({}, {})", lambda t, n: t[-n:] if n else "", text, count),
                term(
                    "coalesce({}, 'none')", lambda t: "none" if t is None else t, text, nulls=True
                ),
            ]
        )

    def condition(self, depth):
        if depth <= 0:
            return self.comparison(0)
        a, b = (self.condition(self.rng.randrange(depth)) for _ in "ab")
        return self.one(
            *[lambda: self.comparison(depth)] * 2,
            lambda: self.of_text(depth),
            lambda: term("{} AND {}", both, a, b, binds=AND, needs=(AND, XOR), nulls=True),
            lambda: term("{} or {}", either, a, b, binds=OR, needs=(OR, AND), nulls=True),
            lambda: term("{} XOR {}", operator.xor, a, b, binds=XOR, needs=(XOR, NOT)),
            lambda: term("NOT {}", operator.not_, a, binds=NOT, needs=[NOT]),
            lambda: term("{} IS NOT TRUE", operator.not_, a, binds=TEST, needs=[TEST], nulls=True),
        )

    def comparison(self, depth):
        def inside(low, x, high, first=operator.le):
            return both(compared(first, low, x), compared(operator.le, x, high))

        def among(x, *choices):
            return either(*(compared(operator.eq, x, choice) for choice in choices))

        def opposite(test):
            return None if test is None else not test

        written, test = self.rng.choice([*ORDERS.items(), *EQUALS.items()])
        forms = [
            *[(f"{{}} {written} {{}}", lambda x, y: compared(test, x, y))] * 5,
            ("{} < {} <= {}", lambda *x: inside(*x, operator.lt)),
            ("{} > {} >= {}", lambda *x: inside(*(v and -v for v in x), operator.lt)),
            ("{} BETWEEN {} AND {}", lambda x, low, high: inside(low, x, high)),
            ("{} NOT BETWEEN {} AND {}", lambda x, low, high: opposite(inside(low, x, high))),
            ("{} IN ({}, {})", among),
            ("{} NOT IN ({}, {})", lambda *x: opposite(among(*x))),
            ("{} IS NULL", lambda x: x is None),
            ("{} IS NOT NULL", lambda x: x is not None),
        ]
        form, meaning = self.rng.choice(forms)
        parts = [self.number(depth - 1) for _ in range(form.count("{}"))]
        return term(form, meaning, *parts, binds=TEST, needs=[SUM] * len(parts), nulls=True)

    def of_text(self, depth):
        text, other = self.text(depth - 1), self.text(0)
        pattern = fixed(self.rng.choice(["%o%", "_r%", "%s", "%"]))
        return self.rng.choice(
            [
                term("{} LIKE {}", like, text, pattern, binds=TEST),
                term("{} NOT ILIKE {}", lambda *x: not like(*x, re.I), text, pattern, binds=TEST),
                term("{} < {}", operator.lt, text, other, binds=TEST),
                term("starts_with({}, 'o')", lambda t: t.startswith("o"), other),
                term("ends_with({}, {})", str.endswith, text, text),
                term("{} = {}", operator.eq, fixed("o'er_1"), column("side"), binds=TEST),
                term("array_contains({}, 'orcs')", lambda x: "orcs" in x, column("faction")),
                term("array_contains({}, {})", operator.contains, column("points"), self.number(0)),
            ]
        )
