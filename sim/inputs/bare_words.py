"""Values of TOML that may just as well be words without quotes: `0xFF`, `inf`, `2024-05-01`."""

from datetime import date, datetime, time
from typing import Any


class BareWord:
    """It is the number or date that TOML reads, and its `text` to whatever takes text."""

    text: str

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__

    def __reduce_ex__(self, _: Any) -> Any:
        return bare_word, (_converted(self, type(self).__bases__[1]), self.text)


_KINDS = {
    kind: type(kind.__name__, (BareWord, kind), {}) for kind in (int, float, date, datetime, time)
}


def _converted(value: Any, kind: Any) -> Any:
    return kind(value) if isinstance(value, int | float) else kind.fromisoformat(value.isoformat())


def bare_word(value: Any, text: str) -> Any:
    word = _converted(value, _KINDS[type(value)])
    word.text = text
    return word


def as_words(value: Any) -> Any:
    """With each such value as its text, also inside lists and tables."""
    if type(value) is list:
        return list(map(as_words, value))
    if type(value) is dict:
        return {key: as_words(item) for key, item in value.items()}
    return value.text if isinstance(value, BareWord) else value
