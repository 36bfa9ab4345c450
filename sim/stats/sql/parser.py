"""Reads an expression from left to right, and checks each part as it is put together."""

import re
from collections.abc import Callable

import polars as pl

from sim.inputs.errors import InputError, pick, shorten
from sim.stats.sql import conditions, functions, lists, winning
from sim.stats.sql.arithmetic import arithmetic, bitwise
from sim.stats.sql.conditions import COMPARISONS, SAME, compare, negated
from sim.stats.sql.tokens import split
from sim.stats.sql.values import BOOL, FLOAT, INT, NULL, TEXT, Value, constant

_LEVELS = [  # from the loosest bond to the tightest
    *(["or"], ["and"], ["xor"], [], ["is"]),
    [*COMPARISONS, "not", "in", "between", "like", "ilike", "~"],
    *(["|"], ["&"], ["+", "-"], ["*", "/", "//", "%"], []),
]
_LEVEL = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs}
_NOT, _TEST, _BITS, _SUM, _SIGN = _LEVEL["is"] - 1, _LEVEL["="], _LEVEL["|"], _LEVEL["+"], 10
_DEEPEST = 100  # parts that wait for the one within them
_SPELLINGS = {"==": "=", "!=": "<>"}
_CONSTANTS = {"null": (None, NULL), "true": (True, BOOL), "false": (False, BOOL)}
_KEYWORDS = {
    *("and", "or", "not", "xor", "is", "in", "between", "like", "ilike"),
    *("case", "when", "then", "else", "end", "distinct", "from", "as", "any", "all"),
}
_TYPES = {
    **dict.fromkeys(("int", "integer", "bigint"), INT),
    **dict.fromkeys(("float", "double", "real"), FLOAT),
    **{"boolean": BOOL, "text": TEXT, "varchar": TEXT},
}
_UNCLEAR = "two comparisons follow each other; join them with AND, or put one in brackets"
_NO_BITS = "& and | work on the bits of numbers; join conditions with AND or OR"


def parse(text: str, column: Callable[[str], Value]) -> Value:
    """`column` gives the value that a name stands for. An InputError if the text is not valid."""
    parser = _Parser(split(text), column)
    try:
        value = parser.expression()
        parser.expect("")
    except InputError as error:
        raise InputError(f"{shorten(text)} cannot be computed: {error}") from None
    return value


