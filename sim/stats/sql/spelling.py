"""Refuses a test of text that no game could meet, which would give a confident 0%.

A bot or a variant that merely sits this run out is no slip, so that test is only marked.
"""

import re
from dataclasses import replace
from difflib import get_close_matches

from sim.inputs.errors import InputError, fold, shorten
from sim.stats.sql.values import DERIVED, Known, Value, constant, outcomes

MOST_LISTED = 20


def listing(known: Known) -> str:
    """The end of a refusal."""
    names = [f"'{shorten(text)}'" for text in known.texts[:MOST_LISTED]]
    names += ["…"] * (len(known.texts) > MOST_LISTED)
    return (f"it can be {', '.join(names)}" if names else "it has no values") + known.advice


def _may_be_part_of_another(typed: str, known: Known) -> bool:
    """Any text may be part of the name of a user's bot, so only a near miss is a slip."""
    part, names = fold(typed.strip("%^$"))[:100], [*map(fold, known.texts), "mcts"]
    if re.search(r"mcts|\.py|=", part) or part == "mcts"[: len(part)]:
        return bool(known.elsewhere)
    return bool(known.elsewhere) and not get_close_matches(part, names, cutoff=0.7)


def _sits_out(typed: str, known: Known) -> bool:
    if known.what == DERIVED:
        return _may_be_part_of_another(typed, known)
    return bool(known.elsewhere and re.fullmatch(known.elsewhere, typed))


def _spelt(typed: str, known: Known) -> tuple[str, str]:
    """The text, and what to say if it sits this run out."""
    if typed in known.texts:
        return typed, ""
    alike = [text for text in known.texts if fold(text) == fold(typed)]
    if known.lenient and len(alike) == 1:
        return alike[0], ""
    folded = {fold(text): text for text in known.texts}
    close = get_close_matches(fold(typed)[:100], folded, n=1)
    guess = f" (did you mean {shorten(folded[close[0]])}?)" if close else ""
    message = f"'{shorten(typed)}' is not {known.what}{guess}; {listing(known)}"
    if _sits_out(typed, known):
        return typed, message
    raise InputError(message)


def as_one_of(value: Value, other: Value) -> Value:
    """`value`, spelt as in `other`, which it is to equal or to be an entry of."""
    known = other.known
    if other.mistake and known and known.what == DERIVED:  # its texts are not the ones meant
        return value
    if known is None or value.known is None or (other.is_constant and value.is_constant):
        return value
    if value.is_constant and value.constant is not None:
        typed = value.constant if value.is_list else [value.constant]
        spelt = [(text, "") if text is None else _spelt(text, known) for text in typed]
        texts = [text for text, _ in spelt]
        fixed = constant(texts if value.is_list else texts[0], value.dtype)
        absent = min((message for _, message in spelt), default="")  # none if any of them plays
        return replace(fixed, absent=absent, mistake=value.mistake)
    if not other.is_constant and not set(known.texts) & set(value.known.texts):
        raise InputError(f"one side is never {known.what}; {listing(known)}")
    return value


def possible(test: Value) -> Value:
    """A test of known texts, if one of them meets it."""
    known = next((arg.known for arg in test.args if not arg.is_constant), None)
    if known and (found := outcomes(test)) is not None and not any(found):
        message = f"the text never meets this test; {listing(known)}"
        typed = [arg.constant for arg in test.args if isinstance(arg.constant, str)]
        if test.mistake or (typed and all(_may_be_part_of_another(t, known) for t in typed)):
            return replace(test, absent=message)
        raise InputError(message)
    return test
