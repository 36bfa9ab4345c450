"""SplitMix64's numbers, many at a time. `contract.chance` draws the same ones one by one."""

from collections.abc import Callable, Sequence
from struct import Struct, pack

import numpy as np

MASK = 2**64 - 1
STRIDE, FIRST, SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
LARGEST_BLOCK = 1_024
_FEW = 80  # below about this many, NumPy takes longer to start than Python to finish
_STRIDES = np.arange(LARGEST_BLOCK, 0, -1, dtype=np.uint64) * np.uint64(STRIDE)
# NumPy would convert a Python number again in every operation.
_27, _30, _31, _FIRST, _SECOND = (np.array(each, np.uint64) for each in (27, 30, 31, FIRST, SECOND))


def numbers_after(word: int, size: int) -> Sequence[int]:
    """The numbers that follow this word, the next one last. At most LARGEST_BLOCK."""
    return _in_one_number(word, size) if size < _FEW else _in_an_array(word, size)


def _in_an_array(word: int, size: int) -> list[int]:
    words = _STRIDES[-size:] + np.array(word, np.uint64)
    words ^= words >> _30
    words *= _FIRST
    words ^= words >> _27
    words *= _SECOND
    words ^= words >> _31
    return words.tolist()


def _lanes(size: int) -> tuple[int, int, int, Callable[[bytes], tuple[int, ...]]]:
    """With 1, a word's mask, and the strides to it in each lane. And what reads the lanes."""
    ones = int.from_bytes((b"\1" + bytes(15)) * size, "little")
    strides = int.from_bytes(pack("<" + "Q8x" * size, *_STRIDES[-size:].tolist()), "little")
    return ones, ones * MASK, strides, Struct("<" + "Q8x" * size).unpack


# All at once, because trial games count lines of Python, and must count alike in every process.
_LANES = {size: _lanes(size) for size in range(1, _FEW)}


def _in_one_number(word: int, size: int) -> tuple[int, ...]:
    """The words lie side by side in a long number. Each has a lane of 128 bits, for products."""
    ones, mask, strides, read = _LANES[size]
    words = (word * ones + strides) & mask
    words = ((words ^ words >> 30) & mask) * FIRST & mask
    words = ((words ^ words >> 27) & mask) * SECOND & mask
    return read((words ^ words >> 31).to_bytes(16 * size, "little"))
