"""Random streams: SplitMix64, with one stream for a game's chance and one for each of its bots."""

from functools import lru_cache

from sim.engine.contract.kernels import in_python_as, kernel
from sim.engine.contract.primitives import add64, multiply64

_STRIDE = 0x9E3779B97F4A7C15 - 2**64
_FIRST = 0xBF58476D1CE4E5B9 - 2**64
_SECOND = 0x94D049BB133111EB - 2**64
CHANCE = -1  # in place of a seat: the stream of the game's own dice
NO_TRAIL = -1  # in place of a trail that nobody will read, which a plain game's stream then skips
_MASK = 2**64 - 1


class Rng:
    """A stream of random numbers, for `below` and `uniform`."""

    word: int
    trail: int  # a hash of what was drawn, by which the search tells chance's outcomes apart


@kernel(inline=True)
def _scramble(word: int) -> int:
    word = multiply64(word ^ ((word >> 30) & 0x3_FFFF_FFFF), _FIRST)
    word = multiply64(word ^ ((word >> 27) & 0x1F_FFFF_FFFF), _SECOND)
    return word ^ ((word >> 31) & 0x1_FFFF_FFFF)


def _mix_in_python(hashed: int, value: int) -> int:
    word = (int(hashed) * _FIRST + (int(value) + 1) * _STRIDE) & _MASK
    word = (word ^ word >> 30) * _FIRST & _MASK
    word = (word ^ word >> 27) * _SECOND & _MASK
    word ^= word >> 31
    return word - 2**64 if word >> 63 else word


@in_python_as(_mix_in_python)
@kernel(inline=True)
def mix(hashed: int, value: int) -> int:
    """Fold `value` into a 64-bit hash."""
    return _scramble(add64(multiply64(hashed, _FIRST), multiply64(add64(value, 1), _STRIDE)))


_start_of_game = lru_cache(1, typed=True)(_mix_in_python)  # its streams are asked for in a row


def _stream_start_in_python(stream: int, game: int, seat: int) -> int:
    return _mix_in_python(_start_of_game(stream, game), seat)


@in_python_as(_stream_start_in_python)
@kernel(inline=True)
def stream_start(stream: int, game: int, seat: int) -> int:
    """The first word of one seat's stream, or of CHANCE's, in one game of a variant."""
    return mix(mix(stream, game), seat)


@kernel(inline=True)
def _draw(rng: Rng) -> int:
    word = rng.word = add64(rng.word, _STRIDE)
    return _scramble(word)


@kernel(inline=True)
def below(rng: Rng, limit: int) -> int:
    """A whole number from 0 to `limit` - 1, for a limit under 2**31. The bias is limit / 2**32."""
    drawn = (((_draw(rng) >> 32) & 0xFFFF_FFFF) * int(limit)) >> 32
    rng.trail = add64(multiply64(rng.trail, _SECOND), drawn + 1)
    return drawn


@kernel(inline=True)
def uniform(rng: Rng) -> float:
    """A number from 0 up to, but not including, 1."""
    drawn = (_draw(rng) >> 11) & 0x1F_FFFF_FFFF_FFFF
    rng.trail = add64(multiply64(rng.trail, _SECOND), drawn + 1)
    return drawn / 2.0**53
