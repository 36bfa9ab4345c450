"""Numbers as people type them: `10k`, `.25`, `10%`, `1/6` and `0xFF`."""

import math
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Any

from sim.inputs.errors import InputError, shorten

_DECIMAL = re.compile(r"([+-]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,2})?) ?([km]?)")
_FRACTION = re.compile(r"([+-]?)(?:(\d+) )?(\d+) ?[/⁄] ?(\d+)")
_OTHER_BASE = re.compile(r"0x[0-9a-f]+(_[0-9a-f]+)*|0o[0-7]+(_[0-7]+)*|0b[01]+(_[01]+)*")
_SCALE = {"": 1, "k": 1_000, "m": 1_000_000}
_LONGEST = 100  # characters, and digits
LARGEST_DENOMINATOR = 10_000  # of a fraction that is shown as one


def _tidy(value: Any) -> str:
    """Nothing, unless it is text of a number's length. 1½ comes to be 1 1/2."""
    if not isinstance(value, str) or len(value) >= _LONGEST:
        return ""
    text = re.sub("[¼-¾⅐-⅞]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), value)
    return re.sub("^([+-]) (?=.⁄)", r"\1", " ".join(text.lower().replace("−", "-").split()))


def is_fraction(value: Any) -> bool:
    return bool(_FRACTION.fullmatch(_tidy(value)))


def has_fraction(text: str) -> bool:
    return bool(re.search("[/⁄¼-¾⅐-⅞]", text))


def is_percentage(value: Any) -> bool:
    return (text := _tidy(value)).endswith("%") and is_number(text[:-1])


def is_number(text: str) -> bool:
    """Whether it has the form of one, without a percent sign."""
    return any(form.fullmatch(_tidy(text)) for form in (_DECIMAL, _FRACTION, _OTHER_BASE))


def may_be_a_word(value: Any) -> bool:
    """Whether it is, or lists, a number that is no plain decimal."""
    if isinstance(value, list):
        return any(map(may_be_a_word, value))
    return is_percentage(value) or (is_number(value) and read_decimal(value) is None)


def infinity(value: Any) -> float | None:
    """That of `inf` or `-inf`, for the open end of a range."""
    found = re.fullmatch(r"([+-]?)(inf|infinity|∞)", _tidy(str(value)))
    return float(f"{found[1]}inf") if found else None


def read_decimal(text: str) -> Decimal | None:
    """With the digits that were typed, if it is a decimal."""
    match = _DECIMAL.fullmatch(_tidy(text))
    return Decimal(match[1].replace("_", "")) * _SCALE[match[2]] if match else None


def read_number(value: Any) -> Fraction:
    """An exact number. What a percent sign means is for the caller to say."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) < 10**_LONGEST:
            return Fraction(int(value) if isinstance(value, int) else str(float(value)))
    elif (decimal := read_decimal(value)) is not None:
        return Fraction(decimal)
    elif _OTHER_BASE.fullmatch(text := _tidy(value)):
        return Fraction(int(text, 0))
    elif parts := _FRACTION.fullmatch(text):
        if not int(parts[4]):
            raise InputError(f"{text} divides by zero")
        size = int(parts[2] or 0) + Fraction(int(parts[3]), int(parts[4]))
        return -size if parts[1] == "-" else size
    raise InputError(_why_no_number(value))


def _why_no_number(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "a list is not a number"
    shown = shorten(str(value).lower() if isinstance(value, bool | None) else str(value))
    if re.fullmatch(r"[+-]?\d+(,\d+)+ ?%?", _tidy(value)):
        return f"{shown} has a comma: write decimals as 0.5 and thousands as 10000"
    if infinity(value):
        return f"{shown} is not a finite number; give a large one in its place"
    if type(value) in (int, float) and value == value:
        return f"{shown} is too large"
    return f"{shown.strip() or 'an empty value'} is not a number"


def read_real(value: Any) -> float:
    """10% is 0.1."""
    return float(
        read_number(_tidy(value)[:-1]) / 100 if is_percentage(value) else read_number(value)
    )


def refuse_percentage(value: Any, because: str) -> None:
    """Where 10% could be either 10 or 0.1."""
    if is_percentage(value):
        raise InputError(
            f"{value.strip()} may mean {_tidy(value)[:-1].strip()} or {read_real(value):g}, "
            f"as {because}; write the number without %"
        )


def read_whole(value: Any) -> int:
    refuse_percentage(value, "a whole number is needed here")
    if is_fraction(value):  # even 4/2, which may be meant as two values
        raise InputError(
            f"{value.strip()} is a fraction, not a whole number; put commas between several values"
        )
    if (number := read_number(value)).denominator != 1:
        raise InputError(f"{value} is not a whole number")
    return int(number)


def as_fraction(number: float) -> str | None:
    """1/6 for 0.16666666666666666: a much shorter way to type this very number."""
    if not math.isfinite(number) or len(str(number)) < 14:
        return None
    near = Fraction(number).limit_denominator(LARGEST_DENOMINATOR)
    return str(near) if float(near) == number and len(str(near)) < 12 else None
