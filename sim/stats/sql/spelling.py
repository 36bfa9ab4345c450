"""Refuses a test of text that no game could meet, which would give a confident 0%."""

from difflib import get_close_matches

from sim.inputs.errors import InputError, fold, shorten
from sim.stats.sql.values import TEXT, Known, Value, constant, outcomes

MOST_LISTED = 20


def listing(known: Known) -> str:
    """The end of a refusal."""
    names = [f"'{shorten(text)}'" for text in known.texts[:MOST_LISTED]]
    names += ["…"] * (len(known.texts) > MOST_LISTED)
    return (f"it can be {', '.join(names)}" if names else "it has no values") + known.advice


def _spelt(typed: str, known: Known) -> str:
    if typed in known.texts:
        return typed
    alike = [text for text in known.texts if fold(text) == fold(typed)]
    if known.lenient and len(alike) == 1:
        return alike[0]
    folded = {fold(text): text for text in known.texts}
    close = get_close_matches(fold(typed)[:100], folded, n=1)
    guess = f" (did you mean {shorten(folded[close[0]])}?)" if close else ""
    raise InputError(f"'{shorten(typed)}' is not {known.what}{guess}; {listing(known)}")


def as_one_of(value: Value, other: Value) -> Value:
    """`value`, spelt as in `other`, which it is to equal or to be an entry of."""
    known = other.known
    if known is None or value.known is None or (other.is_constant and value.is_constant):
        return value
    if value.is_constant and value.constant is not None:
        if value.dtype == TEXT:
            return constant(_spelt(value.constant, known), TEXT)
        return constant([text and _spelt(text, known) for text in value.constant], value.dtype)
    if not other.is_constant and not set(known.texts) & set(value.known.texts):
        raise InputError(f"one side is never {known.what}; {listing(known)}")
    return value


def possible(test: Value) -> Value:
    """A test of known texts, if one of them meets it."""
    known = next((arg.known for arg in test.args if not arg.is_constant), None)
    if known and (found := outcomes(test)) is not None and not any(found):
        raise InputError(f"the text never meets this test; {listing(known)}")
    return test
