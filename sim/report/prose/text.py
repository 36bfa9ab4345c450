"""Text that stays text in a terminal, a page and a Markdown file.

A *sentence* is a string in which `named` has marked the names of variants and rules, for each
output to show in its own way. The marks are control characters, which `plain` lets no user type.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

UNNAMED = "the game's standing"  # what stands for the STANDING of a game that gives none

_OPEN, _CLOSE = "\x02", "\x03"
_NAME = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_BREAKS = re.compile("[\t\n\r\u2028\u2029]+")
# Control characters, marks that reverse the text after them, and halves of a character.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*\[\]|$~#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=](?![\d.]+(?:%| |$)))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


@dataclass(frozen=True)
class Statement:
    """A claim, and the numbers behind it. Both are sentences."""

    claim: str
    evidence: str = ""

    def __str__(self) -> str:
        return f"{self.claim} {self.evidence}".strip()


def plain(text: object) -> str:
    """One line that a terminal cannot take for a command. Control characters are spelt out."""
    line = _BREAKS.sub(" ", str(text))
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), line)


def named(text: object) -> str:
    """A user's name for something, marked for use in a sentence."""
    return f"{_OPEN}{plain(text).strip()}{_CLOSE}"


def quoted(identifier: str) -> str:
    """A game's name for something, such as an ending, as words in quotation marks."""
    return f"“{plain(identifier).replace('_', ' ')}”"


def parts(sentence: str) -> Iterator[tuple[str, bool]]:
    """The pieces of a sentence, each safe to print, and whether it is a name."""
    for index, piece in enumerate(_NAME.split(sentence)):
        if piece:
            yield plain(piece), index % 2 == 1


def unmarked(sentence: str) -> str:
    return "".join(piece for piece, _ in parts(sentence))


def markdown(sentence: object) -> str:
    """Text or a sentence as one line of Markdown, also fit for a table's cell. Names are bold."""
    pieces = []
    for piece, is_name in parts(str(sentence)):
        escaped = _MARKDOWN.sub(r"\\\g<0>", piece).translate(_ENTITIES)
        pieces.append(f"**{escaped}**" if is_name else escaped)
    return _BLOCK_START.sub(r"\1\\\2", "".join(pieces).lstrip())


def markdown_block(code: str) -> str:
    """A fenced block that its content cannot close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}sh\n{plain(code)}\n{fence}"


def counted(number: int, noun: str) -> str:
    """As in "1 game" and "4,000 games"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], most: int | None = None, last: str = "and") -> str:
    """As in "a, b and c". Past `most` items, "a, b and 5 more"."""
    if most is not None and len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


# Stand-ins, for a terminal that lacks these signs.
ASCII = str.maketrans(
    dict(zip("−–—•·×’‘“”↑↓↗↙↖↘", "----.x''\"\"^v//\\\\", strict=True))
    | {"≥": ">=", "≤": "<=", "±": "+-", "→": "->", "←": "<-", "…": "..."}
)
