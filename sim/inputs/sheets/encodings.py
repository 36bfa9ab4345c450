"""A text file's bytes become text. A file need not say which encoding it has."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, pairwise

from sim.inputs.errors import InputError
from sim.inputs.sheets.grid import quoted

_WIDE = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_OLDER = {  # those that spreadsheets save in. Of equally good readings, the first is taken.
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "cp1250": "Windows-1250",
    "mac_roman": "Mac Roman",
    "cp932": "Shift JIS",
    "euc_kr": "EUC-KR",
    "gb2312": "GB 2312",
    "cp950": "Big5",
}
_WORD = re.compile(r"[^\0-@\[-`{-\x7f’‘“”„«»–—…•·×´°ºª®™©€£¡¿²\xa0\xad、。，]+")
_WORDS_JUDGED = 2_000


def decode(content: bytes) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess."""
    if b"\0" in content:
        if texts := _readings(content, _WIDE).values():
            return max(texts, key=lambda text: len(text.encode("ascii", "ignore"))), []
    elif texts := _readings(content, ["utf-8"]).values():
        return next(iter(texts)), []
    else:
        return _guess(content)
    raise InputError(
        "it is no workbook, and has bytes that text cannot have; save it as .csv, .xlsx or .ods"
    )


def _readings(content: bytes, encodings: Iterable[str]) -> dict[str, str]:
    texts = {}
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := content.decode(encoding)):
                texts[encoding] = text
    return texts


def _guess(content: bytes) -> tuple[str, list[str]]:
    """The reading with the fewest odd words. Statistics of letters need more text than this."""
    texts = _readings(content, _OLDER)
    best = min(texts, key=lambda encoding: _oddness(texts[encoding]))
    shown = re.search(r"\w{0,20}[^\0-\x7f]\w*", texts[best])
    return texts[best], [
        f"it is not UTF-8, and was read as {_OLDER[best]}; "
        f"if {quoted(shown[0] if shown else '')} is wrong, save it as UTF-8"
    ]


def _oddness(text: str) -> float:
    """The share of odd ones among the words that are not plain ASCII."""
    words = (found[0] for found in _WORD.finditer(text) if not found[0].isascii())
    odd = [_is_odd(word[:40]) for word in islice(words, _WORDS_JUDGED)]
    return sum(odd) / max(len(odd), 1)


def _is_odd(word: str) -> bool:
    """As "Cafй", "Äðàêîí", "CafŽ" and "Z³oto" are. A sign that stands alone is not."""
    if not word.isalpha():
        return len(word) > 1
    scripts = {_script(letter) for letter in word}
    if len(scripts) > 1 or "HALFWIDTH" in scripts:
        return True
    if "LATIN" in scripts and re.search(r"[^\0-\x7f]{4}|^[^\0-\x7f]{2,}$", word):
        return True
    pairs = pairwise(word)
    return any(a.islower() and b.isupper() and not (a + b).isascii() for a, b in pairs)


def _script(letter: str) -> str:
    script = unicodedata.name(letter, "?").split()[0]
    return "CJK" if script.startswith(("HIRAGANA", "KATAKANA", "IDEOGRAPHIC")) else script
