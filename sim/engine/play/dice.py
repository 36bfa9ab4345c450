"""The engine's random streams, with the methods of `random.Random`."""

from collections.abc import MutableSequence, Sequence
from random import Random
from typing import Any, NoReturn, Self

import numpy as np

from sim.engine.contract.breaches import Breach, Kind
from sim.engine.contract.chance import NO_TRAIL, scramble_unsigned

_MASK = 2**64 - 1
_STRIDE, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_SMALL = 2**20  # up to this limit, 32 bits give a whole number with a bias under 0.025%

# A block costs about as much as ten single draws, so a stream starts with those. Many end there.
_SINGLES, _FIRST_BLOCK, _LARGEST_BLOCK = 8, 64, 1024
_STRIDES = np.arange(_LARGEST_BLOCK, 0, -1, dtype=np.uint64) * np.uint64(_STRIDE)
# NumPy would convert a Python number again in every operation.
_27, _30, _31, _32, _FIRSTS, _SECONDS = (
    np.array(number, np.uint64) for number in (27, 30, 31, 32, _FIRST, _SECOND)
)


def _block_after(word: int, size: int) -> Any:
    """The `size` numbers that follow this word, the next one last."""
    block = _STRIDES[-size:] + np.array(word, np.uint64)
    block ^= block >> _30
    block *= _FIRSTS
    block ^= block >> _27
    block *= _SECONDS
    block ^= block >> _31
    return block


class Dice(Random):
    """Draws the same numbers as `below` and `uniform` do from a compiled game's stream.

    It is faster while its `trail` is NO_TRAIL. Setting that to 0 starts a new trail.
    """

    _block: Any  # numbers that were drawn ahead
    _highs: list[int]  # the upper halves of those that are still unused
    _end: int  # the word of the furthest of them
    _singles: int  # draws to go before the first block
    _size: int  # of the next block

    def __init__(self, word: int = 0, trail: int = 0) -> None:
        self.restart(word, trail)

    def restart(self, word: int, trail: int = 0) -> None:
        self._end, self._highs, self.trail = word & _MASK, [], trail
        self._singles, self._size, self.gauss_next = _SINGLES, _FIRST_BLOCK, None

    @property
    def word(self) -> int:
        """Where the stream stands."""
        return (self._end - len(self._highs) * _STRIDE) & _MASK

    @word.setter
    def word(self, word: int) -> None:
        self._end, self._highs = word & _MASK, []

    @property
    def signed_word(self) -> int:
        """`word`, as a compiled game's record holds it."""
        return ((self.word + 2**63) & _MASK) - 2**63

    def twin(self) -> Self:
        """A stream with the same numbers to come."""
        twin = type(self)()
        vars(twin).update(vars(self), _highs=self._highs.copy())
        return twin

    def _draw_ahead(self, least: int) -> None:
        word, size = self.word, max(self._size, least)
        self._block = _block_after(word, size)
        self._highs, self._end = (self._block >> _32).tolist(), (word + size * _STRIDE) & _MASK
        self._singles, self._size = 0, min(4 * size, _LARGEST_BLOCK)

    def _draw(self) -> int:
        if self._singles:
            self._singles -= 1
            self._end = (self._end + _STRIDE) & _MASK
            return scramble_unsigned(self._end)
        if not self._highs:
            self._draw_ahead(1)
        self._highs.pop()
        return self._block.item(len(self._highs))

    def _note(self, drawn: int) -> int:
        if self.trail != NO_TRAIL:
            self.trail = (self.trail * _SECOND + drawn + 1) & _MASK
        return drawn

    def _randbelow(self, limit: int) -> int:
        if limit > _SMALL:
            bits = limit.bit_length() + 64
            return self.getrandbits(bits) * limit >> bits
        drawn = (self._highs.pop() if self._highs else self._draw() >> 32) * limit >> 32
        return drawn if self.trail == NO_TRAIL else self._note(drawn)

    def shuffle(self, x: MutableSequence[Any]) -> None:
        """The swaps of `Random.shuffle`, without a call for each."""
        last = len(x) - 1
        if self.trail != NO_TRAIL or not self._singles <= last <= _LARGEST_BLOCK:
            return super().shuffle(x)
        if len(self._highs) < last:
            self._draw_ahead(last)
        highs = self._highs
        for i in range(last, 0, -1):
            j = highs.pop() * (i + 1) >> 32
            x[i], x[j] = x[j], x[i]
        return None

    def randint(self, a: int, b: int) -> int:
        if type(a) is type(b) is int and a <= b:
            return a + self._randbelow(b - a + 1)
        return super().randint(a, b)

    def random(self) -> float:
        return self._note(self._draw() >> 11) / 2.0**53

    def getrandbits(self, k: int, /) -> int:
        words, drawn = -(-k // 64), 0
        for _ in range(words):
            drawn = drawn << 64 | self._draw()
        return self._note(drawn >> 64 * words - k)

    def choices(self, population: Sequence[Any], *weights: Any, **named: Any) -> list[Any]:  # type: ignore[override]
        """The trail keeps what was picked, so that the search knows an outcome when it recurs."""
        trail, self.trail = self.trail, NO_TRAIL
        try:
            picks = super().choices(range(len(population)), *weights, **named)
        finally:
            self.trail = trail
        return [population[self._note(pick)] for pick in picks]

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        message = "rng is seeded by rulesweep, and cannot be seeded, saved or copied"
        raise Breach(message, "", Kind.RANDOMNESS)

    seed = getstate = setstate = _refuse