class _Parser:
    def __init__(self, parts: list[str], column: Callable[[str], Value]) -> None:
        self.parts, self.column = [*parts, ""], column
        self.place = self.depth = 0
        self.bare_bits: dict[Value, Value] = {}  # each a & b outside brackets, and its a

    @property
    def next(self) -> str:
        word = self.parts[self.place].lower()
        return _SPELLINGS.get(word, word)

    def take(self, *wanted: str) -> str:
        """The next part if it is one of these, and otherwise nothing."""
        word = self.next if self.next in wanted else ""
        self.place += bool(word)
        return word

    def expect(self, wanted: str) -> None:
        if self.next != wanted:
            raise self.misplaced()
        self.take(wanted)

    def misplaced(self) -> InputError:
        before, part, *after = ["", *self.parts][self.place :]
        if part == "," and before[-1:].isdigit() and after[0][:1].isdigit():
            return InputError("write decimals with a point, as in 1.5, and thousands as 1000")
        if before == "%":
            return InputError("% gives a remainder; write 5% as 0.05")
        fault = f"{shorten(part)} is out of place" if part else "it ends too soon"
        return InputError(
            f"{fault}, so it is not a whole SQL expression, such as turns > 20 AND winner = 1"
        )

    def expression(self, least: int = 0) -> Value:
        """As far as the signs bind at least so tightly."""
        self.depth += 1
        if self.depth > _DEEPEST:
            raise InputError("it is nested too deep")
        value = self.operand()
        while (level := _LEVEL.get(self.next, -1)) >= least:
            if level in (_TEST, _LEVEL["is"]):
                value = self.tests(value, least)
                continue
            sign = self.take(self.next)
            left, right = value, self.expression(level + 1)
            if level < _NOT:
                value = conditions.joined(sign, left, right)
            elif level < _SUM:
                value = bitwise(sign, left, right)
                self.bare_bits[value] = left
            else:
                value = arithmetic(sign, left, right)
        self.depth -= 1
        return value

    def tests(self, first: Value, least: int) -> Value:
        """Comparisons and the like. Of several in a row, only what has one meaning is taken."""
        sign = self.next
        value = self.comparisons(first) if sign in COMPARISONS else self.worded_test(first)
        while (level := _LEVEL.get(self.next, -1)) >= least and level in (_TEST, _LEVEL["is"]):
            if self.next == "is":
                value = self.worded_test(value)
                continue
            again = self.take("=", "<>")
            if not again or (first.dtype == BOOL and sign in COMPARISONS):
                raise InputError(_UNCLEAR)
            other = self.expression(_BITS)
            if other.dtype != BOOL and (sign in ("=", "<>") or other.constant not in (0, 1)):
                raise InputError(_UNCLEAR)
            first, sign, value = value, again, compare(again, value, other)
        return value

    def comparisons(self, left: Value) -> Value:
        """One comparison, or a range such as 10 < turns <= 20."""
        sign, first = self.take(self.next), left
        if quantifier := self.take("any", "all"):
            if (sign, quantifier) != ("=", "any"):
                raise InputError("use = ANY(list), or compare with array_lower or array_upper")
            self.expect("(")
            return lists.contains(self.bracketed(), left)
        right = self.expression(_BITS)
        if right in self.bare_bits and self.bare_bits[right].is_constant:
            raise InputError(_NO_BITS)
        value = compare(sign, left, right)
        rising = sign in ("<", "<=")
        onward = ("<", "<=") if rising else (">", ">=") if sign in (">", ">=") else ()
        while sign := self.take(*onward):
            left, right = right, self.expression(_BITS)
            if left in self.bare_bits or BOOL in (left.dtype, right.dtype):
                raise InputError(_UNCLEAR)
            value = conditions.joined("and", value, compare(sign, left, right))
            value = conditions.check_rising(value, *((first, right) if rising else (right, first)))
        return value

    def worded_test(self, value: Value) -> Value:
        is_form, opposite = self.take("is"), bool(self.take("not"))
        if (is_form or opposite) and self.take("null"):
            test = conditions.is_null(value)
        elif is_form and (word := self.take("true", "false")):
            test = conditions.has_truth(value, word == "true")
        elif is_form:
            self.expect("distinct")
            self.expect("from")
            test, opposite = compare(SAME, value, self.expression(_BITS)), not opposite
        elif self.take("in"):
            self.expect("(")
            test = conditions.among(value, self.several(")"))
        elif self.take("between"):
            low = self.expression(_BITS)
            self.expect("and")
            test = conditions.between(value, low, self.expression(_BITS))
        elif word := self.take("like", "ilike", "~"):
            test = conditions.matches(word, value, self.expression(_BITS))
        else:
            raise self.misplaced()
        return negated(test) if opposite else test

    def operand(self) -> Value:
        if self.take("not"):
            return negated(self.expression(_NOT))
        if sign := self.take("-", "+"):
            return arithmetic("*", constant(int(f"{sign}1"), INT), self.expression(_SIGN))
        value = self.atom()
        while sign := self.take("[", "::"):
            if sign == "::":
                value = functions.cast(value, self.type_name())
            else:
                value = lists.entry(value, self.expression())
                self.expect("]")
        return value

    def atom(self) -> Value:
        part, word = self.parts[self.place], self.next
        if self.take("("):
            return self.bracketed()
        if self.take("["):
            return lists.listed(self.several("]"))
        if self.take("case"):
            return self.case()
        if word in _KEYWORDS or not re.match(r"""[\w'"]|\.\d""", part):
            raise self.misplaced()
        self.place += 1
        if word in _CONSTANTS:
            return constant(*_CONSTANTS[word])
        if part[0] == "'":
            return constant(part[1:-1].replace("''", "'"), TEXT)
        if re.match(r"\.?\d", part):
            digits = part.replace("_", "")
            is_whole = digits.isdecimal() and int(digits) < 2**63
            return constant(int(digits), INT) if is_whole else constant(float(digits), FLOAT)
        return self.call(functions.function_name(part)) if self.take("(") else self.column(part)

    def bracketed(self) -> Value:
        value = self.expression()
        self.expect(")")
        self.bare_bits.pop(value, None)
        return value

    def several(self, closing: str, *commas: str) -> list[Value]:
        values = [self.expression()]
        while self.take(",", *commas) and self.next != closing:
            values.append(self.expression())
        self.expect(closing)
        return values

    def call(self, name: str) -> Value:
        if name == winning.WON:
            return winning.won(self.column, [] if self.take(")") else self.several(")"))
        if name not in functions.CASTS:
            commas = ["from"] if name == "substr" else []
            return functions.call(name, [] if self.take(")") else self.several(")", *commas))
        value = self.expression()
        self.expect("as")
        dtype = self.type_name()
        self.expect(")")
        return functions.cast(value, dtype, strict=name == "cast")

    def type_name(self) -> pl.DataType:
        dtype: pl.DataType = _TYPES[pick(self.next, _TYPES, "a type")]
        self.place += 1
        if self.take("("):  # a width, as in varchar(10), changes nothing
            self.bracketed()
        while self.parts[self.place : self.place + 2] == ["[", "]"]:
            dtype, self.place = pl.List(dtype), self.place + 2
        return dtype

    def case(self) -> Value:
        subject = None if self.next == "when" else self.expression()
        tests: list[Value] = []
        results = []
        while not tests or self.next == "when":
            self.expect("when")
            tests.append(compare("=", subject, self.expression()) if subject else self.expression())
            self.expect("then")
            results.append(self.expression())
        results.append(self.expression() if self.take("else") else constant(None, NULL))
        self.expect("end")
        return functions.choose(tests, results)
