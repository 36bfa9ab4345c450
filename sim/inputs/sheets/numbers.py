"""Numbers as the spreadsheets of any country write them."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from sim.inputs.errors import InputError
from sim.inputs.numbers import is_fraction
from sim.inputs.sheets.grid import quoted

_LARGEST = 1e100
_PLAIN = str.maketrans(
    dict.fromkeys("−–—‒‐‑－", "-")
    | dict.fromkeys("\u00a0\u202f\u2009", " ")
    | {"＋": "+", "．": ".", "％": "%", "’": "'"}
)
_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?(?:[$€£¥₽] ?(?P<late_sign>-?))?(?P<digits>[.,]?\d(?:[\d.,' _]*\d)?\.?)"
    r"(?P<power>[eE][+-]?\d{1,2})? ?(?P<unit>[%$€£¥₽]?)"
)
_GUARDED = re.compile(r"'(.+)|=\"(.+)\"")  # how people stop a spreadsheet from reading a cell
_UNGROUPED = re.compile(r"(?P<whole>\d*)(?:(?P<mark>[.,])(?P<part>\d*))?")
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<gap>[.,' _])\d{3}(?:(?P=gap)\d{3})*)"
    r"(?:(?!(?P=gap))(?P<mark>[.,])(?P<part>\d*))?"
)
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}( .*)?|\d\d?[-. ]+[^\W\d]{3}\.?(-\d+)?|[^\W\d]{3}[-. ]\d\d"
)
DATE_ADVICE = (
    "a spreadsheet turns 1-2, 1/2 or 1.5 into one. Format the column as numbers or as text, "
    "and type the value again"
)


class Ambiguous(InputError):
    """A cell has two readings."""


def _parts(text: str) -> tuple[re.Match[str] | None, list[re.Match[str]]]:
    """The sign, digits and unit of a number, and each way to read those digits."""
    if guarded := _GUARDED.fullmatch(text):
        text = guarded[1] or guarded[2]
    number = _NUMBER.fullmatch(text.translate(_PLAIN)) if len(text) < 60 else None
    if not number or (number["sign"] and number["late_sign"]):
        return None, []
    forms = (_UNGROUPED,) if number["power"] else (_UNGROUPED, _GROUPED)
    return number, [way for form in forms if (way := form.fullmatch(number["digits"]))]


def decimal_mark(column: Iterable[Any]) -> str | None:
    """The one mark that a column's unmistakable decimals use, such as the comma of 2,5."""
    readings = (_parts(value)[1] for value in column if isinstance(value, str))
    marks = {ways[0]["mark"] for ways in readings if len(ways) == 1 and ways[0]["part"]}
    return marks.pop() if len(marks) == 1 else None


def read_decimal(value: Any, mark: str | None, *, percent: bool = True) -> Decimal:
    """`mark` is the decimal mark, where it is known. It settles 1.234 and 1,234."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) < _LARGEST and math.isfinite(value):
            return Decimal(str(value))
        raise InputError("it is not a number of a size that can be used")
    number, ways = _parts(value) if isinstance(value, str) else (None, [])
    if not number or not ways:
        raise InputError(_why_no_number(value))
    if number["unit"] == "%" and not percent:
        raise InputError(f"{quoted(value)} is a percentage, not a whole number")
    if len(ways) > 1 and ways[0]["mark"] != mark:
        whole, part = ways[0]["whole"], ways[0]["part"]
        small = f"{whole}.{part.rstrip('0')}".rstrip(".") if part[-1] == "0" else f"{whole}.{part}0"
        raise Ambiguous(
            f"{quoted(value)} could have a decimal mark or a thousands mark; "
            f"write {small} or {whole}{part}"
        )
    sign, whole = number["sign"] or number["late_sign"] or "", re.sub(r"\D", "", ways[0]["whole"])
    result = Decimal(f"{sign}0{whole}.{ways[0]['part'] or 0}{number['power'] or ''}")
    if abs(result) >= _LARGEST:
        raise InputError("it is not a number of a size that can be used")
    return result / 100 if number["unit"] == "%" else result


def _why_no_number(value: Any) -> str:
    if isinstance(value, str) and value.startswith("="):
        return f"{quoted(value)} is a formula without its value; save it from a spreadsheet program"
    if is_fraction(value):
        return f"{quoted(value)} is a fraction, not a whole number"
    if isinstance(value, str) and _DATE.fullmatch(value):
        return f"{quoted(value)} is not a number. If it is a date: {DATE_ADVICE}"
    return f"{quoted(value)} is not a number"
