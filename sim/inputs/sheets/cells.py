"""One cell, turned into the type of its column."""

import re
from contextlib import suppress
from datetime import date, time, timedelta
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from sim.inputs.bare_words import BareWord
from sim.inputs.errors import InputError, fold
from sim.inputs.numbers import is_fraction, read_real
from sim.inputs.sheets.grid import Unreadable, listed, quoted, tidy
from sim.inputs.sheets.limits import MAX_CELL_LENGTH
from sim.inputs.sheets.numbers import DATE_ADVICE, Ambiguous, read_decimal
from sim.inputs.values import Choice

_DASHES = {"-", "–", "—", "−"}
_YES = {"true", "yes", "y", "on", "x", "×", "х", "✓", "✔", "☑", "✅"}
_YES |= {"wahr", "ja", "vrai", "oui", "verdadero", "sí", "si", "истина", "да"}
_NO = {"false", "no", "n", "off", "☐", *_DASHES}
_NO |= {"falsch", "nein", "faux", "non", "falso", "ложь", "нет"}
_NOTHING = {"none", "null", "n/a", *_DASHES}
_ERROR = re.compile(  # as a text file has them, in the languages of the words above
    r"#[¡¿]?(REF|DIV/0|VALUE|NAME|NUM|NULL|SPILL|CALC|ERROR|BEZUG|WERT|ZAHL|VALEUR|NOM|NOMBRE|VALOR"
    r"|ССЫЛКА|ДЕЛ/0|ЗНАЧ|ИМЯ|ЧИСЛО) ?[!?]|#(N/A|N/D|NV|Н/Д)|Err:\d{3}"
)


