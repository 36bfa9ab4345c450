"""What kernels need and Numba lacks. Their compiled forms are in `compiled.intrinsics`."""

import copy
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Record = TypeVar("Record")
_MASK = 2**64 - 1


def _signed(value: int) -> int:
    return ((value + 2**63) & _MASK) - 2**63


def copy_of(record: Record) -> Record:
    """A copy that lasts until the calling kernel returns. In a loop, each pass reuses it."""
    if isinstance(record, np.void):
        kind = type(record) if isinstance(record, np.record) else np.record
        return np.frombuffer(bytearray(record.tobytes()), (kind, record.dtype))[0]
    return copy.copy(record)


def assign(target: Record, source: Record) -> None:
    """Make `target` equal to `source`."""
    if isinstance(target, np.void):
        for name in target.dtype.names or ():
            target[name] = source[name]  # type: ignore[index]
    else:
        vars(target).update(vars(copy.copy(source)))


def local_ints(size: int) -> Ints:
    """Zeros that last until the calling kernel returns. `size` is a number or a constant's name."""
    return np.zeros(size, np.int64)


def local_floats(size: int) -> Floats:
    """Like `local_ints`."""
    return np.zeros(size)


def unset_ints(size: int) -> Ints:
    """Like `local_ints`, but not cleared: for a long list that is written before it is read."""
    return np.zeros(size, np.int64)


def unset_floats(size: int) -> Floats:
    """Like `unset_ints`."""
    return np.zeros(size)


def listed(given: Any) -> Any:
    """An array or a tuple as it is, and a number as a tuple of one.

    Compiled, a tuple's numbers all get one type, without which it could not be indexed.
    """
    return given if np.ndim(given) else (given.item() if isinstance(given, np.generic) else given,)


def are_flags(given: Any) -> bool:
    """Whether this is an array or a tuple of True and False."""
    return np.ndim(given) > 0 and np.asarray(given).dtype == bool


def add64(a: int, b: int) -> int:
    """The sum, wrapped around to a signed 64-bit number."""
    return _signed(int(a) + int(b))


def multiply64(a: int, b: int) -> int:
    """The product, wrapped around to a signed 64-bit number."""
    return _signed(int(a) * int(b))


def bit_count(word: int) -> int:
    """How many of the 64 bits are set."""
    return (int(word) & _MASK).bit_count()


def lowest_bit(word: int) -> int:
    """The position of the lowest set bit, or 64 if there is none."""
    return (int(word) & -int(word)).bit_length() - 1 if word else 64
