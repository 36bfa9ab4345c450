"""The engine's random streams, with the methods of `random.Random`."""

from collections.abc import Sequence
from random import Random
from typing import Any, NoReturn, Self

from sim.engine.contract.breaches import Breach, Kind

_MASK = 2**64 - 1
_STRIDE, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_SMALL = 2**20  # up to this limit, 32 bits give a whole number with a bias under 0.025%


class Dice(Random):
    """Draws the same numbers as `below` and `uniform` do from a compiled game's stream."""

    def __init__(self, word: int = 0) -> None:
        self.restart(word)

    def restart(self, word: int) -> None:
        self.word, self.trail, self.gauss_next = word & _MASK, 0, None

    @property
    def signed_word(self) -> int:
        """Where the stream stands, as a compiled game's record holds it."""
        return ((self.word + 2**63) & _MASK) - 2**63

    def twin(self) -> Self:
        """A stream with the same numbers to come."""
        twin = type(self)()
        vars(twin).update(vars(self))
        return twin

    def _draw(self) -> int:
        word = self.word = (self.word + _STRIDE) & _MASK
        word = (word ^ word >> 30) * _FIRST & _MASK
        word = (word ^ word >> 27) * _SECOND & _MASK
        return word ^ word >> 31

    def _randbelow(self, limit: int) -> int:
        if limit <= _SMALL:
            drawn = (self._draw() >> 32) * limit >> 32
            self.trail = (self.trail * _SECOND + drawn + 1) & _MASK
            return drawn
        bits = limit.bit_length() + 64
        return self.getrandbits(bits) * limit >> bits

    def randint(self, a: int, b: int) -> int:
        if type(a) is type(b) is int and a <= b:
            return a + self._randbelow(b - a + 1)
        return super().randint(a, b)

    def random(self) -> float:
        drawn = self._draw() >> 11
        self.trail = (self.trail * _SECOND + drawn + 1) & _MASK
        return drawn / 2.0**53

    def getrandbits(self, k: int, /) -> int:
        words, drawn = -(-k // 64), 0
        for _ in range(words):
            drawn = drawn << 64 | self._draw()
        drawn >>= 64 * words - k
        self.trail = (self.trail * _SECOND + drawn + 1) & _MASK
        return drawn

    def choices(self, population: Sequence[Any], *weights: Any, **named: Any) -> list[Any]:  # type: ignore[override]
        """The trail keeps what was picked, so that the search knows an outcome when it recurs."""
        trail = self.trail
        picks = super().choices(range(len(population)), *weights, **named)
        for pick in picks:
            trail = (trail * _SECOND + pick + 1) & _MASK
        self.trail = trail
        return [population[pick] for pick in picks]

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        message = "rng is seeded by rulesweep, and cannot be seeded, saved or copied"
        raise Breach(message, "", Kind.RANDOMNESS)

    seed = getstate = setstate = _refuse
