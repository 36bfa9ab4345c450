"""What several texts, or several pictures, have in common. The rest becomes a blank."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import count, repeat, takewhile
from operator import and_

from sim.playtest.outline import BLANK
from sim.playtest.view import Drawing, FlatShape

GREY = "#c9cfd6"  # for a shape that is always there, in a colour that is hidden
# From the coarsest to the finest. A text is cut wherever all the texts have the same run of these.
_SEPARATORS = [
    re.compile(f"({pattern})")
    for pattern in (r"\n", r"[\[\](){}]", r"[;|\t]", r": ", r",(?!\d\d\d\b)", r"[ \t]+")
]
_TOKEN = re.compile(r"\s+|[\[\](){}:;,|]|(?:[^\s\[\](){}:;,|]|,\d\d\d\b)+")
_ROW_OF_CELLS = re.compile(r"(?=.*[^\w'-]|.*(.)\1\1|[A-Z_]+$).{5,}")  # "..x#.", "00100", "AB_BA"
_NUMBER = re.compile(r"-?\d[\d,]*[.,]\d+")  # which is no such row


def parts_of(text: str) -> Iterator[Hashable]:
    """Each line's words and characters, with their places."""
    for row, line in enumerate(text.split("\n")):
        yield from zip(repeat(row), count(), line)
        yield from zip(repeat(~row), count(), line.split())


def common_text(texts: Iterable[str], level: int = 0) -> str:
    """ "discards the ? of ?", from several such texts. Their order does not matter."""
    different = list(dict.fromkeys(texts))
    if len(different) == 1:
        return different[0]
    if level == len(_SEPARATORS):
        return _common_ends(different)
    cuts = [_SEPARATORS[level].split(text) for text in different]
    if len({tuple(cut.strip() for cut in pieces[1::2]) for pieces in cuts}) > 1:
        return _common_lines(different) if level == 0 else common_text(different, level + 1)
    return "".join(
        common_text(column, level + 1) if place % 2 == 0 else _same_or(column, " ")
        for place, column in enumerate(zip(*cuts, strict=True))
    )


def _same_or(values: Collection[str], otherwise: str) -> str:
    return next(iter(values)) if len(set(values)) == 1 else otherwise


def _common_start(rows: Sequence[Sequence[str]]) -> list[str]:
    columns = zip(*rows, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


def _common_lines(texts: list[str]) -> str:
    """Of texts with unequal numbers of lines. A line's first word says which it goes with."""
    by_start = [_by_first_word(text.split("\n")) for text in texts]
    kept = [start for start in by_start[0] if all(start in each for each in by_start)]
    lines = [common_text((each[start] for each in by_start), 1) for start in kept]
    return "\n".join([*lines, BLANK])


def _by_first_word(lines: list[str]) -> dict[tuple[str, int], str]:
    met: Counter[str] = Counter()
    found = {}
    for line in lines:
        start = line.partition(":")[0] if ":" in line else (line.split() or [""])[0]
        met[start] += 1
        found[start, met[start]] = line
    return found


def _common_ends(texts: list[str]) -> str:
    cut = [_TOKEN.findall(text) for text in texts]
    if all(len(tokens) == 1 for tokens in cut):
        return _common_word(texts)
    head = _common_start(cut)
    tail = _common_start([tokens[len(head) :][::-1] for tokens in cut])[::-1]
    start, end = "".join(head), "".join(tail)
    gap = " " * start[-1:].isalnum()
    return f"{start}{gap}{BLANK}{' ' * end[:1].isalnum()}{end}"


def _common_word(words: list[str]) -> str:
    """A word is blanked whole, but for a label before "=", a full stop, and a row of a grid."""
    if label := "".join("".join(_common_start(words)).rpartition("=")[:2]):
        return label + _common_word([word[len(label) :] for word in words])
    is_row = any(map(_ROW_OF_CELLS.fullmatch, words)) and not any(map(_NUMBER.fullmatch, words))
    if is_row and len(set(map(len, words))) == 1:
        return "".join(_same_or(letters, BLANK) for letters in zip(*words, strict=True))
    return BLANK + "." * all(word.endswith(".") for word in words)


def common_sentence(texts: Sequence[str]) -> str:
    """As `common_text`, but it also keeps a run of words amid two gaps of varying length."""
    whole, cut = common_text(texts), [text.split(" ") for text in texts]
    first = min(cut, key=lambda words: (len(words), words))
    for length in range(min(len(first), 12), 1, -1):
        for start in range(len(first) - length + 1):
            run = " ".join(first[start : start + length])
            if run not in whole and all(f" {text} ".count(f" {run} ") == 1 for text in texts):
                heads, _, tails = zip(*(f" {t} ".partition(f" {run} ") for t in texts), strict=True)
                ends = [common_text(each.strip() for each in side) for side in (heads, tails)]
                joined = f"{ends[0]} {run} {ends[1]}".strip()
                return joined if len(joined) > len(whole) else whole
    return whole


def could_be(masked: str, text: str) -> bool:
    """Whether a text is one that the masked one may stand for."""
    first, *middle, last = masked.split(BLANK) if BLANK in masked else (masked, "")
    if not (text.startswith(first) and text.endswith(last)):
        return False
    at, end = len(first), len(text) - len(last)
    for piece in middle:
        if (at := text.find(piece, at, end)) < 0:
            return False
        at += len(piece)
    return at <= end


def common_drawing(drawings: Sequence[Drawing]) -> Drawing | None:
    """The shapes that stand at the same place in all. None if they are not even of one size."""
    first = drawings[0]
    if any(each.box != first.box for each in drawings):
        return None
    by_place = [_by_place(each.shapes) for each in drawings]
    everywhere = reduce(and_, (each.keys() for each in by_place))
    shapes = []
    for place in by_place[0]:
        if place not in everywhere:
            continue
        _, _, fills, _, strokes, texts = zip(*(each[place] for each in by_place), strict=True)
        kind, points, size, _ = place
        fill = _same_or(fills, "#56616d" if kind == "text" else GREY)
        shapes.append((kind, points, fill, size, _same_or(strokes, GREY), common_text(texts)))
    return Drawing(first.box, shapes)


def _by_place(
    shapes: list[FlatShape],
) -> dict[tuple[str, tuple[float, ...], float, int], FlatShape]:
    met: Counter[tuple[str, tuple[float, ...], float]] = Counter()
    found = {}
    for shape in shapes:
        kind, points, _, size, _, _ = shape
        met[kind, points, size] += 1
        found[kind, points, size, met[kind, points, size]] = shape
    return found
