"""What kernels need and Numba lacks. Each works in compiled code and in plain Python."""

import copy
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Record = TypeVar("Record")
_WORD = ir.IntType(64)
_MASK = 2**64 - 1


def _signed(value: int) -> int:
    return ((value + 2**63) & _MASK) - 2**63


def copy_of(record: Record) -> Record:
    """A copy that lasts until the calling kernel returns. In a loop, each pass reuses it."""
    if isinstance(record, np.void):
        return np.frombuffer(bytearray(record.tobytes()), (np.record, record.dtype))[0]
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


@type_callable(copy_of)
def _type_copy(_: Any) -> Any:
    return lambda record: record if isinstance(record, types.Record) else None


@type_callable(assign)
def _type_assign(_: Any) -> Any:
    return lambda target, source: types.none if target == source else None


def _move_bytes(builder: Any, target: Any, source: Any, size: int) -> None:
    cgutils.raw_memcpy(builder, target, source, _WORD(size), 1)


@lower_builtin(copy_of, types.Record)
def _lower_copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    with builder.goto_entry_block():
        slot = builder.alloca(context.get_data_type(signature.return_type))
    slot.align = 16
    _move_bytes(builder, slot, values[0], signature.return_type.size)
    return slot


@lower_builtin(assign, types.Record, types.Record)
def _lower_assign(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _move_bytes(builder, values[0], values[1], signature.args[0].size)
    return context.get_dummy_value()


def _on_the_stack(function: Callable[[int], Any], item: Any, cleared: bool) -> None:
    kind = types.Array(item, 1, "C")

    @type_callable(function)
    def typer(_: Any) -> Any:
        return lambda size: kind if isinstance(size, types.IntegerLiteral) else None

    @lower_builtin(function, types.IntegerLiteral)
    def lower(context: Any, builder: Any, signature: Any, _: Any) -> Any:
        size = signature.args[0].literal_value
        with builder.goto_entry_block():
            data = builder.alloca(context.get_data_type(item), size=size)
        if cleared:
            cgutils.memset(builder, data, _WORD(8 * size), 0)
        array = context.make_array(kind)(context, builder)
        context.populate_array(
            array, data=data, shape=[_WORD(size)], strides=[_WORD(8)], itemsize=8, meminfo=None
        )
        return array._getvalue()


def _on_words(function: Any, emit: Callable[..., Any]) -> None:
    arity = function.__code__.co_argcount

    @type_callable(function)
    def typer(_: Any) -> Any:
        return (lambda word: types.int64) if arity == 1 else (lambda a, b: types.int64)

    @lower_builtin(function, *[types.Integer] * arity)
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(context.cast(builder, v, kind, types.int64) for v, kind in pairs))


_on_the_stack(local_ints, types.int64, cleared=True)
_on_the_stack(local_floats, types.float64, cleared=True)
_on_the_stack(unset_ints, types.int64, cleared=False)
_on_the_stack(unset_floats, types.float64, cleared=False)
_on_words(add64, lambda builder, a, b: builder.add(a, b))
_on_words(multiply64, lambda builder, a, b: builder.mul(a, b))
_on_words(bit_count, lambda builder, word: builder.ctpop(word))
_on_words(lowest_bit, lambda builder, word: builder.cttz(word, cgutils.false_bit))