def alternatives(hint: Any) -> tuple[Any, ...]:
    """The members of a union, or the one type."""
    if get_origin(hint) is Annotated:
        return alternatives(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return tuple(one for part in get_args(hint) for one in alternatives(part))
    if hasattr(hint, "__supertype__"):  # a NewType
        return alternatives(hint.__supertype__)
    return (hint,)


def has_options(hint: Any) -> bool:
    return get_origin(hint) is Literal or (isinstance(hint, type) and issubclass(hint, Enum))


def broken_formula(shown: str) -> Unreadable:
    return Unreadable(f"its formula gives the error {quoted(shown)}; mend it in the spreadsheet")


def read_cell(value: Any, hint: Any, mark: str | None = ".") -> Any:
    """`value` as the type `hint`. It is a cell, typed text, or a value back from JSON.

    None is a blank cell. `mark` is the decimal mark, or None if 1.234 could be a thousand.
    """
    hints = alternatives(hint)
    if isinstance(value, BareWord):
        value = int(value) if isinstance(value, int) and str not in hints else value.text
    value = _checked(value)
    if value is None or (value == "" and str not in hints):
        return _blank(hints)
    reasons = []
    for one in sorted((one for one in hints if one is not NoneType), key=_narrowness):
        try:
            return _read(value, one, mark)
        except Ambiguous:
            raise
        except InputError as error:
            reasons.append(str(error))
    if NoneType in hints and isinstance(value, str) and value.casefold() in _NOTHING:
        return None
    if float in hints and is_fraction(value):  # last, as 2/2 is often a card's own notation
        return read_real(value) + 0.0
    raise InputError(", and ".join(dict.fromkeys(reasons)))


def _checked(value: Any) -> Any:
    """Refuse what no type takes."""
    if isinstance(value, str) and not isinstance(value, Enum):
        if len(value) > MAX_CELL_LENGTH:
            raise InputError(f"it is past the limit of {MAX_CELL_LENGTH:,} characters in a cell")
        value = tidy(value)
        if _ERROR.fullmatch(value):
            value = broken_formula(value)
    if isinstance(value, Unreadable):
        raise InputError(value.reason)
    if isinstance(value, date | time | timedelta):
        raise InputError(f"it holds the date or time {value}; {DATE_ADVICE}")
    return value


def _blank(hints: tuple[Any, ...]) -> Any:
    if NoneType in hints or any(get_origin(h) is Literal and None in get_args(h) for h in hints):
        return None
    for hint in hints:
        if hint is str or (get_origin(hint) is Literal and "" in get_args(hint)):
            return ""
        if get_origin(hint) is tuple and ... in get_args(hint):
            return ()
    if hints == (bool,):
        return False
    raise InputError("it is blank; fill it in, or give the field a default")


def _narrowness(hint: Any) -> int:
    """In a union, text comes last, because it would take anything."""
    return 0 if has_options(hint) else {int: 1, float: 2, bool: 3, str: 5}.get(hint, 4)


def _read(value: Any, hint: Any, mark: str | None) -> Any:
    if get_origin(hint) is tuple:
        return _several(value, get_args(hint), mark)
    if isinstance(value, list | tuple | dict):
        raise InputError(f"{quoted(value)} is several values, not one")
    if has_options(hint):
        return _option(value, hint, mark)
    if hint is bool:
        return _truth(value)
    if hint is str:
        return as_text(value)
    number = read_decimal(value, mark, percent=hint is float)
    if hint is float:
        return float(number) + 0.0  # never a negative zero
    if number != number.to_integral_value():
        raise InputError(f"{quoted(value)} is not a whole number")
    return int(number)


def as_text(value: Any) -> str:
    """As a spreadsheet shows it."""
    if isinstance(value, bool):
        return str(value).upper()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _truth(value: Any) -> bool:
    word = as_text(value).casefold().rstrip("\ufe0f")
    if word in _YES or word in _NO:
        return word in _YES
    with suppress(InputError):
        if (number := read_decimal(value, None, percent=False)) in (0, 1):
            return number == 1
    raise InputError(f"{quoted(as_text(value))} is not yes or no; write x, yes, no, 1 or 0")


def _option(value: Any, hint: Any, mark: str | None) -> Any:
    spellings: list[tuple[Any, Any]]
    if get_origin(hint) is Literal:
        spellings = [(one.name if isinstance(one, Enum) else one, one) for one in get_args(hint)]
    else:
        spellings = list(hint.__members__.items())
    names = [as_text(spelling) for spelling, _ in spellings]
    if get_origin(hint) is not Literal:
        names = [name.lower() for name in names]
        if not issubclass(hint, Choice):  # whose values are only an order
            spellings += [(member.value, member) for member in hint]

    def exactly(spelling: Any, option: Any) -> bool:
        return value is option or (type(value) is type(spelling) and value == spelling)

    def loosely(spelling: Any, _: Any) -> bool:
        if type(spelling) in (int, float, bool):
            with suppress(InputError):
                return bool(_read(value, type(spelling), mark) == spelling)
        return fold(as_text(spelling)) == fold(as_text(value))

    for fits in (exactly, loosely):
        if len(found := {option for spelling, option in spellings if fits(spelling, option)}) == 1:
            return found.pop()
    raise InputError(f"{quoted(as_text(value))} is not one of {listed(names, 20)}")


def _several(value: Any, parts: tuple[Any, ...], mark: str | None) -> tuple[Any, ...]:
    if isinstance(value, str):
        value = _split(value, {one for part in parts for one in alternatives(part)})
    items = value if isinstance(value, list | tuple) else [value]
    if ... in parts:
        parts = parts[:1] * len(items)
    elif len(items) != len(parts):
        raise InputError(f"it needs {len(parts)} values with ; between them, and has {len(items)}")
    return tuple(read_cell(item, part, mark) for item, part in zip(items, parts, strict=True))


def _split(text: str, hints: set[Any]) -> list[str]:
    """The items of a list in a cell. Commas part them only where nothing stronger does."""
    if text in _DASHES or text == "[]":
        return []
    if str not in hints and text[0] + text[-1] in ("[]", "()"):
        text = text[1:-1]
    elif float in hints and re.search(r"\d,\d", text) and not re.search(r"[;|\n.]", text):
        raise Ambiguous(
            f"a comma in {quoted(text)} could be a decimal mark; "
            "put ; between the numbers, or write decimals with a point"
        )
    elif float in hints and str not in hints and is_fraction(text):
        raise Ambiguous(
            f"{quoted(text)} could be a fraction or two numbers; "
            "write a decimal, or put ; between the numbers"
        )
    elif hints & {int, float} and re.fullmatch(r"[+-]?[1-9]\d{0,2}([, ]\d{3})+", text):
        raise Ambiguous(f"{quoted(text)} could be one number or several; put ; between numbers")
    between = r"[;|\n]" if re.search(r"[;|\n]", text) else ","
    if between == "," and hints <= {int, float, ...}:
        between = r",|(?<=\d)\s+" if float in hints else r",|(?<=\d)[\s/]+"  # 1/2 may be a half
    return [item for item in map(tidy, re.split(between, text)) if item]
