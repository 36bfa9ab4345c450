"""Ranges of values: `2..6`, `0..1:.25`, `0..50%:10%` and `1/6..5/6:1/6`."""

import re
from decimal import Decimal
from fractions import Fraction

from sim.inputs.errors import InputError, shorten
from sim.inputs.numbers import is_number, is_percentage, read_decimal, read_number

_RANGE = re.compile(r"([^:]+?)\.\.([^:]+)(?::([^:]+))?")
_PLAIN = re.compile(r"[+-]?\d[\d_]*(\.\d+)?[kKmM]?")


def _parts(text: str) -> list[str]:
    """The two ends and any step; nothing if this is no range."""
    found = _RANGE.fullmatch(text) if len(text) < 300 else None
    parts = [part.strip() for part in found.groups() if part] if found else []
    return parts if all(is_number(part) or is_percentage(part) for part in parts) else []


def is_plain_range(text: str) -> bool:
    """Such a one is a range even for a rule that takes any text."""
    return bool(parts := _parts(text)) and all(map(_PLAIN.fullmatch, parts))


def _in_percent(text: str, parts: list[str]) -> list[str]:
    """A part without the sign is in percent in `10..50%:10`, and is not in `0..1:10%`."""
    numbers = []
    for part in parts:
        number = read_number(part.removesuffix("%"))
        if part.endswith("%") or (parts[1].endswith("%") and (abs(number) > 1 or not number)):
            numbers.append(part.removesuffix("%"))
        elif not parts[1].endswith("%") and abs(number) <= 1:
            numbers.append(str(number * 100))
        else:
            raise InputError(
                f"in {text}, {part} may or may not be a percentage; "
                "put % after every number or after none"
            )
    return numbers


def expand(text: str, most: int) -> list[str]:
    """The values of a range as one would type them, or else the text itself."""
    if not (parts := _parts(text)):
        return [text]
    text = shorten(text)
    if "..." in text:
        if len(parts) == 2 and "." not in parts[0]:  # 1...5 is refused as 1-5 is
            return [text]
        raise InputError(f"{text} has three dots; write a range with two, and .5 in it as 0.5")
    unit = "%" if any(map(is_percentage, parts)) else ""
    if unit and len(parts) == 2:
        raise InputError(f"{text} needs a step, as in {text}:5%")
    typed = [*(_in_percent(text, parts) if unit else parts), "1"][:3]
    low, high, step = map(read_number, typed)
    if step <= 0:
        raise InputError(f"the step of {text} must be above 0")
    if len(parts) == 2 and (low % 1 or high % 1):
        usual = f"1/{max(low.denominator, high.denominator)}" if "/" in text else "0.1"
        raise InputError(f"{text} needs a step, as in {text}:{usual}")
    if (count := int(abs(high - low) / step) + 1) > most:
        many = f"{count:,} values" if count < 10**18 else "a number of values"
        raise InputError(f"{text} has {many}, which is past the limit of {most:,}")
    sign = 1 if high >= low else -1
    first, apart = read_decimal(typed[0]), read_decimal(typed[2])
    values: list[Decimal] | list[Fraction]
    if first is None or apart is None:
        values = [low + i * sign * step for i in range(count)]
        return [f"{value}{unit}" for value in values]
    values = [first + i * sign * apart for i in range(count)]
    return [f"{value:f}{unit}" for value in values]
