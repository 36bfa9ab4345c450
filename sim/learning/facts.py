"""Facts: the form in which a position and its moves reach the network.

A fact has a `key`, a `thing` and an `amount`. Where it has no thing, it is an input by itself: "my
hand holds 2 hearts". Otherwise it is a *link*, and becomes an input of each move that names the
same thing: a move with a heart in it learns that the hand holds 2 *of its suit*. So what is learned
of one card, cell or rival carries over to the others.

Facts are packed as bytes, so that those of a value are worked out once and then only joined.
"""

import dataclasses
import struct
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise
from math import copysign, frexp, isfinite
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from sim.engine.plain.copying import is_frozen

FACT = np.dtype((np.record, np.dtype([("key", "i8"), ("thing", "i8"), ("amount", "f8")])))
# In place of a thing: an input, a number that moves are compared with, and the start of a move.
INPUT, NUMBER, NEXT_MOVE = range(3)
LARGE = 256  # a whole number from here up may be a set of bits
_MOST_PARTS = 3  # of a value such as (suit, rank). One with more is a row of a card sheet.
_pack = struct.Struct("=qqd").pack
START_OF_MOVE = _pack(0, NEXT_MOVE, 0.0)


@lru_cache(2**16)
def key_of(name: str) -> int:
    """The same in every process, unlike Python's hash."""
    digest = blake2b(name.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True) & ~7 | 4  # the low bits are for the marks


def fact(name: str, amount: float, thing: str | int = INPUT) -> bytes:
    return _pack(key_of(name), key_of(thing) if isinstance(thing, str) else thing, amount)


def like_numbers(column: str) -> int:
    """In place of NUMBER, for a card's column, which is only compared with the same of another."""
    return key_of(column.rpartition(".")[2]) | NUMBER


def number_in(value: Any) -> int | float | None:
    """Values that are equal must give the same facts, so True and 1.0 are 1."""
    if type(value) is int:
        return value
    if not isinstance(value, Real | np.bool_):
        return None
    if isinstance(value, int | np.integer | np.bool_):
        return int(value)
    real = float(value)
    return 0 if not isfinite(real) else int(real) if real.is_integer() else real


def columns(value: Any) -> dict[str, Any]:
    """The parts of a tuple or of a frozen dataclass."""
    if isinstance(value, tuple):
        return {str(place): item for place, item in enumerate(value)}
    if is_frozen(type(value)):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.compare}
    return {}


def words(value: Any) -> str:
    """A value that cannot change, as text."""
    if (number := number_in(value)) is not None:
        return hex(number) if isinstance(number, int) else repr(number)
    if isinstance(value, str):
        return str.__repr__(value)
    if isinstance(value, frozenset):
        return f"{{{','.join(sorted(map(words, value)))}}}"
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, tuple) or is_frozen(type(value)):
        kind = (
            "" if isinstance(value, tuple) else type(value).__name__
        )  # tuples are equal by content
        return f"{kind}({','.join(map(words, columns(value).values()))})"
    return repr(value)


def size_of(number: int | float) -> float:
    """The number itself, or from LARGE up about LARGE more for each doubling."""
    if abs(number) < LARGE:
        return float(number)
    fraction, power = frexp(min(abs(number), 1e300))
    return copysign(LARGE * (power - LARGE.bit_length() + 2 * fraction), -1 if number < 0 else 1)


class Trait(NamedTuple):
    """One part of a value."""

    column: str  # "" for the whole
    thing: str | None  # what it is, if that can tell it from others
    size: float | None  # if it is a number
    in_row: bool = False  # of a card sheet


def traits(value: Any, column: str = "", in_row: bool = False) -> Iterator[Trait]:
    """A value and all its parts. The numbers in a card's row are amounts, and name nothing."""
    if (number := number_in(value)) is not None:
        names = isinstance(number, int) and abs(number) < LARGE and not in_row
        yield Trait(column, words(number) if names else None, size_of(number), in_row)
        return
    yield Trait(column, words(value), None)
    if isinstance(value, frozenset):
        for item in sorted(value, key=words):
            yield from traits(item, f"{column}.*", in_row)
    parts = columns(value)
    for place, (name, part) in enumerate(parts.items()):
        if not (place and isinstance(part, str) and len(part.split()) > 2):  # a card's text
            yield from traits(part, f"{column}.{name}", in_row or len(parts) > _MOST_PARTS)


def readings(trait: Trait) -> Iterator[tuple[str, float]]:
    """A trait's inputs: its size, and that it is this very thing. 0 and 1 need only the first."""
    if trait.size:
        yield "", trait.size
    if trait.thing is not None and trait.size not in (0, 1):
        yield f"={trait.thing}", 1.0


def _cells(move: Any) -> Iterator[tuple[str, int, int]]:
    """Each two whole numbers in a row, which may be a cell of a board."""
    parts = [number_in(part) for part in columns(move).values()]
    for place, (row, column) in enumerate(pairwise(parts)):
        if isinstance(row, int) and isinstance(column, int):
            yield str(place), row, column


def move_facts(move: Any) -> bytes:
    """What a move is, what it names, and the numbers in it."""
    parts = list(columns(move).values())
    has_class = bool(parts) or isinstance(move, tuple | Enum)  # equal moves of two classes differ
    kind = f"move {type(move).__name__} {len(parts)}" if has_class else "move"
    facts = [START_OF_MOVE, fact(kind, 1.0), fact(f"{kind} is {words(move)}", 1.0)]
    for trait in traits(move):
        name = kind + trait.column
        if trait.thing is not None:
            facts.append(fact(name, 1.0, trait.thing))
            if trait.column:
                facts.append(fact(f"{name}={trait.thing}", 1.0))
        if trait.size is not None:
            facts += [fact(name, trait.size, NUMBER), *[fact(name, trait.size)] * bool(trait.size)]
            if trait.in_row:
                facts.append(fact(name, trait.size, like_numbers(trait.column)))
    for place, row, column in _cells(move) if len(parts) <= _MOST_PARTS + 1 else ():
        for down in range(-2, 3):
            for across in range(-2, 3):
                if down * across == 0 or abs(down) == abs(across):
                    near = words((row + down, column + across))
                    facts.append(fact(f"{kind} cell {place} {down} {across}", 1.0, near))
    return b"".join(facts)
