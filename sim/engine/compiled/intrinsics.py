"""The compiled forms of `contract.primitives`, through Numba's documented extension API."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from sim.engine.contract import primitives
from sim.engine.contract.primitives import are_flags, assign, copy_of, listed

_WORD = ir.IntType(64)
_NUMBER = (types.Number, types.Boolean, types.IntEnumMember)
_SEVERAL = (types.Array, types.BaseTuple, types.List)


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


def _as_numbers(*items: Any) -> Any:
    """The tuple that holds all of these."""
    real = any(isinstance(item, types.Float) for item in items)
    return types.UniTuple(types.float64 if real else types.int64, len(items))


@type_callable(listed)
def _type_listed(_: Any) -> Any:
    def typer(given: Any) -> Any:
        if isinstance(given, types.Tuple | types.NamedTuple) and len(given):
            if all(isinstance(item, _NUMBER) for item in given):
                return _as_numbers(*given)
            if all(isinstance(row, types.BaseTuple) and len(row) == len(given[0]) for row in given):
                both = _as_numbers(*(item for row in given for item in row))
                return types.UniTuple(types.UniTuple(both.dtype, len(given[0])), len(given))
        return given if isinstance(given, _SEVERAL) else _as_numbers(given)

    return typer


def _cast(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """Numba's own cast takes no named tuple."""
    if not isinstance(given, types.BaseTuple):
        return context.cast(builder, value, given, wanted)
    items = zip(cgutils.unpack_tuple(builder, value, len(given)), given, wanted, strict=True)
    return context.make_tuple(builder, wanted, [_cast(context, builder, *item) for item in items])


@lower_builtin(listed, types.Any)
def _lower_listed(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    given, wanted = signature.args[0], signature.return_type
    if given == wanted:
        if context.enable_nrt:
            context.nrt.incref(builder, given, values[0])
        return values[0]
    if isinstance(given, types.BaseTuple):
        return _cast(context, builder, values[0], given, wanted)
    return context.make_tuple(builder, wanted, [context.cast(builder, values[0], given, wanted[0])])


@type_callable(are_flags)
def _type_are_flags(_: Any) -> Any:
    return lambda given: types.boolean


@lower_builtin(are_flags, types.Any)
def _lower_are_flags(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    given = signature.args[0]
    flags = isinstance(given, _SEVERAL) and isinstance(getattr(given, "dtype", None), types.Boolean)
    return context.get_constant(types.boolean, flags)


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


_on_the_stack(primitives.local_ints, types.int64, cleared=True)
_on_the_stack(primitives.local_floats, types.float64, cleared=True)
_on_the_stack(primitives.unset_ints, types.int64, cleared=False)
_on_the_stack(primitives.unset_floats, types.float64, cleared=False)
_on_words(primitives.add64, lambda builder, a, b: builder.add(a, b))
_on_words(primitives.multiply64, lambda builder, a, b: builder.mul(a, b))
_on_words(primitives.bit_count, lambda builder, word: builder.ctpop(word))
_on_words(primitives.lowest_bit, lambda builder, word: builder.cttz(word, cgutils.false_bit))
