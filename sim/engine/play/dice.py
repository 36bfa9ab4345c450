"""The engine's random streams, with the methods of `random.Random`."""

from collections.abc import MutableSequence, Sequence
from random import Random
from typing import Any, NoReturn, Self

from sim.engine.contract.breaches import Breach, Kind
from sim.engine.contract.chance import NO_TRAIL
from sim.engine.play.number_blocks import LARGEST_BLOCK, MASK, SECOND, STRIDE, numbers_after

_SMALL = 2**20  # up to this limit, 32 bits give a whole number with a bias under 0.025%
_FIRST_BLOCK = 4  # numbers, since many streams are used for only a few


class Dice(Random):
    """Draws the same numbers as `below` and `uniform` do from a compiled game's stream.

    It is faster while its `trail` is NO_TRAIL. Setting that to 0 starts a new trail.
    """

    _ahead: list[int]  # numbers that are drawn but not yet used, the next one last
    _end: int  # the word of the furthest of them
    _size: int  # of the next block

    def __init__(self, word: int = 0, trail: int = 0) -> None:
        self.restart(word, trail)

    def restart(self, word: int, trail: int = 0) -> None:
        self._end, self._ahead, self.trail = word & MASK, [], trail
        self._size, self.gauss_next = _FIRST_BLOCK, None

    @property
    def word(self) -> int:
        """Where the stream stands."""
        return (self._end - len(self._ahead) * STRIDE) & MASK

    @word.setter
    def word(self, word: int) -> None:
        self._end, self._ahead = word & MASK, []

    @property
    def signed_word(self) -> int:
        """`word`, as a compiled game's record holds it."""
        return ((self.word + 2**63) & MASK) - 2**63

    def twin(self) -> Self:
        """A stream with the same numbers to come."""
        twin = type(self)()
        vars(twin).update(vars(self), _ahead=self._ahead.copy())
        return twin

    def _draw_ahead(self, least: int = 0) -> list[int]:
        size = self._size if self._size > least else least
        self._ahead[:0] = numbers_after(self._end, size)
        self._end = (self._end + size * STRIDE) & MASK
        self._size = 3 * size if 3 * size < LARGEST_BLOCK else LARGEST_BLOCK
        return self._ahead

    def _note(self, drawn: int) -> int:
        if self.trail != NO_TRAIL:
            self.trail = (self.trail * SECOND + drawn + 1) & MASK
        return drawn

    def _randbelow(self, limit: int) -> int:
        if limit > _SMALL:
            bits = limit.bit_length() + 64
            return self.getrandbits(bits) * limit >> bits
        drawn = ((self._ahead or self._draw_ahead()).pop() >> 32) * limit >> 32
        return drawn if self.trail == NO_TRAIL else self._note(drawn)

    def shuffle(self, x: MutableSequence[Any]) -> None:
        """The swaps of `Random.shuffle`, without a call for each."""
        last, ahead = len(x) - 1, self._ahead
        if self.trail != NO_TRAIL or last > LARGEST_BLOCK:
            return super().shuffle(x)
        if len(ahead) < last:
            self._draw_ahead(last - len(ahead))
        for i in range(last, 0, -1):
            j = (ahead.pop() >> 32) * (i + 1) >> 32
            x[i], x[j] = x[j], x[i]
        return None

    def randint(self, a: int, b: int) -> int:
        if type(a) is type(b) is int and a <= b:
            return a + self._randbelow(b - a + 1)
        return super().randint(a, b)

    def random(self) -> float:
        return self._note((self._ahead or self._draw_ahead()).pop() >> 11) / 2.0**53

    def getrandbits(self, k: int, /) -> int:
        words, drawn = -(-k // 64), 0
        for _ in range(words):
            drawn = drawn << 64 | (self._ahead or self._draw_ahead()).pop()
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
