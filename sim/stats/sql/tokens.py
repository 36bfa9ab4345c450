"""An expression's text as words, numbers and signs."""

import re

from sim.inputs.errors import InputError, shorten

LONGEST = 2000  # characters in an expression
DEEPEST = 20  # brackets and CASEs within each other
MOST_PARTS = 500  # words, numbers and signs

_PART = re.compile(
    r"""'(?:[^']|'')*' | "[^"]*" | (?:\d[\d_]*\.?[\d_]*|\.\d+)(?:[eE][-+]?\d+)? | \w+
    | -- | /\* | :: | <=> | [<>!=]= | <> | =[<>] | // | \*\* | && | \|\| | \S""",
    re.VERBOSE,
)
_NO_COMMENT = "is out of place; write one expression, with no comment"
_REFUSED = {
    **dict.fromkeys("‘’“”", "is a curly quote; write text in straight ones, as 'this'"),
    **dict.fromkeys("'\"", "has no closing quote"),
    **dict.fromkeys(("--", "/*", ";", "#"), _NO_COMMENT),
    **dict.fromkeys(("^", "**"), "is not known; write a power as pow(a, 2)"),
    **dict.fromkeys(("=>", "≥"), "is not known; write >="),
    **dict.fromkeys(("=<", "≤"), "is not known; write <="),
    "≠": "is not known; write <>",
    "−": "is not the minus sign of a keyboard; write -",
    "!": "is not known; write NOT, or <> for unequal",
    "&&": "is not known; write AND",
    "||": "is not known; write OR, or + to join texts",
    "select": "is not allowed; a measure is an expression over one game's row",
}


def split(text: str) -> list[str]:
    """An InputError if it is past a limit, has an open bracket, or has a sign that we refuse."""
    if len(text) > LONGEST:
        raise InputError(f"the expression has {len(text)} characters; the limit is {LONGEST}")
    parts: list[str] = _PART.findall(text)
    if not parts:
        raise InputError("the expression is empty; write one such as turns > 20")
    if len(parts) > MOST_PARTS:
        raise InputError(f"the expression has {len(parts)} parts; the limit is {MOST_PARTS}")
    depth = 0
    for part in map(str.lower, parts):
        if part in _REFUSED:
            raise InputError(f"{part.upper()} {_REFUSED[part]}")
        depth += (part in ("(", "[", "case")) - (part in (")", "]", "end"))
        if depth > DEEPEST:
            raise InputError(f"the expression is nested more than {DEEPEST} deep")
        if depth < 0:
            break
    if depth:
        raise InputError(f"{shorten(text)} has a bracket or a CASE … END without its other half")
    return parts
